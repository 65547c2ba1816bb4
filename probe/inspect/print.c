/* The findings as text and as JSON. Paths come from strangers, so every text is escaped. */
#include "inspect/inspection.h"

#include "base/number.h"
#include "os/system.h"
#include "output/escape.h"

#include <stdio.h>

static const char *const verdict_names[] = {
    [GP_NOT_JUDGED] = NULL, [GP_RUNS] = "runs", [GP_RUNS_PARTLY] = "partly", [GP_FAILS] = "fails"};

static const char *min_driver_text(gp_context *context, const gp_code_finding *finding) {
    int64_t version = gp_finding_min_driver(finding);
    return version ? gp_version_text(context, version) : NULL;
}

static void add_plain_line(gp_text *out, const char *start, const char *text_or_null) {
    if (!text_or_null)
        return;
    gp_text_add(out, start);
    gp_escape_terminal(out, text_or_null);
    gp_text_char(out, '\n');
}

static void add_finding_lines(gp_text *out, const gp_code_finding *finding) {
    gp_context *context = out->context;
    const char *title = gp_backend_at(finding->backend)->title;
    const char *driver = min_driver_text(context, finding);
    gp_archs archs = gp_finding_archs(context, finding);
    add_plain_line(out, "",
                   gp_format(context, "%s: %s", finding->path,
                             gp_or(verdict_names[finding->verdict], "not judged")));
    add_plain_line(
        out, "  code:   ", gp_format(context, "%s %s", title, gp_archs_text(context, &archs)));
    add_plain_line(
        out, "  driver: ", driver ? gp_format(context, "for %s %s or later", title, driver) : NULL);
    add_plain_line(out, "  cause:  ", finding->reason);
    add_plain_line(out, "  fix:    ", finding->fix);
}

static void add_inspection_summary(gp_text *out, const gp_inspection *inspection) {
    static const char *const headings[] = {[GP_NOT_JUDGED] = "not judged:",
                                           [GP_RUNS] = "run:",
                                           [GP_RUNS_PARTLY] = "run partly:",
                                           [GP_FAILS] = "fail:"};
    gp_text_format(out, "\nSummary of the GPU code in %zu files:\n", inspection->file_count);
    for (int verdict = GP_FAILS; verdict >= GP_NOT_JUDGED; verdict--) {
        gp_text paths = gp_text_new(out->context);
        size_t count = 0;
        for (size_t i = 0; i < inspection->findings.count; i++) {
            const gp_code_finding *finding = &inspection->findings.items[i];
            count += (int)finding->verdict == verdict;
            if ((int)finding->verdict == verdict && verdict > GP_RUNS)
                add_plain_line(&paths, "    ", finding->path);
        }
        if (count)
            gp_text_format(out, "  %s %zu\n%s", headings[verdict], count, paths.data);
    }
    if (inspection->problems.count)
        gp_text_format(out, "  cannot be read: %zu\n", inspection->problems.count);
}

gp_text gp_inspection_as_text(const gp_inspection *inspection) {
    enum { FEWEST_WITH_SUMMARY = 4 };
    gp_text out = gp_text_new(inspection->context);
    for (size_t i = 0; i < inspection->findings.count; i++)
        add_finding_lines(&out, &inspection->findings.items[i]);
    if (inspection->findings.count >= FEWEST_WITH_SUMMARY)
        add_inspection_summary(&out, inspection);
    return out;
}

static void add_json_member(gp_text *out, const char *start, const char *value_or_null) {
    gp_text_add(out, start);
    if (value_or_null)
        gp_escape_json(out, value_or_null);
    else
        gp_text_add(out, "null");
}

/* Each kind of code stands alone: 90 is "90-real" and "90-virtual". */
static void add_json_archs(gp_text *out, const gp_archs *archs) {
    const char *separator = "";
    for (size_t i = 0; i < 2 * archs->count; i++) {
        gp_arch arch = archs->items[i / 2];
        *(i % 2 ? &arch.machine_code : &arch.intermediate) = false;
        if (!arch.machine_code && !arch.intermediate)
            continue;
        add_json_member(out, separator, gp_archs_text(out->context, &(gp_archs){&arch, 1}));
        separator = ", ";
    }
}

gp_text gp_inspection_as_json(const gp_inspection *inspection) {
    gp_context *context = inspection->context;
    gp_text out = gp_text_new(context);
    gp_text_add(&out, "{\"files\": [");
    for (size_t i = 0; i < inspection->findings.count; i++) {
        const gp_code_finding *finding = &inspection->findings.items[i];
        gp_archs archs = gp_finding_archs(context, finding);
        add_json_member(&out, i ? ",\n  {\"path\": " : "\n  {\"path\": ", finding->path);
        add_json_member(&out, ", \"backend\": ", gp_backend_at(finding->backend)->name);
        gp_text_add(&out, ", \"architectures\": [");
        add_json_archs(&out, &archs);
        add_json_member(&out, "], \"min_driver\": ", min_driver_text(context, finding));
        add_json_member(&out, ", \"verdict\": ", verdict_names[finding->verdict]);
        add_json_member(&out, ", \"reason\": ", finding->reason);
        add_json_member(&out, ", \"fix\": ", finding->fix);
        gp_text_char(&out, '}');
    }
    gp_text_add(&out, inspection->findings.count ? "\n]}\n" : "]}\n");
    return out;
}

enum { PROGRESS_INTERVAL_MS = 250, PROGRESS_WIDTH = 72 };

void gp_progress_step(gp_inspection *inspection) {
    inspection->file_count++;
    if (!inspection->shows_progress)
        return;
    int64_t now = gp_clock_ms();
    if (now < inspection->next_progress_ms)
        return;
    inspection->next_progress_ms = now + PROGRESS_INTERVAL_MS;
    (void)fprintf(stderr, "\rgpuprobe: reading file %zu; %zu had GPU code", inspection->file_count,
                  inspection->findings.count);
}

void gp_progress_end(gp_inspection *inspection) {
    if (inspection->shows_progress)
        (void)fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
}
