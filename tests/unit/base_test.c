/* Memory, errors, lists, text, numbers, records, Unicode and JSON. */
#include "check.h"

#include "base/number.h"
#include "base/record.h"
#include "base/text.h"

#include <string.h>

#define CHECK_TEXT(actual, wanted)                                                                 \
    do {                                                                                           \
        const char *got = (actual);                                                                \
        CHECK(gp_equal(got, wanted), "%s is '%s', not '%s'", #actual, gp_or(got, "NULL"), wanted); \
    } while (0)

static const char *joined(gp_context *context, gp_strings list) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < list.count; i++)
        gp_text_format(&text, "<%s>", list.items[i]);
    return text.data;
}

typedef struct {
    size_t *items;
    size_t count;
} numbers;

/* Random appends, copies, cuts and slices, against lists that share nothing. */
static void check_lists_are_values(gp_context *context) {
    enum { LISTS = 4, LONGEST = 70 };
    numbers lists[LISTS] = {{0}};
    size_t right[LISTS][LONGEST];
    uint64_t seed = 1;
    for (size_t step = 0; step < 20000 && !failure_count; step++) {
        size_t to = random_below(&seed, LISTS), from = random_below(&seed, LISTS);
        size_t action = random_below(&seed, 16), some = random_below(&seed, lists[from].count + 1);
        if (action > 2 && lists[to].count < LONGEST) {
            right[to][lists[to].count] = step;
            GP_APPEND(context, &lists[to], step);
        } else if (lists[from].count) {
            size_t start = action == 0 ? some : 0;
            size_t count = action == 1 ? some : lists[from].count - start;
            lists[to] = (numbers){lists[from].items + start, count};
            memmove(right[to], right[from] + start, count * sizeof(size_t));
        }
        for (size_t list = 0; list < LISTS; list++)
            for (size_t i = 0; i < lists[list].count; i++)
                CHECK(lists[list].items[i] == right[list][i], "step %zu, item %zu", step, i);
    }
}

static void check_list_on_the_stack(gp_context *context) {
    const char *words[] = {"a", "b", "c", "d"};
    for (size_t count = 0; count <= GP_COUNT(words); count++) {
        gp_strings list = {words, count};
        const char *before = joined(context, list);
        gp_strings_add(context, &list, "x");
        CHECK_TEXT(joined(context, list), gp_format(context, "%s<x>", before));
    }
    CHECK_TEXT(joined(context, (gp_strings){words, 4}), "<a><b><c><d>");
}

static void check_appends_are_cheap(gp_context *context) {
    enum { LISTS = 100, LENGTH = 1000 };
    numbers lists[LISTS] = {{0}};
    size_t copied = 0;
    for (size_t i = 0; i < (size_t)LISTS * LENGTH; i++) {
        numbers *list = &lists[i % LISTS], before = *list;
        GP_APPEND(context, list, i);
        copied += list->items == before.items ? 0 : before.count;
    }
    CHECK(copied <= (size_t)2 * LISTS * LENGTH, "%zu items were copied", copied);
}

static void check_numbers(gp_context *context) {
    static const struct {
        int64_t (*read)(const char **);
        const char *text;
        int64_t number;
    } rows[] = {
        {gp_read_thousandths, "7.5", 7500},      {gp_read_thousandths, ".0019", 1},
        {gp_read_thousandths, "7.", GP_UNKNOWN}, {gp_read_thousandths, "-1", GP_UNKNOWN},
        {gp_read_version, "12.10\n", 12100},     {gp_read_version, "13", 13000},
        {gp_read_version, "535.54", GP_UNKNOWN}, {gp_read_capability, "12.1", 121},
        {gp_read_capability, "8", GP_UNKNOWN},   {gp_read_capability, "8.60", GP_UNKNOWN},
    };
    for (size_t i = 0; i < GP_COUNT(rows); i++)
        CHECK(gp_parse_with(rows[i].read, rows[i].text) == rows[i].number, "%s", rows[i].text);
    CHECK(gp_parse_decimal("9223372036854775808") == GP_UNKNOWN, "it would overflow");
    CHECK(gp_parse_hex("0x10DE\n") == 0x10de && gp_parse_hex("10de") == GP_UNKNOWN, "hex");
    CHECK(gp_equal(gp_size_text(context, (int64_t)2047 << 20), "2.0 GiB"), "it rounds");
}

static const char *bracketed(gp_context *context, gp_strings list) {
    gp_text text = gp_text_new(context);
    for (size_t i = 0; i < list.count; i++)
        gp_text_format(&text, "[%s]", list.items[i]);
    return text.data;
}

static void check_words(gp_context *context) {
    gp_strings words = {0}, names = gp_split(context, ";g++-9;;g++-12;g++-11;", ";");
    gp_strings_add_shell_words(context, &words, " -I'a b' c\\ d \"\" $e");
    CHECK(gp_equal(bracketed(context, words), "[-Ia b][c d][][$e]"), "%s",
          bracketed(context, words));
    gp_strings_sort_newest_first(&names);
    CHECK(gp_equal(bracketed(context, names), "[g++-12][g++-11][g++-9]"), "%s",
          bracketed(context, names));
    CHECK(gp_equal(gp_identifier(context, "3d-lib", true), "_3D_LIB"), "an identifier");
}

static void check_records(gp_context *context) {
    gp_text records = gp_text_new(context);
    gp_record_write(&records, "name", "50%41\nname other");
    gp_text_add(&records, "cut short");
    CHECK(gp_equal(gp_record_find(context, records.data, "name"), "50%41\nname other"), "a value");
    CHECK(!gp_record_find(context, records.data, "nam"), "the start of a key");
    CHECK(!gp_record_find(context, records.data, "cut"), "a line with no end");
}

static void check_decoding(gp_context *context) {
    static const char pair_and_half[] = "\xff\xfe\x3d\xd8\x00\xde\x3d\xd8";
    gp_text bytes = gp_text_new(context);
    gp_text_bytes(&bytes, pair_and_half, sizeof pair_and_half - 1);
    CHECK(gp_equal(gp_text_decoded(&bytes).data, "\xf0\x9f\x98\x80\xef\xbf\xbd"), "UTF-16");
    CHECK(!gp_utf8_length("\xc0\xaf") && !gp_utf8_length("\xed\xa0\x80"), "overlong; a surrogate");
}

static void fail_within(gp_context *context, void *depth) {
    if (--*(int *)depth && !gp_attempt(context, fail_within, depth))
        gp_fail(context, "outer: %s", context->error);
    gp_fail(context, "inner");
}

static void check_attempts(gp_context *context) {
    int depth = 2;
    CHECK(!gp_attempt(context, fail_within, &depth) && gp_equal(context->error, "outer: inner"),
          "%s", context->error);
}

static void check_base(gp_context *context, void *unused) {
    (void)unused;
    check_lists_are_values(context);
    check_list_on_the_stack(context);
    check_appends_are_cheap(context);
    check_numbers(context);
    check_words(context);
    check_records(context);
    check_decoding(context);
    check_attempts(context);
}

int main(void) {
    return run_checks(check_base);
}
