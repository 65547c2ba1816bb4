/* Finds the host compiler with which a toolkit works, or else the cause of its failure. A
 * change of settings is advised only if it has passed a trial. */
#include "backends/cuda/toolkit/toolkit.h"

#include "base/number.h"
#include "os/files.h"
#include "os/system.h"

#include <string.h>

static bool names_host_compiler(const char *flags) {
    return gp_contains(flags, "-ccbin") || gp_contains(flags, "--compiler-bindir");
}

bool gp_host_compiler_is_named(const gp_toolkit *toolkit, const gp_build_setup *setup) {
    return setup->host_compiler || setup->runs_as_given || gp_own_variable("NVCC_CCBIN") ||
           names_host_compiler(setup->flags) || names_host_compiler(toolkit->arguments) ||
           names_host_compiler(gp_own_variable("NVCC_PREPEND_FLAGS")) ||
           names_host_compiler(gp_own_variable("NVCC_APPEND_FLAGS"));
}

/* The compiler in a command such as "ccache g++ -m64". */
static const char *compiler_of_command(gp_context *context, const char *command) {
    const char *compiler = command ? gp_program_named(context, command) : NULL;
    gp_strings words = gp_split(context, compiler ? NULL : command, GP_SPACE);
    for (size_t i = 0; i < words.count && *words.items[i] != '-'; i++)
        compiler = gp_program_named(context, words.items[i]);
    return compiler;
}

const char *gp_host_compiler_of_project(gp_context *context, const gp_build_setup *setup) {
    static const char *const twins[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};
    if (setup->cxx_compiler)
        return compiler_of_command(context, setup->cxx_compiler);
    const char *c = compiler_of_command(context, setup->c_compiler);
    for (size_t i = 0; c && i < GP_COUNT(twins); i++) {
        const char *at = strstr(gp_path_name(c), twins[i][0]);
        if (at)
            return gp_program_named(context, gp_format(context, "%.*s%s%s", (int)(at - c), c,
                                                       twins[i][1], at + strlen(twins[i][0])));
    }
    return NULL;
}

/* The same for two names of one compiler. Links to ccache all lead to one file, so they differ. */
static const char *identity_of_compiler(gp_context *context, const char *compiler) {
    const char *file = gp_or(gp_path_resolve(context, compiler), compiler);
    return gp_contains(gp_path_name(file), "++") ? file : compiler;
}

static gp_strings versioned_compilers(gp_context *context, const gp_strings *path) {
    gp_strings names = {0};
    for (size_t p = 0; p < path->count; p++) {
        gp_strings listed = gp_folder_list(context, path->items[p]);
        for (size_t i = 0; i < listed.count; i++) {
            const char *version = listed.items[i];
            if (gp_skip(&version, "g++-") && !version[strspn(version, GP_DIGITS ".")])
                gp_strings_add_new(context, &names, listed.items[i]);
        }
    }
    gp_strings_sort_newest_first(&names);
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = gp_find_program(context, *path, names.items[i]);
    return names;
}

gp_strings gp_host_compilers(gp_context *context, const gp_build_setup *setup, bool with_others) {
    gp_strings path = gp_search_path(context, "PATH"), hosts = {0}, seen = {0};
    const char *own = gp_host_compiler_of_project(context, setup);
    const char *usual = gp_find_program(context, path, "g++");
    if (own && setup->processor && !setup->is_own_system) {
        gp_strings_add(context, &hosts, own); /* The others compile for this machine. */
        return hosts;
    }
    gp_strings all = {0};
    gp_strings_add(context, &all, own);
    gp_strings_add(context, &all, usual);
    if (with_others)
        gp_strings_extend(context, &all, versioned_compilers(context, &path));
    for (size_t p = 0; p < path.count && with_others; p++)
        gp_strings_add(context, &all,
                       gp_find_program(context, (gp_strings){&path.items[p], 1}, "g++"));
    for (size_t i = 0; i < all.count; i++) {
        const char *identity = all.items[i] ? identity_of_compiler(context, all.items[i]) : NULL;
        if (identity && !gp_strings_have(&seen, identity))
            gp_strings_add(context, &hosts, all.items[i]);
        gp_strings_add_new(context, &seen, identity);
    }
    /* A distribution's nvcc may have a host compiler of its own, which is not on PATH. */
    if (with_others || !hosts.count)
        gp_strings_add(context, &hosts, "");
    return hosts;
}

/* Whether nvcc would find it by itself, as long as PATH stays as it is now. */
static bool is_usual_host(gp_context *context, const char *host) {
    const char *usual = gp_program_named(context, "g++");
    return !*host || (usual && gp_equal(identity_of_compiler(context, host),
                                        identity_of_compiler(context, usual)));
}

/* Before 11.7, nvcc accepts GCC 11 and may then fail on its std::function. A project that does not
 * use that builds, so the usual trial leaves it out. */
static const char *defect_with_std_function(gp_context *context, const gp_trial *trial,
                                            const char **fix) {
    if (trial->toolkit.clang || trial->toolkit.version >= 11070)
        return NULL;
    gp_trial_details details = gp_cuda_builder()->describe_trial(context, trial);
    details.subject = "functional";
    details.source = gp_format(context, "#include <functional>\n%s", details.source);
    if (!gp_contains(gp_trial_compile(context, trial, &details), "std_function.h"))
        return NULL;
    *fix =
        "install g++-10 and name it in CUDAHOSTCXX, or install the toolkit of CUDA 11.7 or later";
    return "with this GCC, nvcc cannot compile a source that includes <functional>";
}

/* With -flto, the host compiler merges the sources, and each of nvcc's defines the same symbol. */
GP_INTERNAL const gp_pitfalls gp_cuda_pitfalls = {
    .bad_flag = "-flto",
    .antidote = "-fno-lto",
    .host_flag_start = "-Xcompiler=",
    .second_source = "__global__ void second_trial(int *out) { *out = 2; }\n",
    .own_variables = "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS",
    .hidden_defect = defect_with_std_function,
};

static gp_trial with_host(gp_trial trial, const char *host) {
    trial.setup.host_compiler = *host ? host : NULL;
    return trial;
}

static const char *first_host(gp_strings hosts) {
    return hosts.count ? hosts.items[0] : "";
}

static const char *host_label(const char *host) {
    return *host ? host : "nvcc's default host compiler";
}

/* For a failure whose words show what has to be installed; else NULL. */
static const char *cure_by_installing(gp_context *context, const char *problem, bool may_choose) {
    /* glibc 2.41 began to declare functions, such as cospi, that CUDA declares differently. */
    if (gp_contains(problem, "mathcalls.h") || gp_contains(problem, "math-vector.h"))
        return "install a newer CUDA toolkit, or build in a container of an older system: this "
               "system's glibc is too new for this toolkit";
    if (gp_contains(problem, "gcc: No such file") || gp_contains(problem, "g++: No such file"))
        return "install g++, which nvcc needs for the host's code";
    const char *limit = strstr(problem, "gcc versions later than ");
    int64_t newest =
        gp_skip(&limit, "gcc versions later than ") ? gp_read_digits(&limit, 10, 3) : GP_UNKNOWN;
    if (newest == GP_UNKNOWN)
        return NULL;
    return gp_format(context, "install g++-%" PRId64 ", the newest GCC that this nvcc accepts, %s",
                     newest,
                     may_choose ? "and GpuProbe will find it" : "and name it as the host compiler");
}

static const char *cure_by_host_compiler(gp_context *context, const gp_trial *trial) {
    const char *named = trial->setup.host_compiler;
    gp_strings hosts = named ? gp_host_compilers(context, &trial->setup, true) : (gp_strings){0};
    for (size_t i = 0; i < hosts.count; i++) {
        const char *host = hosts.items[i];
        gp_trial other = with_host(*trial, host);
        if (!*host || gp_trial_run(context, &other))
            continue;
        bool by_option =
            trial->setup.words.host_compiler && !gp_equal(gp_own_variable("CUDAHOSTCXX"), named);
        return gp_format(context, "set %s=%s%s, since the cause is the host compiler %s",
                         by_option ? trial->setup.words.host_compiler : "CUDAHOSTCXX", host,
                         by_option ? "" : " in the environment", named);
    }
    return NULL;
}

/* Finding the others lists every folder of PATH, which is slow on WSL2 and over NFS. */
static gp_strings hosts_to_try(gp_context *context, const gp_trial *trial) {
    gp_strings usual = gp_host_compilers(context, &trial->setup, false);
    gp_trial first = with_host(*trial, first_host(usual));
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

/* On Windows nvcc takes only the prompt's cl.exe. */
static bool may_choose_host(const gp_toolkit *toolkit, const gp_build_setup *setup) {
    return !toolkit->clang && !*GP_PROGRAM_SUFFIX && !gp_host_compiler_is_named(toolkit, setup);
}

void gp_cuda_try(gp_context *context, gp_toolkit *toolkit, const gp_build_setup *setup,
                 const gp_memo *memo, const gp_archs *archs) {
    gp_trial trial = {*toolkit, *setup, memo, {archs->items, archs->count > 0}};
    const char *named = gp_or(setup->host_compiler, ""), *problem = NULL;
    bool may_choose = may_choose_host(toolkit, setup);
    gp_strings hosts = may_choose ? hosts_to_try(context, &trial) : (gp_strings){&named, 1};
    for (size_t i = first_host_to_try(context, &trial, &hosts); i < hosts.count; i++) {
        gp_trial each = with_host(trial, hosts.items[i]);
        const char *failure = gp_trial_run(context, &each);
        if (!failure) {
            toolkit->host_compiler = each.setup.host_compiler;
            toolkit->chose_host_compiler = may_choose && toolkit->host_compiler;
            toolkit->has_usual_host = is_usual_host(context, hosts.items[i]);
            toolkit->passed_over_project = i > 0 && gp_host_compiler_of_project(context, setup);
            if (problem)
                toolkit->host_notice =
                    gp_format(context, "%s is used, since with %s, %s", host_label(hosts.items[i]),
                              host_label(hosts.items[0]), problem);
            return;
        }
        problem = problem ? problem : gp_trial_explain(context, &each, failure);
        if (gp_contains(failure, "fatbinData")) /* It comes of -flto, with any GCC. */
            break;
        /* Beyond the usual host compiler, another cures only what fails without CMake too. */
        if (is_usual_host(context, hosts.items[i]) && setup->cmake &&
            !gp_trial_kernel(context, &each))
            break;
    }
    trial = with_host(trial, first_host(hosts));
    const char *cure = gp_fix_among_flags(context, &trial);
    if (!cure && !may_choose && !toolkit->clang)
        cure = cure_by_host_compiler(context, &trial);
    toolkit->problem = problem;
    gp_toolkit_add_fix(context, toolkit,
                       gp_or(cure, cure_by_installing(context, gp_or(problem, ""), may_choose)));
}
