/* Runs the conversation with the driver, in a child process or in this one. */
#include "sources/driver.h"

#include "os/process.h"

#include <stdio.h>
#include <string.h>

#define LAST_WORDS "\ngoodbye\n"
enum { DEPTH_ARGUMENT = 2, FIRST_FILE_ARGUMENT = 3 };

typedef struct {
    const gp_driver *driver;
    gp_strings command;
    gp_channel channel;
    int64_t process;
} driver_child;

static void send_records(gp_text *records, void *data) {
    const driver_child *child = data;
    /* If the driver forked and both copies returned, only the original may answer. */
    if (gp_process_id() != child->process ||
        !gp_channel_write(child->channel, records->data, records->length))
        gp_process_quit();
    records->length = 0;
    records->data[0] = '\0';
}

static void answer_parent(gp_context *context, void *data) {
    driver_child *child = data;
    gp_driver_session session = {gp_text_new(context), send_records, child, .library = NULL};
    gp_strings files = {child->command.items + FIRST_FILE_ARGUMENT,
                        child->command.count - FIRST_FILE_ARGUMENT};
    gp_strings depth = gp_split(context, child->command.items[DEPTH_ARGUMENT], "+");
    session.free_memory = gp_strings_have(&depth, "free-memory");
    session.launch = gp_strings_have(&depth, "launch");
    gp_text_format(&session.records, "\n%s\n", child->driver->command);
    gp_driver_converse(&session, child->driver, files);
    gp_text_add(&session.records, LAST_WORDS);
    send_records(&session.records, child);
}

void gp_driver_child(const gp_driver *driver, gp_strings command) {
    gp_context context = {0};
    driver_child child = {driver, command, gp_process_isolate(), gp_process_id()};
    if (command.count >= FIRST_FILE_ARGUMENT && !gp_attempt(&context, answer_parent, &child)) {
        char excuse[128];
        (void)snprintf(excuse, sizeof excuse, "\n%s\nnot-started out of memory\n", driver->command);
        gp_channel_write(child.channel, excuse, strlen(excuse));
    }
    gp_process_quit();
}

/* The child's whole lines, without what a preloaded library printed before its main. */
static gp_text records_from_child(gp_context *context, const gp_driver *driver,
                                  const gp_text *output) {
    const char *first_words = gp_format(context, "\n%s\n", driver->command);
    gp_text records = gp_text_new(context);
    const char *start = NULL;
    for (size_t at = 0; !start && at < output->length; at += strlen(output->data + at) + 1)
        start = strstr(output->data + at, first_words);
    if (start)
        gp_text_bytes(&records, start, (size_t)(strrchr(start, '\n') + 1 - start));
    return records;
}

static const char *ask_in_child(gp_context *context, const gp_settings *settings,
                                const gp_driver *driver, gp_strings files,
                                void (*child)(gp_strings command)) {
    gp_process_request request = {.timeout_ms = settings->timeout_ms, .last_words = LAST_WORDS};
    if (settings->isolation == GP_IN_OWN_COPY)
        request.own_main = child;
    gp_strings_add(context, &request.command, gp_or(settings->helper, "gpuprobe"));
    gp_strings_add(context, &request.command, driver->command);
    gp_strings_add(context, &request.command,
                   gp_format(context, "%s%s", settings->free_memory ? "free-memory" : "plain",
                             settings->launch ? "+launch" : ""));
    gp_strings_extend(context, &request.command, files);

    gp_process_result result = gp_process_run(context, &request);
    gp_text records = records_from_child(context, driver, &result.output);
    if (result.end == GP_PROCESS_NOT_STARTED)
        gp_record_write(&records, "not-started", gp_or(result.problem, strerror(result.code)));
    else if (result.end == GP_PROCESS_TIMED_OUT)
        gp_record_write(&records, "timed-out", "");
    else if (!records.length && settings->helper)
        gp_record_write(&records, "not-started",
                        gp_format(context, "%s is not a gpuprobe program that this library can use",
                                  settings->helper));
    else if (result.end == GP_PROCESS_KILLED)
        gp_record_write(&records, "death", gp_process_killer(context, result.code));
    else if (result.end == GP_PROCESS_EXITED)
        gp_record_write(&records, "death",
                        result.code < 0 ? "an exit" : gp_format(context, "exit(%d)", result.code));
    return records.data;
}

const char *gp_driver_ask(gp_context *context, const gp_settings *settings, const gp_driver *driver,
                          const gp_driver_files *files, void (*child)(gp_strings command)) {
    gp_strings sound = {0};
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].state == GP_DRIVER_FILE_SOUND)
            gp_strings_add(context, &sound, files->items[i].path);
    if (sound.count && settings->isolation != GP_IN_THIS_PROCESS)
        return ask_in_child(context, settings, driver, sound, child);
    gp_driver_session session = {.records = gp_text_new(context)};
    session.free_memory = settings->free_memory;
    session.launch = settings->launch;
    gp_driver_converse(&session, driver, sound);
    return session.records.data;
}
