#ifndef GP_MACHINE_VERDICT_H
#define GP_MACHINE_VERDICT_H

#include "machine/evidence.h"

/* The report that the merged evidence of one or more back ends supports. It reads nothing else. */
GP_INTERNAL gp_report gp_judge(const gp_evidence *evidence, size_t count);

#endif
