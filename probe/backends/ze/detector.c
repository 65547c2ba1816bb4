/* How Intel's GPUs are found and judged. The loader gives one error for every cause. */
#include "backends/ze/ze.h"

#include "base/number.h"
#include "detect/merge.h"
#include "detect/system_files.h"

#include <stdlib.h>

#define INTEL_DRIVER "libze_intel_gpu.so.1"

#define LEGACY_DRIVER "libze_intel_gpu_legacy1.so.1"

#define SMALL_BAR ((uint64_t)256 << 20)

/* Each line of the file is a region's start, end and flags. The first six are the BARs. */
static bool has_small_bar(const gp_evidence *evidence, const char *address) {
    gp_context *context = evidence->context;
    const char *path = gp_format(context, "/sys/bus/pci/devices/%s/resource", address);
    gp_strings words =
        gp_split(context, gp_system_text(context, evidence->settings, path), GP_SPACE);
    uint64_t largest = 0;
    for (size_t bar = 0; bar < 6 && bar * 3 + 1 < words.count; bar++) {
        uint64_t last =
            strtoull(words.items[bar * 3 + 1], NULL, 16) - strtoull(words.items[bar * 3], NULL, 16);
        largest = last > largest ? last : largest;
    }
    return largest && largest < SMALL_BAR;
}

/* The processor's graphics are always in this slot. */
static bool is_in_the_processor(const gp_sighting *sighting) {
    return gp_pci_slot_of(sighting->address) == gp_pci_address(0, 0, 2, 0);
}

static void add_render_nodes_in(gp_evidence *evidence, const char *folder) {
    gp_context *context = evidence->context;
    gp_strings names = gp_system_list(context, evidence->settings, folder, "renderD");
    for (size_t i = 0; i < names.count; i++)
        gp_nodes_add(context, evidence->settings, &evidence->nodes,
                     gp_path_join(context, "/dev/dri", names.items[i]));
}

static bool is_installed(const gp_evidence *evidence, gp_driver behind_loader) {
    gp_driver_files files = gp_driver_find(evidence->context, evidence->settings, &behind_loader);
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].real_path)
            return true;
    return false;
}

static void gather_for_ze(gp_evidence *evidence) {
    gp_context *context = evidence->context;
    const gp_sightings *seen = &evidence->survey->sightings;
    gp_ze_evidence *own = gp_allocate(context, 1, sizeof *own);
    bool sighted = false;
    evidence->own = own;
    own->counts_by_address = gp_equal(
        gp_system_variable(context, evidence->settings, "ZE_ENABLE_PCI_ID_DEVICE_ORDER"), "1");
    own->is_composite = gp_equal(
        gp_system_variable(context, evidence->settings, "ZE_FLAT_DEVICE_HIERARCHY"), "COMPOSITE");
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->items[i].vendor_id != GP_INTEL_ID || !gp_sighting_is_gpu(&seen->items[i]))
            continue;
        sighted = true;
        const char *address = gp_pci_address_text(context, seen->items[i].address);
        const char *folder = gp_format(context, "/sys/bus/pci/devices/%s/drm", address);
        if (!is_in_the_processor(&seen->items[i]) && has_small_bar(evidence, address))
            own->small_bar = address;
        /* Where sysfs does not tell which node is the GPU's, any may be. */
        add_render_nodes_in(
            evidence, gp_system_has(context, evidence->settings, folder) ? folder : "/dev/dri");
    }
    if (!sighted)
        return;
    own->has_legacy_driver =
        is_installed(evidence, (gp_driver){"ze-intel-legacy", .file_name = LEGACY_DRIVER});
    own->has_driver =
        gp_system_variable(context, evidence->settings, "ZE_ENABLE_ALT_DRIVERS") != NULL ||
        is_installed(evidence, (gp_driver){"ze-intel", .file_name = INTEL_DRIVER}) ||
        own->has_legacy_driver;
}

/* The graphics of Gen9 and Gen11, for which Intel's regular packages have had no code since 24.35.
 */
static bool is_legacy_gpu(const gp_device *device) {
    static const int blocks[][2] = {
        {0x1900, 0x193f}, /* Skylake */
        {0x5900, 0x593f}, /* Kaby Lake */
        {0x87c0, 0x87ca}, /* Amber Lake */
        {0x3e90, 0x3eaf}, /* Coffee Lake, Whiskey Lake */
        {0x9b20, 0x9bff}, /* Comet Lake */
        {0x8a50, 0x8a7f}, /* Ice Lake */
    };
    for (size_t i = 0; i < GP_COUNT(blocks); i++)
        if (device->device_id >= blocks[i][0] && device->device_id <= blocks[i][1])
            return true;
    return false;
}

/* NULL unless every GPU of Intel's here needs the legacy runtime, and that is not installed. */
static const char *fix_for_legacy_gpus(const gp_evidence *evidence) {
    for (size_t i = 0; i < evidence->devices.count; i++)
        if (gp_device_is_for(&evidence->devices.items[i], evidence->id) &&
            !is_legacy_gpu(&evidence->devices.items[i]))
            return NULL;
    if (((const gp_ze_evidence *)evidence->own)->has_legacy_driver)
        return NULL;
    return "install Intel's legacy compute runtime, 24.35 (libze-intel-gpu-legacy1-1, or "
           "intel-level-zero-gpu-legacy1), with Level Zero's loader (libze1): later releases do "
           "not support this GPU";
}

static bool ze_rule_no_loader(const gp_evidence *evidence, gp_verdict *verdict) {
    return gp_rule_no_library(evidence, verdict) &&
           gp_explain(verdict, verdict->reason, fix_for_legacy_gpus(evidence));
}

static bool ze_rule_other_error(const gp_evidence *evidence, gp_verdict *verdict) {
    return gp_explain(verdict, gp_failure_text(evidence), fix_for_legacy_gpus(evidence));
}

static bool ze_rule_no_kernel_driver(const gp_evidence *evidence, gp_verdict *verdict) {
    for (size_t i = 0; i < evidence->devices.count; i++) {
        const gp_device *device = &evidence->devices.items[i];
        if (gp_device_is_for(device, evidence->id) && device->kernel_driver &&
            !gp_is_for_a_guest(device))
            return false;
    }
    return gp_explain(verdict,
                      gp_format(evidence->context, "found %s, but no kernel driver is bound to it",
                                gp_hardware_text(evidence)),
                      NULL);
}

static bool ze_rule_no_driver(const gp_evidence *evidence, gp_verdict *verdict) {
    return !((const gp_ze_evidence *)evidence->own)->has_driver &&
           gp_explain(verdict,
                      gp_format(evidence->context, "found %s, but no " INTEL_DRIVER "; %s",
                                gp_hardware_text(evidence), gp_failure_text(evidence)),
                      fix_for_legacy_gpus(evidence));
}

static bool ze_rule_no_access(const gp_evidence *evidence, gp_verdict *verdict) {
    for (size_t i = 0; i < evidence->nodes.count; i++)
        if (evidence->nodes.items[i].open_to_us)
            return false;
    if (evidence->nodes.count)
        return gp_explain_closed_node(evidence, verdict, evidence->nodes.items);
    return gp_explain(verdict,
                      gp_format(evidence->context,
                                "found %s, but /dev/dri has no render node for it",
                                gp_hardware_text(evidence)),
                      "start the container with the GPU (docker run --device /dev/dri)");
}

/* An empty mask hides nothing. "0.0" names a tile only where tiles are no GPUs of their own. */
static bool ze_rule_hidden(const gp_evidence *evidence, gp_verdict *verdict) {
    const gp_ze_evidence *own = evidence->own;
    gp_strings entries = gp_split(evidence->context, evidence->list, "," GP_SPACE);
    for (size_t i = 0; i < entries.count; i++) {
        int64_t index = gp_read_digits(&entries.items[i], 10, 9);
        if (index >= 0 && (size_t)index < gp_own_gpu_count(evidence) &&
            (!*entries.items[i] || own->is_composite))
            return false;
    }
    return entries.count &&
           gp_explain(verdict, gp_hidden_text(evidence, evidence->list_variable, evidence->list),
                      NULL);
}

static bool ze_rule_small_bar(const gp_evidence *evidence, gp_verdict *verdict) {
    const char *address = ((const gp_ze_evidence *)evidence->own)->small_bar;
    return address &&
           gp_explain(verdict,
                      gp_format(evidence->context,
                                "found %s, but the card at %s has a BAR of at most 256 "
                                "MiB, too small for its memory; %s",
                                gp_hardware_text(evidence), address, gp_failure_text(evidence)),
                      NULL);
}

static const gp_rule_row ze_rules[] = {
    {GP_NOT_PROBED, "no child process", gp_rule_not_started, NULL},
    {GP_TIMEOUT, "the deadline passed", gp_rule_timed_out,
     "if it is only slow, raise GPUPROBE_TIMEOUT; else look for i915 or xe lines in dmesg"},
    {GP_CRASHED, "the child died", gp_rule_crashed,
     "try without LD_PRELOAD and /etc/ld.so.preload; else reinstall Intel's compute runtime"},
    {GP_USABLE, "the driver offers a device", gp_rule_offered, NULL},
    {GP_NO_GPU, "no sign of Intel hardware", gp_rule_no_hardware, NULL},
    {GP_PASSTHROUGH, "every GPU is kept for a guest", gp_rule_passthrough, NULL},
    {GP_NO_DRIVER, "no GPU is bound to a driver", ze_rule_no_kernel_driver,
     "load it on the host with modprobe i915 or modprobe xe; a new GPU may need a newer kernel"},
    {GP_NO_DRIVER, "no loader", ze_rule_no_loader,
     "install Level Zero's loader (libze1) and Intel's compute runtime (libze-intel-gpu1)"},
    {GP_DRIVER_ERROR, "the loader is broken", gp_rule_broken_library,
     "reinstall Level Zero's loader"},
    {GP_NO_ACCESS, "no render node is open", ze_rule_no_access, NULL},
    {GP_NO_DRIVER, "no driver behind the loader", ze_rule_no_driver,
     "install Intel's compute runtime (libze-intel-gpu1)"},
    {GP_HIDDEN, "the mask names no GPU", ze_rule_hidden,
     "unset ZE_AFFINITY_MASK, or set it to indices of GPUs; under a scheduler, ask for a GPU"},
    {GP_DRIVER_ERROR, "a card has a small BAR", ze_rule_small_bar,
     "turn on Resizable BAR and Above 4G Decoding in the firmware's settings"},
    {GP_DRIVER_ERROR, "any other failure", ze_rule_other_error,
     "install the newest release of Intel's compute runtime (libze-intel-gpu1), and look for i915 "
     "or xe lines in dmesg"},
};

static void recognise_intel(gp_sighting *sighting) {
    sighting->kind = is_in_the_processor(sighting) ? "integrated" : "discrete";
}

const gp_detector *gp_ze_detector(void) {
    static const char *const lists[] = {"ZE_AFFINITY_MASK", NULL};
    static const char *const prefixes[] = {"ZE_", NULL};
    static const gp_detector detector = {
        .driver = {"ze", GP_UNLESS_WINDOWS("libze_loader.so.1"), "ask-ze-1", NULL, NULL,
                   gp_ze_query, gp_ze_name_of_error, true},
        .rules = ze_rules,
        .index_key = "ze_index",
        .list_variables = lists,
        .variable_prefixes = prefixes,
        .recognise = recognise_intel,
        .gather = gather_for_ze,
        .offers = gp_ze_offers,
    };
    return &detector;
}
