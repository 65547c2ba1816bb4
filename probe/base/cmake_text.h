/* Text in generated CMake code. The other formats are in output/escape.h. */
#ifndef GP_BASE_CMAKE_TEXT_H
#define GP_BASE_CMAKE_TEXT_H

#include "base/text.h"

/* Adds the string as one quoted argument. */
GP_INTERNAL void gp_escape_cmake(gp_text *out, const char *string);

#endif
