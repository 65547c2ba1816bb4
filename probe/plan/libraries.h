/* The libraries that a component links, each with its header. Nothing is run. */
#ifndef GP_PLAN_LIBRARIES_H
#define GP_PLAN_LIBRARIES_H

#include "plan/toolkit.h"

typedef struct {
    const char *name;   /* As in CUDA::<name>. */
    const char *stem;   /* Its file is lib<stem>. NULL if it has only headers. */
    const char *header; /* NULL if it needs none. */
    bool is_toolkits;   /* Else it is a product of its own, such as NCCL. */

    /* What was found: its file, then those that it needs; and the header's folder. */
    gp_strings files;
    const char *include_folder;
} gp_linked_library;

typedef struct {
    gp_linked_library *items;
    size_t count;
} gp_linked_libraries;

GP_INTERNAL gp_linked_library gp_linked_library_find(gp_context *context, const gp_toolkit *toolkit,
                                                     const gp_toolchain *toolchain,
                                                     const char *name);
/* NULL if it was found whole, else what is missing. */
GP_INTERNAL const char *gp_linked_library_lack(gp_context *context,
                                               const gp_linked_library *library,
                                               const gp_toolkit *toolkit);

#endif
