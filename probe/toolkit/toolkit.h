/* A toolkit: a back end's compiler, headers and libraries. */
#ifndef GP_TOOLKIT_TOOLKIT_H
#define GP_TOOLKIT_TOOLKIT_H

#include "detect/memo.h"
#include "detect/settings.h"
#include "os/files.h"
#include "os/process.h"
#include "plan/archs.h"

/* What a CMake build directory adds to the choice of a toolchain. */
typedef struct {
    const char *program, *generator;
    const char *check_project; /* The text of the project that checks a toolchain; NULL if CMake
                                  will not enable the language. */
    gp_strings variables;      /* "NAME=value": how the build would use the language. */
    gp_strings given;          /* Likewise, for its toolchain file. */
    const char *fingerprint; /* Changes with those variables, and with the files that they name. */
    bool has_cached_list;    /* Then CMake does not look for a default architecture. */
    bool is_visual_studio;   /* Its compilers may work only inside a build. */
    bool keeps_compiler;     /* CMake has examined it, and will not change it. */
    const char *package_compiler; /* Of the toolkit whose libraries CMake has found; or NULL. */
} gp_cmake_setup;

/* How the caller's user names each choice, for messages: a variable or an option. */
typedef struct {
    const char *compiler, *root, *library_path;
    const char *host_compiler; /* NULL if only the environment does. */
} gp_setup_words;

/* What the build has chosen for one back end. NULL falls back on the variables that CMake reads. */
typedef struct {
    const char *compiler, *root, *host_compiler, *flags;
    const char *c_compiler, *cxx_compiler; /* The project's, as commands. */
    const char *prefixes;                  /* CMAKE_PREFIX_PATH */
    gp_strings users_folders; /* Of headers and libraries, as in CPPFLAGS and LDFLAGS. */
    gp_strings system_prefixes;
    bool runs_as_given; /* The project runs the compiler as it is, and would add no flag of ours. */
    gp_setup_words words;
    const char *processor;     /* Of the target, in a cross build. */
    bool is_own_system;        /* That target is this machine's system and processor. */
    int64_t driver_timeout_ms; /* For a driver that a build tool starts during a trial. */

    const gp_cmake_setup *cmake; /* NULL in any other build system. */
} gp_build_setup;

typedef struct {
    gp_backend_id backend;
    const char *compiler; /* NULL if there is none. */
    const char *origin;   /* What led to it: a variable, "PATH" and so on. */
    const char *arguments;
    const char *wrapped; /* The compiler that really runs, if it was asked. */
    /* Where its headers and libraries may be, best first: by its own word, then by its path. */
    gp_strings stated_roots, roots;
    const char *home; /* Names it in messages, where its compiler plays no part. */
    int64_t version;
    gp_archs archs; /* In each form that it takes. */
    const char *problem;
    const char *fix; /* For that problem, which ends with it; or NULL. */
    bool clang;
    bool is_named; /* By the user, so that it is never replaced. */

    /* What its trial found. */
    bool tried, chose_host_compiler, passed_over_project;
    bool has_usual_host;         /* The compiler would find that host compiler by itself. */
    const char *added_arguments; /* The end of `arguments`, if that is ours; else NULL. */
    const char *host_compiler;   /* NULL for the compiler's default. */
    const char *host_notice;     /* Why it is not the first choice. */
} gp_toolkit;

typedef struct {
    gp_toolkit *items;
    size_t count;
} gp_toolkits;

/* The toolkit of a command, which may hold arguments. Nothing is run. */
GP_INTERNAL gp_toolkit gp_toolkit_at(gp_context *context, gp_backend_id backend,
                                     const char *command, const char *origin);
/* Adds it, unless the list has its compiler under any name. */
GP_INTERNAL void gp_toolkits_add_new(gp_context *context, gp_toolkits *list, gp_toolkit toolkit);
/* The same text for a compiler that was asked and for each wrapper of it. */
GP_INTERNAL const char *gp_toolkit_identity(gp_context *context, const gp_toolkit *toolkit);
/* Its product, its version and its compiler, for messages. */
GP_INTERNAL const char *gp_toolkit_label(gp_context *context, const gp_toolkit *toolkit);

/* Runs the compiler, or a build tool that uses it, with a deadline that suits those. */
GP_INTERNAL gp_process_result gp_tool_run(gp_context *context, const gp_toolkit *toolkit,
                                          gp_process_spec spec);
/* NULL if it succeeded, else its own words for why not. */
GP_INTERNAL const char *gp_tool_problem(gp_context *context, const gp_process_result *result);
/* Runs it with its own and the user's flags. Returns its output; NULL and `problem` on failure. */
GP_INTERNAL const char *gp_toolkit_run(gp_context *context, gp_toolkit *toolkit, const char *flags,
                                       gp_strings arguments);
/* The same, but returns its output however it ends. */
GP_INTERNAL const char *gp_toolkit_output(gp_context *context, gp_toolkit *toolkit,
                                          const char *flags, gp_strings arguments);

/* The entries of each parent whose names start so, newest first. */
GP_INTERNAL gp_strings gp_versioned_entries(gp_context *context, gp_strings parents,
                                            const char *start);

/* The libraries that a component links, each with its header. Nothing is run. */

typedef struct {
    const char *name;   /* As the component lists it. */
    const char *stem;   /* Its file is lib<stem>. NULL if it has only headers. */
    const char *header; /* NULL if it needs none. */

    /* What was found: its file, then those that it needs; and the header's folder. */
    gp_strings files;
    const char *include_folder;
    const char *target; /* What CMake links in place of the files; or NULL. */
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
                                               const gp_toolkit *toolkit,
                                               const gp_build_setup *setup);

#endif
