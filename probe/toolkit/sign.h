/* The sign of a build that is made for other machines: the name of the variable by which a tool
 * announces a package or a Python wheel. Most builds have none, and their sign is NULL. */
#ifndef GP_TOOLKIT_SIGN_H
#define GP_TOOLKIT_SIGN_H

#include "base/record.h"

/* Through this variable, a build directory hands back the sign that its first configure had. */
#define GP_KEPT_SIGN_VARIABLE "GPUPROBE_SIGN"
/* Its value if there was none. */
#define GP_NO_SIGN "none"

/* The records are variables that are set. Of two with one name, the first counts. */
GP_INTERNAL const char *gp_sign_among(gp_records variables);
GP_INTERNAL const char *gp_sign_in_environment(gp_context *context);
/* Whether it shows only that a wheel is built. That wheel may be for this machine, since
 * `pip install .` builds one too. */
GP_INTERNAL bool gp_sign_is_wheel(const char *sign);

#endif
