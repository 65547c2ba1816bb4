#include "os/process.h"

#ifdef _WIN32

#include <string.h>

static void add_backslashes(gp_text *text, size_t count) {
    while (count-- > 0)
        gp_text_char(text, '\\');
}

/* Backslashes are special only before a quote, which may be the closing one. */
static void add_quoted_word(gp_text *line, const char *word) {
    gp_text_char(line, '"');
    while (*word) {
        size_t backslashes = strspn(word, "\\");
        word += backslashes;
        bool before_quote = *word == '"' || *word == '\0';
        add_backslashes(line, before_quote ? 2 * backslashes + (*word == '"') : backslashes);
        if (*word)
            gp_text_char(line, *word++);
    }
    gp_text_char(line, '"');
}

/* A Windows program gets one line, not words. These follow the rules of Microsoft's C runtime. */
static const char *join_command_line(gp_context *context, gp_strings words) {
    gp_text line = gp_text_new(context);
    for (size_t i = 0; i < words.count; i++) {
        char *word = gp_format(context, "%s", words.items[i]);
        /* cmd.exe takes a slash in its own path for an option. */
        for (char *at = word; i == 0 && (at = strchr(at, '/')) != NULL;)
            *at = '\\';
        gp_text_add(&line, i ? " " : "");
        if (!*word || strpbrk(word, GP_SPACE "\"*?")) /* Some runtimes expand bare wildcards. */
            add_quoted_word(&line, word);
        else
            gp_text_add(&line, word);
    }
    return line.data;
}

/* The program's name has quotes, but no escapes. */
static const char *read_word(gp_context *context, const char **cursor, bool with_escapes) {
    gp_text word = gp_text_new(context);
    const char *at = *cursor;
    for (bool quoted = false; *at && (quoted || (*at != ' ' && *at != '\t'));) {
        size_t backslashes = with_escapes ? strspn(at, "\\") : 0;
        if (backslashes) {
            at += backslashes;
            add_backslashes(&word, *at == '"' ? backslashes / 2 : backslashes);
            if (*at == '"' && backslashes % 2)
                gp_text_char(&word, *at++);
        } else if (with_escapes && quoted && gp_skip(&at, "\"\"")) {
            gp_text_char(&word, '"');
        } else if (gp_skip(&at, "\"")) {
            quoted = !quoted;
        } else {
            gp_text_char(&word, *at++);
        }
    }
    *cursor = at + strspn(at, " \t");
    return word.data;
}

static gp_strings split_command_line(gp_context *context, const char *line) {
    gp_strings words = {0};
    while (*line)
        gp_strings_add(context, &words, read_word(context, &line, words.count > 0));
    return words;
}

#endif

#ifdef _WIN32

#include "os/convert_windows.h"
#include "os/files.h"

#include <errno.h>
#include <string.h>

/* An anonymous pipe cannot be waited on, so it is looked at this often. */
#define OUTPUT_CHECK_MS 5
#define PIPE_SIZE 65536
/* A process stuck in the kernel cannot be ended: it is left after this long. */
#define DYING_MS 250

/* Only the gpuprobe program may start itself again: a library's host would run its own main. */
static bool is_gpuprobe_program;

typedef struct {
    wchar_t program[GP_PATH_SIZE], *command_line;
    STARTUPINFOEXW startup;
    DWORD flags, job_limits;
    HANDLE process, job;
} windows_process;

typedef struct {
    const gp_process_spec *spec;
    gp_process_result result;
    windows_process started;
    HANDLE pipe;
} child_process;

gp_strings gp_process_begin(gp_context *context, int argc, char **argv) {
    (void)argc; /* These are in the ANSI code page. */
    (void)argv;
    is_gpuprobe_program = true;
    return split_command_line(context, gp_narrow(context, GetCommandLineW()));
}

static void close_if_open(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
}

static void name_command(gp_context *context, windows_process *started, const char *program,
                         gp_strings command) {
    gp_wide_path(program, started->program);
    started->command_line = gp_wide(context, join_command_line(context, command));
}

static void give_standard_handles(windows_process *started, HANDLE input, HANDLE output,
                                  HANDLE errors) {
    STARTUPINFOW *startup = &started->startup.StartupInfo;
    startup->cb = started->startup.lpAttributeList ? sizeof started->startup : sizeof *startup;
    startup->dwFlags = STARTF_USESTDHANDLES;
    startup->hStdInput = input;
    startup->hStdOutput = output;
    startup->hStdError = errors;
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(errors, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
}

/* The job ends its processes when its handle closes, as it does if this process is killed. Where
 * a sandbox allows no job, the process runs without one. */
static bool start_in_job(windows_process *started) {
    PROCESS_INFORMATION made;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits;
    if (!gp_win32_succeeded(CreateProcessW(started->program, started->command_line, NULL, NULL,
                                           TRUE, started->flags | CREATE_SUSPENDED, NULL, NULL,
                                           &started->startup.StartupInfo, &made)))
        return false;
    memset(&limits, 0, sizeof limits);
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | started->job_limits;
    started->process = made.hProcess;
    started->job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(started->job, JobObjectExtendedLimitInformation, &limits,
                            sizeof limits);
    AssignProcessToJobObject(started->job, made.hProcess);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return true;
}

/* The child inherits its two handles, and none of the caller's. Returns 0 or an errno. */
static int spawn_child(gp_context *context, child_process *child) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST attributes = gp_allocate(context, 1, size + 1);
    if (!gp_win32_succeeded(InitializeProcThreadAttributeList(attributes, 1, 0, &size)))
        return errno;
    HANDLE null = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    HANDLE output = NULL;
    bool running = gp_win32_succeeded(null != INVALID_HANDLE_VALUE &&
                                      CreatePipe(&child->pipe, &output, NULL, PIPE_SIZE));
    HANDLE inherited[] = {null, output};
    if (running) {
        windows_process *started = &child->started;
        started->startup.lpAttributeList = attributes;
        started->flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW;
        started->job_limits = JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        give_standard_handles(started, null, output, child->spec->with_stderr ? output : null);
        running = gp_win32_succeeded(
                      UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                (void *)inherited, sizeof inherited, NULL, NULL)) &&
                  start_in_job(started);
    }
    int error = running ? 0 : errno;
    DeleteProcThreadAttributeList(attributes);
    close_if_open(null);
    close_if_open(output);
    return error;
}

static bool has_ended(child_process *child, DWORD wait_ms) {
    DWORD code = 0;
    if (WaitForSingleObject(child->started.process, wait_ms) != WAIT_OBJECT_0)
        return false;
    GetExitCodeProcess(child->started.process, &code);
    child->result.end = code > MAXLONG ? GP_PROCESS_KILLED : GP_PROCESS_EXITED;
    child->result.code = (int)code;
    return true;
}

/* Returns whether there was any. It never waits. */
static bool read_output(child_process *child) {
    char bytes[4096];
    DWORD count = 0;
    if (!PeekNamedPipe(child->pipe, NULL, 0, NULL, &count, NULL) || count == 0 ||
        !ReadFile(child->pipe, bytes, count < sizeof bytes ? count : sizeof bytes, &count, NULL))
        return false;
    if (child->result.output.length + count <= GP_PROCESS_OUTPUT_LIMIT)
        gp_text_bytes(&child->result.output, bytes, count);
    return true;
}

static void watch_child(gp_context *context, void *data) {
    child_process *child = data;
    int64_t started = gp_clock_ms(), deadline = started + child->spec->timeout_ms;
    bool ended = false;
    (void)context;
    child->result.end = GP_PROCESS_TIMED_OUT;
    while (gp_clock_ms() <= deadline) {
        bool more = read_output(child);
        if (gp_process_has_answered(child->spec, &child->result.output)) {
            child->result.end = GP_PROCESS_ANSWERED;
            return;
        }
        if (more) {
            deadline =
                gp_process_deadline(child->spec, &child->result.output, started, gp_clock_ms());
            continue;
        }
        if (ended)
            return;
        ended = has_ended(child, OUTPUT_CHECK_MS);
    }
}

static void end_child(const windows_process *started) {
    TerminateJobObject(started->job, 1);
    TerminateProcess(started->process, 1); /* It may have no job. */
    WaitForSingleObject(started->process, DYING_MS);
    CloseHandle(started->process);
    close_if_open(started->job);
}

gp_process_result gp_process_run(gp_context *context, const gp_process_spec *spec) {
    child_process child = {.spec = spec};
    child.result.end = GP_PROCESS_NOT_STARTED;
    child.result.output = gp_text_new(context);
    if (spec->own_main && !is_gpuprobe_program) {
        child.result.code = ENOENT;
        child.result.problem = "gpuprobe.exe was not found, and Windows has no fork; put it beside "
                               "the library or on PATH, or name it in GPUPROBE_EXECUTABLE";
        return child.result;
    }
    const char *program =
        spec->own_main ? gp_shared_object_file(context, NULL) : spec->command.items[0];
    if (!program || !gp_file_is_program(program)) {
        child.result.code = program && gp_exists(program) ? ENOEXEC : ENOENT;
        return child.result;
    }
    name_command(context, &child.started, program, spec->command);
    child.result.code = spawn_child(context, &child);
    bool watched = true;
    if (child.started.process) {
        watched = gp_attempt(context, watch_child, &child);
        end_child(&child.started);
    }
    close_if_open(child.pipe);
    if (!watched)
        gp_fail_again(context);
    return child.result;
}

const char *gp_process_killer(gp_context *context, int code) {
    static const struct {
        DWORD code;
        const char *name;
    } exceptions[] = {{0xc0000005, "access violation"},   {0xc000001d, "illegal instruction"},
                      {0xc0000094, "division by zero"},   {0xc00000fd, "stack overflow"},
                      {0xc0000135, "a DLL is missing"},   {0xc0000374, "heap corruption"},
                      {0xc0000409, "abort or fail-fast"}, {0xe06d7363, "C++ exception"}};
    for (size_t i = 0; i < GP_COUNT(exceptions); i++)
        if (exceptions[i].code == (DWORD)code)
            return gp_format(context, "exception 0x%08x (%s)", (unsigned)code, exceptions[i].name);
    return gp_format(context, "exception 0x%08x", (unsigned)code);
}

/* Before a debugger or an error report can keep the process waiting. */
static LONG WINAPI die_of_exception(EXCEPTION_POINTERS *exception) {
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

gp_channel gp_process_isolate(void) {
    wchar_t folder[MAX_PATH];
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(die_of_exception);
    /* The driver loads more libraries, and Windows would look in the current directory. */
    UINT length = GetSystemDirectoryW(folder, MAX_PATH);
    if (length == 0 || length >= MAX_PATH || !SetCurrentDirectoryW(folder))
        gp_process_quit();
    return gp_channel_take_stdout();
}

void gp_process_quit(void) {
    TerminateProcess(GetCurrentProcess(), 0);
    ExitProcess(0); /* Not reached: it would run each library's DllMain. */
}

/* Returns NULL and sets errno if there is none. */
static const char *program_of_command(gp_context *context, const char *name) {
    const char *program = name;
    bool bare = gp_path_name(name) == name;
    if (bare)
        program = gp_find_program(context, gp_search_path(context, "PATH"), name);
    else if (!gp_file_is_program(name))
        program = gp_format(context, "%s" GP_PROGRAM_SUFFIX, name);
    if (program && gp_file_is_program(program))
        return program;
    errno = !bare && gp_exists(name) ? ENOEXEC : ENOENT;
    return NULL;
}

/* The command gets Ctrl+C too, and it decides. */
static BOOL WINAPI leave_interrupt_to_command(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool gp_process_attend(gp_context *context, gp_strings command, gp_channel output) {
    /* As after an exec, killing this process ends the command, and not what that has started. */
    windows_process started = {.job_limits = JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
    const char *program = program_of_command(context, command.items[0]);
    if (!program)
        return false;
    name_command(context, &started, program, command);
    give_standard_handles(&started, GetStdHandle(STD_INPUT_HANDLE), (HANDLE)output,
                          GetStdHandle(STD_ERROR_HANDLE));
    SetConsoleCtrlHandler(leave_interrupt_to_command, TRUE);
    if (!start_in_job(&started))
        return false;
    DWORD code = 1;
    WaitForSingleObject(started.process, INFINITE);
    GetExitCodeProcess(started.process, &code);
    if (code)
        ExitProcess(code);
    return true;
}

/* Windows has no exec: this process waits for the command, and exits with its code. */
void gp_process_become(gp_context *context, gp_strings command, gp_channel output) {
    if (gp_process_attend(context, command, output))
        ExitProcess(0);
}

#endif
