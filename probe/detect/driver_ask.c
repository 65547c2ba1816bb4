/* The conversation with a driver: holding it, in a child or in this process, and reading its
 * records. */
#include "detect/driver.h"

#include "base/number.h"
#include "detect/survey.h"
#include "os/files.h"
#include "os/process.h"

#include <stdio.h>
#include <string.h>

/* What every conversation with a driver does: load it, find its functions, write records. */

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
    gp_process_spec spec = {.timeout_ms = settings->timeout_ms, .last_words = LAST_WORDS};
    if (settings->isolation == GP_IN_OWN_COPY)
        spec.own_main = child;
    gp_strings_add(context, &spec.command, gp_or(settings->helper, "gpuprobe"));
    gp_strings_add(context, &spec.command, driver->command);
    gp_strings_add(context, &spec.command,
                   gp_format(context, "%s%s", settings->free_memory ? "free-memory" : "plain",
                             settings->launch ? "+launch" : ""));
    gp_strings_extend(context, &spec.command, files);

    gp_process_result result = gp_process_run(context, &spec);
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
    if (result.end != GP_PROCESS_ANSWERED && *gp_or(result.complaint, ""))
        gp_record_write(&records, "printed", result.complaint);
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

/* Reads the records of a conversation with the driver. They may stop anywhere, or be garbled. */

typedef struct {
    gp_context *context;
    const gp_driver *driver;
    gp_driver_answer answer;
    gp_driver_device *device; /* The one that the records are about, if any. */
} answer_reader;

const char *gp_driver_fact(const gp_driver_device *device, const char *key) {
    for (size_t i = device->facts.count; i > 0; i--)
        if (gp_equal(device->facts.items[i - 1].key, key))
            return device->facts.items[i - 1].value;
    return NULL;
}

int64_t gp_read_number_pair(const char *value, int64_t *second) {
    int64_t first = gp_read_digits(&value, 10, 9);
    *second = gp_skip(&value, " ") ? gp_parse_decimal(value) : GP_UNKNOWN;
    return first;
}

/* Devices come in ascending order, so any other is a repeat, and must not be counted again. */
static void begin_device(answer_reader *reader, int64_t index) {
    size_t count = reader->answer.devices.count;
    int64_t last = count ? reader->answer.devices.items[count - 1].index : -1;
    gp_driver_device device = {.index = index, .free_memory = GP_UNKNOWN};
    reader->device = NULL;
    if (index <= last || index >= GP_MAX_DEVICES)
        return;
    GP_APPEND(reader->context, &reader->answer.devices, device);
    reader->device = &reader->answer.devices.items[count];
}

/* What is slow to ask for, and may fail, comes after all the devices, and so names its own. */
static gp_driver_device *earlier_device(gp_driver_answer *answer, int64_t index) {
    for (size_t i = 0; i < answer->devices.count; i++)
        if (answer->devices.items[i].index == index)
            return &answer->devices.items[i];
    return NULL;
}

static void read_free_memory(gp_driver_answer *answer, const char *value) {
    int64_t bytes = GP_UNKNOWN;
    gp_driver_device *device = earlier_device(answer, gp_read_number_pair(value, &bytes));
    if (device)
        device->free_memory = bytes;
}

static const char **text_field_of_answer(gp_driver_answer *answer, const char *key) {
    static const char *const keys[] = {"tried",       "path",   "real-path",  "load-problem",
                                       "step",        "failed", "error-name", "death",
                                       "not-started", "printed"};
    const char **fields[] = {&answer->tried,        &answer->path,  &answer->real_path,
                             &answer->load_problem, &answer->step,  &answer->failed_call,
                             &answer->error_name,   &answer->death, &answer->not_started,
                             &answer->printed};
    for (size_t i = 0; i < GP_COUNT(keys); i++)
        if (gp_equal(key, keys[i]))
            return fields[i];
    return NULL;
}

static void read_answer_record(answer_reader *reader, gp_record record) {
    gp_driver_answer *answer = &reader->answer;
    const char **text = text_field_of_answer(answer, record.key);
    int64_t number = gp_parse_decimal(record.value);
    if (text) {
        *text = record.value;
        if (text == &answer->path) /* An earlier file's trouble no longer matters. */
            answer->load_problem = NULL;
    } else if (gp_equal(record.key, "version")) {
        /* The last digit is no part of "13.0", and a saved report must give the same values. */
        answer->version = number >= 1000 && number < 100000 ? number / 10 * 10 : GP_UNKNOWN;
    } else if (gp_equal(record.key, "error")) {
        answer->error_code = number;
        answer->error_name = reader->driver->name_of_error(number);
    } else if (gp_equal(record.key, "offered")) {
        answer->offered = number;
    } else if (gp_equal(record.key, "finished")) {
        answer->finished = true;
    } else if (gp_equal(record.key, "timed-out")) {
        answer->timed_out = true;
    } else if (gp_equal(record.key, "device")) {
        begin_device(reader, number);
    } else if (gp_equal(record.key, "back-to-device")) {
        reader->device = earlier_device(answer, number);
    } else if (gp_equal(record.key, "launches")) {
        answer->launches = true;
    } else if (gp_equal(record.key, "free-memory")) {
        read_free_memory(answer, record.value);
    } else if (reader->device) {
        GP_APPEND(reader->context, &reader->device->facts, record);
    }
}

gp_driver_answer gp_driver_answer_read(gp_context *context, const gp_driver *driver,
                                       const char *records) {
    answer_reader reader = {.context = context, .driver = driver};
    reader.answer.version = reader.answer.error_code = reader.answer.offered = GP_UNKNOWN;
    for (gp_record record; gp_record_read(context, &records, &record);) {
        if (*record.key)
            gp_log(context, "driver: %s %s", record.key, record.value);
        read_answer_record(&reader, record);
    }
    return reader.answer;
}
