#include "sources/nodes.h"

#include "base/number.h"
#include "sources/system_files.h"

#include <stdlib.h>

/* Read from the file, since getgrgid may ask a directory server, with no deadline. */
static const char *name_of_group(gp_context *context, const gp_settings *settings, int64_t id) {
    gp_settings unrecorded = gp_without_recording(settings);
    gp_strings lines = gp_split(context, gp_system_text(context, &unrecorded, "/etc/group"), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        gp_strings fields = gp_split(context, lines.items[i], ":");
        if (fields.count >= 3 && gp_parse_decimal(fields.items[2]) == id)
            return fields.items[0];
    }
    return gp_format(context, "%" PRId64, id);
}

/* "0666 open", "0660 closed video", or NULL if there is no such node. */
static const char *describe_node(gp_context *context, const gp_settings *settings,
                                 const char *path) {
    if (gp_is_replayed(settings->capture))
        return gp_captured(settings->capture, GP_CAPTURED_NODE, path);
    const char *file = gp_system_path(context, settings, path);
    gp_file_info info = gp_file_inspect(file);
    if (info.type == GP_ABSENT || info.type == GP_FOLDER)
        return NULL;
    const char *description = gp_file_is_open_to_us(file)
                                  ? gp_format(context, "%04o open", info.permissions)
                                  : gp_format(context, "%04o closed %s", info.permissions,
                                              name_of_group(context, settings, info.group));
    return gp_capture_keep(context, settings->capture, GP_CAPTURED_NODE, path, description);
}

void gp_nodes_add(gp_context *context, const gp_settings *settings, gp_nodes *nodes,
                  const char *path) {
    const char *description = describe_node(context, settings, path);
    if (!description)
        return;
    char *access = NULL;
    gp_node node = {path, .permissions = (unsigned)strtoul(description, &access, 8) & 07777};
    node.group = access;
    node.open_to_us = !gp_skip(&node.group, " closed ");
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
