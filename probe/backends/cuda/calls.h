/* The entry points of a CUDA driver that has loaded. One that it lacks is NULL. */
#ifndef GP_BACKENDS_CUDA_CALLS_H
#define GP_BACKENDS_CUDA_CALLS_H

#include "backends/cuda/cuda_api.h"
#include "sources/driver.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration. */
#define GP_CUDA_ENTRY_POINT(name, required, parameters) int(GP_CUDA_CALL * name) parameters;

typedef struct {
    gp_driver_session *session;
    GP_CUDA_FUNCTIONS(GP_CUDA_ENTRY_POINT)
} gp_cuda_calls;

/* Records the driver's own name for an error under the key, if it has one. */
GP_INTERNAL void gp_cuda_say_error_name(const gp_cuda_calls *cuda, const char *key, int code);

/* Runs the test kernel on one GPU, and records the outcome as facts of that device:
 *   launch-begun, and then one of these unless the driver hangs or crashes:
 *   launch-passed
 *   launch-lacks FUNCTION       the driver is too old
 *   launch-failed CALL          with launch-error CODE, and perhaps launch-error-name NAME
 *   launch-wrong COUNT          of results, although every call succeeded */
GP_INTERNAL void gp_cuda_launch(const gp_cuda_calls *cuda, int index);

#endif
