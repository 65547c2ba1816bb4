/* The one vocabulary of `get`, CMake, the header, the .pc file and templates. */
#ifndef GP_OUTPUT_VALUES_H
#define GP_OUTPUT_VALUES_H

#include "detect/report.h"

typedef struct {
    const char *key, *text;
    bool is_number;
} gp_value;

typedef struct {
    gp_value *items;
    size_t count;
} gp_values;

GP_INTERNAL void gp_values_add(gp_context *context, gp_values *values, const char *key,
                               const char *text);
/* An unknown number is 0. */
GP_INTERNAL void gp_values_add_number(gp_context *context, gp_values *values, const char *key,
                                      int64_t number);
GP_INTERNAL const gp_value *gp_values_find(const gp_values *values, const char *key);

/* The machine's values, then each device's. */
GP_INTERNAL gp_values gp_values_of_report(gp_context *context, const gp_report *report);
/* The back end that has to be asked for a value. */
GP_INTERNAL gp_backend_id gp_backend_of_key(const char *key);
/* Each key starts with the prefix. */
GP_INTERNAL void gp_values_add_device(gp_context *context, gp_values *values, const char *prefix,
                                      const gp_device *device);
/* For a key such as device7_name: what it is for a device that does not exist. Else NULL. */
GP_INTERNAL const gp_value *gp_value_of_absent_device(gp_context *context, const char *key);

#endif
