/* Memory, errors, lists, text, numbers, records, Unicode and JSON. */
#include "check.h"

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

static void check_base(gp_context *context, void *unused) {
    (void)unused;
    check_lists_are_values(context);
    check_list_on_the_stack(context);
    check_appends_are_cheap(context);
}

int main(void) {
    return run_checks(check_base);
}
