/* Finds the flag of the user's that a compiler refuses. Only a change that passed a trial is
 * advised. */
#include "toolkit/pitfalls.h"

#include "os/system.h"

#include <string.h>

typedef struct {
    const char *variable, *flags;
    bool is_read_by_compiler; /* Else the build passes them, as the trial's setup does. */
} flag_source;

typedef struct {
    flag_source *items;
    size_t count;
} flag_sources;

static const gp_pitfalls *pitfalls_of_trial(const gp_trial *trial) {
    return gp_builder_of(trial->toolkit.backend)->pitfalls;
}

static flag_sources sources_of_flags(gp_context *context, const gp_trial *trial) {
    const char *language = gp_builder_of(trial->toolkit.backend)->language;
    gp_strings variables = gp_split(context, pitfalls_of_trial(trial)->own_variables, " ");
    flag_sources sources = {0};
    flag_source given = {trial->setup.cmake ? gp_format(context, "CMAKE_%s_FLAGS", language)
                                            : gp_format(context, "%sFLAGS", language),
                         trial->setup.flags, false};
    if (given.flags && *given.flags)
        GP_APPEND(context, &sources, given);
    for (size_t i = 0; i < variables.count; i++) {
        const char *flags = gp_own_variable(variables.items[i]);
        if (flags) /* A copy, since the variable will be changed. */
            GP_APPEND(context, &sources,
                      ((flag_source){variables.items[i], gp_format(context, "%s", flags), true}));
    }
    return sources;
}

bool gp_trial_has_bad_flag(gp_context *context, const gp_trial *trial) {
    const char *bad_flag = pitfalls_of_trial(trial)->bad_flag;
    flag_sources sources = sources_of_flags(context, trial);
    for (size_t i = 0; i < sources.count; i++)
        if (gp_contains(sources.items[i].flags, bad_flag))
            return true;
    return gp_contains(trial->toolkit.arguments, bad_flag);
}

static bool builds_with_other_flags(gp_context *context, gp_trial trial, const flag_source *source,
                                    const char *flags) {
    if (source->is_read_by_compiler)
        gp_variable_set(context, source->variable, *flags ? flags : NULL);
    else
        trial.setup.flags = flags;
    bool builds = !gp_trial_kernel(context, &trial);
    if (source->is_read_by_compiler)
        gp_variable_set(context, source->variable, source->flags);
    return builds;
}

/* A compiler that passes a flag on, as with -Xptxas=--bad, complains of the part after the =. */
static bool failure_quotes(const char *failure, const char *word) {
    const char *value = strchr(word, '=');
    return *word == '-' && (gp_contains(failure, word) ||
                            (value && value[1] == '-' && gp_contains(failure, value + 1)));
}

static const char *flags_without(gp_context *context, const gp_strings *words, size_t left_out) {
    gp_text flags = gp_text_new(context);
    for (size_t i = 0; i < words->count; i++)
        if (i != left_out)
            gp_text_join(&flags, " ", gp_shell_word(context, words->items[i]));
    return flags.data;
}

static const char *fix_in_source(gp_context *context, const gp_trial *trial,
                                 const flag_source *source, const char *failure) {
    const gp_pitfalls *pitfalls = pitfalls_of_trial(trial);
    const char *antidote =
        gp_format(context, "%s%s", pitfalls->host_flag_start, pitfalls->antidote);
    if (gp_contains(source->flags, pitfalls->bad_flag) &&
        builds_with_other_flags(context, *trial, source,
                                gp_format(context, "%s %s", source->flags, antidote)))
        return gp_format(context, "take %s out of %s, or add %s at its end", pitfalls->bad_flag,
                         source->variable, antidote);
    gp_strings words = {0};
    gp_strings_add_shell_words(context, &words, source->flags);
    for (size_t i = 0; i < words.count; i++)
        if (failure_quotes(failure, words.items[i]) &&
            builds_with_other_flags(context, *trial, source, flags_without(context, &words, i)))
            return gp_format(context, "take '%s' out of %s", words.items[i], source->variable);
    if (builds_with_other_flags(context, *trial, source, ""))
        return gp_format(context, "take '%s' out of %s", source->flags, source->variable);
    return NULL;
}

const char *gp_fix_among_flags(gp_context *context, const gp_trial *trial) {
    flag_sources sources = sources_of_flags(context, trial);
    const char *failure = sources.count ? gp_trial_kernel(context, trial) : NULL, *fix = NULL;
    for (size_t i = 0; failure && !fix && i < sources.count; i++)
        fix = fix_in_source(context, trial, &sources.items[i], failure);
    return fix;
}

bool gp_trial_refuses_host_flags(gp_context *context, const gp_trial *trial, const char *flags) {
    const gp_pitfalls *pitfalls = pitfalls_of_trial(trial);
    gp_strings words = gp_split(context, flags, GP_SPACE);
    const char *last = NULL;
    for (size_t i = 0; i < words.count; i++)
        if (gp_starts_with(words.items[i], pitfalls->bad_flag) ||
            gp_equal(words.items[i], pitfalls->antidote))
            last = words.items[i];
    if (!last || gp_equal(last, pitfalls->antidote))
        return false;
    gp_trial handed = *trial;
    handed.setup.flags = gp_format(context, "%s %s%s", gp_or(trial->setup.flags, ""),
                                   pitfalls->host_flag_start, gp_shell_word(context, last));
    return gp_trial_kernel(context, &handed) != NULL;
}
