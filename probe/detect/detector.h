/* How a back end's GPUs are found and judged. Each back end fills in one gp_detector. */
#ifndef GP_DETECT_DETECTOR_H
#define GP_DETECT_DETECTOR_H

#include "detect/driver.h"
#include "detect/report.h"
#include "detect/survey.h"

/* Everything that one back end's verdict is made from. */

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

/* A GPU that the driver described. What the device leaves unknown, other sources may know. */
typedef struct {
    int64_t address;
    gp_device device;
    gp_use use;
} gp_gpu_offer;

typedef struct {
    gp_gpu_offer *items;
    size_t count;
} gp_gpu_offers;

/* Returns whether it applies, and if so gives the reason and perhaps a fix. It reads only the
 * evidence, and may assume that no earlier rule applied. */
typedef bool gp_rule(const gp_evidence *evidence, gp_verdict *verdict);

typedef struct {
    gp_status status;
    const char *name;
    gp_rule *applies;
    const char *fix; /* Unless the rule has a better one. */
} gp_rule_row;

/* The lists of names end in NULL. */
typedef struct gp_detector {
    gp_driver driver;
    const gp_rule_row *rules; /* The first that applies decides, and the last always applies. */
    const char *index_key;    /* Of a device in a saved report. */
    bool has_capabilities;    /* Its GPUs and its driver have versions that a need can name. */
    bool can_launch;          /* Its query runs a test kernel when the session asks for one. */
    bool works_unseen;        /* Its driver works in sandboxes that show no sign of a GPU. */
    bool loads_modules;       /* Starting its driver may load kernel modules and make nodes. */
    bool takes_overrides;     /* --driver and a forced "usable" speak of it. */
    bool numbers_devices; /* A report lists its GPUs first, by an index that unusable ones keep. */

    /* The variables that pick its GPUs, strongest first. A command is given the first. */
    const char *const *list_variables;
    const char *filter_variable;          /* One that hides GPUs before those are applied. */
    const char *order_variable;           /* One that changes what an index in a list means. */
    const char *const *variable_prefixes; /* Of all that can change the driver's answer. */

    /* From the ids alone: sets the kind and the capability, where they tell. */
    void (*recognise)(gp_sighting *sighting);
    /* Whether a function of PCI's accelerator class is a GPU. If NULL, none is. */
    bool (*accelerator_is_gpu)(const gp_sighting *sighting);
    /* For a device whose architecture no source named. It and its result may be NULL. */
    const char *(*architecture_of)(gp_context *context, const gp_device *device);

    /* Runs its own sources that are quick and wake no GPU, and sets evidence->own. */
    void (*gather)(gp_evidence *evidence);
    /* Asks slow sources, if the merged devices leave a need for them, and returns whether it did.
     * It may be NULL. */
    bool (*look_further)(gp_evidence *evidence, int64_t timeout_ms);
    /* Adds what its own evidence shows of a change to the machine. It may be NULL. */
    void (*stamp)(const gp_evidence *evidence, gp_text *fingerprint);
    /* The GPUs in the driver's answer, in its order. */
    gp_gpu_offers (*offers)(const gp_evidence *evidence);
    /* What points to a GPU where none can be seen, in words. It and its result may be NULL. */
    const char *(*hint_of_gpu)(const gp_evidence *evidence);
    /* Replaces the fixes, which speak of Linux. NULL if it is not asked on Windows. */
    const char *(*fix_on_windows)(const gp_verdict *verdict);
} gp_detector;

/* Reads the facts that have the same keys for every driver. The GPU is usable, under its index. */
GP_INTERNAL gp_gpu_offer gp_gpu_offer_read(gp_context *context, const gp_driver_device *described);
/* Drivers say 0 for a figure that they do not have. */
GP_INTERNAL int64_t gp_figure_or_unknown(int64_t figure);

#endif
