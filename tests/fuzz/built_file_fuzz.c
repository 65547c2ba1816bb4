/* Every reader of gpuprobe inspect, with the bytes once as a file and once as a stream. */
#include "fuzz.h"

#include "base/json.h"
#include "inspect/inspection.h"

enum { FUZZ_ALLOWANCE = 1 << 20 };

static size_t pull_input(gp_source *source, unsigned char *bytes, size_t size) {
    const gp_text *input = source->stream;
    size_t left = input->length - (size_t)source->end, count = size < left ? size : left;
    memcpy(bytes, input->data + source->end, count);
    return count;
}

static void check_output(gp_inspection *inspection) {
    gp_wanted_gpu gpus[] = {{gp_backend_named("cuda"), gp_device_new(), 12040},
                            {gp_backend_named("hip"), gp_device_new(), GP_UNKNOWN}};
    gpus[0].device.capability = 90;
    gpus[1].device.architecture = "gfx1032";
    gp_judge_findings(inspection, &(gp_wanted_gpus){gpus, GP_COUNT(gpus)});
    for (size_t i = 0; i < inspection->findings.count; i++) {
        const gp_code_finding *finding = &inspection->findings.items[i];
        PROPERTY(finding->verdict != GP_NOT_JUDGED);
        PROPERTY((finding->verdict == GP_RUNS) == !(finding->reason && finding->fix));
    }
    for (const char *at = gp_inspection_as_text(inspection).data; *at; at++)
        PROPERTY((unsigned char)*at >= ' ' || *at == '\n');
    gp_text text = gp_inspection_as_json(inspection);
    gp_json json = gp_json_open(&text);
    gp_json_skip(&json);
    gp_json_close(&json);
}

/* The code that was found, or NULL if something could not be read. */
static const char *inspect_source(gp_context *context, gp_source *source, size_t size) {
    gp_inspection inspection = {.context = context};
    gp_allowance allowance = {FUZZ_ALLOWANCE, 0};
    source->allowance = &allowance;
    gp_inspect_input(&inspection, "input", (gp_input){source, 0, size}, false);
    source->allowance = NULL;
    check_output(&inspection);
    gp_text code = gp_text_new(context);
    for (size_t i = 0; i < inspection.findings.count; i++) {
        const gp_code_finding *finding = &inspection.findings.items[i];
        gp_archs archs = gp_finding_archs(context, finding);
        size_t parts = 0;
        for (size_t group = 0; group < finding->groups.count; group++)
            parts += finding->groups.items[group].count;
        gp_text_format(&code, "%s %zu\n", gp_archs_text(context, &archs), parts);
    }
    return inspection.problems.count ? NULL : code.data;
}

static void examine(gp_context *context, const gp_text *input) {
    static unsigned char window[GP_STREAM_WINDOW];
    gp_source file = gp_source_of_memory((unsigned char *)input->data, input->length, NULL);
    gp_source stream = gp_source_of_stream(pull_input, (void *)input, window, NULL);
    const char *in_file = inspect_source(context, &file, input->length);
    const char *in_stream = inspect_source(context, &stream, input->length);
    /* A zip lists its members twice, and a stream has only the first list. */
    if (in_file && in_stream && !gp_find_word(input->data, input->length, "PK\3\4"))
        PROPERTY(gp_equal(in_file, in_stream));
}
