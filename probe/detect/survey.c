#include "detect/survey.h"

#include "base/number.h"
#include "detect/system_files.h"
#include "os/adapters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int64_t gp_pci_address(int64_t domain, int64_t bus, int64_t slot, int64_t function) {
    if (domain < 0 || domain > 0xffffffff || bus < 0 || bus > 0xff || slot < 0 || slot > 0xff ||
        function < 0 || function > 0xf)
        return GP_UNKNOWN;
    return domain << 20 | bus << 12 | slot << 4 | function;
}

static int64_t read_pci_address(const char **cursor) {
    int64_t domain = gp_read_digits(cursor, 16, 8);
    int64_t bus = gp_skip(cursor, ":") ? gp_read_digits(cursor, 16, 2) : GP_UNKNOWN;
    int64_t slot = gp_skip(cursor, ":") ? gp_read_digits(cursor, 16, 2) : GP_UNKNOWN;
    int64_t function = gp_skip(cursor, ".") ? gp_read_digits(cursor, 16, 1) : GP_UNKNOWN;
    return gp_pci_address(domain, bus, slot, function);
}

int64_t gp_pci_address_parse(const char *text) {
    return gp_parse_with(read_pci_address, text);
}

const char *gp_pci_address_text(gp_context *context, int64_t address) {
    if (address == GP_UNKNOWN)
        return NULL;
    return gp_format(context, "%04x:%02x:%02x.%x", (unsigned)(address >> 20),
                     (unsigned)(address >> 12 & 0xff), (unsigned)(address >> 4 & 0xff),
                     (unsigned)(address & 0xf));
}

int64_t gp_pci_slot_of(int64_t address) {
    return address == GP_UNKNOWN ? GP_UNKNOWN : address & ~(int64_t)0xf;
}

gp_sighting gp_sighting_new(const char *source, int64_t address) {
    gp_sighting sighting = {.source = source, .address = address};
    sighting.vendor_id = sighting.device_id = sighting.pci_class = GP_UNKNOWN;
    sighting.drm_card = sighting.capability = GP_UNKNOWN;
    return sighting;
}

const gp_sighting *gp_sighting_at(const gp_sightings *seen, int64_t vendor_id, int64_t address) {
    for (size_t i = 0; i < seen->count; i++)
        if (seen->items[i].vendor_id == vendor_id && seen->items[i].address == address)
            return &seen->items[i];
    return NULL;
}

#define PCI_FUNCTIONS "/sys/bus/pci/devices"

static int64_t read_pci_number(gp_context *context, const gp_settings *settings, const char *folder,
                               const char *file, int64_t largest) {
    int64_t number =
        gp_parse_hex(gp_system_text(context, settings, gp_path_join(context, folder, file)));
    return number <= largest ? number : GP_UNKNOWN;
}

bool gp_pci_function_read(gp_context *context, const gp_settings *settings, const char *folder,
                          gp_sighting *sighting) {
    sighting->pci_class = read_pci_number(context, settings, folder, "class", 0xffffff);
    sighting->vendor_id = read_pci_number(context, settings, folder, "vendor", 0xffff);
    sighting->device_id = read_pci_number(context, settings, folder, "device", 0xffff);
    sighting->kernel_driver =
        gp_system_link(context, settings, gp_path_join(context, folder, "driver"));
    return sighting->vendor_id != GP_UNKNOWN &&
           !gp_system_link(context, settings, gp_path_join(context, folder, "physfn"));
}

static bool may_be_of_a_gpu(int64_t pci_class) {
    return pci_class >> 16 == GP_PCI_VGA >> 8 || pci_class >> 16 == GP_PCI_ACCELERATOR >> 8 ||
           pci_class >> 8 == GP_PCI_OTHER_BRIDGE;
}

/* Allocates nothing: it runs for every function of the machine. */
static bool is_plainly_no_gpu(const char *real_folder, const char *name) {
    char path[GP_PATH_SIZE], text[32];
    return snprintf(path, sizeof path, "%s/%s/class", real_folder, name) < (int)sizeof path &&
           gp_file_read_start(path, text, sizeof text) >= 0 && gp_parse_hex(text) != GP_UNKNOWN &&
           !may_be_of_a_gpu(gp_parse_hex(text));
}

bool gp_read_pci(gp_context *context, const gp_settings *settings, gp_sightings *sightings) {
    bool listed = false;
    /* A server has hundreds of functions. A capture gets those that matter, and one other. */
    gp_settings unrecorded = gp_without_recording(settings);
    gp_strings names = gp_system_list(context, &unrecorded, PCI_FUNCTIONS, "");
    const char *real_folder = gp_system_path(context, settings, PCI_FUNCTIONS);
    gp_log(context, "pci: %zu functions in " PCI_FUNCTIONS, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (listed && !gp_is_replayed(settings->capture) && is_plainly_no_gpu(real_folder, name))
            continue;
        const char *folder = gp_path_join(context, PCI_FUNCTIONS, name);
        gp_sighting seen = gp_sighting_new("pci", gp_pci_address_parse(name));
        seen.pci_class = read_pci_number(context, settings, folder, "class", 0xffffff);
        if (seen.address == GP_UNKNOWN || seen.pci_class == GP_UNKNOWN) {
            gp_log(context, "pci: skipped %s: no readable address and class", name);
            continue;
        }
        listed = true;
        if (!may_be_of_a_gpu(seen.pci_class) ||
            !gp_pci_function_read(context, settings, folder, &seen))
            continue;
        gp_log(context, "pci: %s is %04x:%04x, class %06x, driver %s", name,
               (unsigned)seen.vendor_id, (unsigned)seen.device_id, (unsigned)seen.pci_class,
               gp_or(seen.kernel_driver, "none"));
        GP_APPEND(context, sightings, seen);
    }
    return listed;
}

/* Product names from the system's pci.ids. */

#define PCI_IDS_LIMIT ((size_t)4 << 20)

/* A vendor's line starts with its id; the lines of its devices with one tab and theirs. */
static const char *find_pci_name(gp_context *context, const char *ids,
                                 const gp_name_lookup *wanted) {
    const char *line = strstr(ids, gp_format(context, "\n%04x  ", (unsigned)wanted->vendor_id));
    const char *start = gp_format(context, "\t%04x  ", (unsigned)wanted->device_id);
    for (line = line ? strchr(line + 1, '\n') : NULL; line; line = strchr(line, '\n')) {
        line++;
        if (gp_skip(&line, start)) {
            const char *name = gp_trimmed(context, line, strcspn(line, "\n"));
            return *name && strlen(name) < GP_NAME_SIZE ? name : NULL;
        }
        if (*line != '\t' && *line != '#')
            break;
    }
    return NULL;
}

static void look_up_pci_names(gp_context *context, const gp_settings *settings,
                              gp_name_lookup *lookups, size_t count) {
    static const char *const places[] = {"/usr/share/hwdata/pci.ids", "/usr/share/misc/pci.ids",
                                         "/usr/share/pci.ids"};
    gp_text ids = {0};
    for (size_t i = 0; count && i < GP_COUNT(places) && !ids.data; i++)
        gp_file_read(context, gp_system_path(context, settings, places[i]), PCI_IDS_LIMIT, &ids);
    if (!ids.data)
        return;
    gp_text lines = ids;
    if (*ids.data != '#') { /* So that a vendor on the first line follows a newline too. */
        lines = gp_text_new(context);
        gp_text_format(&lines, "\n%s", ids.data);
    }
    for (size_t i = 0; i < count; i++) {
        const gp_name_lookup *previous = i ? &lookups[i - 1] : NULL;
        bool same = previous && previous->vendor_id == lookups[i].vendor_id &&
                    previous->device_id == lookups[i].device_id;
        *lookups[i].name = same ? *previous->name : find_pci_name(context, lines.data, &lookups[i]);
    }
}

void gp_read_pci_names(gp_context *context, const gp_settings *settings, gp_name_lookup *lookups,
                       size_t count) {
    if (!gp_is_replayed(settings->capture))
        look_up_pci_names(context, settings, lookups, count);
    for (size_t i = 0; i < count && settings->capture; i++) {
        const char *ids = gp_format(context, "%04x:%04x", (unsigned)lookups[i].vendor_id,
                                    (unsigned)lookups[i].device_id);
        gp_capture_keep(context, settings->capture, GP_CAPTURED_PRODUCT, ids, *lookups[i].name);
        *lookups[i].name = gp_captured(settings->capture, GP_CAPTURED_PRODUCT, ids);
    }
}

static int64_t address_of_card(gp_context *context, const gp_settings *settings,
                               const char *device) {
    int64_t address = gp_pci_address_parse(gp_system_link(context, settings, device));
    if (address != GP_UNKNOWN)
        return address;
    const char *uevent = gp_system_lines(context, settings, gp_path_join(context, device, "uevent"),
                                         "PCI_SLOT_NAME=");
    return gp_pci_address_parse(gp_labelled_value(context, uevent, "PCI_SLOT_NAME="));
}

void gp_read_drm(gp_context *context, const gp_settings *settings, gp_sightings *sightings) {
    gp_settings unrecorded = gp_without_recording(settings);
    gp_strings names = gp_system_list(context, &unrecorded, "/sys/class/drm", "card");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *number = name;
        if (!gp_skip(&number, "card") || gp_parse_decimal(number) == GP_UNKNOWN)
            continue; /* A connector or a render node. */
        const char *device = gp_format(context, "/sys/class/drm/%s/device", name);
        gp_sighting seen = gp_sighting_new("drm", address_of_card(context, settings, device));
        seen.drm_card = gp_parse_decimal(number);
        if (seen.address == GP_UNKNOWN || !gp_pci_function_read(context, settings, device, &seen)) {
            gp_log(context, "drm: skipped %s: not a readable, physical PCI function", name);
            continue;
        }
        gp_log(context, "drm: %s is %s", name, gp_pci_address_text(context, seen.address));
        GP_APPEND(context, sightings, seen);
    }
}

/* Read from the file, since getgrgid may ask a directory server, with no deadline. */
static const char *name_of_group(gp_context *context, const gp_settings *settings, int64_t id) {
    gp_settings unrecorded = gp_without_recording(settings);
    gp_strings lines = gp_split(context, gp_system_text(context, &unrecorded, "/etc/group"), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        gp_strings fields = gp_split(context, lines.items[i], ":");
        if (fields.count >= 3 && gp_parse_decimal(fields.items[2]) == id)
            return fields.items[0];
    }
    return gp_format(context, "%" PRId64, id);
}

/* "0666 open", "0660 closed video", or NULL if there is no such node. */
static const char *describe_node(gp_context *context, const gp_settings *settings,
                                 const char *path) {
    if (gp_is_replayed(settings->capture))
        return gp_captured(settings->capture, GP_CAPTURED_NODE, path);
    const char *file = gp_system_path(context, settings, path);
    gp_file_info info = gp_file_inspect(file);
    if (info.type == GP_ABSENT || info.type == GP_FOLDER)
        return NULL;
    const char *description = gp_file_is_open_to_us(file)
                                  ? gp_format(context, "%04o open", info.permissions)
                                  : gp_format(context, "%04o closed %s", info.permissions,
                                              name_of_group(context, settings, info.group));
    return gp_capture_keep(context, settings->capture, GP_CAPTURED_NODE, path, description);
}

void gp_nodes_add(gp_context *context, const gp_settings *settings, gp_nodes *nodes,
                  const char *path) {
    const char *description = describe_node(context, settings, path);
    if (!description)
        return;
    char *access = NULL;
    gp_node node = {path, .permissions = (unsigned)strtoul(description, &access, 8) & 07777};
    node.group = access;
    node.open_to_us = !gp_skip(&node.group, " closed ");
    gp_log(context, "nodes: %s has mode %04o and is %s to this process", path, node.permissions,
           node.open_to_us ? "open" : "closed");
    GP_APPEND(context, nodes, node);
}

const gp_node *gp_nodes_find(const gp_nodes *nodes, const char *path) {
    for (size_t i = 0; i < nodes->count; i++)
        if (gp_equal(nodes->items[i].path, path))
            return &nodes->items[i];
    return NULL;
}

static void read_surroundings(gp_survey *survey) {
    static const char *const marks[] = {"/.dockerenv", "/run/.containerenv", "/.singularity.d",
                                        "/run/systemd/container", "/run/secrets/kubernetes.io"};
    gp_context *context = survey->context;
    gp_capture *capture = survey->settings->capture;
#ifdef _WIN32
    gp_capture_keep(context, capture, GP_CAPTURED_SYSTEM, "windows", "");
    survey->windows = true;
#endif
    if (gp_is_replayed(capture))
        survey->windows = gp_captured(capture, GP_CAPTURED_SYSTEM, "windows") != NULL;
    survey->wsl = gp_system_has(context, survey->settings, "/dev/dxg");
    for (size_t i = 0; i < GP_COUNT(marks) && !survey->container; i++) {
        survey->container = gp_system_has(context, survey->settings, marks[i]);
        if (survey->container)
            gp_log(context, "container: %s exists", marks[i]);
    }
}

static void read_windows_adapters(gp_survey *survey) {
    gp_context *context = survey->context;
    gp_capture *capture = survey->settings->capture;
    const char *adapters = gp_captured(capture, GP_CAPTURED_SYSTEM, "adapters");
#ifdef _WIN32
    if (!gp_is_replayed(capture) && !*survey->settings->sysroot)
        adapters = gp_capture_keep(context, capture, GP_CAPTURED_SYSTEM, "adapters",
                                   gp_display_adapters(context));
#endif
    survey->pci_listed = survey->pci_listed || adapters;
    gp_strings lines = gp_split(context, adapters, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        gp_strings words = gp_split(context, lines.items[i], " ");
        if (words.count < 3)
            continue;
        gp_sighting seen =
            gp_sighting_new("pci", gp_pci_address_parse(words.count > 3 ? words.items[3] : NULL));
        seen.vendor_id = gp_parse_hex(words.items[0]) & 0xffff;
        seen.device_id = gp_parse_hex(words.items[1]) & 0xffff;
        seen.pci_class = gp_parse_hex(words.items[2]) & 0xffffff;
        GP_APPEND(context, &survey->sightings, seen);
    }
}

void gp_survey_take(gp_survey *survey) {
    *survey = (gp_survey){.context = survey->context, .settings = survey->settings};
    survey->pci_listed = gp_read_pci(survey->context, survey->settings, &survey->sightings);
    gp_read_drm(survey->context, survey->settings, &survey->sightings);
    read_windows_adapters(survey);
    read_surroundings(survey);
    survey->taken = true;
}
