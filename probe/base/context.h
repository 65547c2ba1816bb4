/* One piece of work: it owns all memory allocated for it, and carries its error. */
#ifndef GP_BASE_CONTEXT_H
#define GP_BASE_CONTEXT_H

#include "base/compiler.h"

#include <setjmp.h>

/* The arrays behind lists, hashed by their address. */
typedef struct {
    struct gp_array *slots;
    size_t count, capacity;
} gp_array_table;

/* A zeroed context is ready for use. */
typedef struct gp_context {
    union gp_block *blocks;
    gp_array_table arrays;
    jmp_buf *escape;
    bool verbose;
    const char *temporary_folder; /* The newest: it goes if we die while a child runs. */
    char error[2048];
} gp_context;

typedef void gp_work(gp_context *context, void *data);

/* False if the work called gp_fail; context->error then says why. Code that holds a descriptor or
 * a child process does its allocating inside an attempt, lets go, and calls gp_fail_again. */
GP_INTERNAL bool gp_attempt(gp_context *context, gp_work *work, void *data);
GP_INTERNAL GP_NORETURN void gp_fail(gp_context *context, const char *format, ...) GP_PRINTF(2, 3);
GP_INTERNAL GP_NORETURN void gp_fail_again(gp_context *context);

/* These fail rather than return NULL. gp_allocate's memory is zeroed. */
GP_INTERNAL void *gp_allocate(gp_context *context, size_t count, size_t size);
GP_INTERNAL void *gp_resize(gp_context *context, void *memory, size_t size);
GP_INTERNAL void gp_release(gp_context *context);

/* Appends to any struct with `items` and `count`, wherever its items are. They may be copied, and
 * no other list changes: a copy of the struct, or a slice of it, can be appended to as well. */
#define GP_APPEND(context, list, item)                                                             \
    do {                                                                                           \
        (list)->items =                                                                            \
            gp_make_room(context, (list)->items, (list)->count, sizeof *(list)->items);            \
        (list)->items[(list)->count] = (item);                                                     \
        (list)->count++;                                                                           \
    } while (0)
GP_INTERNAL void *gp_make_room(gp_context *context, void *items, size_t count, size_t size);

/* One line on stderr, if verbose. */
GP_INTERNAL void gp_log(const gp_context *context, const char *format, ...) GP_PRINTF(2, 3);

#endif
