/* Which of a component's back ends builds it. */
#ifndef GP_TOOLKIT_WINNER_H
#define GP_TOOLKIT_WINNER_H

#include "toolkit/build.h"

/* The first alternative that serves a GPU wins, else the first that can be built. If none can, the
 * reason tells of each. The decision is added to the build's. */
GP_INTERNAL gp_decision gp_build_choose(gp_build *build, const gp_alternatives *alternatives);

#endif
