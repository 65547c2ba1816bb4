#ifndef SQUARE_H
#define SQUARE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Squares the number. Returns NULL, or why the GPU could not do it. */
const char *square_on_gpu(int *number);

#ifdef __cplusplus
}
#endif

#endif
