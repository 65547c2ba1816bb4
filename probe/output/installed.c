#include "output/installed.h"

#include "detect/system_files.h"
#include "output/generate.h"

#include <string.h>

#define INSTALLED_FILE_LIMIT ((size_t)16 << 20)

/* How the machine's values stand in the file that a template makes. */
typedef struct {
    const char *template_name;
    const char *first_line, *next_part; /* Each is the start of a line, after a line break. */
} machine_block;

static const machine_block block_in_pc = {"gpu.pc.in", "\nstatus=", "\n\nName: "};
static const machine_block block_in_header = {"gpu.h.in", "\n/* The machine.", "\n#endif"};

/* What a line is about, whatever its value: "max_cc=", or "#define DEMO_GPU_MAX_CC ". The number of
 * a device is left out, so that the lines of all devices are alike. */
static const char *subject_of_line(gp_context *context, const char *line) {
    gp_text subject = gp_text_new(context);
    const char *at = line;
    if (gp_starts_with(line, "    X("))
        return "X(";
    if (!gp_skip(&at, "#define ") && !strchr(line, '='))
        return line;
    for (; *at && *at != ' ' && *at != '='; at++)
        if (!strchr(GP_DIGITS, *at))
            gp_text_char(&subject, *at);
    return subject.data;
}

/* The text from the first line of the values to the next part of the file; or NULL. */
static const char *block_of(gp_context *context, const char *text, const machine_block *block) {
    const char *start = strstr(text, block->first_line);
    const char *end = start ? strstr(start, block->next_part) : NULL;
    return end ? gp_copy(context, start, (size_t)(end - start)) : NULL;
}

/* The end of the last of our lines in a block, with whatever blank lines follow. A line of someone
 * else's may follow them, but one in their midst could not be put back in its place. */
static size_t length_of_values(gp_context *context, const char *path, const char *old,
                               const char *example) {
    gp_strings lines = gp_split(context, example, "\n"), subjects = {0};
    for (size_t i = 0; i < lines.count; i++)
        gp_strings_add(context, &subjects, subject_of_line(context, lines.items[i]));
    const char *foreign = NULL;
    size_t length = 0;
    for (const char *at = old; *at++;) {
        const char *line = gp_copy(context, at, strcspn(at, "\n"));
        at += strlen(line);
        if (*line && !gp_strings_have(&subjects, subject_of_line(context, line)))
            foreign = gp_or(foreign, line);
        else if (*line && foreign)
            gp_fail(context,
                    "%s has a line among the machine's values that GpuProbe did not write. Move "
                    "this line above or below those values, or it would be lost: %.200s",
                    path, foreign);
        else if (*line)
            length = (size_t)(at - old);
    }
    return length;
}

static gp_installed_file read_installed_file(gp_context *context, const char *path,
                                             const char *project, const machine_block *block) {
    gp_installed_file file = {.path = path, .stamp = gp_file_stamp(context, path)};
    gp_text content;
    const char *problem = gp_file_read(context, path, INSTALLED_FILE_LIMIT, &content);
    if (problem)
        gp_fail(context, "cannot read %s: %s", path, problem);
    gp_report one_device = gp_report_not_probed("");
    GP_APPEND(context, &one_device.devices, gp_device_new());
    const char *ours = gp_generate_text(context, project, &one_device, block->template_name).data;
    const char *old = block_of(context, content.data, block);
    const char *first_line = gp_copy(context, ours, strcspn(ours, "\n") + 1);
    if (!gp_contains(content.data, first_line) || !old || strlen(content.data) != content.length)
        gp_fail(context, "GpuProbe did not write %s for %s, or it has been changed since", path,
                project);
    file.text = content.data;
    file.start = strstr(file.text, block->first_line);
    file.end = file.start + length_of_values(context, path, old, block_of(context, ours, block));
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

/* ROOT, for the folders ROOT/lib/pkgconfig, ROOT/share/pkgconfig and ROOT/lib/TRIPLET/pkgconfig. */
static const char *root_of_pc_folder(gp_context *context, const char *folder) {
    const char *parent = gp_path_parent(context, folder), *name = gp_path_name(parent);
    if (strchr(name, '-'))
        parent = gp_path_parent(context, parent);
    name = gp_path_name(parent);
    bool is_usual = gp_starts_with(name, "lib") || gp_equal(name, "share");
    return is_usual ? gp_path_parent(context, parent) : folder;
}

/* A tree with an absolute prefix may have been staged or copied, and its .pc file then names the
 * header of another tree. So only a header in the file's own tree is taken. */
static const char *header_folder_of(gp_context *context, const gp_installed_file *pc,
                                    const char *header) {
    const char *folder =
        gp_path_parent(context, gp_or(gp_path_resolve(context, pc->path), pc->path));
    const char *prefix = path_in_pc(context, pc->text, "prefix=", "${pcfiledir}", folder);
    const char *named = path_in_pc(context, pc->text, "includedir=", "${prefix}", prefix);
    if (gp_contains(pc->text, "\nprefix=${pcfiledir}"))
        return named;
    const char *nearby[] = {folder,
                            gp_path_join(context, root_of_pc_folder(context, folder), "include")};
    for (size_t i = 0; i < GP_COUNT(nearby); i++)
        if (gp_exists(gp_path_join(context, nearby[i], header)))
            return nearby[i];
    const char *inside = gp_path_join(context, prefix, "");
    const char *start = strstr(gp_path_join(context, folder, ""), inside);
    if (!start)
        gp_fail(context,
                "%s is not below its prefix %s, so the header there may belong to another copy. "
                "Name the folder of this copy's %s with --header-dir",
                pc->path, prefix, header);
    return gp_format(context, "%.*s%s", (int)(strlen(folder) + 1 - strlen(start)), folder, named);
}

gp_installed_pair gp_installed_read(gp_context *context, const char *pc_path,
                                    const char *header_folder_or_null) {
    const char *name = gp_path_name(pc_path);
    if (!gp_ends_with(name, "-gpu.pc"))
        gp_fail(context, "refresh takes a file NAME-gpu.pc that GpuProbe wrote, not %s", pc_path);
    gp_installed_pair pair = {.project = gp_copy(context, name, strlen(name) - strlen("-gpu.pc"))};
    const char *header =
        gp_format(context, "%s_gpu.h", gp_identifier(context, pair.project, false));
    pair.pc = read_installed_file(context, pc_path, pair.project, &block_in_pc);
    const char *folder =
        header_folder_or_null ? header_folder_or_null : header_folder_of(context, &pair.pc, header);
    pair.header = read_installed_file(context, gp_path_join(context, folder, header), pair.project,
                                      &block_in_header);
    return pair;
}

static gp_file with_new_values(gp_context *context, const gp_installed_file *old,
                               const char *project, const machine_block *block,
                               const gp_report *machine) {
    const char *values = block_of(
        context, gp_generate_text(context, project, machine, block->template_name).data, block);
    size_t length = strlen(values);
    while (values[length - 1] == '\n')
        length--;
    gp_file file = {old->path, gp_text_new(context)};
    gp_text_bytes(&file.content, old->text, (size_t)(old->start - old->text));
    gp_text_bytes(&file.content, values, length);
    gp_text_add(&file.content, old->end);
    return file;
}

void gp_installed_describe(gp_context *context, const gp_installed_pair *pair,
                           const gp_report *machine) {
    gp_file files[] = {
        with_new_values(context, &pair->pc, pair->project, &block_in_pc, machine),
        with_new_values(context, &pair->header, pair->project, &block_in_header, machine)};
    const char *stamps[] = {pair->pc.stamp, pair->header.stamp};
    gp_save_edits(context, &(gp_files){files, GP_COUNT(files)}, stamps);
}
