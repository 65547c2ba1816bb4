/* From the paths that were named to the files in them. */
#include "inspect/inspection.h"

#include "os/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The same file has the same inode, size and time of change by whichever path it is reached. */
typedef struct {
    int64_t inode, size, changed_ns;
    bool is_taken;
} file_identity;

typedef struct {
    gp_inspection *inspection;
    file_identity *seen; /* A hash table. */
    size_t seen_count, seen_capacity;
} path_walk;

static file_identity *slot_of_file(const path_walk *walk, file_identity file) {
    uint64_t hash = (uint64_t)(file.inode ^ file.changed_ns) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    for (;; hash++) {
        file_identity *slot = &walk->seen[hash % walk->seen_capacity];
        if (!slot->is_taken || (slot->inode == file.inode && slot->size == file.size &&
                                slot->changed_ns == file.changed_ns))
            return slot;
    }
}

static bool is_first_visit(path_walk *walk, const gp_file_info *info) {
    gp_context *context = walk->inspection->context;
    if (2 * walk->seen_count >= walk->seen_capacity) {
        path_walk old = *walk;
        walk->seen_capacity = 2 * old.seen_capacity + 64;
        walk->seen = gp_allocate(context, walk->seen_capacity, sizeof *walk->seen);
        for (size_t i = 0; i < old.seen_capacity; i++)
            if (old.seen[i].is_taken)
                *slot_of_file(walk, old.seen[i]) = old.seen[i];
    }
    file_identity file = {info->inode, info->size, info->changed_ns, true};
    file_identity *slot = slot_of_file(walk, file);
    if (slot->is_taken)
        return false;
    *slot = file;
    walk->seen_count++;
    return true;
}

static void visit_file(gp_inspection *inspection, const char *path, int64_t size,
                       bool is_in_folder) {
    unsigned char block[GP_BLOCK_SIZE];
    gp_allowance allowance = gp_allowance_for((uint64_t)size);
    gp_source source = gp_source_of_file(path, block, &allowance);
    gp_inspect_input(inspection, path, (gp_input){&source, 0, (uint64_t)size}, is_in_folder);
    gp_source_close(&source);
}

static void visit_path(path_walk *walk, const char *path, bool is_in_folder) {
    gp_inspection *inspection = walk->inspection;
    gp_context *context = inspection->context;
    errno = 0;
    gp_file_info info = gp_file_inspect(path);
    if (info.type == GP_ABSENT) {
        /* A link that leads nowhere holds no code. */
        if (!is_in_folder || (errno != ENOENT && errno != ELOOP))
            gp_note_unreadable(inspection, path, strerror(errno));
        return;
    }
    if (info.type == GP_SPECIAL_FILE && !is_in_folder)
        gp_note_unreadable(inspection, path, "it is not a regular file or a folder");
    /* A link to a folder could lead anywhere, even to the root. */
    if (info.type == GP_SPECIAL_FILE ||
        (info.type == GP_FOLDER && is_in_folder && gp_link_read(context, path)) ||
        !is_first_visit(walk, &info))
        return;
    if (info.type == GP_REGULAR_FILE) {
        visit_file(inspection, path, info.size, is_in_folder);
        return;
    }
    errno = 0;
    gp_strings names = gp_folder_list_sorted(context, path);
    if (!names.count && errno)
        gp_note_unreadable(inspection, path, strerror(errno));
    for (size_t i = 0; i < names.count; i++)
        visit_path(walk, gp_path_join(context, path, names.items[i]), true);
}

static int compare_findings(const void *one_finding, const void *other_finding) {
    const gp_code_finding *one = one_finding, *other = other_finding;
    int order = strcmp(one->path, other->path);
    return order ? order : one->backend - other->backend;
}

static void merge_into_folder(gp_context *context, gp_code_finding *folder,
                              const gp_code_finding *file) {
    gp_built_code *all = &folder->groups.items->code;
    for (size_t i = 0; i < file->groups.count; i++) {
        const gp_built_code *code = &file->groups.items[i].code;
        gp_archs_merge(context, &all->archs, &code->archs);
        all->toolkit = code->toolkit > all->toolkit ? code->toolkit : all->toolkit;
        all->min_driver = code->min_driver > all->min_driver ? code->min_driver : all->min_driver;
    }
    folder->groups.count = folder->groups.items->count = 1;
}

/* A library such as rocBLAS keeps a file for each chip in one folder, and loads the one that fits.
 * So those files together are one part. */
static void join_kernel_folders(gp_inspection *inspection) {
    gp_code_finding *findings = inspection->findings.items;
    size_t kept = 0;
    for (size_t i = 0; i < inspection->findings.count; i++) {
        gp_code_finding finding = findings[i];
        if (!kept || !finding.is_kernel_folder || !findings[kept - 1].is_kernel_folder ||
            compare_findings(&findings[kept - 1], &finding))
            findings[kept++] = finding;
        if (finding.is_kernel_folder)
            merge_into_folder(inspection->context, &findings[kept - 1], &finding);
    }
    inspection->findings.count = kept;
}

void gp_inspect_paths(gp_inspection *inspection, gp_strings paths) {
    path_walk walk = {.inspection = inspection};
    for (size_t i = 0; i < paths.count; i++)
        visit_path(&walk, paths.items[i], false);
    gp_progress_end(inspection);
    if (inspection->findings.count)
        qsort(inspection->findings.items, inspection->findings.count, sizeof(gp_code_finding),
              compare_findings);
    join_kernel_folders(inspection);
}
