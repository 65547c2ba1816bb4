#include "base/cmake_text.h"

#include <string.h>

void gp_escape_cmake(gp_text *out, const char *string) {
    gp_text_char(out, '"');
    for (; *string; string++) {
        if (strchr("\"\\$@", *string))
            gp_text_format(out, "\\%c", *string);
        else if (*string == '\n' || *string == '\r')
            gp_text_add(out, *string == '\n' ? "\\n" : "\\r");
        else
            gp_text_char(out, *string);
    }
    gp_text_char(out, '"');
}
