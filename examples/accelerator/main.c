/* Selects an accelerator at start-up, as Open MPI does: the best that was built and works here.
 * An argument names the only one to try; --why also says what became of each. */
#include "accelerator_gpu.h"
#include "component.h"

#include <gpuprobe.h>
#include <stdio.h>
#include <string.h>

static const accelerator_component *const components[] = {
#if ACCELERATOR_HAVE_CUDA
    &cuda_component,
#endif
#if ACCELERATOR_HAVE_ROCM
    &rocm_component,
#endif
#if ACCELERATOR_HAVE_ZE
    &ze_component,
#endif
    &null_component, NULL,
};

int main(int argc, char **argv) {
    int explain = argc > 1 && strcmp(argv[1], "--why") == 0;
    gpuprobe_selection *selection = gpuprobe_selection_open();
    for (int i = 0; components[i]; i++)
        gpuprobe_selection_add(selection, components[i]->name, components[i]->priority,
                               components[i]->needs, components[i]->start, NULL);
    const char *chosen =
        gpuprobe_selection_choose(selection, argc > 1 && !explain ? argv[1] : NULL);

    printf("accelerator: %s\n", chosen ? chosen : "none works");
    for (int i = 0; components[i]; i++) {
        const char *reason = gpuprobe_selection_reason(selection, components[i]->name);
        if (chosen && strcmp(chosen, components[i]->name) == 0)
            components[i]->describe();
        else if (reason && (explain || !chosen))
            printf("%s: %s\n", components[i]->name, reason);
    }
    int failed = chosen == NULL;
    gpuprobe_selection_close(selection);
    return failed;
}
