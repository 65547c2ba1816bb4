#include "base/spelling.h"

#include <string.h>

static size_t fewest_edits(size_t one, size_t other) {
    return one < other ? one : other;
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t edit_distance(gp_context *context, const char *from, const char *to) {
    size_t rows = strlen(from) + 1, width = strlen(to) + 1;
    size_t *edits = gp_allocate(context, rows * width, sizeof *edits);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++) {
            size_t at = i * width + j;
            edits[at] = i + j;
            if (!i || !j)
                continue;
            edits[at] = fewest_edits(fewest_edits(edits[at - 1], edits[at - width]) + 1,
                                     edits[at - width - 1] + (from[i - 1] != to[j - 1]));
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                edits[at] = fewest_edits(edits[at], edits[at - 2 * width - 2] + 1);
        }
    }
    return edits[rows * width - 1];
}

static const char *bare_name(gp_context *context, const char *name) {
    return gp_lower(context, name + strspn(name, "-"));
}

const char *gp_suggestion(gp_context *context, const char *typed, gp_strings names) {
    const char *word = bare_name(context, typed), *nearest = NULL;
    size_t length = strlen(word), most_edits = length / 3, best = 2 * most_edits + 1;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = bare_name(context, names.items[i]);
        if (length > strlen(name) + most_edits)
            continue;
        size_t cost = 2 * edit_distance(context, word, name);
        if (cost && gp_starts_with(name, word)) /* An abbreviation is likelier than a slip. */
            cost = 1;
        if (cost < best) {
            best = cost;
            nearest = names.items[i];
        }
    }
    return nearest ? gp_format(context, " (did you mean %s?)", nearest) : "";
}
