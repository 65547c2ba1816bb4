/* A driver's files, from this system or from a capture. */
#include "sources/driver.h"

#include "sources/system_files.h"

static const char *const state_words[] = {"sound", "foreign", "invalid", "truncated"};

/* A record with its state and its path starts each file. */
static const char *files_as_records(gp_context *context, const gp_driver_files *files) {
    gp_text records = gp_text_new(context);
    for (size_t i = 0; i < files->count; i++) {
        const gp_driver_file *file = &files->items[i];
        gp_record_write(&records, state_words[file->state], file->path);
        if (file->real_path)
            gp_record_write(&records, "real-path", file->real_path);
        if (file->on_loader_path)
            gp_text_add(&records, "on-loader-path\n");
    }
    return records.length ? gp_copy(context, records.data, records.length - 1) : NULL;
}

static gp_driver_files files_in_records(gp_context *context, const char *records) {
    gp_driver_files files = {0};
    records = gp_format(context, "%s\n", gp_or(records, ""));
    for (gp_record record; gp_record_read(context, &records, &record);) {
        for (unsigned state = 0; state < GP_COUNT(state_words); state++)
            if (gp_equal(record.key, state_words[state]))
                GP_APPEND(
                    context, &files,
                    ((gp_driver_file){record.value, NULL, (gp_driver_file_state)state, false}));
        if (files.count && gp_equal(record.key, "real-path"))
            files.items[files.count - 1].real_path = record.value;
        if (files.count && gp_equal(record.key, "on-loader-path"))
            files.items[files.count - 1].on_loader_path = true;
    }
    return files;
}

gp_driver_files gp_driver_find(gp_context *context, const gp_settings *settings,
                               const gp_driver *driver) {
    gp_capture *capture = settings->capture;
    if (gp_is_replayed(capture))
        return files_in_records(context, gp_captured(capture, GP_CAPTURED_LIBRARIES, driver->name));
    gp_settings unrecorded = gp_without_recording(settings);
    gp_driver_files files = gp_driver_search_system(context, &unrecorded, driver);
    if (capture)
        gp_capture_keep(context, capture, GP_CAPTURED_LIBRARIES, driver->name,
                        files_as_records(context, &files));
    return files;
}
