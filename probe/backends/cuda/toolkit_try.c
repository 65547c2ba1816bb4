/* Finding the host compiler with which a toolkit works, or else the cause of its failure. Only a
 * cure that passed a trial is advised. */
#include "backends/cuda/host_compilers.h"

static gp_trial with_host(gp_trial trial, const char *host) {
    trial.setup.host_compiler = *host ? host : NULL;
    return trial;
}

static const char *host_label(const char *host) {
    return *host ? host : "nvcc's default host compiler";
}

/* glibc 2.41 began to declare functions, such as cospi, that CUDA declares differently. */
static const char *describe_failure(gp_context *context, const gp_trial *trial,
                                    const char *failure) {
    const char *problem = gp_trial_explain(context, trial, failure);
    bool is_glibc = gp_contains(problem, "mathcalls.h") || gp_contains(problem, "math-vector.h");
    return is_glibc ? gp_format(context, "%s; this system's glibc is too new for it", problem)
                    : problem;
}

static const char *cure_by_flags(gp_context *context, gp_trial trial) {
    const char *flags = trial.setup.flags;
    if (!flags || !*flags || !gp_trial_kernel(context, &trial).failure)
        return NULL;
    trial.setup.flags = NULL;
    if (gp_trial_kernel(context, &trial).failure)
        return NULL;
    return gp_format(context, "The cause is among the flags '%s' (%s): it builds without them",
                     flags, trial.setup.from_cmake ? "CMAKE_CUDA_FLAGS" : "CUDAFLAGS");
}

static const char *cure_by_host_compiler(gp_context *context, const gp_trial *trial) {
    const char *named = trial->setup.host_compiler;
    gp_strings hosts = named ? gp_host_compilers(context, &trial->setup, true) : (gp_strings){0};
    for (size_t i = 0; i < hosts.count; i++) {
        const char *host = *hosts.items[i] ? hosts.items[i] : gp_program_named(context, "g++");
        gp_trial other = with_host(*trial, gp_or(host, named));
        if (!host || gp_trial_run(context, &other).failure)
            continue;
        bool by_option =
            !trial->setup.from_cmake && !gp_equal(gp_own_variable("CUDAHOSTCXX"), named);
        return gp_format(context, "The cause is the host compiler %s. It builds with %s%s%s", named,
                         by_option ? "--host-compiler=" : "CUDAHOSTCXX=", host,
                         by_option ? "" : " in the environment");
    }
    return NULL;
}

/* Finding the others lists every folder of PATH, which is slow on WSL2 and over NFS. */
static gp_strings hosts_to_try(gp_context *context, const gp_trial *trial) {
    gp_strings usual = gp_host_compilers(context, &trial->setup, false);
    gp_trial first = with_host(*trial, usual.items[0]);
    return gp_trial_passed_before(context, &first)
               ? usual
               : gp_host_compilers(context, &trial->setup, true);
}

static size_t first_host_to_try(gp_context *context, const gp_trial *trial,
                                const gp_strings *hosts) {
    for (size_t i = 0; i < hosts->count; i++) {
        gp_trial each = with_host(*trial, hosts->items[i]);
        if (gp_trial_passed_before(context, &each))
            return i;
    }
    return 0;
}

/* On Windows nvcc takes only the prompt's cl.exe. A CMake project that is not rehearsed will enable
 * CUDA itself, and would not hear of the choice. */
static bool may_choose_host(const gp_toolkit *toolkit, const gp_build_setup *setup) {
    return !toolkit->clang && !*GP_PROGRAM_SUFFIX && (setup->rehearsal || !setup->from_cmake) &&
           !gp_host_compiler_is_named(toolkit, setup);
}

void gp_cuda_try(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                 const gp_memo *memo, const gp_archs *archs) {
    gp_trial trial = {*toolkit, *setup, memo, {archs->items, archs->count > 0}};
    const char *named = gp_or(setup->host_compiler, ""), *problem = NULL;
    bool may_choose = may_choose_host(toolkit, setup);
    gp_strings hosts = may_choose ? hosts_to_try(context, &trial) : (gp_strings){&named, 1};
    for (size_t i = first_host_to_try(context, &trial, &hosts); i < hosts.count; i++) {
        gp_trial each = with_host(trial, hosts.items[i]);
        gp_trial_result result = gp_trial_run(context, &each);
        if (!result.failure) {
            toolkit->host_compiler = each.setup.host_compiler;
            toolkit->chose_host_compiler = may_choose && toolkit->host_compiler;
            toolkit->passed_over_project = i > 0 && gp_host_compiler_of_project(context, setup);
            toolkit->takeover = result.takeover;
            if (problem)
                toolkit->host_notice =
                    gp_format(context, "%s is used, since with %s, %s", host_label(hosts.items[i]),
                              host_label(hosts.items[0]), problem);
            return;
        }
        problem = problem ? problem : describe_failure(context, &each, result.failure);
        /* Beyond nvcc's default, another host compiler cures only what fails without CMake too. */
        if (!*hosts.items[i] && setup->rehearsal && !gp_trial_kernel(context, &each).failure)
            break;
    }
    trial = with_host(trial, hosts.items[0]);
    const char *cure = cure_by_flags(context, trial);
    if (!cure && !may_choose && !toolkit->clang)
        cure = cure_by_host_compiler(context, &trial);
    toolkit->problem = cure ? gp_format(context, "%s. %s", problem, cure) : problem;
}
