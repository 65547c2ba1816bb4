/* Takes what identifies a machine or its user out of text that is meant for a bug report. */
#ifndef GP_OUTPUT_SCRUB_H
#define GP_OUTPUT_SCRUB_H

#include "base/record.h"
#include "detect/settings.h"
#include "output/diagnosis.h"

typedef struct {
    gp_context *context;
    const char *sysroot, *home; /* Either may be "". */
    const char *home_stand_in;
    gp_records names; /* Each with what stands in for it. */
    gp_strings uuids;
} gp_scrubber;

/* `for_shell` makes each stand-in what a shell expands to the original, such as $HOME. */
GP_INTERNAL gp_scrubber gp_scrubber_new(gp_context *context, const gp_settings *settings,
                                        bool for_shell);

/* Lists of visible devices go on naming the same GPUs. */
GP_INTERNAL void gp_scrub_capture(gp_scrubber *scrubber, gp_capture *capture);
GP_INTERNAL void gp_scrub_diagnosis(gp_scrubber *scrubber, gp_diagnosis *diagnosis);

#endif
