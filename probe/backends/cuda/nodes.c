/* NVIDIA's device nodes. */
#include "backends/cuda/detect.h"

#include "base/number.h"
#include "sources/system_files.h"

static void add_nvidia_nodes_in(gp_evidence *evidence, const char *folder) {
    gp_context *context = evidence->context;
    gp_strings names = gp_system_list(context, evidence->settings, folder, "nvidia");
    for (size_t i = 0; i < names.count; i++)
        gp_nodes_add(context, evidence->settings, &evidence->nodes,
                     gp_path_join(context, folder, names.items[i]));
}

void gp_cuda_read_nodes(gp_evidence *evidence, gp_cuda_evidence *own) {
    static const char *const of_tegra[] = {"/dev/nvhost-gpu", "/dev/nvmap",
                                           "/dev/nvgpu/igpu0/ctrl"};
    add_nvidia_nodes_in(evidence, "/dev");
    if (evidence->nodes.count) /* These come and go with MIG instances. */
        add_nvidia_nodes_in(evidence, "/dev/nvidia-caps");
    for (size_t i = 0; i < GP_COUNT(of_tegra) && own->tegra; i++)
        gp_nodes_add(evidence->context, evidence->settings, &evidence->nodes, of_tegra[i]);
}

const gp_node *gp_cuda_best_gpu_node(const gp_evidence *evidence) {
    const gp_node *best = NULL;
    for (size_t i = 0; i < evidence->nodes.count; i++) {
        const gp_node *node = &evidence->nodes.items[i];
        const char *number = node->path;
        if (gp_skip(&number, "/dev/nvidia") && gp_parse_decimal(number) != GP_UNKNOWN &&
            (!best || (node->open_to_us && !best->open_to_us)))
            best = node;
    }
    return best;
}
