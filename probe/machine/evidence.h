/* Everything that one back end's verdict is made from. */
#ifndef GP_MACHINE_EVIDENCE_H
#define GP_MACHINE_EVIDENCE_H

#include "machine/report.h"
#include "sources/driver.h"
#include "sources/nodes.h"
#include "sources/survey.h"

typedef struct {
    gp_context *context;
    const gp_settings *settings;
    gp_backend_id id;
    const gp_backend *backend;
    const struct gp_detector *detector;
    gp_survey *survey; /* Shared by all back ends. */

    gp_driver_files driver_files;
    const char *records;
    gp_driver_answer driver;
    const char *list_variable, *list; /* The variable that picks its visible GPUs, if one is set. */

    /* From the back end's own quick sources. */
    gp_sightings sightings;
    gp_nodes nodes;
    const char *kernel_version;
    void *own; /* What only the back end understands. NULL until they have run. */

    const char *slow_answer; /* What its slow source said; NULL if that was not asked. */
    gp_devices devices;      /* Every GPU of the machine, once the evidence is merged. */
} gp_evidence;

#endif
