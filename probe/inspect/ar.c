/* Static libraries and Debian packages, which are both `ar` archives. */
#include "inspect/reading.h"

#include "base/number.h"

#include <string.h>

#define AR_MAGIC "!<arch>\n"

enum { AR_HEADER = 60, AR_NAME = 16, AR_SIZE_AT = 48, AR_SIZE = 10 };

/* The fields of a header are text, filled up with spaces. */
static void copy_ar_field(char *field, const char *header, size_t size) {
    memcpy(field, header, size);
    field[size] = '\0';
    field[strcspn(field, " ")] = '\0';
}

bool gp_read_ar(gp_reading *reading, gp_input input, const gp_head *head) {
    if (!gp_head_starts_with(head, AR_MAGIC))
        return false;
    gp_context *context = reading->context;
    bool is_package = gp_head_starts_with(head, AR_MAGIC "debian-binary");
    if (!is_package)
        gp_input_widen(input);
    char header[AR_HEADER], name[AR_NAME + 1], digits[AR_SIZE + 1];
    for (uint64_t at = strlen(AR_MAGIC); gp_input_read_some(input, at, header, 1);) {
        gp_input_read(context, input, at, header, sizeof header);
        copy_ar_field(name, header, AR_NAME);
        copy_ar_field(digits, header + AR_SIZE_AT, AR_SIZE);
        int64_t size = gp_parse_decimal(digits);
        /* BSD's ar puts a long name in front of the member's bytes. */
        int64_t name_size = gp_starts_with(name, "#1/") ? gp_parse_decimal(name + 3) : 0;
        if (memcmp(header + AR_HEADER - 2, "`\n", 2) != 0 || name_size < 0 || size < name_size)
            gp_fail(context, "the header of one of its members is damaged");
        gp_input member = gp_input_slice(context, input, at + AR_HEADER + (uint64_t)name_size,
                                         (uint64_t)(size - name_size));
        bool is_index = name[0] == '/' && !strspn(name + 1, GP_DIGITS);
        name[strcspn(name, "/")] = '\0';
        reading->is_in_static_library = !is_package;
        if (is_package)
            gp_read_member(reading, name, member);
        else if (!is_index)
            gp_read_nested(reading, member);
        at += AR_HEADER + (uint64_t)(size + size % 2);
    }
    gp_input_check(context, input);
    return true;
}
