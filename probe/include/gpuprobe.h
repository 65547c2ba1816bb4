/* GpuProbe: which GPUs can this program use, here and now?
 *
 * Every function is safe from many threads, prints nothing unless GPUPROBE_VERBOSE is set, and
 * never exits. Strings belong to the handle that they came from. docs/library.md is the manual.
 *
 * SPDX-License-Identifier: BSD-3-Clause */
#ifndef GPUPROBE_H
#define GPUPROBE_H

#include <stddef.h>
#include <stdint.h>

#define GPUPROBE_VERSION_STRING "0.4.0"

#ifndef GPUPROBE_API
#define GPUPROBE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Ask the driver in a child process, with a deadline. The caller survives a driver that hangs or
 * crashes, and can still fork workers that use CUDA. */
#define GPUPROBE_IN_CHILD 1U
/* Also read free memory. This creates a context on each GPU, which is slow. */
#define GPUPROBE_FREE_MEMORY 2U
/* Make the report cover HIP and Level Zero too, as `gpuprobe --json` does. It implies a child. */
#define GPUPROBE_EVERY_BACKEND 4U

typedef struct gpuprobe_report gpuprobe_report;
typedef struct gpuprobe_selection gpuprobe_selection;

/* The version of the library that is running. */
GPUPROBE_API const char *gpuprobe_version(void);

/* The process's answer: the driver is asked once, on first use, and no context is created. */

/* Asks now, with the flags above. Returns 0, or -1 if a flag is unknown, if resources ran out, or
 * if the driver has been asked with other flags. */
GPUPROBE_API int gpuprobe_init(unsigned flags);
/* 1 if the driver initialises and offers a device, else 0. After the first call it takes no lock.
 */
GPUPROBE_API int gpuprobe_cuda_usable(void);
/* The same for "cuda", "hip" or "ze"; -1 for any other name. A runtime other than CUDA's is started
 * only by a question about it, and always in a child process. */
GPUPROBE_API int gpuprobe_usable(const char *backend);
/* 1 if a usable GPU runs code built for the list ("86-real;90-virtual", "gfx942"), 0 if none does,
 * -1 if the list is malformed. */
GPUPROBE_API int gpuprobe_can_run(const char *architectures);
/* The full report behind those answers. It is never closed. NULL if resources ran out. */
GPUPROBE_API const gpuprobe_report *gpuprobe_machine(void);

/* Reports. A NULL report reads as one with the status "not-probed". */

/* A fresh look at the machine. NULL if a flag is unknown or resources ran out. */
GPUPROBE_API gpuprobe_report *gpuprobe_report_open(unsigned flags);
GPUPROBE_API void gpuprobe_report_close(gpuprobe_report *report);
/* A value by its key, as `gpuprobe get` prints it: "status", "reason", "max_cc". Else NULL. */
GPUPROBE_API const char *gpuprobe_report_value(const gpuprobe_report *report, const char *key);
/* What to do about the status, or NULL. */
GPUPROBE_API const char *gpuprobe_report_fix(const gpuprobe_report *report);
/* What `gpuprobe --json` prints. NULL for a NULL report. */
GPUPROBE_API const char *gpuprobe_report_json(const gpuprobe_report *report);
GPUPROBE_API size_t gpuprobe_report_device_count(const gpuprobe_report *report);
/* A device's field by its JSON key. NULL or -1 if it is unknown, or there is no such field. As a
 * number, "compute_capability" is 86 and "usable" 0 or 1. */
GPUPROBE_API const char *gpuprobe_device_text(const gpuprobe_report *report, size_t device,
                                              const char *key);
GPUPROBE_API int64_t gpuprobe_device_number(const gpuprobe_report *report, size_t device,
                                            const char *key);
/* 1 if the machine meets needs such as "min-cc=8.0,min-memory=8GB" ("" for any usable GPU), 0 if
 * not, -1 if they are malformed. "architectures=90-real,built-with=13.0" asks about code from that
 * release of the toolkit, for which the driver may be too old. Unless it is NULL, `why` gets the
 * reason, cut to fit. */
GPUPROBE_API int gpuprobe_report_check(const gpuprobe_report *report, const char *needs, char *why,
                                       size_t why_size);

/* Selection among a program's back ends. One thread at a time may use a selection. */

/* Starts a back end: 0 if it is ready, anything else to let the next one try. */
typedef int gpuprobe_start(void *data);

/* NULL if memory ran out. */
GPUPROBE_API gpuprobe_selection *gpuprobe_selection_open(void);
GPUPROBE_API void gpuprobe_selection_close(gpuprobe_selection *selection);
/* `needs` is as for gpuprobe_report_check, or NULL for a back end that needs no GPU. `start` may be
 * NULL. Returns 0, or -1 if the needs are malformed, the name is taken or memory ran out. */
GPUPROBE_API int gpuprobe_selection_add(gpuprobe_selection *selection, const char *name,
                                        int priority, const char *needs, gpuprobe_start *start,
                                        void *data);
/* Tries the back ends from the highest priority down, or only the one named, and returns the name
 * of the first whose needs are met and that starts. NULL if there is none. */
GPUPROBE_API const char *gpuprobe_selection_choose(gpuprobe_selection *selection,
                                                   const char *only_or_null);
/* What became of a back end, or why it could not be added. NULL for an unknown name. */
GPUPROBE_API const char *gpuprobe_selection_reason(const gpuprobe_selection *selection,
                                                   const char *name);

#ifdef __cplusplus
}
#endif

#endif
