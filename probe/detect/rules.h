/* The verdict, the rules that hold for any vendor, and the words that all rules share. */
#ifndef GP_DETECT_RULES_H
#define GP_DETECT_RULES_H

#include "detect/detector.h"

/* Returns true, so that a rule can end with it. */
GP_INTERNAL bool gp_explain(gp_verdict *verdict, const char *reason, const char *fix);

/* About the driver's library. */
GP_INTERNAL gp_rule gp_rule_not_started, gp_rule_timed_out, gp_rule_crashed, gp_rule_offered,
    gp_rule_no_library, gp_rule_broken_library, gp_rule_other_error;
/* About the hardware. */
GP_INTERNAL gp_rule gp_rule_no_hardware, gp_rule_passthrough;

/* "<call> returned 100 (<its name>) in <library>" */
GP_INTERNAL const char *gp_failure_text(const gp_evidence *evidence);
/* The back end's GPUs: "<the first> and 3 more". */
GP_INTERNAL const char *gp_hardware_text(const gp_evidence *evidence);
GP_INTERNAL size_t gp_own_gpu_count(const gp_evidence *evidence);
GP_INTERNAL bool gp_is_for_a_guest(const gp_device *device);
/* "NAME="value" leaves no GPU visible; found ..." */
GP_INTERNAL const char *gp_hidden_text(const gp_evidence *evidence, const char *variable,
                                       const char *list);
/* Explains a node that is closed to this process. */
GP_INTERNAL bool gp_explain_closed_node(const gp_evidence *evidence, gp_verdict *verdict,
                                        const gp_node *node);

/* The report that the merged evidence of one or more back ends supports. It reads nothing else. */
GP_INTERNAL gp_report gp_judge(const gp_evidence *evidence, size_t count);

#endif
