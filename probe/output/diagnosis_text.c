#include "output/diagnosis.h"

#include "gpuprobe.h"
#include "output/escape.h"
#include "output/report_output.h"

static void add_diagnosis_line(gp_text *out, const char *start, const char *text) {
    gp_text_add(out, start);
    gp_escape_terminal(out, text);
    gp_text_char(out, '\n');
}

static void add_toolkit_lines(gp_text *out, const gp_decision *decision) {
    gp_context *context = out->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    const char *label = gp_toolkit_label(context, toolkit);
    add_diagnosis_line(out, "  ",
                       toolkit->origin ? gp_format(context, "%s, from %s", label, toolkit->origin)
                                       : label);
    const char *start =
        decision->plan.outcome == GP_PLAN_ON ? "      builds: " : "      builds nothing: ";
    /* With architectures, the reason starts "for 90-real". */
    add_diagnosis_line(out, decision->plan.archs.count ? "      builds " : start,
                       decision->plan.reason);
    if (toolkit->host_notice)
        add_diagnosis_line(out, "      ", toolkit->host_notice);
}

gp_text gp_diagnosis_as_text(gp_context *context, const gp_diagnosis *diagnosis) {
    gp_text out = gp_text_new(context);
    gp_report machine = diagnosis->machine;
    for (size_t i = 0; i < diagnosis->findings.count; i++) /* They are among the next steps. */
        machine.verdicts[diagnosis->findings.items[i].backend].fix = NULL;
    add_diagnosis_line(&out, "gpuprobe " GPUPROBE_VERSION_STRING " on ", diagnosis->system);
    gp_text_format(&out, "\n%s", gp_report_as_text(context, &machine).data);
    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        const gp_finding *finding = &diagnosis->findings.items[i];
        add_diagnosis_line(&out, "\n", finding->summary);
        for (size_t t = 0; t < finding->toolkits.count; t++)
            add_toolkit_lines(&out, &finding->toolkits.items[t]);
        for (size_t s = 0; s < finding->next_steps.count; s++)
            add_diagnosis_line(&out, "  next: ", finding->next_steps.items[s]);
    }
    for (size_t i = 0; i < diagnosis->notes.count; i++)
        add_diagnosis_line(&out, i ? "note: " : "\nnote: ", diagnosis->notes.items[i]);
    return out;
}
