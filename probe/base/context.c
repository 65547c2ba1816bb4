#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is a malloc of its own, so that sanitizers see its bounds. */
typedef union gp_block {
    struct {
        union gp_block *next, *previous;
    } links;
    long double alignment;
} gp_block;

bool gp_attempt(gp_context *context, gp_work *work, void *data) {
    jmp_buf escape;
    jmp_buf *outer = context->escape;
    context->escape = &escape;
    if (setjmp(escape) != 0) {
        context->escape = outer;
        return false;
    }
    work(context, data);
    context->escape = outer;
    return true;
}

void gp_fail(gp_context *context, const char *format, ...) {
    char message[sizeof context->error]; /* An argument may be the previous error. */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->error, message, strlen(message) + 1);
    gp_fail_again(context);
}

void gp_fail_again(gp_context *context) {
    longjmp(*context->escape, 1);
}

void *gp_resize(gp_context *context, void *memory, size_t size) {
    gp_block *old = memory ? (gp_block *)memory - 1 : NULL;
    gp_block *next = old ? old->links.next : context->blocks;
    gp_block *previous = old ? old->links.previous : NULL;
    gp_block *block = size < SIZE_MAX / 4 ? realloc(old, sizeof *block + size) : NULL;
    if (!block)
        gp_fail(context, "out of memory");
    block->links.next = next;
    block->links.previous = previous;
    if (next)
        next->links.previous = block;
    if (previous)
        previous->links.next = block;
    else
        context->blocks = block;
    return block + 1;
}

void *gp_allocate(gp_context *context, size_t count, size_t size) {
    if (count > SIZE_MAX / size)
        gp_fail(context, "out of memory");
    return memset(gp_resize(context, NULL, count * size), 0, count * size);
}

/* An array that gp_make_room made. It never moves, since any number of lists may point into it. */
typedef struct gp_array {
    const void *items;
    size_t used_bytes, free_bytes;
} gp_array;

/* The slot that holds the array, or the empty one where it belongs. */
static gp_array *slot_of_array(const gp_array_table *table, const void *items) {
    size_t at = (size_t)((uintptr_t)items * UINT64_C(0x9e3779b97f4a7c15) >> 32) % table->capacity;
    while (table->slots[at].items && table->slots[at].items != items)
        at = (at + 1) % table->capacity;
    return &table->slots[at];
}

static void remember_array(gp_context *context, gp_array array) {
    gp_array_table *table = &context->arrays, old = *table;
    if (2 * old.count >= old.capacity) {
        size_t capacity = old.capacity ? 2 * old.capacity : 32;
        table->slots = gp_allocate(context, capacity, sizeof array);
        table->capacity = capacity;
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].items)
                *slot_of_array(table, old.slots[i].items) = old.slots[i];
    }
    *slot_of_array(table, array.items) = array;
    table->count++;
}

void *gp_make_room(gp_context *context, void *items, size_t count, size_t size) {
    size_t bytes = count * size;
    gp_array *array = context->arrays.count ? slot_of_array(&context->arrays, items) : NULL;
    /* Only a list that ends where the array's used part does may take the next place. */
    if (array && array->used_bytes == bytes && array->free_bytes >= size) {
        array->used_bytes += size;
        array->free_bytes -= size;
        return items;
    }
    void *copy = gp_allocate(context, count + 2, 2 * size);
    remember_array(context, (gp_array){copy, bytes + size, bytes + 3 * size});
    return count ? memcpy(copy, items, bytes) : copy;
}

void gp_release(gp_context *context) {
    while (context->blocks) {
        gp_block *block = context->blocks;
        context->blocks = block->links.next;
        free(block);
    }
    context->arrays = (gp_array_table){0};
}

void gp_log(const gp_context *context, const char *format, ...) {
    if (!context->verbose)
        return;
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = ' ';
    (void)fprintf(stderr, "gpuprobe: %s\n", line);
}
