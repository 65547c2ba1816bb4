/* Which of the installed toolkits builds a component, and which one to advise. The build has
 * looked at the machines of its goals. */
#ifndef GP_TOOLKIT_CHOOSE_H
#define GP_TOOLKIT_CHOOSE_H

#include "toolkit/build.h"

/* The plan with the best toolkit that may be used. */
GP_INTERNAL gp_decision gp_decide_with_best_toolkit(gp_build *build, const gp_component *component);
GP_INTERNAL gp_decisions gp_decide_with_each_toolkit(gp_build *build,
                                                     const gp_component *component);
/* For a decision that was made without a trial: runs one if that chooses a host compiler. If none
 * passes, the decision stands. */
GP_INTERNAL void gp_choose_host_compiler(gp_build *build, const gp_component *component,
                                         gp_decision *decision);

#endif
