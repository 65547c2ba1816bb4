/* What the system shows to every back end. Sources record facts; machine/ draws the conclusions. */
#ifndef GP_SOURCES_SURVEY_H
#define GP_SOURCES_SURVEY_H

#include "sources/sighting.h"

typedef struct {
    gp_context *context;
    const gp_settings *settings;
    gp_sightings sightings;
    bool taken, pci_listed, windows, wsl, container;
} gp_survey;

/* Runs every shared source, in place of what they saw before. None is slow or wakes a GPU. */
GP_INTERNAL void gp_survey_take(gp_survey *survey);

#endif
