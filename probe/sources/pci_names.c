/* Product names from the system's pci.ids. */
#include "sources/pci.h"

#include "sources/system_files.h"

#include <string.h>

#define PCI_IDS_LIMIT ((size_t)4 << 20)

/* A vendor's line starts with its id; the lines of its devices with one tab and theirs. */
static const char *find_pci_name(gp_context *context, const char *ids,
                                 const gp_name_request *wanted) {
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
                              gp_name_request *requests, size_t count) {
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
        const gp_name_request *previous = i ? &requests[i - 1] : NULL;
        bool same = previous && previous->vendor_id == requests[i].vendor_id &&
                    previous->device_id == requests[i].device_id;
        *requests[i].name =
            same ? *previous->name : find_pci_name(context, lines.data, &requests[i]);
    }
}

void gp_read_pci_names(gp_context *context, const gp_settings *settings, gp_name_request *requests,
                       size_t count) {
    if (!gp_is_replayed(settings->capture))
        look_up_pci_names(context, settings, requests, count);
    for (size_t i = 0; i < count && settings->capture; i++) {
        const char *ids = gp_format(context, "%04x:%04x", (unsigned)requests[i].vendor_id,
                                    (unsigned)requests[i].device_id);
        gp_capture_keep(context, settings->capture, GP_CAPTURED_PRODUCT, ids, *requests[i].name);
        *requests[i].name = gp_captured(settings->capture, GP_CAPTURED_PRODUCT, ids);
    }
}
