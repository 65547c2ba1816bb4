/* The merge: one entry for each GPU, whatever saw it and in whatever order. */
#include "check.h"

#include "detect/detector.h"
#include "detect/merge.h"
#include "detect/probe.h"

enum { NVIDIA = 0x10de, AMD = 0x1002, MICROSOFT = 0x1414, CUDA = 0, HIP = 1 };

/* A machine whose drivers said this, and on which nothing else has been seen yet. */
static gp_probe machine_with(gp_context *context, const char *cuda, const char *hip) {
    static const gp_settings settings = {.sysroot = "/nowhere"};
    gp_probe probe = gp_probe_new(context, &settings, GP_ONLY_BACKEND(CUDA) | GP_ONLY_BACKEND(HIP));
    for (size_t i = 0; i < probe.count; i++) {
        probe.items[i].driver = gp_driver_answer_read(context, &probe.items[i].detector->driver,
                                                      i == CUDA ? cuda : hip);
        probe.items[i].list = NULL;
    }
    return probe;
}

static gp_sighting *sight(gp_probe *probe, const char *source, int64_t bus, int64_t vendor) {
    gp_survey *survey = probe->items->survey;
    gp_sighting seen = gp_sighting_new(source, gp_pci_address(0, bus, 0, 0));
    seen.vendor_id = vendor;
    GP_APPEND(survey->context, &survey->sightings, seen);
    return &survey->sightings.items[survey->sightings.count - 1];
}

/* For each device: its bus, its vendor, its indices for CUDA and HIP, and its sources. */
static void check_merged(gp_probe *probe, const char *wanted) {
    gp_devices devices = gp_merge_devices(probe->items, probe->count);
    gp_text text = gp_text_new(probe->items->context);
    for (size_t i = 0; i < devices.count; i++) {
        const gp_device *device = &devices.items[i];
        gp_text_format(&text, "%.2s %s %d %d", device->pci_bus_id ? device->pci_bus_id + 5 : "--",
                       device->vendor, (int)device->uses[CUDA].index, (int)device->uses[HIP].index);
        for (size_t source = 0; source < device->sources.count; source++)
            gp_text_format(&text, " %s", device->sources.items[source]);
        gp_text_add(&text, ";");
    }
    CHECK(gp_equal(text.data, wanted), "got %s\n  not %s", text.data, wanted);
}

static void test_order(gp_context *context) {
    uint64_t seed = 3;
    for (int round = 0; round < 50; round++) {
        gp_probe probe = machine_with(
            context, "device 0\naddress 0000:04:00.0\ndevice 1\naddress 0000:02:00.0\n",
            "device 0\naddress 0000:05:00.0\ndevice 1\naddress 0000:01:00.0\n");
        for (int64_t i = 0, first = random_below(&seed, 5), step = 1 + random_below(&seed, 4);
             i < 5; i++) {
            int64_t bus = 1 + (first + i * step) % 5;
            sight(&probe, "pci", bus, bus == 1 || bus == 5 ? AMD : NVIDIA);
        }
        check_merged(&probe, "04 nvidia 0 -1 driver pci;02 nvidia 1 -1 driver pci;"
                             "01 amd -1 1 driver pci;03 nvidia -1 -1 pci;05 amd -1 0 driver pci;");
    }
}

static void test_shared_addresses(gp_context *context) {
    gp_probe probe =
        machine_with(context, "device 0\naddress 0000:01:00.0\n",
                     "device 0\naddress 0000:01:00.0\ndevice 1\naddress 0000:01:00.1\n");
    sight(&probe, "pci", 1, AMD);
    sight(&probe, "drm", 1, AMD);
    /* A translator and HIP share the first partition; the second does not inherit the translator.
     */
    check_merged(&probe, "01 amd 0 0 driver pci drm;01 amd -1 1 driver pci drm;");

    probe = machine_with(context, "device 0\naddress 0000:01:00.0\n", "");
    sight(&probe, "pci", 1, MICROSOFT); /* On WSL the driver's address is the host's. */
    check_merged(&probe, "01 nvidia 0 -1 driver;01 other -1 -1 pci;");
}

static void test_gpus_off_pci(gp_context *context) {
    gp_probe probe = machine_with(context, "device 0\nname Orin\nattribute 18 1\n", "");
    sight(&probe, "tegra", GP_UNKNOWN, NVIDIA)->kind = "integrated";
    check_merged(&probe, "-- nvidia 0 -1 driver tegra;");

    probe = machine_with(context, "", "");
    sight(&probe, "tegra", GP_UNKNOWN, NVIDIA)->kind = "integrated";
    sight(&probe, "pci", 1, NVIDIA);
    check_merged(&probe, "01 nvidia -1 -1 pci;-- nvidia -1 -1 tegra;");
}

static void test_what_is_no_gpu(gp_context *context) {
    gp_probe probe = machine_with(context, "device 0\n", ""); /* It hung before it said more. */
    sight(&probe, "pci", 1, NVIDIA)->pci_class = 0x068000;
    sight(&probe, "pci", 2, 0x8086)->pci_class = 0x120000;
    sight(&probe, "pci", 3, AMD)->pci_class = 0x120000;
    check_merged(&probe, "03 amd -1 -1 pci;");
}

static void test_all(gp_context *context, void *unused) {
    (void)unused;
    test_order(context);
    test_shared_addresses(context);
    test_gpus_off_pci(context);
    test_what_is_no_gpu(context);
}

int main(void) {
    return run_checks(test_all);
}
