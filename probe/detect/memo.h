/* Answers kept between runs of the program, so that one configure asks each question once. */
#ifndef GP_DETECT_MEMO_H
#define GP_DETECT_MEMO_H

#include "base/text.h"

typedef struct {
    const char *folder;  /* NULL to keep nothing. */
    const char *session; /* Differs for each configure or test run. */
} gp_memo;

/* What was kept under this fingerprint, if it is lasting or from this session; else NULL. */
GP_INTERNAL const char *gp_memo_recall(gp_context *context, const gp_memo *memo, const char *name,
                                       const char *fingerprint);
GP_INTERNAL void gp_memo_keep(gp_context *context, const gp_memo *memo, const char *name,
                              const char *fingerprint, bool lasting, const char *answer);

#endif
