/* What a build asks a back end about its toolkits. */
#ifndef GP_TOOLKIT_BUILDER_H
#define GP_TOOLKIT_BUILDER_H

#include "base/record.h"
#include "toolkit/toolkit.h"
#include "toolkit/trial.h"

/* What it takes to compile and link a component here. */
typedef struct {
    const char *toolkit_version; /* NULL unless the component is on, and uses a toolkit. */
    gp_strings include_folders, definitions, library_files;
    const char *root;             /* The toolkit's folder, for CMake's own search for it. */
    gp_linked_libraries runtimes; /* What kernels may be linked with. The first is the default. */

    /* Only for a component with kernels. */
    const char *compiler, *host_compiler;
    const char *runtime_kind;     /* "static", "shared" or "none": what the flags ask for. */
    const char *compiler_flags;   /* All that the compiler needs, as a shell reads them. */
    const char *users_flags;      /* The user's own, unless they are among those. */
    const char *chosen_host_flag; /* The one among them for a host compiler that GpuProbe chose. */
} gp_recipe;

struct gp_steering;

/* The hooks under "Kernels" are NULL for a back end that compiles none. */
typedef struct gp_builder {
    const char *root_variable;   /* Names its toolkit's folder. */
    const char *header;          /* By which the user of an export finds the toolkit. */
    const char *usual_libraries; /* That a project may check for by itself. */
    const char *cmake_package, *cmake_namespace; /* Of CMake's module for it, if there is one. */

    /* These only look at files, or ask where they are. */
    gp_toolkit (*find)(gp_context *context, const gp_settings *settings,
                       const gp_build_setup *setup);
    /* Optional: every one that is installed, best first, each with its origin. */
    gp_toolkits (*installed)(gp_context *context, const gp_settings *settings,
                             const gp_build_setup *setup);
    /* Optional: a line for the user if the variables that name a toolkit disagree; else NULL. */
    const char *(*notice)(gp_context *context, const gp_build_setup *setup, const gp_memo *memo);
    /* Optional: for a component without kernels, sets `version` and `problem` by the header alone.
     */
    void (*judge_header)(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                         const gp_memo *memo);
    /* Optional: the driver library that it holds, which its programs load; or NULL. */
    const char *(*driver_in)(gp_context *context, const gp_toolkit *toolkit);
    gp_linked_library (*find_library)(gp_context *context, const gp_toolkit *toolkit,
                                      const gp_build_setup *setup, const char *name);
    /* Adds the toolkit's own part. `archs` is NULL for a component without kernels. */
    void (*start_recipe)(gp_context *context, const gp_toolkit *toolkit,
                         const gp_build_setup *setup, const gp_archs *archs, gp_recipe *recipe);

    /* Kernels. */
    const char *language;          /* As CMake names it. */
    const char *compiler_variable; /* Names its compiler in the environment. */
    const char *wrapper;        /* Optional: what Makefiles run in its place, and CMake refuses. */
    const char *compiler_marks; /* In lower case, separated by commas: its --version has one. */
    bool root_holds_compiler;   /* Else the compiler may belong to no toolkit. */
    /* Variables of the environment that list architectures, strongest first. */
    const char *archs_variables, *torch_variable;
    const char *cmake_archs_variables; /* Likewise under CMake. The first is the language's. */
    /* Outside CMake: fills in what the options left open. */
    void (*read_environment)(gp_context *context, gp_build_setup *setup);
    /* Names the variables that lead another project's build to a decision. */
    void (*steer)(struct gp_steering *steering);
    /* These run the compiler, unless the memo has the answer. A failure sets `problem`. */
    void (*ask)(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                const gp_memo *memo);
    void (*try_out)(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                    const gp_memo *memo, const gp_archs *archs);
    /* Optional: advice on a library here with which this machine runs its code; else NULL. */
    const char *(*bridge_driver)(gp_context *context, const gp_settings *settings,
                                 const gp_toolkit *toolkit);
    /* Optional: why a toolkit that passed its trial cannot build this list; else NULL. */
    const char *(*try_archs)(gp_context *context, const gp_trial *trial);
    /* Whether CMake would cache this list by itself, as it enables the language with it. */
    bool (*is_default_list)(gp_context *context, gp_toolkit toolkit, const char *list);
    /* Optional: whether a trial would choose a host compiler. */
    bool (*chooses_host)(const gp_toolkit *toolkit, const gp_build_setup *setup);
    gp_trial_details (*describe_trial)(gp_context *context, const gp_trial *trial);
    const struct gp_pitfalls *pitfalls;
} gp_builder;

static inline const gp_builder *gp_builder_of(gp_backend_id backend) {
    return gp_backend_at(backend)->builder();
}

#endif
