/* What the PyTorch of a Python environment demands of an extension's toolkit and list. */
#ifndef GP_TOOLKIT_TORCH_H
#define GP_TOOLKIT_TORCH_H

#include "toolkit/build.h"
#include "toolkit/python.h"

/* PyTorch refuses a toolkit of another major version than the one that built it. */
GP_INTERNAL bool gp_torch_accepts(const gp_torch *torch, int64_t toolkit_version);
/* Decides a build's only component, with a toolkit that PyTorch accepts if one serves and the user
 * has named none. Otherwise it decides as usual, and a notice says which toolkit PyTorch needs. */
GP_INTERNAL gp_decision gp_decide_for_torch(gp_build *build, const gp_component *component,
                                            const gp_python *python);
/* The decision's list as PyTorch spells it, with the nearest entry that the installed release knows
 * in place of each that it does not. A notice says if there was such a change. */
GP_INTERNAL const char *gp_list_for_torch(gp_build *build, const gp_decision *decision,
                                          const gp_python *python);

#endif
