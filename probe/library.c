/* libgpuprobe. */
#define GP_ONE_UNIT
#include "stages.c"

#include "library/fill.c"
#include "library/lock.c"
#include "library/process_answer.c"
#include "library/report.c"
#include "library/selection.c"
