/* The gpuprobe program. */
#define GP_ONE_UNIT
#include "stages.c"

#include "output/capture_text.c"

#include "schedule/book.c"
#include "schedule/examine.c"
#include "schedule/journal.c"

#include "cli/build_request.c"
#include "cli/cmake.c"
#include "cli/console.c"
#include "cli/doctor.c"
#include "cli/generate.c"
#include "cli/help.c"
#include "cli/machine.c"
#include "cli/main.c"
#include "cli/options.c"
#include "cli/run.c"
#include "cli/schedule.c"
