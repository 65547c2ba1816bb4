/* Reports that `gpuprobe --json` wrote, perhaps on another machine and through other tools. */
#ifndef GP_FORMATS_SAVED_REPORT_H
#define GP_FORMATS_SAVED_REPORT_H

#include "machine/report.h"

#define GP_SAVED_REPORT_LIMIT ((size_t)8 << 20)

GP_INTERNAL gp_report gp_saved_report_parse(const gp_text *bytes);
GP_INTERNAL gp_report gp_saved_report_read(gp_context *context, const char *path);

#endif
