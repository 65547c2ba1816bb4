/* Text as it must be written to stay text. docs/values.md has the rules. */
#ifndef GP_OUTPUT_ESCAPE_H
#define GP_OUTPUT_ESCAPE_H

#include "base/cmake_text.h"

typedef void gp_escape(gp_text *out, const char *string);

/* These add their own quotes. */
GP_INTERNAL gp_escape gp_escape_c, gp_escape_json, gp_escape_shell;
/* A .pc variable's value, with _ for each byte that the format cannot carry. */
GP_INTERNAL gp_escape gp_escape_pc;
GP_INTERNAL bool gp_pc_can_carry(const char *string);
/* One word of Cflags. It must hold no line break, and not end in white space. */
GP_INTERNAL gp_escape gp_escape_pc_word;
/* One line that cannot steer a terminal. */
GP_INTERNAL gp_escape gp_escape_terminal;

/* Starts the code that CMake or CTest runs, since an emulator may have printed something. */
#define GP_CMAKE_ANSWER_MARK "\n# answer\n"
/* Adds a set() line. NULL is empty. */
GP_INTERNAL void gp_add_cmake_variable(gp_text *code, const char *name, const char *value);

#endif
