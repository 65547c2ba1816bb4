/* What the files behind gpuprobe.h share. */
#ifndef GP_LIBRARY_LIBRARY_H
#define GP_LIBRARY_LIBRARY_H

#include "detect/probe.h"
#include "detect/saved_report.h"
#include "output/values.h"
#include "plan/plan.h"

#include "gpuprobe.h"

#define GP_KNOWN_FLAGS (GPUPROBE_IN_CHILD | GPUPROBE_FREE_MEMORY | GPUPROBE_EVERY_BACKEND)

/* Everything is worked out before a reader gets it, so that reading takes no lock. */
struct gpuprobe_report {
    gp_context context;
    unsigned flags;
    gp_backend_id backend; /* The one that is asked about, unless the flags say all. */
    gp_settings settings;
    gp_probe probe;
    const char *bad_setting;

    gp_report report;
    gp_values values;
    const char *json;
    gp_strings *device_texts; /* For each device, the text of each field. */
};

/* Two stages, each a gp_work on a gpuprobe_report. */
GP_INTERNAL gp_work gp_library_ask_driver, gp_library_complete;
GP_INTERNAL gp_component gp_library_parse_needs(gp_context *context, const char *needs);
/* The report that answers for the back end: this one, or the process's own if it did not ask. */
GP_INTERNAL const gpuprobe_report *gp_library_report_on(const gpuprobe_report *report,
                                                        gp_backend_id backend);
/* As gpuprobe_report_check on gpuprobe_machine(), but no more is looked at than needed. */
GP_INTERNAL const char *gp_library_misfit(gp_context *context, const gp_component *needs);

/* The one lock, and a flag that can be read without it. Its holder cannot be cancelled. A worker
 * that is forked while it is held can take it, and finds the holder's work half done. */
GP_INTERNAL void gp_library_lock(void);
GP_INTERNAL void gp_library_unlock(void);
/* As gp_attempt, but a thread that is cancelled meanwhile finishes the work first. */
GP_INTERNAL bool gp_library_attempt(gp_context *context, gp_work *work, void *data);
#if defined(__GNUC__)
#define GP_LOAD_FLAG(flag) __atomic_load_n(&(flag), __ATOMIC_ACQUIRE)
#define GP_STORE_FLAG(flag, value) __atomic_store_n(&(flag), value, __ATOMIC_RELEASE)
#else
#include <intrin.h>
#define GP_LOAD_FLAG(flag) _InterlockedOr(&(flag), 0)
#define GP_STORE_FLAG(flag, value) _InterlockedExchange(&(flag), value)
#endif

#endif
