/* Variables as each shell, or another reader, takes them. */
#include "cli/env.h"

#include "output/escape.h"

#include <string.h>

/* Between single quotes, csh still expands ! and ends a command at a line break. */
static void escape_csh(gp_text *out, const char *string) {
    gp_text_char(out, '\'');
    for (; *string; string++) {
        if (*string == '\'' || *string == '!' || *string == '\\')
            gp_text_format(out, "'\\%c'", *string);
        else
            gp_text_format(out, "%s%c", *string == '\n' ? "\\" : "", *string);
    }
    gp_text_char(out, '\'');
}

/* PowerShell also takes the curly quotes U+2018 to U+201B for single quotes. */
static void escape_powershell(gp_text *out, const char *string) {
    gp_text_char(out, '\'');
    for (; *string; string++) {
        if (*string == '\'')
            gp_text_char(out, '\'');
        else if (gp_starts_with(string, "\xe2\x80") && ((unsigned char)string[2] & 0xfc) == 0x98)
            gp_text_bytes(out, string, 3);
        gp_text_char(out, *string);
    }
    gp_text_char(out, '\'');
}

/* Docker and GitHub take the rest of the line as it is, so there is no escape. */
static void escape_dotenv(gp_text *out, const char *string) {
    if (strpbrk(string, "\r\n"))
        gp_fail(out->context, "the format dotenv cannot hold the line break in '%.200s'", string);
    gp_text_add(out, string);
}

/* A line is `set`, the name, `between`, the value and `end`; or `unset`, the name and `unset_end`.
 */
struct gp_env_format {
    const char *name, *set, *between, *end, *unset, *unset_end;
    gp_escape *escape;
};

static const gp_env_format env_formats[] = {
    {"sh", "export ", "=", "\n", "unset ", "\n", gp_escape_shell},
    /* csh's eval joins the lines into one. */
    {"csh", "setenv ", " ", ";\n", "unsetenv ", ";\n", escape_csh},
    {"powershell", "$env:", " = ", "\n", "$env:", " = $null\n", escape_powershell},
    {"dotenv", "", "=", "\n", "", "=\n", escape_dotenv},
};

const gp_env_format *gp_env_format_of(gp_invocation *call) {
    const gp_options *options = &call->options;
    if (options->json && options->format)
        gp_fail(call->context, "--json and --format exclude each other");
    const char *name = gp_lower(call->context, gp_or(options->format, "sh"));
    for (size_t i = 0; i < GP_COUNT(env_formats); i++)
        if (gp_equal(name, env_formats[i].name))
            return &env_formats[i];
    gp_fail(call->context, "--format: '%s' is not a format; use sh, csh, powershell or dotenv",
            options->format);
}

static void add_json_variables(gp_text *out, gp_strings names) {
    gp_text_char(out, '{');
    for (size_t i = 0; i < names.count; i++) {
        const char *value = gp_variable(names.items[i]);
        gp_text_format(out, "%s\n  \"%s\": %s", i ? "," : "", names.items[i], value ? "" : "null");
        if (value)
            gp_escape_json(out, value);
    }
    gp_text_add(out, names.count ? "\n}\n" : "}\n");
}

static void add_variable_line(gp_text *out, const gp_env_format *format, const char *name) {
    const char *value = gp_variable(name);
    if (!value) {
        gp_text_format(out, "%s%s%s", format->unset, name, format->unset_end);
        return;
    }
    gp_text_format(out, "%s%s%s", format->set, name, format->between);
    format->escape(out, value);
    gp_text_add(out, format->end);
}

void gp_env_print(gp_invocation *call, const gp_env_format *format, gp_strings names) {
    gp_context *context = call->context;
    gp_text out = gp_text_new(context);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i]; /* No format can quote a name. */
        if (strchr(GP_DIGITS, *name) ||
            !gp_equal(gp_identifier(context, name, false), gp_lower(context, name)))
            gp_fail(context, "'%s' cannot be printed as the name of a variable", name);
        if (!call->options.json)
            add_variable_line(&out, format, name);
    }
    if (call->options.json)
        add_json_variables(&out, names);
    gp_print(call, out.data);
}
