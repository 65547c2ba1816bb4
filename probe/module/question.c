/* The questions that the module may ask, and the reading of a request. */
#include "module/module.h"

#include "output/escape.h"
#include "schedule/schedule.h"
#include "toolkit/exports.h"

#include <string.h>

#define REQUEST_LIMIT ((size_t)256 << 20)

/* Only so that a mistake is reported before CTest runs. */
static void answer_test(gp_module_call *call) {
    gp_test_needs_parse(call->context, gp_or(gp_entry(call, "needs"), ""), GP_PLAIN_BACKEND);
}

#define EVERY_QUESTION_TAKES "question known asked lacks_emulated_probe "
#define EVERY_QUESTION_GIVES "error notices warnings learnt "
/* What _gpuprobe_begin_request and _gpuprobe_add_toolchain add. */
#define TAKES_SETTINGS "project project_name own_folder root root_variable unchosen first "
#define TAKES_TOOLCHAIN "enabled cached checked given toolset "
#define TAKES_DECISIONS "decision off compiled "
#define GIVES_MACHINE "values reports build_for is_native emulated_report emulated_backends "

/* A request may also have any CMake variable, under its name in capitals. An entry's name may go on
 * after a space, as in "root cuda". So may an answer's, after a slash; that is a family, and is
 * listed with the slash. Every other name that a question gives is in its answer, perhaps empty. */
static const struct {
    const char *name;
    gp_question *answer;
    const char *takes, *gives;
} module_questions[] = {
    {"detect", gp_answer_detect, TAKES_SETTINGS "backend required quiet", GIVES_MACHINE},
    {"component", gp_answer_component,
     TAKES_SETTINGS TAKES_TOOLCHAIN TAKES_DECISIONS
     "key description option mode no_language compiler was_on library",
     GIVES_MACHINE "on reason winner serves_a_gpu decision wants_libraries "
                   "architectures torch_arch_list ptx_problem compiler compiler_flags "
                   "uses_toolkit toolkit_version toolkit_root package include_folders definitions "
                   "libraries runtimes runtime_kind library/ "
                   "language arguments host_compiler host_choice enabling_list lacks_default "
                   "enabling_cache enabling_environment union chosen_list lists own_list"},
    {"package", gp_answer_package, TAKES_SETTINGS TAKES_TOOLCHAIN "backend",
     GIVES_MACHINE "on reason compiler host_compiler"},
    {"default", gp_answer_default, "backend variable list compiler compiler_ARG1", "is_default"},
    {"targets", gp_answer_targets,
     TAKES_DECISIONS "target language list own_list compiler_id components group "
                     "has_unknown_sources component",
     "list/ flags/ link_flags/ compiled/"},
    {"generate", gp_answer_generate, TAKES_SETTINGS TAKES_DECISIONS "version folder template",
     GIVES_MACHINE},
    {"install", gp_answer_install,
     TAKES_SETTINGS TAKES_DECISIONS "version is_generated description reprobe exported role "
                                    "header_folder pc_folder cmake_folder",
     "files unchanged"},
    {"emulated", gp_answer_emulated, TAKES_SETTINGS "emulated_report emulated_backends", ""},
    {"test", answer_test, "needs", ""},
};

/* CMake writes its lines with \r\n on Windows. */
static void add_entry(gp_module_call *call, const char *text) {
    char *entry = gp_format(call->context, "%s", text), *end = entry;
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = *text;
    *end = '\0';
    char *sign = strchr(entry, '=');
    if (!sign || !sign[1])
        return;
    *sign = '\0';
    GP_APPEND(call->context, &call->entries, ((gp_record){entry, sign + 1}));
}

static void check_entries(const gp_module_call *call, const char *takes) {
    gp_context *context = call->context;
    gp_strings names = gp_split(context, gp_format(context, EVERY_QUESTION_TAKES "%s", takes), " ");
    for (size_t i = 0; i < call->entries.count; i++) {
        const char *key = call->entries.items[i].key;
        if (*key >= 'a' && *key <= 'z' &&
            !gp_strings_have(&names, gp_copy(context, key, strcspn(key, " "))))
            gp_fail(context, "the question %s takes no entry '%s'", gp_entry(call, "question"),
                    key);
    }
}

/* The empty ones replace what an earlier answer has left in the module's record. */
static void complete_answer(gp_module_call *call, const char *gives) {
    gp_context *context = call->context;
    gp_strings names = gp_split(context, gp_format(context, EVERY_QUESTION_GIVES "%s", gives), " ");
    gp_strings given = {0};
    for (size_t i = 0; i < call->answer.count; i++) {
        const char *key = call->answer.items[i].key, *slash = strchr(key, '/');
        const char *name = slash ? gp_copy(context, key, (size_t)(slash + 1 - key)) : key;
        if (!gp_strings_have(&names, name))
            gp_fail(context, "the question %s gives no '%s'", gp_entry(call, "question"), key);
        gp_strings_add_new(context, &given, name);
    }
    for (size_t i = 0; i < names.count; i++)
        if (!gp_strings_have(&given, names.items[i]) && !gp_ends_with(names.items[i], "/"))
            gp_answer_text(call, names.items[i], "");
}

const char *gp_module_answer(gp_context *context, gp_strings operands) {
    gp_module_call call = {.context = context, .learnt = gp_text_new(context)};
    gp_text request;
    const char *problem = gp_file_read(context, operands.items[0], REQUEST_LIMIT, &request);
    if (problem)
        gp_fail(context, "cannot read %s: %s", operands.items[0], problem);
    gp_strings entries = {operands.items + 1, operands.count - 1};
    gp_strings_extend(context, &entries, gp_split(context, request.data, "\x1e"));
    for (size_t i = 0; i < entries.count; i++)
        add_entry(&call, entries.items[i]);
    call.project = gp_or(gp_entry(&call, "project"), "");
    gp_exports_take_back(context);
    for (size_t i = 0; i < GP_COUNT(module_questions); i++) {
        if (!gp_equal(gp_entry(&call, "question"), module_questions[i].name))
            continue;
        check_entries(&call, module_questions[i].takes);
        gp_state_read(&call);
        module_questions[i].answer(&call);
        gp_answer_messages(&call);
        complete_answer(&call, module_questions[i].gives);
        return gp_format(context, GP_CMAKE_ANSWER_MARK "%s", gp_cmake_pairs(context, call.answer));
    }
    gp_fail(context, "%s holds no question of the CMake module", operands.items[0]);
}
