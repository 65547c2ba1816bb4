/* The program's side of the CMake module; cmake/ask.cmake is the other.
 *
 * A request is a file of entries, "name=value", each ended by a record separator. Most are CMake's
 * variables as they are. The answer is set() lines. It holds records of what this run has learnt,
 * which the module hands back unread with each later request of the configure. */
#ifndef GP_MODULE_MODULE_H
#define GP_MODULE_MODULE_H

#include "base/record.h"
#include "detect/saved_report.h"
#include "toolkit/build.h"

/* The number changes with the meaning of any entry or answer. */
#define GP_MODULE_COMMAND "cmake-5"

/* The first operand is the request's file, and the others are further entries. */
GP_INTERNAL const char *gp_module_answer(gp_context *context, gp_strings operands);

/* A component of an earlier command. */
typedef struct {
    const char *project;
    gp_component component;
    gp_decision decision;
    const char *compiled; /* The list that all of its kernels have, if the project changed it. */
    gp_strings exports;   /* What the user of an export must find for it. */
} gp_known_component;

/* What the earlier commands of this configure have learnt. */
typedef struct {
    const char *session;
    gp_strings said;
    struct {
        gp_known_component *items;
        size_t count;
    } components;
    gp_backend_set asked;  /* By the project in question. */
    const char *generated; /* The records of its last gpuprobe_generate, or NULL. */
} gp_module_state;

typedef struct {
    gp_context *context;
    gp_records entries;
    const char *project; /* As an identifier. */
    gp_module_state known;
    gp_settings settings;
    gp_build build;

    gp_text answer, learnt;
    gp_text results; /* Code that sets the variables of the command's caller. */
    gp_strings notices, warnings;
} gp_module_call;

/* call.c: reading the request. The first value that is not empty, or NULL. */
GP_INTERNAL const char *gp_entry(const gp_module_call *call, const char *name);
/* The same for a name with one %s. */
GP_INTERNAL const char *gp_entry_of(const gp_module_call *call, const char *pattern,
                                    const char *part);
GP_INTERNAL gp_strings gp_entries(const gp_module_call *call, const char *name);
/* Whether CMake would take the variable as true. */
GP_INTERNAL bool gp_entry_is_on(const gp_module_call *call, const char *name);
/* One of our files in the build directory. */
GP_INTERNAL const char *gp_module_path(const gp_module_call *call, const char *name);
/* The sign that the build directory had at its first configure; or NULL. */
GP_INTERNAL const char *gp_module_sign(const gp_module_call *call);
/* The compiler in a variable, with the arguments that CMake keeps in a list or a second variable.
 */
GP_INTERNAL const char *gp_entry_command(const gp_module_call *call, const char *variable);
GP_INTERNAL gp_target_choices gp_module_choices(const gp_module_call *call, gp_backend_id backend);
/* Those that the project has named, with more; the plain one if that is none. */
GP_INTERNAL gp_backend_set gp_module_backends(const gp_module_call *call, gp_backend_set more);
/* Reads the settings. The build asks about no back end yet. */
GP_INTERNAL gp_build *gp_module_begin_build(gp_module_call *call);
/* Begins a build that asks about gp_module_backends, and may need the toolchains of the named. */
GP_INTERNAL void gp_module_prepare(gp_module_call *call, gp_backend_set named);

/* state.c */
GP_INTERNAL void gp_state_read(gp_module_call *call);
/* True the first time that it is asked about a subject in this configure. */
GP_INTERNAL bool gp_first_time(gp_module_call *call, const char *subject);
GP_INTERNAL void gp_state_add_backends(gp_module_call *call, gp_backend_set backends);
GP_INTERNAL void gp_state_add_component(gp_module_call *call, const gp_known_component *known);
/* By its key, "<project>/<name>" as identifiers. Fails if there is none. */
GP_INTERNAL const gp_known_component *gp_state_component(const gp_module_call *call,
                                                         const char *key);
/* Gives the build the decisions on the project's components. */
GP_INTERNAL void gp_state_recall_decisions(gp_module_call *call);

/* answer.c */
GP_INTERNAL void gp_answer_text(gp_module_call *call, const char *name, const char *text);
GP_INTERNAL const char *gp_cmake_list(gp_context *context, gp_strings items);
/* Sets a variable in the scope of the command's caller. */
GP_INTERNAL void gp_answer_result(gp_module_call *call, const char *variable, const char *value);
/* Adds "GpuProbe: <text>" to the notices or the warnings, once in a configure. */
GP_INTERNAL void gp_say_once(gp_module_call *call, gp_strings *messages, const char *text);
/* True if the module must first run a probe under the cross build's emulator. */
GP_INTERNAL bool gp_awaits_emulator(gp_module_call *call);
/* The GPUPROBE_* values, and what there is to say about the machine. */
GP_INTERNAL gp_report gp_answer_machine(gp_module_call *call, gp_backend_id about);
GP_INTERNAL const char *gp_answer_finish(gp_module_call *call);

/* architectures.c: the variable and the list that the user or the project asked for, or NULLs. */
GP_INTERNAL gp_record gp_requested_architectures(const gp_module_call *call, gp_backend_id backend);
/* Sets CMAKE_<LANG>_ARCHITECTURES and its kin after a component with kernels. */
GP_INTERNAL void gp_answer_union(gp_module_call *call, gp_backend_id backend,
                                 const gp_archs *archs);

/* The questions. */
typedef void gp_question(gp_module_call *call);
GP_INTERNAL gp_question gp_answer_component, gp_answer_package, gp_answer_default, gp_answer_target,
    gp_answer_compiled, gp_answer_generate, gp_answer_install;

#endif
