#include "output/diagnosis.h"

#include "base/number.h"
#include "gpuprobe.h"
#include "output/report_output.h"

static void add_json_toolkit(gp_text *out, gp_backend_id backend, const gp_decision *decision) {
    gp_context *context = out->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    const gp_plan *plan = &decision->plan;
    gp_add_json_text(out, "\n    {\n      \"backend\": ", gp_backend_at(backend)->name);
    gp_add_json_text(out, ",\n      \"compiler\": ", toolkit->compiler);
    gp_add_json_text(out, ",\n      \"origin\": ", toolkit->origin);
    gp_add_json_text(out, ",\n      \"version\": ",
                     toolkit->version == GP_UNKNOWN ? NULL
                                                    : gp_version_text(context, toolkit->version));
    gp_text_format(out, ",\n      \"builds\": %s", plan->outcome == GP_PLAN_ON ? "true" : "false");
    gp_add_json_text(out, ",\n      \"architectures\": ",
                     plan->archs.count ? gp_archs_text(context, &plan->archs) : NULL);
    gp_add_json_text(out, ",\n      \"reason\": ", plan->reason);
    gp_text_add(out, "\n    }");
}

static void add_json_toolkits(gp_text *out, const gp_diagnosis *diagnosis) {
    size_t count = 0;
    gp_text_add(out, ",\n  \"toolkits\": [");
    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        const gp_finding *finding = &diagnosis->findings.items[i];
        for (size_t t = 0; t < finding->toolkits.count; t++) {
            gp_text_add(out, count++ ? "," : "");
            add_json_toolkit(out, finding->backend, &finding->toolkits.items[t]);
        }
    }
    gp_text_add(out, count ? "\n  ]" : "]");
}

static void add_json_findings(gp_text *out, const gp_diagnosis *diagnosis) {
    gp_text_add(out, ",\n  \"findings\": [");
    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        const gp_finding *finding = &diagnosis->findings.items[i];
        gp_text_add(out, i ? "," : "");
        gp_add_json_text(out,
                         "\n    {\n      \"backend\": ", gp_backend_at(finding->backend)->name);
        gp_text_format(out, ",\n      \"ready\": %s", finding->ready ? "true" : "false");
        gp_add_json_text(out, ",\n      \"summary\": ", finding->summary);
        gp_text_add(out, ",\n      \"next_steps\": ");
        gp_add_json_strings(out, finding->next_steps);
        gp_text_add(out, "\n    }");
    }
    gp_text_add(out, diagnosis->findings.count ? "\n  ]" : "]");
}

gp_text gp_diagnosis_as_json(gp_context *context, const gp_diagnosis *diagnosis) {
    gp_text out = gp_report_as_open_json(context, &diagnosis->machine);
    gp_add_json_text(&out, ",\n  \"gpuprobe_version\": ", GPUPROBE_VERSION_STRING);
    gp_add_json_text(&out, ",\n  \"system\": ", diagnosis->system);
    add_json_toolkits(&out, diagnosis);
    add_json_findings(&out, diagnosis);
    gp_text_add(&out, ",\n  \"notes\": ");
    gp_add_json_strings(&out, diagnosis->notes);
    gp_text_add(&out, "\n}\n");
    return out;
}
