/* The program gpuprobe-inspect. It stands apart so that gpuprobe needs libc alone. */
#define GP_ONE_UNIT
#include "stages.c"

#include "cli/console.c"
#include "cli/options.c"
#include "cli/programs.c"

#include "inspect_stages.c"

#include "inspect/main.c"
