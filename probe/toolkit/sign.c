#include "toolkit/sign.h"

#include "os/system.h"

#define WHEEL_SIGN "SKBUILD"

/* The strongest comes first. cmake/cache.cmake keeps each of these variables for a build. */
static const struct {
    const char *name;
    const char *unless, *unless_value; /* It is no sign if this variable holds this text. */
} known_signs[] = {
    {"CONDA_BUILD", NULL, NULL},
    {"RPM_BUILD_ROOT", NULL, NULL},
    {"CIBUILDWHEEL", NULL, NULL},
    {"EBUILD_PHASE", NULL, NULL},
    {"SOURCE_DATE_EPOCH", "IN_NIX_SHELL", ""}, /* Nix sets it in a developer's shell too. */
    {WHEEL_SIGN, "SKBUILD_STATE", "editable"},
};

static const char *value_among(gp_records variables, const char *name) {
    for (size_t i = 0; name && i < variables.count; i++)
        if (gp_equal(variables.items[i].key, name) && variables.items[i].value)
            return variables.items[i].value;
    return NULL;
}

const char *gp_sign_among(gp_records variables) {
    for (size_t i = 0; i < GP_COUNT(known_signs); i++)
        if (value_among(variables, known_signs[i].name) &&
            !gp_contains(value_among(variables, known_signs[i].unless),
                         known_signs[i].unless_value))
            return known_signs[i].name;
    return NULL;
}

const char *gp_sign_in_environment(gp_context *context) {
    const char *kept = gp_own_variable(GP_KEPT_SIGN_VARIABLE);
    gp_records variables = {0};
    if (kept)
        return gp_sign_among((gp_records){&(gp_record){kept, "1"}, 1});
    for (size_t i = 0; i < GP_COUNT(known_signs); i++) {
        const char *name = known_signs[i].name, *unless = known_signs[i].unless;
        GP_APPEND(context, &variables, ((gp_record){name, gp_own_variable(name)}));
        if (unless)
            GP_APPEND(context, &variables, ((gp_record){unless, gp_own_variable(unless)}));
    }
    return gp_sign_among(variables);
}

bool gp_sign_is_wheel(const char *sign) {
    return gp_equal(sign, WHEEL_SIGN);
}
