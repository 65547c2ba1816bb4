/* Which architectures to build, given what the toolkit and the component offer. Pure. */
#ifndef GP_PLAN_CHOOSE_H
#define GP_PLAN_CHOOSE_H

#include "plan/component.h"
#include "plan/target.h"
#include "plan/toolkit.h"

/* The best code for one GPU: machine code if any runs, else PTX if that is allowed. */
GP_INTERNAL bool gp_choose_for_gpu(const gp_component *component, const gp_toolkit *toolkit,
                                   int64_t capability, bool ptx_allowed, gp_arch *chosen);
/* Adds PTX that runs on the newest GPU of the list and on later ones, if there is any. */
GP_INTERNAL void gp_choose_forward_ptx(gp_context *context, const gp_component *component,
                                       const gp_toolkit *toolkit, gp_archs *archs);
GP_INTERNAL gp_archs gp_choose_portable(gp_context *context, const gp_component *component,
                                        const gp_toolkit *toolkit, const gp_target *target);
/* What the target asks for whatever its machines have. `changes` gets a phrase for each entry that
 * the component's ARCHITECTURES alter. Fails if the toolkit lacks an entry of a user's list. */
GP_INTERNAL gp_archs gp_choose_listed(gp_context *context, const gp_component *component,
                                      const gp_toolkit *toolkit, const gp_target *target,
                                      gp_strings *changes);

#endif
