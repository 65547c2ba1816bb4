/* Every back end. */
#ifndef GP_BACKENDS_LIST_H
#define GP_BACKENDS_LIST_H

#include "detect/backend.h"

#define GP_BACKENDS(X) X(cuda) X(hip) X(ze)

/* Each folder's backend.c defines its function. */
#define GP_DECLARE_BACKEND(name) GP_INTERNAL const gp_backend *gp_##name##_backend(void);
GP_BACKENDS(GP_DECLARE_BACKEND)

#endif
