/* Descriptions of components, with their sizes and versions. */
#include "detect/saved_report.h"
#include "fuzz.h"

#include "base/number.h"
#include "plan/component.h"

typedef struct {
    const char *text;
    gp_component component;
} description;

static void parse_description(gp_context *context, void *data) {
    description *given = data;
    given->component = gp_component_parse(context, given->text, GP_PLAIN_BACKEND);
}

/* The C library reads the same number. Decimals after the third are dropped, and GB are rounded. */
static void check_as_size(gp_context *context, const char *text) {
    description size = {.text = gp_format(context, "x,min-memory=%s", text)};
    if (strchr(text, ',') || !accepts(context, parse_description, &size))
        return;
    char *unit = NULL;
    double number = strtod(gp_lower(context, text), &unit);
    double base = strchr(unit, 'i') ? 1024 : 1000;
    double scale = base * base * (strchr(unit, 'g') ? base : 1);
    double shortfall = number - (double)size.component.needs.min_memory / scale;
    PROPERTY(shortfall > -0.00001 && shortfall < (gp_contains(unit, "gb") ? 0.50101 : 0.00101));
}

static void check_spelt_back(gp_context *context, const gp_component *component) {
    const gp_needs *needs = &component->needs;
    gp_text text = gp_text_new(context);
    gp_text_format(&text, "%s,min-driver=%s,min-toolkit=%s", component->name,
                   gp_version_text(context, needs->min_driver),
                   gp_version_text(context, component->min_toolkit));
    if (needs->min_cc)
        gp_text_format(&text, ",min-cc=%s", gp_capability_text(context, needs->min_cc));
    gp_component again = gp_component_parse(context, text.data, GP_PLAIN_BACKEND);
    PROPERTY(again.needs.min_cc == needs->min_cc && again.needs.min_driver == needs->min_driver);
    PROPERTY(again.min_toolkit == component->min_toolkit);
}

static void examine(gp_context *context, const gp_text *input) {
    const char *sign = strrchr(input->data, '=');
    check_as_size(context, sign ? sign + 1 : input->data);
    description given = {.text = input->data};
    if (!accepts(context, parse_description, &given))
        return;
    const gp_component *component = &given.component;
    /* The name becomes part of a file's name, and of a comment. */
    PROPERTY(*component->name && !strpbrk(component->name, "/\\*\"'$#@;" GP_SPACE));
    PROPERTY(component->needs.min_memory >= 0 && component->needs.min_devices <= GP_MAX_DEVICES);
    PROPERTY((component->kind == GP_USES_VENDOR) == (component->vendor != NULL));
    check_spelt_back(context, component);

    const char *settings = input->data + strcspn(input->data, ",");
    gp_component twice = gp_component_parse(
        context, gp_format(context, "%s%s", input->data, settings), GP_PLAIN_BACKEND);
    PROPERTY(twice.mode == component->mode && twice.kind == component->kind);
    PROPERTY(twice.needs.min_memory == component->needs.min_memory);
    PROPERTY(twice.architectures.count == component->architectures.count);
}
