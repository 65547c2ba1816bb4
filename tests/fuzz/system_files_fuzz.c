/* The text of sysfs, procfs and the other system files, through merging to the verdict. */
#include "report_properties.h"

#define GPU "sys/bus/pci/devices/0000:01:00.0/"
#define CARD "sys/class/drm/card0/device/"

/* In the order of the input's parts. An empty part is a file that is absent. */
static const char *const files[] = {GPU "vendor",
                                    GPU "device",
                                    GPU "class",
                                    CARD "vendor",
                                    CARD "device",
                                    CARD "class",
                                    CARD "uevent",
                                    "proc/driver/nvidia/version",
                                    "sys/module/nvidia/version",
                                    "proc/modules",
                                    "proc/driver/nvidia/gpus/0000:01:00.0/information",
                                    "proc/device-tree/compatible",
                                    "sys/devices/soc0/family",
                                    "usr/share/misc/pci.ids",
                                    "dev/nvidiactl",
                                    "etc/group"};

/* So that /etc/group is read, also by root. */
bool gp_file_is_open_to_us(const char *path) {
    (void)path;
    return false;
}

static void examine(gp_context *context, const gp_text *input) {
    size_t offset = 0;
    for (size_t i = 0; i < GP_COUNT(files); i++)
        lay_out(context, gp_path_join(context, "root", files[i]), next_part(input, &offset));
    const char *records = next_part(input, &offset).data;
    gp_settings settings = {.sysroot = "root", .timeout_ms = 1000};
    gp_probe probe = probe_after(context, &settings, GP_PLAIN_BACKEND, records);
    gp_report report = gp_probe_finish(&probe);
    check_verdict(context, &report, GP_PLAIN_BACKEND);
    const char *version = report.verdicts[GP_PLAIN_BACKEND].kernel_version;
    PROPERTY(!version || !version[strspn(version, GP_DIGITS ".")]);
    /* The module's own list of GPUs is always there. */
    PROPERTY(report.devices.count > 0);
}
