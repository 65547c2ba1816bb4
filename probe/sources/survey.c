#include "sources/survey.h"

#include "sources/pci.h"
#include "sources/system_files.h"

static void read_surroundings(gp_survey *survey) {
    static const char *const marks[] = {"/.dockerenv", "/run/.containerenv", "/.singularity.d",
                                        "/run/systemd/container", "/run/secrets/kubernetes.io"};
    gp_context *context = survey->context;
    gp_capture *capture = survey->settings->capture;
#ifdef _WIN32
    gp_capture_keep(context, capture, GP_CAPTURED_SYSTEM, "windows", "");
    survey->windows = true;
#endif
    if (gp_is_replayed(capture))
        survey->windows = gp_captured(capture, GP_CAPTURED_SYSTEM, "windows") != NULL;
    survey->wsl = gp_system_has(context, survey->settings, "/dev/dxg");
    for (size_t i = 0; i < GP_COUNT(marks) && !survey->container; i++) {
        survey->container = gp_system_has(context, survey->settings, marks[i]);
        if (survey->container)
            gp_log(context, "container: %s exists", marks[i]);
    }
}

void gp_survey_take(gp_survey *survey) {
    *survey = (gp_survey){.context = survey->context, .settings = survey->settings};
    survey->pci_listed = gp_read_pci(survey->context, survey->settings, &survey->sightings);
    gp_read_drm(survey->context, survey->settings, &survey->sightings);
    read_surroundings(survey);
    survey->taken = true;
}
