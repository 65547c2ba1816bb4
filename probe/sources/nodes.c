#include "sources/nodes.h"

#include "base/number.h"
#include "sources/system_files.h"

/* Read from the file, since getgrgid may ask a directory server, with no deadline. */
static const char *name_of_group(gp_context *context, const gp_settings *settings, int64_t id) {
    gp_strings lines = gp_split(context, gp_system_text(context, settings, "/etc/group"), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        gp_strings fields = gp_split(context, lines.items[i], ":");
        if (fields.count >= 3 && gp_parse_decimal(fields.items[2]) == id)
            return fields.items[0];
    }
    return gp_format(context, "%" PRId64, id);
}

void gp_nodes_add(gp_context *context, const gp_settings *settings, gp_nodes *nodes,
                  const char *path) {
    const char *file = gp_system_path(context, settings, path);
    gp_file_info info = gp_file_inspect(file);
    if (info.type == GP_ABSENT || info.type == GP_FOLDER)
        return;
    gp_node node = {path, gp_file_is_open_to_us(file), NULL, info.permissions};
    if (!node.open_to_us)
        node.group = name_of_group(context, settings, info.group);
    gp_log(context, "nodes: %s has mode %04o and is %s to this process", path, node.permissions,
           node.open_to_us ? "open" : "closed");
    GP_APPEND(context, nodes, node);
}

const gp_node *gp_nodes_find(const gp_nodes *nodes, const char *path) {
    for (size_t i = 0; i < nodes->count; i++)
        if (gp_equal(nodes->items[i].path, path))
            return &nodes->items[i];
    return NULL;
}
