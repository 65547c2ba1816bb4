/* A back end: one vendor's way to compute on its GPUs. backends/list.c names them. */
#ifndef GP_DETECT_BACKEND_H
#define GP_DETECT_BACKEND_H

#include "base/text.h"

/* A back end's place in the list. */
typedef int gp_backend_id;
#define GP_MAX_BACKENDS 4

/* A bit for each back end. */
typedef unsigned gp_backend_set;
#define GP_ONLY_BACKEND(id) (1U << (id))
#define GP_EVERY_BACKEND (GP_ONLY_BACKEND(GP_MAX_BACKENDS) - 1)

typedef struct gp_backend {
    const char *name, *title;          /* As users type it, and as messages print it. */
    const char *vendor, *vendor_title; /* The same for the maker of its GPUs. */
    int64_t vendor_id;
    const struct gp_detector *(*detector)(void); /* How its GPUs are found. */
    const struct gp_code *code;                  /* Which code runs on them. */
    const struct gp_builder *(*builder)(void);   /* Its toolkits. */
} gp_backend;

GP_INTERNAL gp_backend_id gp_backend_count(void);
GP_INTERNAL const gp_backend *gp_backend_at(gp_backend_id id);

/* GP_UNKNOWN if there is none of that name. */
GP_INTERNAL gp_backend_id gp_backend_named(const char *name);
/* The same for what a user typed, in any case. Fails with the names that there are. */
GP_INTERNAL gp_backend_id gp_backend_parse(gp_context *context, const char *key, const char *value);
/* The back end for the GPUs of a PCI vendor, or NULL. */
GP_INTERNAL const gp_backend *gp_backend_of_vendor(int64_t vendor_id);

#endif
