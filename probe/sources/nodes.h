/* Device nodes. None is opened: that can wake a GPU or trip a sandbox. */
#ifndef GP_SOURCES_NODES_H
#define GP_SOURCES_NODES_H

#include "sources/settings.h"

typedef struct {
    const char *path;
    bool open_to_us;
    const char *group; /* Only if it is closed to us. */
    unsigned permissions;
} gp_node;

typedef struct {
    gp_node *items;
    size_t count;
} gp_nodes;

/* Adds the node if it exists. */
GP_INTERNAL void gp_nodes_add(gp_context *context, const gp_settings *settings, gp_nodes *nodes,
                              const char *path);
GP_INTERNAL const gp_node *gp_nodes_find(const gp_nodes *nodes, const char *path);

#endif
