/* Choosing among a program's back ends by priority. */
#include "library/library.h"

#include <stdlib.h>

typedef struct {
    const char *name, *needs_text, *reason;
    gp_component needs;
    int priority;
    gpuprobe_start *start;
    void *data;
    bool valid, tried;
} back_end;

struct gpuprobe_selection {
    gp_context context;
    back_end *items;
    size_t count;
};

typedef struct {
    gpuprobe_selection *selection;
    back_end added;
} addition;

gpuprobe_selection *gpuprobe_selection_open(void) {
    return calloc(1, sizeof(gpuprobe_selection));
}

void gpuprobe_selection_close(gpuprobe_selection *selection) {
    if (selection)
        gp_release(&selection->context);
    free(selection);
}

const char *gpuprobe_selection_reason(const gpuprobe_selection *selection, const char *name) {
    for (size_t i = 0; selection && i < selection->count; i++)
        if (gp_equal(name, selection->items[i].name))
            return selection->items[i].reason;
    return NULL;
}

static void parse_back_end_needs(gp_context *context, void *data) {
    back_end *added = data;
    if (added->needs_text)
        added->needs = gp_library_parse_needs(context, added->needs_text);
}

static void add_back_end(gp_context *context, void *data) {
    addition *adding = data;
    back_end *added = &adding->added;
    added->name = gp_format(context, "%s", added->name);
    added->needs_text = added->needs_text ? gp_format(context, "%s", added->needs_text) : NULL;
    added->valid = gp_attempt(context, parse_back_end_needs, added);
    added->reason = added->valid ? "not tried" : gp_format(context, "%s", context->error);
    GP_APPEND(context, adding->selection, *added);
}

int gpuprobe_selection_add(gpuprobe_selection *selection, const char *name, int priority,
                           const char *needs, gpuprobe_start *start, void *data) {
    addition adding = {
        selection,
        {.name = name, .needs_text = needs, .priority = priority, .start = start, .data = data}};
    if (!selection || !name || gpuprobe_selection_reason(selection, name))
        return -1;
    return gp_attempt(&selection->context, add_back_end, &adding) && adding.added.valid ? 0 : -1;
}

/* Among equals, the one that was added first. */
static back_end *best_untried(gpuprobe_selection *selection) {
    back_end *best = NULL;
    for (size_t i = 0; i < selection->count; i++) {
        back_end *candidate = &selection->items[i];
        if (!candidate->tried && (!best || candidate->priority > best->priority))
            best = candidate;
    }
    return best;
}

static void judge_back_end(gp_context *context, void *data) {
    back_end *candidate = data;
    candidate->reason =
        candidate->needs_text ? gp_library_misfit(context, &candidate->needs) : NULL;
}

const char *gpuprobe_selection_choose(gpuprobe_selection *selection, const char *only_or_null) {
    if (!selection)
        return NULL;
    for (size_t i = 0; i < selection->count; i++) {
        back_end *candidate = &selection->items[i];
        candidate->tried =
            !candidate->valid || (only_or_null && !gp_equal(only_or_null, candidate->name));
        if (candidate->valid)
            candidate->reason = "not tried";
    }
    for (back_end *candidate; (candidate = best_untried(selection));) {
        candidate->tried = true;
        if (!gp_attempt(&selection->context, judge_back_end, candidate))
            candidate->reason = "out of memory";
        if (candidate->reason)
            continue;
        bool started = !candidate->start || candidate->start(candidate->data) == 0;
        candidate->reason = started ? "selected" : "it did not start";
        if (started)
            return candidate->name;
    }
    return NULL;
}
