/* usage: library_uuids here|in-child. Prints the UUID of each GPU that the library can use. */
#include <gpuprobe.h>

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 2 || gpuprobe_init(strcmp(argv[1], "in-child") ? 0 : GPUPROBE_IN_CHILD) != 0 ||
        !gpuprobe_cuda_usable())
        return 1;
    const gpuprobe_report *machine = gpuprobe_machine();
    for (size_t i = 0; i < gpuprobe_report_device_count(machine); i++) {
        const char *uuid = gpuprobe_device_text(machine, i, "uuid");
        if (gpuprobe_device_number(machine, i, "usable") == 1)
            puts(uuid ? uuid : "unknown");
    }
    return 0;
}
