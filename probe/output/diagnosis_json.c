/* The diagnosis for programs. */
#include "output/diagnosis.h"

#include "gpuprobe.h"

static void add_json_toolkit(gp_text *out, gp_backend_id backend, const gp_decision *decision) {
    gp_context *context = out->context;
    const gp_toolkit *toolkit = &decision->toolkit;
    const gp_plan *plan = &decision->plan;
    gp_add_json_text(out, "\n    {\n      \"backend\": ", gp_backend_at(backend)->name);
    gp_add_json_text(out, ",\n      \"compiler\": ", toolkit->compiler);
    gp_add_json_text(out, ",\n      \"origin\": ", toolkit->origin);
    gp_add_json_version(out, ",\n      \"version\": ", toolkit->version);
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
        gp_strings problems = {0}, steps = {0};
        for (size_t t = 0; t < finding->troubles.count; t++) {
            gp_strings_add_new(out->context, &problems, finding->troubles.items[t].problem);
            gp_strings_add_new(out->context, &steps, finding->troubles.items[t].step);
        }
        gp_text_add(out, ",\n      \"problems\": ");
        gp_add_json_strings(out, problems);
        gp_text_add(out, ",\n      \"next_steps\": ");
        gp_add_json_strings(out, steps);
        gp_text_add(out, "\n    }");
    }
    gp_text_add(out, diagnosis->findings.count ? "\n  ]" : "]");
}

static void add_json_frameworks(gp_text *out, const gp_diagnosis *diagnosis) {
    gp_add_json_text(out, ",\n  \"python\": ", diagnosis->python);
    gp_text_add(out, ",\n  \"frameworks\": [");
    for (size_t i = 0; i < diagnosis->frameworks.count; i++) {
        const gp_framework_finding *framework = &diagnosis->frameworks.items[i];
        gp_text_add(out, i ? "," : "");
        gp_add_json_text(out, "\n    {\n      \"name\": ", framework->name);
        gp_add_json_text(out, ",\n      \"version\": ", framework->version);
        gp_add_json_text(out, ",\n      \"built_for\": ", framework->build);
        gp_add_json_text(out, ",\n      \"verdict\": ", framework->verdict);
        gp_add_json_text(out, ",\n      \"reason\": ", framework->reason);
        gp_add_json_text(out, ",\n      \"fix\": ", framework->fix);
        gp_text_add(out, "\n    }");
    }
    gp_text_add(out, diagnosis->frameworks.count ? "\n  ]" : "]");
}

gp_text gp_diagnosis_as_json(gp_context *context, const gp_diagnosis *diagnosis) {
    gp_text out = gp_report_as_open_json(context, &diagnosis->machine);
    gp_add_json_text(&out, ",\n  \"gpuprobe_version\": ", GPUPROBE_VERSION_STRING);
    gp_add_json_text(&out, ",\n  \"system\": ", diagnosis->system);
    add_json_toolkits(&out, diagnosis);
    add_json_findings(&out, diagnosis);
    add_json_frameworks(&out, diagnosis);
    gp_text_add(&out, ",\n  \"notes\": ");
    gp_add_json_strings(&out, diagnosis->notes);
    gp_text_format(&out, ",\n  \"ready\": %s", diagnosis->ready ? "true" : "false");
    gp_add_json_text(&out, ",\n  \"conclusion\": ", diagnosis->conclusion);
    gp_add_json_text(&out, ",\n  \"next_step\": ", diagnosis->next_step);
    gp_text_add(&out, "\n}\n");
    return out;
}
