/* What every conversation with a driver does: load it, find its functions, write records. */
#include "sources/driver.h"

#include "os/files.h"

void gp_driver_say(gp_driver_session *session, const char *key, const char *value) {
    gp_record_write(&session->records, key, value);
}

void gp_driver_say_number(gp_driver_session *session, const char *key, int64_t value) {
    gp_text_format(&session->records, "%s %" PRId64 "\n", key, value);
}

void gp_driver_step(gp_driver_session *session, const char *step) {
    gp_driver_say(session, "step", step);
    if (session->flush)
        session->flush(&session->records, session->data);
}

bool gp_driver_succeeded(gp_driver_session *session, const char *call, int64_t code) {
    if (code) {
        gp_driver_say(session, "failed", call);
        gp_driver_say_number(session, "error", code);
    }
    return !code;
}

gp_function gp_driver_bind(gp_driver_session *session, const char *name, bool required) {
    gp_function function = gp_shared_object_function(session->library, name);
    if (!function && required && !session->incomplete) {
        gp_driver_say(session, "load-problem",
                      gp_format(session->records.context, "%s has no %s", session->path, name));
        session->incomplete = true;
    }
    return function;
}

static void load_driver(gp_driver_session *session, const char *file) {
    gp_context *context = session->records.context;
    const char *problem = NULL;
    gp_driver_say(session, "tried", file);
    gp_driver_step(session, "loading");
    session->library = gp_shared_object_open(context, file, &problem);
    if (!session->library) {
        /* The loader's own search names a file only if it found one. */
        if (gp_path_is_absolute(file) || gp_path_is_absolute(problem))
            gp_driver_say(session, "load-problem", problem);
        return;
    }
    const char *path = file;
    if (!gp_path_is_absolute(file))
        path = gp_or(gp_shared_object_file(context, session->library), file);
    session->path = path;
    gp_driver_say(session, "path", path);
    gp_driver_say(session, "real-path", gp_or(gp_path_resolve(context, path), path));
}

void gp_driver_converse(gp_driver_session *session, const gp_driver *driver, gp_strings files) {
    for (size_t i = 0; i < files.count && !session->library; i++)
        load_driver(session, files.items[i]);
    if (session->library)
        driver->query(session);
    gp_driver_say(session, "finished", "");
}
