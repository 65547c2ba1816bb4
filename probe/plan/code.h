/* What the plan asks a back end: which code there is, and where it runs. Every hook is pure. */
#ifndef GP_PLAN_CODE_H
#define GP_PLAN_CODE_H

#include "plan/component.h"
#include "plan/goal.h"

/* What a toolkit can build. */
typedef struct {
    const char *label; /* Its product, version and path, for messages. */
    int64_t version;
    gp_archs archs;
    const char *problem; /* Why it builds nothing; else NULL. */
} gp_repertoire;

/* All that a choice of code depends on, apart from the GPU. */
typedef struct {
    gp_context *context;
    const gp_component *component;
    const gp_goal *goal;
    const gp_repertoire *toolkit;
} gp_choice;

/* The code for one GPU. */
typedef struct {
    gp_archs code;       /* Empty if it is not served. */
    const char *note;    /* Why it is not served, or served poorly; else NULL. */
    bool toolkit_misfit; /* It is worth looking for a toolkit that does better. */
} gp_service;

/* Code as it was built, or as it would be: a plan's choice, a user's list or a part of a file. */
typedef struct {
    gp_backend_id backend;
    gp_archs archs;
    int64_t toolkit;    /* The release that made it; 0 or GP_UNKNOWN if that is not known. */
    int64_t min_driver; /* What its packaging demands of the driver, whatever the toolkit; or 0. */
} gp_built_code;

/* Whether code runs on a GPU. If it does not, the cause continues "its code is for LIST, ". */
typedef struct {
    bool runs;
    const char *cause, *fix;
    const char *workaround; /* The part of the fix that needs no new build; or NULL. */
} gp_judgement;

#define GP_NO_LAST_RELEASE INT32_MAX

/* A span of a toolkit's releases, with both ends. */
typedef struct {
    int64_t first, last;
} gp_releases;

/* How a tool spells architectures. */
typedef struct {
    const char *name, *separator;
    const char *(*spell)(gp_context *context, const gp_arch *arch);
    /* Optional: the closest architecture that the tool accepts. */
    gp_arch (*nearest)(const gp_arch *arch);
} gp_arch_format;

/* A back end that compiles no kernels has none of this: its `code` is NULL. */
typedef struct gp_code {
    const char *example;           /* A list, for advice. */
    const gp_arch_format *formats; /* CMake's first; the last has no name. */

    /* Whether a word in lower case is meant for it. One without this gets all the others. */
    bool (*claims)(const char *word);
    gp_arch (*parse)(gp_context *context, const char *word);
    /* Optional: whether a word in lower case names a generation of its GPUs. */
    bool (*is_generation)(const char *word);
    /* These two see only its own entries. The second changes the list in place. */
    const char *(*conflict)(gp_context *context, const gp_archs *list);
    void (*resolve_conflicts)(gp_context *context, gp_archs *list);
    /* Optional: fails unless a component can prefer these forms. */
    void (*check_preferred)(gp_context *context, const gp_archs *forms);

    /* False if the device's architecture is unknown. */
    bool (*arch_of_gpu)(const gp_device *device, gp_arch *gpu);
    const char *(*describe_gpu)(gp_context *context, const gp_arch *gpu);
    bool (*runs)(const gp_arch *code, const gp_arch *gpu);
    /* Optional: whether this device's driver loads code that runs on its architecture. */
    bool (*loads)(const gp_arch *code, const gp_device *device);
    /* Optional, as a pair: the oldest driver that loads a kind of code from a release of the
     * toolkit, and the words for a driver of that version. */
    int64_t (*oldest_driver)(int64_t toolkit, bool intermediate);
    const char *(*describe_driver)(gp_context *context, int64_t version);
    /* What to do when none of the code is for the device, whose architecture is known. */
    const char *(*advise)(gp_context *context, const gp_built_code *code, const gp_device *device);
    /* Optional: a setting with which that code runs on the device after all; else NULL. */
    const char *(*work_around)(gp_context *context, const gp_built_code *code,
                               const gp_device *device);
    /* The releases that have machine code for the device. All, if that is unknown. */
    gp_releases (*releases_for)(const gp_device *device);
    /* The GPUs that an entry of a list stands for. */
    gp_devices (*gpus_of_arch)(gp_context *context, const gp_arch *arch);
    /* Optional: whether a driver of that version starts a program only if the program has code for
     * every visible GPU. The version may be GP_UNKNOWN. */
    bool (*needs_code_for_every_gpu)(int64_t driver);

    /* Optional: why nothing from the toolkit runs on the machine; else NULL. */
    const char *(*rules_out)(const gp_choice *choice, const gp_report *machine);
    /* With no machine, its driver is taken to load anything. */
    gp_service (*serve)(const gp_choice *choice, const gp_report *machine, const gp_device *device);
    gp_archs (*portable)(const gp_choice *choice);
    /* What the goal asks for whatever its machines have. `changes` gets a phrase for each entry
     * that the component's ARCHITECTURES alter. Fails if the toolkit lacks one of a user's list. */
    gp_archs (*listed)(const gp_choice *choice, gp_strings *changes);
    /* Optional: adds intermediate code for the newest GPU of the list, and so for later ones. */
    void (*add_forward_code)(const gp_choice *choice, gp_archs *archs);
    /* What a release of the toolkit is known to build, where its compiler cannot be asked. */
    gp_archs (*archs_of_release)(gp_context *context, int64_t version);
} gp_code;

static inline const gp_code *gp_code_of(gp_backend_id backend) {
    return gp_backend_at(backend)->code;
}

static inline bool gp_needs_code_for_every_gpu(gp_backend_id backend, const gp_report *machine) {
    const gp_code *code = gp_code_of(backend);
    return code && code->needs_code_for_every_gpu &&
           code->needs_code_for_every_gpu(machine->verdicts[backend].driver_version);
}

/* The back end's format of that name, or NULL. */
GP_INTERNAL const gp_arch_format *gp_arch_format_named(gp_backend_id backend, const char *name);
/* The one answer to "does this code run on that GPU, with that driver?". A driver of GP_UNKNOWN
 * version is taken to load anything. Without a context, there is no cause and no fix. */
GP_INTERNAL gp_judgement gp_judge_code(gp_context *context_or_null, const gp_built_code *code,
                                       const gp_device *device, int64_t driver);
/* The oldest driver that loads one kind of the code, or 0 if no driver is known to be too old. */
GP_INTERNAL int64_t gp_oldest_driver_for(const gp_built_code *code, bool intermediate);
/* The architecture of a GPU of that back end. False if it is unknown. */
GP_INTERNAL bool gp_arch_of_gpu(gp_backend_id backend, const gp_device *device, gp_arch *gpu);

#endif
