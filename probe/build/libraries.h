/* The libraries that a component links, each with its header. Nothing is run. */
#ifndef GP_BUILD_LIBRARIES_H
#define GP_BUILD_LIBRARIES_H

#include "build/toolkit.h"

typedef struct {
    const char *name;   /* As the component lists it. */
    const char *stem;   /* Its file is lib<stem>. NULL if it has only headers. */
    const char *header; /* NULL if it needs none. */

    /* What was found: its file, then those that it needs; and the header's folder. */
    gp_strings files;
    const char *include_folder;
} gp_linked_library;

typedef struct {
    gp_linked_library *items;
    size_t count;
} gp_linked_libraries;

/* Where a user or a package manager may have put a library, apart from its toolkit. */
GP_INTERNAL gp_strings gp_prefixes_of_library(gp_context *context, const gp_build_setup *setup,
                                              const char *name, gp_strings named_roots);
/* The file to link, below the first prefix that has one; else NULL. With `by_soname`, a name that
 * ends in a version will do. */
GP_INTERNAL const char *gp_file_to_link(gp_context *context, const gp_strings *prefixes,
                                        const char *stem, bool by_soname);
GP_INTERNAL const char *gp_folder_of_header(gp_context *context, const gp_strings *prefixes,
                                            const char *header);
/* The text of a header in a folder, which may be NULL; "" if it cannot be read. */
GP_INTERNAL const char *gp_header_text(gp_context *context, const char *folder, const char *header);
/* Finds its file and its header: in the toolkit's prefixes, else wherever else they may be. */
GP_INTERNAL gp_linked_library gp_linked_library_find(gp_context *context,
                                                     const gp_build_setup *setup,
                                                     gp_strings of_toolkit,
                                                     gp_linked_library wanted);
/* NULL if it was found whole, else what is missing. */
GP_INTERNAL const char *gp_linked_library_lack(gp_context *context,
                                               const gp_linked_library *library,
                                               const gp_toolkit *toolkit);

#endif
