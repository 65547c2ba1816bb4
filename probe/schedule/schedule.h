/* Which GPUs each test of a CTest run gets.
 *
 * cmake/tests/scheduler.cmake keeps a journal while CTest reads its tests. The journal starts with
 * the facts that gp_examine_needs found about the machine, and goes on with each GPU test and the
 * properties that matter. gp_journal_read turns it into a gp_test_run, and gp_book decides. */
#ifndef GP_SCHEDULE_SCHEDULE_H
#define GP_SCHEDULE_SCHEDULE_H

#include "detect/report.h"
#include "plan/component.h"

/* GpuProbe's own resource types start so, and each of their GPUs has this many slots. */
#define GP_OWN_RESOURCE "gpuprobe_"
#define GP_OWN_SLOTS 100
/* The type that GPUs have by convention in a user's resource file. */
#define GP_USERS_RESOURCE "gpus"
/* In a test's environment: "<head>,<name of GPU 0>,…", in place of the launcher's own pool. */
#define GP_POOL_VARIABLE "GPUPROBE_POOL"
/* The resource type, followed by "@<back end>". */
GP_INTERNAL const char *gp_pool_head(gp_context *context, const char *type, gp_backend_id backend);

/* A set of GPUs is text, with '1' or '0' at each index of one back end. */
GP_INTERNAL bool gp_gpu_set_has(const char *set, size_t index);
GP_INTERNAL int64_t gp_gpu_set_count(const char *set);

/* What the user asked of CTest. */
typedef struct {
    bool hidden;        /* A preset or a script may have given options that cannot be seen. */
    bool checks_memory; /* The checker would examine a launcher, and not the test behind it. */
    const char *resource_file;
    const char *selection; /* If set, only tests whose names match it run, and their fixtures. */
} gp_ctest_options;

typedef struct {
    gp_strings ids; /* None unless they are all indices. */
    int64_t slots;  /* Of each; 0 if they differ. */
} gp_users_gpus;

/* The words of CTest's command line. There are none where it cannot be read. */
GP_INTERNAL gp_ctest_options gp_ctest_options_read(gp_context *context, gp_strings words);
/* Finds nothing in a damaged file, of which CTest complains itself. */
GP_INTERNAL gp_users_gpus gp_users_gpus_parse(const gp_text *resource_file);

/* Which of this machine's GPUs serve a test. */
typedef struct {
    gp_component component;
    gp_strings cmake_settings; /* Settings that were CMake variables, and so are not seen here. */
    const char *driver_root;   /* Of a toolkit that holds its own driver, or NULL. */
} gp_test_needs;

typedef struct {
    const char *skip;    /* Why the test cannot run, or NULL. */
    const char *fitting; /* Empty with a forced verdict or another vendor: nothing to book. */
} gp_test_fit;

/* Reads a test's needs: lines such as --min-cc=8.0. */
GP_INTERNAL gp_test_needs gp_test_needs_parse(gp_context *context, const char *request,
                                              gp_backend_id unless_named);
GP_INTERNAL gp_test_fit gp_examine_needs(gp_context *context, const gp_test_needs *needs,
                                         const gp_report *report, const gp_users_gpus *users);
/* The resource type of a GPU. GPUs of one type meet the same needs, so CTest may pick any. */
GP_INTERNAL const char *gp_resource_type(gp_context *context, const gp_device *device,
                                         gp_backend_id backend);

/* journal.c */
typedef struct {
    const char *type; /* NULL if it is not usable. */
    const char *name, *name_in_any_order;
    bool exclusive;
} gp_test_gpu;

typedef struct {
    gp_test_gpu *items; /* By their index in one back end. */
    size_t count;
} gp_test_gpus;

typedef enum { GP_LIST_NOT_SET, GP_LIST_HIDES_ALL, GP_LIST_NAMES_GPUS } gp_own_list;

/* CTest sets properties by name, so the tests that share a name are one entry. */
typedef struct {
    const char *name, *fitting;
    gp_backend_id backend;
    int64_t gpus, percent;
    bool launched;        /* It starts through the launcher, and so can take any GPU. */
    gp_own_list own_list; /* What its own list of visible devices does. */
    bool script_has_list; /* A script in its command sets a list, perhaps for only a part of it. */
    bool namesake_has_list; /* Pinning it would override the list of an earlier test of its name. */
    bool own_order;         /* It counts the GPUs in an order of its own. */
    bool own_gpu_groups;    /* Its own RESOURCE_GROUPS ask for the user's GPUs. */
    bool is_fixture;
} gp_gpu_test;

typedef struct {
    gp_test_gpus gpus[GP_MAX_BACKENDS];
    struct {
        gp_gpu_test *items;
        size_t count;
    } tests;
    bool has_users_file;
    bool asks_for_users_gpus; /* The RESOURCE_GROUPS of any test do. */
    /* Whether GpuProbe may not give CTest a resource file: CTest reads only one, and with one it
     * refuses every test whose resources are not in it. */
    bool own_file_barred;
    const char *users_gpus; /* NULL unless tests can book the GPUs of the user's file. */
    int64_t users_slots;
    const char *selection; /* As in gp_ctest_options. */
} gp_test_run;

GP_INTERNAL void gp_journal_write_machine(gp_text *journal, const gp_report *report,
                                          gp_backend_id backend);
GP_INTERNAL void gp_journal_write_resources(gp_text *journal, const gp_ctest_options *options,
                                            const gp_users_gpus *users, const char *variable);
GP_INTERNAL void gp_journal_write_needs(gp_text *journal, const char *id, const gp_needs *needs,
                                        int64_t percent, const char *fitting);
GP_INTERNAL gp_test_run gp_journal_read(gp_context *context, const char *journal);
/* Reads what CMake's string(HEX) writes. */
GP_INTERNAL gp_text gp_hex_decode(gp_context *context, const char *hex);

/* book.c: a pure function of the run. Each field is a test property, or NULL. */
typedef struct {
    const char *resource_groups, *resource_lock, *environment;
    bool run_serial;
    const char *refusal; /* Why the test cannot be given GPUs. */
} gp_booking;

typedef struct {
    gp_booking *bookings;      /* One for each test. */
    const char *resource_file; /* Its text, if the bookings rely on one of GpuProbe's own. */
} gp_schedule;

GP_INTERNAL gp_schedule gp_book(gp_context *context, const gp_test_run *run);

/* The variables with which a process is shown only some GPUs. */

/* A device for each index of the back end. One that failed leaves a gap, which is not usable. */
GP_INTERNAL gp_devices gp_listed_gpus(gp_context *context, const gp_report *report,
                                      gp_backend_id id);
/* The variable that a process is given. */
GP_INTERNAL const char *gp_list_variable(gp_backend_id id);
/* If "NAME=value" sets a variable that picks the back end's GPUs, its value; else NULL. */
GP_INTERNAL const char *gp_list_set_by(const char *setting, gp_backend_id id);
/* Whether shell code seems to set such a variable, other than to its own value. */
GP_INTERNAL bool gp_script_sets_list(gp_context *context, const char *script, gp_backend_id id);
/* Whether a command or an environment seems to make its process count the GPUs in another order. */
GP_INTERNAL bool gp_sets_device_order(gp_context *context, gp_strings words, gp_backend_id id);

#endif
