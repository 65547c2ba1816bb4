#ifndef SQUARE_H
#define SQUARE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Squares the values in place. Returns NULL, or what went wrong. */
const char *square_on_gpu(float *values, size_t count);

#ifdef __cplusplus
}
#endif

#endif
