/* A vendor's driver library as a source: finding it, asking it, and reading what it said.
 *
 * The asking side writes records as it goes, so whatever was learned survives a hang or a crash. */
#ifndef GP_DETECT_DRIVER_H
#define GP_DETECT_DRIVER_H

#include "base/record.h"
#include "detect/settings.h"
#include "os/system.h"

#define GP_WSL_FOLDER "/usr/lib/wsl/lib"

#ifdef _WIN32
#define GP_UNLESS_WINDOWS(name) NULL
#else
#define GP_UNLESS_WINDOWS(name) (name)
#endif

typedef enum {
    GP_DRIVER_FILE_SOUND,
    GP_DRIVER_FILE_FOREIGN,  /* For another processor or word size: the loader passes over it. */
    GP_DRIVER_FILE_INVALID,  /* The loader stops at it. */
    GP_DRIVER_FILE_TRUNCATED /* The loader may crash on it. */
} gp_driver_file_state;

typedef struct {
    const char *path; /* A bare name stands for the loader's own choice. */
    const char *real_path;
    gp_driver_file_state state;
    bool on_loader_path;
} gp_driver_file;

/* In the order in which they are tried. */
typedef struct {
    gp_driver_file *items;
    size_t count;
} gp_driver_files;

/* The asking side of one conversation with a library that has loaded. */
typedef struct {
    gp_text records;
    void (*flush)(gp_text *records, void *data); /* Called before each call into the driver. */
    void *data;
    bool free_memory, launch; /* They were asked for. */
    void *library;
    const char *path;
    bool incomplete; /* A required function is missing. */
} gp_driver_session;

typedef void gp_driver_search(gp_context *context, const gp_settings *settings,
                              gp_driver_files *files);

/* What a back end says about its library. */
typedef struct {
    const char *name;      /* In a capture, on every system. */
    const char *file_name; /* NULL on a system where it is not asked. */
    const char *command;   /* Names the protocol and its version, as a command of the program. */
    /* The vendor's own places. Programs are linked to look in the first before the loader's cache;
     * the others follow the system's folders. Either may be NULL. */
    gp_driver_search *search_first, *search_last;
    void (*query)(gp_driver_session *session);
    const char *(*name_of_error)(int64_t code); /* NULL for a code that it does not know. */
    bool errors_in_hex;                         /* As its header writes them. */
} gp_driver;

/* driver_file*.c */
GP_INTERNAL gp_driver_file_state gp_driver_file_examine(const char *path);
GP_INTERNAL const char *gp_driver_file_state_text(gp_driver_file_state state);
/* Adds the file if it exists. */
GP_INTERNAL void gp_driver_files_add(gp_context *context, gp_driver_files *files, const char *path,
                                     bool on_loader_path);

/* driver_find*.c. The second is the first without a capture. */
GP_INTERNAL gp_driver_files gp_driver_find(gp_context *context, const gp_settings *settings,
                                           const gp_driver *driver);
GP_INTERNAL gp_driver_files gp_driver_search_system(gp_context *context,
                                                    const gp_settings *settings,
                                                    const gp_driver *driver);

/* Returns the records of one conversation with the first of the files that loads. `child` is what
 * the program does when it is given the driver's command. */
GP_INTERNAL const char *gp_driver_ask(gp_context *context, const gp_settings *settings,
                                      const gp_driver *driver, const gp_driver_files *files,
                                      void (*child)(gp_strings command));
/* The child's whole life. The command is: program, the driver's command, depth, files. */
GP_INTERNAL GP_NORETURN void gp_driver_child(const gp_driver *driver, gp_strings command);

GP_INTERNAL void gp_driver_converse(gp_driver_session *session, const gp_driver *driver,
                                    gp_strings files);
GP_INTERNAL gp_function gp_driver_bind(gp_driver_session *session, const char *name, bool required);
GP_INTERNAL void gp_driver_say(gp_driver_session *session, const char *key, const char *value);
GP_INTERNAL void gp_driver_say_number(gp_driver_session *session, const char *key, int64_t value);
/* Names the call that comes next, in case it never returns. */
GP_INTERNAL void gp_driver_step(gp_driver_session *session, const char *step);
/* Records the failure unless the code is 0. */
GP_INTERNAL bool gp_driver_succeeded(gp_driver_session *session, const char *call, int64_t code);

typedef struct {
    int64_t index, free_memory;
    struct {
        gp_record *items;
        size_t count;
    } facts;
} gp_driver_device;

typedef struct {
    const char *tried;        /* The file that was last opened, as it was asked for. */
    const char *path;         /* The file that was really loaded. */
    const char *real_path;    /* The same with links resolved: its name often has the version. */
    const char *load_problem; /* Why an existing file did not load. */
    const char *step;         /* The last call that was begun. */
    const char *failed_call, *error_name;
    int64_t version, error_code, offered;
    struct {
        gp_driver_device *items;
        size_t count;
    } devices;
    bool finished, timed_out;
    bool launches;           /* It went on to run a test kernel on each device. */
    const char *death;       /* How the child ended early. */
    const char *printed;     /* The last that it printed then. */
    const char *not_started; /* Why there was no child. */
} gp_driver_answer;

GP_INTERNAL gp_driver_answer gp_driver_answer_read(gp_context *context, const gp_driver *driver,
                                                   const char *records);
/* The last value that was said under the key, or NULL. */
GP_INTERNAL const char *gp_driver_fact(const gp_driver_device *device, const char *key);
/* Reads "<first> <second>", and returns the first. */
GP_INTERNAL int64_t gp_read_number_pair(const char *value, int64_t *second);

#endif
