/* The gpuprobe program. */
#define GP_ONE_UNIT
#include "stages.c"

#include "output/capture_text.c"
#include "output/installed.c"
#include "output/scrub.c"

#include "schedule/book.c"
#include "schedule/examine.c"
#include "schedule/journal.c"

#include "module/answer.c"
#include "module/architectures.c"
#include "module/call.c"
#include "module/components.c"
#include "module/files.c"
#include "module/question.c"
#include "module/state.c"

#include "cli/autoconf.c"
#include "cli/console.c"
#include "cli/doctor.c"
#include "cli/env.c"
#include "cli/generate.c"
#include "cli/help.c"
#include "cli/kept_environment.c"
#include "cli/machine.c"
#include "cli/main.c"
#include "cli/options.c"
#include "cli/programs.c"
#include "cli/refresh.c"
#include "cli/run.c"
#include "cli/schedule.c"
