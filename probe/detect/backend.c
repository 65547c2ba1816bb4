#include "detect/backend.h"

gp_backend_id gp_backend_named(const char *name) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_equal(name, gp_backend_at(id)->name))
            return id;
    return GP_UNKNOWN;
}

gp_backend_id gp_backend_parse(gp_context *context, const char *key, const char *value) {
    gp_backend_id named = gp_backend_named(gp_lower(context, value));
    if (named != GP_UNKNOWN)
        return named;
    gp_text names = gp_text_new(context);
    for (gp_backend_id id = 0; id < gp_backend_count(); id++) {
        const gp_backend *backend = gp_backend_at(id);
        gp_text_join(&names, ", ",
                     gp_format(context, "%s (%s)", backend->name, backend->vendor_title));
    }
    gp_fail(context, "%s: '%s' is not a back end; the back ends are %s", key, value, names.data);
}

const gp_backend *gp_backend_of_vendor(int64_t vendor_id) {
    for (gp_backend_id id = 0; id < gp_backend_count(); id++)
        if (gp_backend_at(id)->vendor_id == vendor_id)
            return gp_backend_at(id);
    return NULL;
}
