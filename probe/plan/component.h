/* A part of a project that may or may not be built, as the project describes it. */
#ifndef GP_PLAN_COMPONENT_H
#define GP_PLAN_COMPONENT_H

#include "detect/needs.h"
#include "plan/archs.h"

typedef enum { GP_MODE_AUTO, GP_MODE_ON, GP_MODE_OFF } gp_mode;

typedef enum {
    GP_USES_COMPILER, /* has kernels */
    GP_USES_HEADER,   /* driver-only: calls the driver or the runtime */
    GP_USES_GPU,      /* run-only: uses no toolkit, and is on where a GPU is usable */
    GP_USES_VENDOR    /* on where that vendor's GPU is present */
} gp_component_kind;

typedef struct {
    const char *name, *vendor;
    gp_mode mode;
    gp_component_kind kind;
    gp_needs needs;
    int64_t min_toolkit;
    gp_archs architectures; /* If any: its code exists only for these. */
    int64_t built_by;       /* The release of the toolkit that made that code, if it is known. */
    gp_archs preferred;     /* Forms such as 120a, built in place of the plain ones. */
    gp_strings libraries, depends;
    gp_backend_set backends; /* All that it was declared for. `needs` names one of them. */
    bool has_successor;      /* Another of those is tried after this one. */
} gp_component;

/* A component as each of its back ends would build it, in the project's order of preference. */
typedef struct {
    gp_component *items;
    size_t count;
} gp_alternatives;

static inline gp_backend_id gp_component_backend(const gp_component *component) {
    return component->needs.backend;
}

static inline bool gp_are_several(gp_backend_set backends) {
    return (backends & (backends - 1)) != 0;
}

/* Reads "name,backend=one two,mode=on,min-cc=8.0,libraries=one:first second,driver-only". A mode
 * that is a back end's name leaves only that alternative, and requires it. */
GP_INTERNAL gp_alternatives gp_alternatives_parse(gp_context *context, const char *description,
                                                  gp_backend_id unless_named);
/* The same where there can be only one back end. */
GP_INTERNAL gp_component gp_component_parse(gp_context *context, const char *description,
                                            gp_backend_id unless_named);
/* Names of projects and components become parts of macros and of file names. */
GP_INTERNAL void gp_name_check(gp_context *context, const char *what, const char *name);

#endif
