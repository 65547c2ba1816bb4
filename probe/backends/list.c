#include "backends/list.h"

#define BACKEND_ROW(name) gp_##name##_backend,
static const gp_backend *(*const every_backend[])(void) = {GP_BACKENDS(BACKEND_ROW)};
typedef char backends_fit[GP_COUNT(every_backend) <= GP_MAX_BACKENDS ? 1 : -1];

gp_backend_id gp_backend_count(void) {
    return (gp_backend_id)GP_COUNT(every_backend);
}

const gp_backend *gp_backend_at(gp_backend_id id) {
    return every_backend[id]();
}
