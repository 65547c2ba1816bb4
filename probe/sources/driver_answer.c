/* Reads the records of a conversation with the driver. They may stop anywhere, or be garbled. */
#include "sources/driver.h"

#include "base/number.h"
#include "sources/sighting.h"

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
    static const char *const keys[] = {"tried",  "path",       "real-path", "load-problem", "step",
                                       "failed", "error-name", "death",     "not-started"};
    const char **fields[] = {&answer->tried,        &answer->path,  &answer->real_path,
                             &answer->load_problem, &answer->step,  &answer->failed_call,
                             &answer->error_name,   &answer->death, &answer->not_started};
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
