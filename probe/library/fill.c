/* Fills a gpuprobe_report: asks the driver, and then works out all that can be read from it. */
#include "library/library.h"

#include "os/files.h"
#include "os/system.h"
#include "output/report.h"

/* The build sets these to where it installs the program. */
#ifndef GP_BINDIR
#define GP_BINDIR "/usr/bin"
#endif
#ifndef GP_BINDIR_FROM_LIBDIR
#define GP_BINDIR_FROM_LIBDIR "../bin"
#endif

/* Loading a library in a fork of a threaded program is unsafe, so the child is the gpuprobe
 * program wherever one can be found. */
static const char *find_helper_program(gp_context *context) {
    const char *named = gp_own_variable("GPUPROBE_EXECUTABLE");
    if (named)
        return gp_path_absolute(context, named);
    gp_strings folders = {0};
    /* In a static link the name below is argv[0], which the user of a privileged program chooses.
     */
    const char *self = gp_is_privileged() ? NULL : gp_file_holding(context, gp_library_lock);
    self = self ? gp_path_resolve(context, self) : NULL;
    if (self) {
        const char *folder = gp_path_parent(context, self);
        gp_strings_add(context, &folders, folder);
        gp_strings_add(context, &folders, gp_path_join(context, folder, GP_BINDIR_FROM_LIBDIR));
    }
    gp_strings_add(context, &folders, GP_BINDIR);
    gp_strings_extend(context, &folders, gp_search_path(context, "PATH"));
    return gp_find_program(context, folders, "gpuprobe");
}

static void read_library_settings(gp_context *context, void *data) {
    const gp_setting_flags none = {0};
    *(gp_settings *)data = gp_settings_read(context, &none);
}

void gp_library_ask_driver(gp_context *context, void *data) {
    gpuprobe_report *handle = data;
    gp_settings *settings = &handle->settings;
    if (!gp_attempt(context, read_library_settings, settings)) {
        handle->bad_setting = gp_format(context, "%s", context->error);
        return;
    }
    settings->free_memory = (handle->flags & GPUPROBE_FREE_MEMORY) != 0;
    settings->isolation = GP_IN_THIS_PROCESS;
    gp_backend_set asked = handle->flags & GPUPROBE_EVERY_BACKEND
                               ? GP_EVERY_BACKEND
                               : GP_ONLY_BACKEND(handle->backend);
    if (handle->flags & GPUPROBE_IN_CHILD || asked != GP_ONLY_BACKEND(GP_PLAIN_BACKEND)) {
        settings->helper = find_helper_program(context);
        settings->isolation = settings->helper ? GP_IN_HELPER : GP_IN_OWN_COPY;
    }
    handle->probe = gp_probe_new(context, settings, asked);
    gp_probe_ask_drivers(&handle->probe);
}

void gp_library_complete(gp_context *context, void *data) {
    gpuprobe_report *handle = data;
    handle->report = handle->bad_setting ? gp_report_not_probed(handle->bad_setting)
                                         : gp_probe_finish(&handle->probe);
    const gp_devices *devices = &handle->report.devices;
    handle->values = gp_values_of_report(context, &handle->report);
    handle->device_texts = gp_allocate(context, devices->count, sizeof(gp_strings));
    for (size_t d = 0; d < devices->count; d++)
        for (size_t f = 0; gp_field_at(f).key; f++) {
            gp_field field = gp_field_at(f);
            gp_strings_add(context, &handle->device_texts[d],
                           gp_field_text(context, &field, &devices->items[d]));
        }
    handle->json = gp_report_as_json(context, &handle->report).data;
}
