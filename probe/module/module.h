/* The program's side of the CMake module; cmake/ask.cmake is the other.
 *
 * A request is a file of entries, "name=value", each ended by a record separator. It asks one of
 * the questions in question.c, whose table says which entries each takes and gives.
 *
 * The parts below are in order: each file uses only those above it. */
#ifndef GP_MODULE_MODULE_H
#define GP_MODULE_MODULE_H

#include "base/record.h"
#include "detect/saved_report.h"
#include "toolkit/build.h"

/* The number changes with the meaning of any entry or answer. */
#define GP_MODULE_COMMAND "cmake-5"

/* A component that an earlier command has decided. */
typedef struct {
    const char *key; /* "<PROJECT>/<NAME>", as identifiers. */
    gp_component component;
    gp_decision decision;
    const char *compiled; /* The list that all of its kernels have, if the project changed it. */
    gp_strings exports;   /* What the user of an export must find for it. */
} gp_known_component;

/* What the earlier commands of this configure have learnt. */
typedef struct {
    const char *session;
    gp_strings said;
    gp_strings causes;    /* "<digest> <PROJECT> <name>": the first component to be off for each. */
    gp_backend_set asked; /* By the project in question. */
    struct {
        gp_known_component *items;
        size_t count;
    } components; /* Only those that the question needs. */
} gp_module_state;

typedef struct {
    gp_context *context;
    gp_records entries;
    const char *project; /* As an identifier. */
    gp_module_state known;
    gp_settings settings;
    gp_build build;

    gp_records answer;
    gp_text learnt; /* Records that the module hands back, unread, with each later request. */
    gp_strings notices, warnings;
} gp_module_call;

/* request.c: reading the entries. */

/* The first value that is not empty, or NULL. */
GP_INTERNAL const char *gp_entry(const gp_module_call *call, const char *name);
/* The same for a name with one %s. */
GP_INTERNAL const char *gp_entry_of(const gp_module_call *call, const char *pattern,
                                    const char *part);
GP_INTERNAL gp_strings gp_entries(const gp_module_call *call, const char *name);
/* Whether CMake would take the variable as true. */
GP_INTERNAL bool gp_entry_is_on(const gp_module_call *call, const char *name);
/* The compiler in a variable, with the arguments that CMake keeps in a list or a second variable.
 */
GP_INTERNAL const char *gp_entry_command(const gp_module_call *call, const char *variable);
/* One of our files in the build directory. */
GP_INTERNAL const char *gp_module_path(const gp_module_call *call, const char *name);
/* The sign that the build directory had at its first configure; or NULL. */
GP_INTERNAL const char *gp_module_sign(const gp_module_call *call);

/* state.c: what one run passes on to the later runs of a configure. */

GP_INTERNAL void gp_state_read(gp_module_call *call);
/* True the first time that it is asked about a subject in this configure. */
GP_INTERNAL bool gp_first_time(gp_module_call *call, const char *subject);
GP_INTERNAL void gp_state_add_backends(gp_module_call *call, gp_backend_set backends);
/* The earlier component that is off for this reason. If there is none, it is noted, and NULL. */
GP_INTERNAL const char *gp_state_same_cause(gp_module_call *call, const char *name,
                                            const char *reason);
/* The text that a later request has as an entry `decision`. */
GP_INTERNAL const char *gp_state_text_of(const gp_module_call *call,
                                         const gp_known_component *known);
/* Fails if the request has no decision on that component. */
GP_INTERNAL const gp_known_component *gp_state_component(const gp_module_call *call,
                                                         const char *key);
/* Gives the build the decisions that the request has. */
GP_INTERNAL void gp_state_recall_decisions(gp_module_call *call);

/* answer.c: writing the answer. */

GP_INTERNAL void gp_answer_text(gp_module_call *call, const char *name, const char *text);
GP_INTERNAL void gp_answer_flag(gp_module_call *call, const char *name, bool flag);
/* Names and values, as a CMake list of "name=value" in which no value can end an item. */
GP_INTERNAL const char *gp_cmake_pairs(gp_context *context, gp_records pairs);
GP_INTERNAL const char *gp_cmake_list(gp_context *context, gp_strings items);
/* Adds "GpuProbe: <text>" to the notices or the warnings, once in a configure. */
GP_INTERNAL void gp_say_once(gp_module_call *call, gp_strings *messages, const char *text);
/* Adds what every answer has. */
GP_INTERNAL void gp_answer_messages(gp_module_call *call);

typedef void gp_question(gp_module_call *call);

/* lists.c: CMAKE_<LANG>_ARCHITECTURES and its kin. */

/* The variable and the list that the user or the project chose, or NULLs. */
GP_INTERNAL gp_record gp_chosen_architectures(const gp_module_call *call, gp_backend_id backend);
/* What those variables hold after a component with kernels. Returns the language's own. */
GP_INTERNAL const char *gp_answer_union(gp_module_call *call, gp_backend_id backend,
                                        const gp_archs *archs);
GP_INTERNAL gp_question gp_answer_default;

/* setup.c: from CMake's variables to a build. */

GP_INTERNAL gp_goal_choices gp_module_choices(const gp_module_call *call, gp_backend_id backend);
/* Those that the project has named, with more; the plain one if that is none. */
GP_INTERNAL gp_backend_set gp_module_backends(const gp_module_call *call, gp_backend_set more);
/* Reads the settings. The build asks about no back end yet. */
GP_INTERNAL gp_build *gp_module_begin_build(gp_module_call *call);
/* Begins a build that asks about gp_module_backends, and may need the toolchains of the named. */
GP_INTERNAL void gp_module_prepare(gp_module_call *call, gp_backend_set named);

/* machine.c */

/* True if the module must first run a probe under the cross build's emulator. */
GP_INTERNAL bool gp_awaits_emulator(gp_module_call *call);
/* The GPUPROBE_* values, and what there is to say about the machine. */
GP_INTERNAL gp_report gp_answer_machine(gp_module_call *call, gp_backend_id about);
GP_INTERNAL gp_question gp_answer_detect, gp_answer_emulated;

/* components.c, targets.c and files.c */

GP_INTERNAL gp_question gp_answer_component, gp_answer_package, gp_answer_targets,
    gp_answer_generate, gp_answer_install;

/* question.c. The first operand is the request's file, and the others are further entries. */

GP_INTERNAL const char *gp_module_answer(gp_context *context, gp_strings operands);

#endif
