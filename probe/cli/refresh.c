/* gpuprobe refresh: new values of the machine in an installed .pc file and its header. The rest of
 * both stays as it is, byte for byte. */
#include "cli/commands.h"

#include "detect/probe.h"
#include "detect/system_files.h"

#include <string.h>

#define REFRESHED_FILE_LIMIT ((size_t)16 << 20)

/* Where the machine's values start and end in a file that a template has made. */
typedef struct {
    const char *template_name, *start, *end;
} machine_block;

static const machine_block block_in_pc = {"gpu.pc.in", "\nstatus=", "\n\nName: "};
static const machine_block block_in_header = {"gpu.h.in", "\n/* The machine.", "\n#endif"};

typedef struct {
    const char *path, *text;
    const char *start, *end; /* Of its block. */
} installed_file;

static installed_file find_block(const char *text, const machine_block *block) {
    const char *start = strstr(text, block->start);
    return (installed_file){NULL, text, start, start ? strstr(start, block->end) : NULL};
}

static installed_file read_installed_file(gp_context *context, const char *path,
                                          const char *project, const machine_block *block) {
    gp_text content;
    const char *problem = gp_file_read(context, path, REFRESHED_FILE_LIMIT, &content);
    if (problem)
        gp_fail(context, "cannot read %s: %s", path, problem);
    gp_report nothing = gp_report_not_probed("");
    const char *ours = gp_generate_text(context, project, &nothing, block->template_name).data;
    installed_file file = find_block(content.data, block);
    if (strncmp(content.data, ours, strcspn(ours, "\n") + 1) != 0 || !file.end ||
        strlen(content.data) != content.length)
        gp_fail(context, "GpuProbe did not write %s for %s, or it has been changed since", path,
                project);
    file.path = path;
    return file;
}

static gp_file with_new_block(gp_context *context, const installed_file *old, const char *project,
                              const machine_block *block, const gp_report *report) {
    installed_file fresh =
        find_block(gp_generate_text(context, project, report, block->template_name).data, block);
    gp_file file = {old->path, gp_text_new(context)};
    gp_text_bytes(&file.content, old->text, (size_t)(old->start - old->text));
    gp_text_bytes(&file.content, fresh.start, (size_t)(fresh.end - fresh.start));
    gp_text_add(&file.content, old->end);
    return file;
}

/* A variable of the .pc file, in which one reference may come first. */
static const char *path_in_pc(gp_context *context, const char *text, const char *label,
                              const char *reference, const char *its_value) {
    const char *at = gp_or(gp_labelled_value(context, text, label), "");
    gp_text path = gp_text_new(context);
    gp_text_add(&path, gp_skip(&at, reference) ? its_value : "");
    for (; *at; at++)
        if (!gp_starts_with(at, "\\#"))
            gp_text_char(&path, *at);
    return path.data;
}

/* A file with an absolute prefix may lie below a staging folder, and its header with it. */
static const char *header_of_pc(gp_context *context, const installed_file *pc,
                                const char *project) {
    const char *folder = gp_path_parent(context, gp_path_absolute(context, pc->path));
    const char *prefix = path_in_pc(context, pc->text, "prefix=", "${pcfiledir}", folder);
    const char *header = gp_format(
        context, "%s/%s_gpu.h", path_in_pc(context, pc->text, "includedir=", "${prefix}", prefix),
        gp_identifier(context, project, false));
    for (const char *end = folder + strlen(folder); end > folder; end--) {
        const char *staged = gp_format(context, "%.*s%s", (int)(end - folder), folder, header);
        if (*prefix && gp_starts_with(end, prefix) && gp_exists(staged))
            return staged;
    }
    return header;
}

/* The header has a line `#define PROJECT_NAME_ARCHITECTURES "list"` for each. */
static gp_strings unrunnable_components(gp_context *context, const installed_file *header,
                                        const char *project, const gp_report *report) {
    const char *start = gp_format(context, "#define %s_", gp_identifier(context, project, true));
    gp_strings misfits = {0};
    gp_strings lines = gp_split(
        context, gp_copy(context, header->text, (size_t)(header->start - header->text)), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = lines.items[i], *list = strstr(name, "_ARCHITECTURES \"");
        if (!list || !gp_skip(&name, start) || list < name)
            continue;
        name = gp_lower(context, gp_copy(context, name, (size_t)(list - name)));
        list = strchr(list, '"') + 1;
        gp_archs archs = gp_archs_parse(context, gp_copy(context, list, strcspn(list, "\"")));
        gp_strings_add_new(context, &misfits,
                           gp_built_code_misfit(context, name, &archs, GP_UNKNOWN, report));
    }
    return misfits;
}

int gp_command_refresh(gp_invocation *call) {
    gp_context *context = call->context;
    const char *path = call->options.words.items[1], *name = gp_path_name(path);
    if (!gp_ends_with(name, "-gpu.pc"))
        gp_fail(context, "refresh takes a file NAME-gpu.pc that GpuProbe wrote, not %s", path);
    const char *project = gp_copy(context, name, strlen(name) - strlen("-gpu.pc"));
    installed_file pc = read_installed_file(context, path, project, &block_in_pc);
    installed_file header = read_installed_file(context, header_of_pc(context, &pc, project),
                                                project, &block_in_header);
    gp_report report = gp_probe_machine(context, &call->settings, GP_EVERY_BACKEND, NULL);
    gp_strings misfits = unrunnable_components(context, &header, project, &report);
    gp_file files[] = {with_new_block(context, &pc, project, &block_in_pc, &report),
                       with_new_block(context, &header, project, &block_in_header, &report)};
    gp_save_files(context, &(gp_files){files, GP_COUNT(files)});
    for (size_t i = 0; i < misfits.count; i++)
        gp_tell(call, gp_format(context, "%s: %s", project, misfits.items[i]));
    return GP_EXIT_YES;
}
