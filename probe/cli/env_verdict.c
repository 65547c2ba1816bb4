/* Has `gpuprobe inspect` judge what a command wrote, and tells the outcome in a few lines. */
#include "cli/env.h"

#include "cli/ask_inspect.h"

#include <string.h>

enum { MOST_FAILURES = 10 };

static gp_judged_files with_verdict(gp_context *context, const gp_judged_files *all,
                                    const char *verdict) {
    gp_judged_files some = {0};
    for (size_t i = 0; i < all->count; i++)
        if (gp_equal(gp_or(all->items[i].verdict, ""), verdict))
            GP_APPEND(context, &some, all->items[i]);
    return some;
}

static const char *first_and_count(gp_context *context, const gp_judged_files *files) {
    if (files->count == 1)
        return files->items->path;
    return gp_format(context, "%s and %zu more", files->items->path, files->count - 1);
}

static void tell_of_judged_files(gp_invocation *call, const gp_judged_files *all,
                                 const char *build_for) {
    gp_context *context = call->context;
    gp_judged_files fail = with_verdict(context, all, "fails"),
                    run = with_verdict(context, all, "runs");
    gp_judged_files partly = with_verdict(context, all, "partly");
    const char *where = strcmp(build_for, "native") == 0
                            ? "here"
                            : gp_format(context, "on the GPUs of %s", build_for);
    for (size_t i = 0; i < fail.count && i < MOST_FAILURES; i++)
        gp_tell(call, gp_format(context, "%s: fails: %s. Fix: %s", fail.items[i].path,
                                gp_or(fail.items[i].reason, ""), gp_or(fail.items[i].fix, "")));
    if (fail.count > MOST_FAILURES)
        gp_tell(call, gp_format(context, "%zu more files fail; gpuprobe inspect lists them all",
                                fail.count - MOST_FAILURES));
    if (partly.count)
        gp_tell(call, gp_format(context, "only a part of the GPU code in %s runs %s. In %s, %s",
                                first_and_count(context, &partly), where, partly.items->path,
                                gp_or(partly.items->reason, "")));
    if (run.count)
        gp_tell(call, gp_format(context, "the GPU code in %s runs %s",
                                first_and_count(context, &run), where));
    if (all->count && !fail.count && !partly.count && !run.count)
        gp_tell(call, gp_format(context, "the GPU code in %s was not judged, as no GPU is usable",
                                first_and_count(context, all)));
}

void gp_tell_verdict(gp_invocation *call, const gp_written *written, const char *build_for) {
    gp_context *context = call->context;
    const gp_strings *products = &written->products;
    const char *inspector = gp_program_beside_us(context, GP_INSPECTOR);
    gp_judged_files files = {0};
    if (inspector)
        files = gp_ask_inspect(call, inspector, *products, build_for);
    else if (products->count || written->objects.count)
        gp_tell(call, "what the command wrote was not checked, since that needs " GP_INSPECTOR
                      ", which only an installed GpuProbe has");
    /* An object may be meant for other GPUs alone, so it counts only if nothing linked has code. */
    if (inspector && !files.count && !files.problem)
        files = gp_ask_inspect(call, inspector, written->objects, build_for);
    tell_of_judged_files(call, &files, build_for);

    const char *problem =
        written->is_incomplete ? "the search for them stopped after a second" : files.problem;
    if (problem)
        gp_tell(call, gp_format(context,
                                "not all new files were checked: %s. Run gpuprobe inspect on what "
                                "was built",
                                problem));
    else if (inspector && products->count && !files.count)
        gp_tell(call, gp_format(context,
                                "warning: there is no GPU code in the programs and libraries that "
                                "the command wrote, such as %s. The project may need an option "
                                "that turns its GPU code on",
                                products->items[0]));
}
