/* What the user may set, by flag or by variable, about how the machine is examined. */
#ifndef GP_DETECT_SETTINGS_H
#define GP_DETECT_SETTINGS_H

#include "detect/capture.h"

typedef enum { GP_FORCE_NOTHING, GP_FORCE_USABLE, GP_FORCE_NO_GPU } gp_force;

/* Where the driver is loaded. */
typedef enum {
    GP_IN_OWN_COPY,    /* a child that runs this same program */
    GP_IN_HELPER,      /* a child that runs the program named by `helper` */
    GP_IN_THIS_PROCESS /* no child, and so no deadline */
} gp_isolation;

/* What a build has named of a toolkit that holds its own driver. Each may be NULL. */
typedef struct {
    const char *root, *compiler, *flags;
    const char *prefixes; /* Separated by semicolons. */
} gp_toolkit_hints;

typedef struct {
    const char *sysroot; /* "" for the real machine */
    const char *driver;
    gp_toolkit_hints toolkit;
    gp_capture *capture; /* One that is replayed or recorded, or NULL. */
    int64_t timeout_ms;
    gp_force force;
    bool free_memory;
    bool launch; /* A GPU is usable only if a test kernel runs on it, where its back end has one. */
    gp_isolation isolation;
    const char *helper;
} gp_settings;

/* Flags as typed. One that is NULL falls back on its GPUPROBE_* variable. */
typedef struct {
    const char *sysroot, *replay, *driver, *timeout, *force, *verbose;
} gp_setting_flags;

GP_INTERNAL gp_settings gp_settings_read(gp_context *context, const gp_setting_flags *flags);
/* 1 or 0 for a yes or no as CMake users type it, else GP_UNKNOWN. */
GP_INTERNAL int gp_parse_switch(gp_context *context, const char *text);
/* The same for a variable, which is off if unset and an error if it is anything else. */
GP_INTERNAL bool gp_switch_variable(gp_context *context, const char *name);

#endif
