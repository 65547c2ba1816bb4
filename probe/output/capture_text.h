#ifndef GP_OUTPUT_CAPTURE_TEXT_H
#define GP_OUTPUT_CAPTURE_TEXT_H

#include "detect/capture.h"

GP_INTERNAL gp_text gp_capture_as_text(gp_context *context, const gp_capture *capture);

/* What would tell whose machine it is. */
typedef struct {
    const char *sysroot, *home; /* Either may be "". */
    gp_strings users, hosts;
} gp_identity;

/* Replaces those, and each UUID. Lists of visible devices go on naming the same GPUs. */
GP_INTERNAL void gp_capture_anonymise(gp_context *context, gp_capture *capture,
                                      const gp_identity *identity);

#endif
