#include "build/choose_target.h"

#include "formats/saved_report.h"
#include "os/paths.h"

#include <string.h>

typedef struct {
    gp_target target;
    const char *part; /* Of the request, between semicolons. */
} target_reader;

static void read_target_words(gp_context *context, void *data) {
    target_reader *reader = data;
    gp_target_add_words(context, &reader->target, reader->part);
}

/* The saved report that a part of a request names, whether or not it exists; or NULL. */
static const char *report_named(gp_context *context, const char *part, const gp_strings *folders) {
    target_reader reader = {{.kind = GP_FOR_LIST}, part};
    if (gp_attempt(context, read_target_words, &reader))
        return NULL;
    for (size_t i = 0; i < folders->count && !gp_path_is_absolute(part); i++) {
        const char *path = gp_path_join(context, folders->items[i], part);
        if (gp_file_inspect(path).type == GP_REGULAR_FILE)
            return path;
    }
    bool is_path = gp_contains(gp_lower(context, part), ".json") || strpbrk(part, "/\\");
    return is_path || gp_file_inspect(part).type == GP_REGULAR_FILE ? part : NULL;
}

static GP_NORETURN void refuse_target(gp_context *context, const char *request, const char *why) {
    gp_fail(context,
            "cannot build for '%.200s': %s. A target is native, native+PTX, portable, "
            "native-or-portable, none, a list of architectures or saved .json reports",
            request, why);
}

static gp_target parse_target(gp_context *context, const char *request, const gp_strings *folders) {
    gp_strings parts = gp_split(context, request, ";");
    target_reader reader = {{.kind = GP_FOR_LIST}, NULL};
    gp_text resolved = gp_text_new(context);
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = gp_trimmed(context, parts.items[i], strlen(parts.items[i]));
        const char *report = report_named(context, part, folders);
        if (report)
            GP_APPEND(context, &reader.target.machines, gp_saved_report_read(context, report));
        reader.part = report ? NULL : part;
        if (!gp_attempt(context, read_target_words, &reader))
            refuse_target(context, request, context->error);
        gp_text_join(&resolved, ";", gp_or(report, part));
    }
    if (reader.target.kind == GP_FOR_LIST && !gp_target_has_list(&reader.target))
        refuse_target(context, request, "the list is empty");
    reader.target.request = resolved.data;
    return reader.target;
}

gp_target gp_target_choose(gp_context *context, const gp_target_choices *choices,
                           gp_backend_id backend) {
    const char *stronger = gp_or(choices->own, choices->torch);
    const char *users = gp_or(stronger, choices->cmake);
    if (!stronger && users && gp_parse_switch(context, users) == 0)
        return (gp_target){.kind = GP_FOR_OWN_FLAGS, .request = users};
    gp_strings folders = {0};
    if (users)
        gp_strings_extend(context, &folders, choices->user_folders);
    gp_strings_extend(context, &folders, choices->project_folders);
    gp_target target =
        parse_target(context, gp_or(users, gp_or(choices->project_default, "native")), &folders);
    gp_archs own = gp_archs_of(context, &target.listed, backend);
    if (!choices->own && users && own.count != target.listed.count)
        gp_fail(context,
                "cannot build for '%.200s': that list is for %s alone. One for several back ends "
                "goes in GPUPROBE_BUILD_FOR",
                users, gp_backend_at(backend)->title);
    target.listed = own;
    target.unchosen = !users && !choices->project_default;
    target.is_default = !users;
    return target;
}
