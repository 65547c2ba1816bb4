/* usage: library_calls can-run LIST | check NEEDS | usable BACKEND | value KEY | json |
 *                      whole-json | fields | select [NAME] | init */
#include <gpuprobe.h>

#include <stdio.h>
#include <string.h>

static int refuse(void *calls) {
    return ++*(int *)calls;
}

static void select_back_end(const char *only) {
    static const char *const names[] = {"hopper", "moody", "amd", "cuda", "typo", "cpu"};
    int calls = 0;
    gpuprobe_selection *selection = gpuprobe_selection_open();
    int errors = gpuprobe_selection_add(selection, "cpu", -5, NULL, NULL, NULL);
    errors += gpuprobe_selection_add(selection, "cuda", 10, "", NULL, NULL);
    errors += gpuprobe_selection_add(selection, "amd", 10, "vendor=amd", NULL, NULL);
    errors += gpuprobe_selection_add(selection, "moody", 20, "", refuse, &calls);
    errors += gpuprobe_selection_add(selection, "hopper", 30, "architectures=90a", NULL, NULL);
    errors += gpuprobe_selection_add(selection, "typo", 99, "min-cc=new", NULL, NULL);
    errors += gpuprobe_selection_add(selection, "cpu", 99, NULL, NULL, NULL);
    const char *chosen = gpuprobe_selection_choose(selection, only);
    printf("chose %s; %d errors; %d starts\n", chosen ? chosen : "nothing", -errors, calls);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        printf("%s: %s\n", names[i], gpuprobe_selection_reason(selection, names[i]));
    gpuprobe_selection_close(selection);
}

static void print_fields(void) {
    gpuprobe_report *report = gpuprobe_report_open(GPUPROBE_FREE_MEMORY);
    printf("%zu %s %s %d %lld %d %d\n", gpuprobe_report_device_count(report),
           gpuprobe_device_text(report, 0, "name"),
           gpuprobe_device_text(report, 0, "compute_capability"),
           (int)gpuprobe_device_number(report, 0, "compute_capability"),
           (long long)gpuprobe_device_number(report, 0, "free_memory_bytes"),
           (int)gpuprobe_device_number(report, 9, "usable"),
           !gpuprobe_device_text(report, 0, "colour"));
    gpuprobe_report_close(report);
    gpuprobe_report_close(NULL);
}

int main(int argc, char **argv) {
    char why[200];
    const char *argument = argc > 2 ? argv[2] : NULL;
    if (argc < 2)
        return 2;
    if (strcmp(argv[1], "can-run") == 0) {
        printf("%d\n", gpuprobe_can_run(argument));
    } else if (strcmp(argv[1], "check") == 0) {
        int met = gpuprobe_report_check(gpuprobe_machine(), argument, why, sizeof why);
        printf("%d %s\n", met, why);
    } else if (strcmp(argv[1], "json") == 0) {
        fputs(gpuprobe_report_json(gpuprobe_machine()), stdout);
    } else if (strcmp(argv[1], "whole-json") == 0) {
        gpuprobe_init(GPUPROBE_EVERY_BACKEND);
        fputs(gpuprobe_report_json(gpuprobe_machine()), stdout);
    } else if (strcmp(argv[1], "usable") == 0) {
        printf("%d\n", gpuprobe_usable(argument));
    } else if (strcmp(argv[1], "value") == 0) {
        puts(gpuprobe_report_value(gpuprobe_machine(), argument));
    } else if (strcmp(argv[1], "fields") == 0) {
        print_fields();
    } else if (strcmp(argv[1], "select") == 0) {
        select_back_end(argument);
    } else {
        printf("%d ", gpuprobe_init(1U << 20));
        printf("%d ", gpuprobe_init(0));
        printf("%d\n", gpuprobe_init(GPUPROBE_IN_CHILD));
    }
    return 0;
}
