/* The gpuprobe program. */
#define GP_ONE_UNIT
#include "stages.c"

#if GP_IN_PART(6)
#include "cli/build_request.c"
#include "cli/cmake.c"
#include "cli/console.c"
#include "cli/early_stdout_glibc.c"
#include "cli/generate.c"
#include "cli/main.c"
#include "cli/options.c"
#endif

#if GP_IN_PART(10)
#include "cli/archs.c"
#include "cli/capture.c"
#include "cli/check.c"
#include "cli/doctor.c"
#include "cli/get.c"
#include "cli/help.c"
#include "cli/report.c"
#include "output/capture_privacy.c"
#include "output/capture_text.c"
#include "output/diagnosis_json.c"
#include "output/diagnosis_text.c"
#endif

#if GP_IN_PART(11)
#include "cli/child.c"
#include "cli/ctest.c"
#include "cli/launch.c"
#include "cli/run.c"
#include "cli/schedule.c"
#include "schedule/book.c"
#include "schedule/ctest_run.c"
#include "schedule/examine.c"
#include "schedule/journal.c"
#include "schedule/visible.c"
#endif
