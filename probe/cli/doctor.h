/* What the files of `gpuprobe doctor` share. */
#ifndef GP_CLI_DOCTOR_H
#define GP_CLI_DOCTOR_H

#include "cli/commands.h"
#include "output/diagnosis.h"
#include "toolkit/python.h"

typedef struct {
    gp_invocation *call;
    gp_context *context;
    gp_diagnosis diagnosis;
    gp_python python;
    gp_backend_id main_backend; /* That of the GPU which the user most likely cares about. */
} gp_doctor;

/* doctor_toolkits.c. Adds the back end's finding, unless it has neither hardware nor a toolkit. */
GP_INTERNAL void gp_diagnose_backend(gp_doctor *doctor, gp_build *build, gp_backend_id id);
/* The releases of a toolkit that have machine code for each of the back end's usable GPUs. */
GP_INTERNAL gp_releases gp_releases_for_machine(const gp_report *machine, gp_backend_id id);

/* doctor_python.c. Adds a finding for each framework. */
GP_INTERNAL void gp_diagnose_frameworks(gp_doctor *doctor);

/* frameworks.c: what the files of a Python environment tell of its GPU frameworks. */

typedef struct {
    const char *name, *version;
    bool is_essential;
    const char *backend; /* Its name; NULL in a build for the CPU alone. */
    int64_t toolkit;     /* The release that built it; or GP_UNKNOWN. */
    bool only_major;     /* Nothing tells that release's minor version. */
    /* Where its code is told of, if it is not compiled as it runs: a file, or a list. */
    const char *code_file, *architectures;
    gp_linked_library library; /* One that it brings along, whose kernels may be separate files. */
    const char *own_runtime;   /* The file of a driver's library that it brings along; or NULL. */
    gp_strings needed_libraries;     /* Of its toolkit, which it does not bring along. */
    const char *defect, *defect_fix; /* In how it is installed; else NULL. */
    bool follows_pytorch; /* It must be built for what PyTorch is, whatever the machine has. */
} gp_framework;

typedef struct {
    gp_framework *items;
    size_t count;
} gp_frameworks;

GP_INTERNAL gp_frameworks gp_frameworks_in(gp_context *context, const gp_python *python);
/* "install ...": the framework's build for the machine's GPUs of a back end; NULL if there is none.
 */
GP_INTERNAL const char *gp_advise_framework(gp_context *context, const char *name,
                                            const gp_report *machine, gp_backend_id backend);
/* What frameworks call a back end's toolkit. */
GP_INTERNAL const char *gp_platform_title(gp_backend_id backend);

#endif
