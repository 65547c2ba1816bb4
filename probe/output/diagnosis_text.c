/* The diagnosis for people. It ends with the conclusion, and gives no step twice. */
#include "output/diagnosis.h"

#include "gpuprobe.h"

#include <string.h>

/* Without the toolkit's name, so that a cause that several share reads the same for each. */
static const char *outcome_of_toolkit(gp_context *context, const gp_decision *decision) {
    const char *label = gp_toolkit_label(context, &decision->toolkit);
    const char *rest = decision->plan.reason;
    gp_text outcome = gp_text_new(context);
    for (const char *at; (at = strstr(rest, label)); rest = at + strlen(label))
        gp_text_format(&outcome, "%.*sthis toolkit", (int)(at - rest), rest);
    gp_text_add(&outcome, rest);
    return outcome.data;
}

static void add_toolkit_lines(gp_text *out, const gp_decisions *toolkits, size_t index) {
    gp_context *context = out->context;
    const gp_decision *decision = &toolkits->items[index];
    const gp_toolkit *toolkit = &decision->toolkit;
    const char *label = gp_toolkit_label(context, toolkit);
    const char *outcome = outcome_of_toolkit(context, decision);
    gp_add_report_line(out, "  ",
                       toolkit->origin ? gp_format(context, "%s, from %s", label, toolkit->origin)
                                       : label);
    size_t same = 0;
    while (!gp_equal(outcome_of_toolkit(context, &toolkits->items[same]), outcome))
        same++;
    if (decision->plan.outcome == GP_PLAN_ON) /* With architectures, it starts "for 90-real". */
        gp_add_report_line(
            out, decision->plan.archs.count ? "      builds " : "      builds: ", outcome);
    else if (same < index)
        gp_add_report_line(out, "      builds nothing, for the same reason as ",
                           gp_toolkit_label(context, &toolkits->items[same].toolkit));
    else
        gp_add_report_line(out, "      builds nothing: ", outcome);
    if (toolkit->host_notice)
        gp_add_report_line(out, "      ", toolkit->host_notice);
}

static void add_fix_once(gp_text *out, const char *start, const char *fix, gp_strings *given) {
    if (fix && !gp_strings_have(given, fix))
        gp_add_report_line(out, start, fix);
    gp_strings_add_new(out->context, given, fix);
}

static void add_finding_section(gp_text *out, const gp_finding *finding, const char *conclusion,
                                gp_strings *given) {
    gp_add_report_line(out, "\n", finding->summary);
    for (size_t i = 0; i < finding->toolkits.count && finding->has_hardware; i++)
        add_toolkit_lines(out, &finding->toolkits, i);
    for (size_t i = 0; i < finding->troubles.count && finding->has_hardware; i++) {
        const gp_trouble *trouble = &finding->troubles.items[i];
        if (trouble->problem && (finding->ready || i > 0) &&
            !gp_ends_with(conclusion, trouble->problem))
            gp_add_report_line(out, "  limit: ", trouble->problem);
        add_fix_once(out, "  fix: ", trouble->step, given);
    }
}

static void add_framework_lines(gp_text *out, const gp_framework_finding *framework,
                                gp_strings *given) {
    gp_context *context = out->context;
    gp_add_report_line(out, "  ",
                       gp_format(context, "%s%s%s, built for %s", framework->name,
                                 framework->version ? " " : "", gp_or(framework->version, ""),
                                 framework->build));
    gp_add_report_line(out,
                       gp_format(context, "      %s: ", gp_or(framework->verdict, "not judged")),
                       framework->reason);
    add_fix_once(out, "      fix: ", framework->fix, given);
}

gp_text gp_diagnosis_as_text(gp_context *context, const gp_diagnosis *diagnosis) {
    gp_text out = gp_text_new(context);
    gp_report machine = diagnosis->machine;
    gp_strings given = {0};
    gp_strings_add_new(context, &given, diagnosis->next_step);
    for (size_t i = 0; i < diagnosis->findings.count; i++) /* They are among its troubles. */
        machine.verdicts[diagnosis->findings.items[i].backend].fix = NULL;
    gp_add_report_line(&out, "gpuprobe " GPUPROBE_VERSION_STRING " on ", diagnosis->system);
    gp_text_format(&out, "\n%s", gp_report_as_text(context, &machine).data);
    for (size_t i = 0; i < diagnosis->findings.count; i++)
        add_finding_section(&out, &diagnosis->findings.items[i], diagnosis->conclusion, &given);
    if (diagnosis->frameworks.count)
        gp_add_report_line(&out, "\nPython in ", diagnosis->python);
    for (size_t i = 0; i < diagnosis->frameworks.count; i++)
        add_framework_lines(&out, &diagnosis->frameworks.items[i], &given);
    for (size_t i = 0; i < diagnosis->notes.count; i++)
        gp_add_report_line(&out, i ? "note: " : "\nnote: ", diagnosis->notes.items[i]);
    gp_add_report_line(&out, "\n", diagnosis->conclusion);
    if (diagnosis->next_step)
        gp_add_report_line(&out, "next: ", diagnosis->next_step);
    return out;
}
