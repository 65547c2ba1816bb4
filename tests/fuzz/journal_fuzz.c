/* The journal of a CTest run: whatever can be read can be booked. */
#include "fuzz.h"

/* NOLINTBEGIN(bugprone-suspicious-include): only the program has these. */
#include "schedule/book.c"
#include "schedule/examine.c"
#include "schedule/journal.c"
/* NOLINTEND(bugprone-suspicious-include) */

typedef struct {
    const char *text;
    gp_test_run run;
} journal_file;

static void read_journal(gp_context *context, void *data) {
    journal_file *file = data;
    file->run = gp_journal_read(context, file->text);
}

static void examine(gp_context *context, const gp_text *input) {
    journal_file file = {.text = input->data};
    if (!accepts(context, read_journal, &file))
        return;
    gp_schedule schedule = gp_book(context, &file.run);
    PROPERTY(!file.run.own_file_barred || !schedule.resource_file);
    for (size_t i = 0; i < file.run.tests.count; i++)
        PROPERTY(!schedule.bookings[i].resource_groups || !schedule.bookings[i].resource_lock);
}
