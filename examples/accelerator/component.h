/* What every accelerator component offers. */
#ifndef COMPONENT_H
#define COMPONENT_H

typedef struct {
    const char *name;
    int priority;
    const char *needs;        /* NULL if it needs no GPU. */
    int (*start)(void *data); /* Called only if the needs are met. Returns 0 when ready. */
    void (*describe)(void);
} accelerator_component;

extern const accelerator_component cuda_component, rocm_component, ze_component, null_component;

#endif
