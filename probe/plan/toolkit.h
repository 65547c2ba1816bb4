/* The CUDA toolkit: finding it, asking it, and trying it. */
#ifndef GP_PLAN_TOOLKIT_H
#define GP_PLAN_TOOLKIT_H

#include "machine/memo.h"
#include "os/paths.h"
#include "os/system.h"
#include "plan/archs.h"
#include "sources/settings.h"

/* What the build has chosen. NULL falls back on the variables that CMake reads. */
typedef struct {
    const char *compiler, *root, *host_compiler, *flags;
    const char *earlier_compiler;          /* What an earlier configure took. Nobody named it. */
    const char *c_compiler, *cxx_compiler; /* The project's, as commands. */
    const char *prefixes;                  /* CMAKE_PREFIX_PATH */
    gp_strings system_prefixes;
    const char *processor; /* Of the target, in a cross build. */
    bool is_own_system;    /* That target is this machine's system and processor. */

    /* A script for that CMake, which tries a toolchain as the real build will use it. */
    const char *rehearsal, *rehearsal_digest, *cmake;
    bool from_cmake;         /* Which names the user knows, and that a root is only a hint. */
    bool enabled_by_project; /* Then CMake drops its cache when the compiler changes. */
} gp_toolchain;

typedef struct {
    const char *compiler; /* NULL if there is none. */
    const char *origin;   /* What led to it: "CUDACXX", "PATH" and so on. */
    const char *arguments;
    const char *wrapped; /* The nvcc that really runs, if it was asked. */
    /* Where its headers and libraries may be, best first: by its own word, then by its path. */
    gp_strings stated_roots, roots;
    int64_t version;
    gp_archs archs; /* With each suffix that it takes. */
    const char *problem;
    bool clang;
    bool is_named; /* By the user, so that it is never replaced. */

    /* What gp_toolkit_try found. */
    bool tried, chose_host_compiler, passed_over_project;
    const char *host_compiler; /* NULL for nvcc's default. */
    const char *host_notice;   /* Why it is not the first choice. */
    const char *takeover;      /* What CMake's rehearsal left for the real build. */
} gp_toolkit;

/* These only look at files. */
GP_INTERNAL gp_toolkit gp_toolkit_find(gp_context *context, const gp_settings *settings,
                                       const gp_toolchain *toolchain);
GP_INTERNAL gp_toolkit gp_toolkit_at(gp_context *context, const char *compiler, const char *origin);
GP_INTERNAL gp_strings gp_toolkits_installed(gp_context *context, const gp_settings *settings,
                                             const gp_toolchain *toolchain);
/* The folder of cuda.h, and the version in it; or NULL. */
GP_INTERNAL const char *gp_toolkit_header(gp_context *context, const gp_toolkit *toolkit,
                                          const gp_toolchain *toolchain, int64_t *version);
/* The folders in CUDAToolkit_ROOT or --toolkit-root, which may be a list. */
GP_INTERNAL gp_strings gp_toolkit_named_roots(gp_context *context, const gp_toolchain *toolchain);
/* The folders that may hold its include and lib, best first. */
GP_INTERNAL gp_strings gp_toolkit_trees(gp_context *context, const gp_toolkit *toolkit,
                                        const gp_toolchain *toolchain);
GP_INTERNAL gp_strings gp_toolkit_trees_below(gp_context *context, gp_strings roots,
                                              const gp_toolchain *toolchain);
/* The toolkit's folder, where CMake would not find it from the compiler; else NULL. */
GP_INTERNAL const char *gp_toolkit_root_for_cmake(const gp_toolkit *toolkit);
/* The same text for a compiler that was asked and for each wrapper of it. */
GP_INTERNAL const char *gp_toolkit_identity(gp_context *context, const gp_toolkit *toolkit);
/* Whether the compiler is nvcc itself, among its files, so that it need not be asked for them. */
GP_INTERNAL bool gp_toolkit_is_plain(gp_context *context, const gp_toolkit *toolkit,
                                     const gp_toolchain *toolchain);
/* Changes when the compiler, the one that it wraps or its host compiler does. */
GP_INTERNAL const char *gp_toolkit_fingerprint(gp_context *context, const gp_toolkit *toolkit,
                                               const gp_toolchain *toolchain);

/* These run the compiler, unless the memo has the answer. A failure sets `problem`. */
GP_INTERNAL void gp_toolkit_ask(gp_context *context, gp_toolkit *toolkit,
                                const gp_toolchain *toolchain, const gp_memo *memo);
GP_INTERNAL void gp_toolkit_try(gp_context *context, gp_toolkit *toolkit,
                                const gp_toolchain *toolchain, const gp_memo *memo,
                                const gp_archs *archs);
/* A notice if CUDA_HOME and PATH lead to different toolkits; else NULL. */
GP_INTERNAL const char *gp_toolkits_at_odds(gp_context *context, const gp_toolchain *toolchain,
                                            const gp_memo *memo);
/* Runs it with its own and the user's flags. Returns its output; NULL and `problem` on failure. */
GP_INTERNAL const char *gp_toolkit_run(gp_context *context, gp_toolkit *toolkit, const char *flags,
                                       gp_strings arguments);
/* Runs it with its own flags. Returns its output, however it ends. */
GP_INTERNAL const char *gp_toolkit_output(gp_context *context, const gp_toolkit *toolkit,
                                          gp_strings arguments);
/* Runs it, and sets `wrapped` and `stated_roots` if it answers as nvcc does. */
GP_INTERNAL void gp_toolkit_ask_home(gp_context *context, gp_toolkit *toolkit);

/* "CUDA 13.0 (/usr/local/cuda/bin/nvcc)" */
GP_INTERNAL const char *gp_toolkit_label(gp_context *context, const gp_toolkit *toolkit);
/* What that release of nvcc builds for, by NVIDIA's release notes. */
GP_INTERNAL gp_archs gp_release_archs(gp_context *context, int64_t version);
/* Adds the a and f forms that the release takes. */
GP_INTERNAL gp_archs gp_release_with_suffixes(gp_context *context, const gp_archs *plain,
                                              int64_t version);
/* "CUDA 12.8 or later", "CUDA 12.9 or earlier"; NULL if no known release has the architecture. */
GP_INTERNAL const char *gp_releases_having(gp_context *context, int64_t number, int64_t version);

#endif
