/* Every stage, for the two products that are each compiled as one translation unit. The numbered
 * parts are of about one size, so that a configure can compile them side by side. Parts 0 to 7
 * serve a machine without a driver; cmake/detail/stand_ins.c names what they use of the others. */
#include "base/compiler.h"

#if GP_IN_PART(0)
#include "base/context.c"
#include "base/json.c"
#include "base/number.c"
#include "base/record.c"
#include "base/spelling.c"
#include "base/text.c"
#include "base/unicode.c"
#include "os/command_line_posix.c"
#include "os/command_line_windows.c"
#include "os/convert_windows.c"
#include "os/files_posix.c"
#include "os/files_windows.c"
#include "os/paths.c"
#include "os/process_windows.c"
#include "os/save.c"
#include "os/system_posix.c"
#include "os/system_windows.c"
#endif

#if GP_IN_PART(1)
#include "sources/capture.c"
#include "sources/capture_read.c"
#include "sources/driver_answer.c"
#include "sources/driver_ask.c"
#include "sources/driver_file.c"
#include "sources/driver_file_windows.c"
#include "sources/driver_find.c"
#include "sources/driver_find_posix.c"
#include "sources/driver_find_windows.c"
#include "sources/driver_session.c"
#include "sources/drm.c"
#include "sources/nodes.c"
#include "sources/pci.c"
#include "sources/pci_address.c"
#include "sources/pci_names.c"
#include "sources/settings.c"
#include "sources/sighting.c"
#include "sources/survey.c"
#include "sources/system_files.c"
#endif

#if GP_IN_PART(2)
#include "machine/backend.c"
#include "machine/fingerprint.c"
#include "machine/hardware.c"
#include "machine/memo.c"
#include "machine/merge.c"
#include "machine/offer.c"
#include "machine/probe.c"
#include "machine/report.c"
#include "machine/rules.c"
#include "machine/verdict.c"
#endif

#if GP_IN_PART(3)
#include "formats/fields.c"
#include "formats/saved_report.c"
#include "machine/needs.c"
#include "plan/archs.c"
#include "plan/component.c"
#include "plan/fit.c"
#include "plan/plan.c"
#include "plan/target.c"
#endif

#if GP_IN_PART(4)
#include "backends/cuda/backend.c"
#include "backends/cuda/chips.c"
#include "backends/cuda/detector.c"
#include "backends/cuda/nodes.c"
#include "backends/cuda/offers.c"
#include "backends/cuda/procfs.c"
#include "backends/cuda/rules_driver.c"
#include "backends/cuda/rules_launch.c"
#include "backends/cuda/rules_system.c"
#include "backends/cuda/rules_windows.c"
#include "backends/cuda/smi.c"
#include "backends/cuda/tegra.c"
#include "backends/cuda/wsl.c"
#endif

#if GP_IN_PART(5)
#include "backends/cuda/archs.c"
#include "backends/cuda/archs_text.c"
#include "backends/hip/archs.c"
#include "backends/hip/backend.c"
#include "backends/hip/chips.c"
#include "backends/hip/detector.c"
#include "backends/hip/kfd.c"
#include "backends/hip/offers.c"
#include "backends/hip/rules.c"
#include "backends/list.c"
#include "backends/ze/backend.c"
#include "backends/ze/detector.c"
#include "backends/ze/offers.c"
#endif

#if GP_IN_PART(6)
#include "build/build.c"
#include "build/choose_target.c"
#endif

#if GP_IN_PART(7)
#include "output/cmake_answer.c"
#include "output/escape.c"
#include "output/generate.c"
#include "output/pc_location.c"
#include "output/recipe.c"
#include "output/report_json.c"
#include "output/template.c"
#include "output/values.c"
#endif

#if GP_IN_PART(8)
#include "backends/cuda/builder.c"
#include "backends/cuda/host_compilers.c"
#include "backends/cuda/launch.c"
#include "backends/cuda/libraries.c"
#include "backends/cuda/query.c"
#include "backends/cuda/toolkit_ask.c"
#include "backends/cuda/toolkit_find.c"
#include "backends/cuda/toolkit_home.c"
#include "backends/cuda/toolkit_releases.c"
#include "backends/cuda/toolkit_try.c"
#include "backends/hip/choose.c"
#endif

#if GP_IN_PART(9)
#include "backends/hip/builder.c"
#include "backends/hip/query.c"
#include "backends/hip/toolkit_ask.c"
#include "backends/hip/toolkit_find.c"
#include "backends/ze/builder.c"
#include "backends/ze/query.c"
#include "build/choose_toolkit.c"
#include "build/libraries.c"
#include "build/toolkit.c"
#include "build/trial.c"
#include "os/keeper_posix.c"
#include "os/process_posix.c"
#endif

#if GP_IN_PART(10)
#include "backends/cuda/choose.c"
#include "output/report_text.c"
#include "plan/kernels.c"
#include "plan/own_list.c"
#endif
