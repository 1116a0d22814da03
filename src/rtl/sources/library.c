#include "rtl/sources/library.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/folder_walk.h"
#include "rtl/sources/stubs.h"

struct known_path {
    const char *path;
    struct known_path *next;
};

void rtl_library_init(struct rtl_library *library, struct arena *arena, struct inputs *files_read)
{
    struct map empty = {.arena = arena};
    *library = (struct rtl_library){.arena = arena,
                                    .files_read = files_read,
                                    .defines = {.arena = arena},
                                    .units = {empty, empty, empty},
                                    .by_identity = empty,
                                    .by_file_name = empty,
                                    .by_staged_name = empty,
                                    .stubs = empty,
                                    .sought = empty,
                                    .open_folders = empty};
}

struct rtl_file *rtl_library_new_file(struct rtl_library *library, const char *path,
                                      struct bytes text)
{
    struct rtl_file *file = NEW(library->arena, struct rtl_file);
    file->path = path;
    file->text = text;
    rtl_file_scan_units(library->arena, file);
    return file;
}

static void index_units(struct rtl_library *library, struct rtl_file *file)
{
    PUSH(library->arena, library->files, file);
    EACH (unit, file->units) {
        struct unit *last = map_add(&library->units[unit->kind], unit->name, unit);
        while (last && last->rival)
            last = last->rival;
        /* Twice in one file is the two arms of an `ifdef. */
        if (last && last->file != file)
            last->rival = unit;
    }
}

static void remember_path(struct rtl_library *library, const char *path)
{
    struct known_path *known = NEW(library->arena, struct known_path);
    known->path = path;
    struct known_path *first = map_add(&library->by_file_name, path_name(path), known);
    if (first) {
        known->next = first->next;
        first->next = known;
    }
}

/* Returns NULL, with errno set, if the file cannot be read. */
static struct rtl_file *load(struct rtl_library *library, const char *path, bool offers_units)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    inputs_note(library->files_read, path);
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    struct map_entry *entry =
        map_entry(&library->by_identity, (const char *)identity, sizeof identity);
    if (entry->value)
        return entry->value;

    struct bytes text;
    errno = file_try_read(library->arena, path, &text);
    if (errno)
        return NULL;
    entry->value = rtl_library_new_file(library, path, text);
    if (offers_units)
        index_units(library, entry->value);
    return entry->value;
}

static void add_file(struct rtl_library *library, const char *path)
{
    struct rtl_file *file = load(library, path, true);
    if (!file)
        guard_fail(library->arena->guard, "%s: cannot be read: %s", path,
                   error_text(library->arena, errno));
    file->is_listed = true;
    remember_path(library, path);
}

static void add_folder(struct rtl_library *library, const char *folder)
{
    PUSH(library->arena, library->roots, folder);
    struct folder_listing listing = folder_walk(library->arena, folder);
    /* A new file in any of them could define a module again. */
    EACH (path, listing.folders)
        inputs_note(library->files_read, *path);
    EACH (path, listing.files) {
        remember_path(library, *path);
        if (has_hdl_extension(*path))
            load(library, *path, true);
    }
}

void rtl_library_add_path(struct rtl_library *library, const char *path)
{
    struct stat status;
    library->has_user_rtl = true;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        add_folder(library, path);
    else
        add_file(library, path);
}

void rtl_library_finish(struct rtl_library *library)
{
    if (library->defines.size == 0)
        return;
    struct rtl_file *file = rtl_library_new_file(
        library, "<defines>", (struct bytes){library->defines.data, library->defines.size});
    file->is_listed = true;
    index_units(library, file);
    struct rtl_file **files = library->files.items;
    memmove(files + 1, files, (library->files.count - 1) * sizeof(struct rtl_file *));
    files[0] = file;
}

static struct rtl_file *stub_at(struct rtl_library *library, const char *path)
{
    struct rtl_file *file = map_get(&library->stubs, path);
    if (file)
        return file;
    const struct embedded_file *stub = embedded_find(embedded_stubs, path);
    if (!stub->path)
        return NULL;
    file = rtl_library_new_file(library, str_format(library->arena, "<stub>/%s", path), stub->text);
    file->is_stub = true;
    map_add(&library->stubs, path, file);
    return file;
}

struct rtl_file *rtl_library_stub(struct rtl_library *library, const struct node *node)
{
    return node->hardware.stub ? stub_at(library, node->hardware.stub) : NULL;
}

static bool path_ends_with(const char *path, const char *tail)
{
    while (str_after(tail, "./") || str_after(tail, "../"))
        tail = strchr(tail, '/') + 1;
    size_t size = strlen(path), tail_size = strlen(tail);
    return str_ends_with(path, tail) && (size == tail_size || path[size - tail_size - 1] == '/');
}

/* 2 if the node lists the file's path, 1 if only its name. */
static int how_listed(const struct node *node, const struct rtl_file *file)
{
    int best = 0;
    if (!node)
        return 0;
    EACH (listed, node->hardware.files) {
        if (path_ends_with(file->path, listed->text) || path_ends_with(listed->text, file->path))
            best = 2;
        else if (best == 0 && str_equal(path_name(file->path), path_name(listed->text)))
            best = 1;
    }
    return best;
}

/* To Verilator, an include folder is also a library of files named after their modules. */
static void seek_in_include_folders(struct rtl_library *library, struct use use)
{
    static const char *const extensions[] = {"v", "sv"};
    if (!library->include_folders.count || map_add(&library->sought, use.name, library))
        return;
    EACH (folder, library->include_folders) {
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            const char *name = str_format(library->arena, "%s.%s", use.name, extensions[i]);
            struct rtl_file *file = load(library, path_join(library->arena, *folder, name), false);
            if (file && rtl_file_provides(file, use)) {
                index_units(library, file);
                return;
            }
        }
    }
}

const struct unit *rtl_library_find(struct rtl_library *library, struct use use,
                                    const struct node *node, bool *is_ambiguous)
{
    if (use.kind == UNIT_MODULE && !map_get(&library->units[use.kind], use.name))
        seek_in_include_folders(library, use);
    const struct unit *first = map_get(&library->units[use.kind], use.name), *best = first;
    *is_ambiguous = false;
    if (!first || !first->rival)
        return first;
    int best_rank = -1;
    for (const struct unit *unit = first; unit; unit = unit->rival) {
        int listed = how_listed(node, unit->file);
        /* A copy that Verilator cannot read is the last choice, unless the node asks for it. */
        int rank = 2 * listed + !unit->file->broken;
        if (rank >= best_rank)
            *is_ambiguous = rank == best_rank;
        /* As in Verilator, a file that was named comes before one in a folder. */
        if (rank > best_rank ||
            (rank == best_rank && unit->file->is_listed && !best->file->is_listed)) {
            best = unit;
            best_rank = rank;
        }
    }
    return best;
}

static bool is_present(const struct rtl_library *library, const char *folder, const char *name)
{
    return inputs_note(library->files_read, path_join(library->arena, folder, name));
}

bool rtl_library_has_path(const struct rtl_library *library, const char *path)
{
    if (map_get(&library->by_file_name, path_name(path)))
        return true;
    EACH (folder, library->include_folders)
        if (is_present(library, *folder, path))
            return true;
    EACH (folder, library->roots)
        if (is_present(library, *folder, path))
            return true;
    return is_present(library, ".", path);
}

/* A file that appears here later would come before the one that is found now. */
static struct rtl_file *look_in(struct rtl_library *library, const char *folder, const char *name)
{
    const char *path = path_join(library->arena, folder, name);
    struct rtl_file *file = load(library, path, false);
    if (!file)
        inputs_note_absent(library->files_read, path);
    return file;
}

/* Where Verilator would look comes first. Then anywhere in the folders that the user gave. */
static struct rtl_file *find_include(struct rtl_library *library, const struct rtl_file *from,
                                     const char *name)
{
    struct rtl_file *file = NULL;
    if (from->is_stub)
        return stub_at(library, name);
    EACH (folder, library->include_folders)
        if ((file = look_in(library, *folder, name)))
            return file;
    if ((file = look_in(library, path_folder(library->arena, from->path), name)))
        return file;
    for (const struct known_path *known = map_get(&library->by_file_name, path_name(name)); known;
         known = known->next)
        if (path_ends_with(known->path, name) && (file = load(library, known->path, false)))
            return file;
    return load(library, name, false);
}

static bool add_prelude(struct rtl_library *library, struct rtl_file *file,
                        struct rtl_file *prelude)
{
    EACH (known, file->preludes)
        if (*known == prelude)
            return false;
    PUSH(library->arena, file->preludes, prelude);
    return true;
}

/* A macro holds for the rest of a list of files. Those in a folder have no order. */
static void resolve_condition(struct rtl_library *library, struct rtl_file *file, const char *name)
{
    struct use macro = {UNIT_MACRO, name};
    if (file->is_stub || !map_get(&library->units[UNIT_MACRO], name) ||
        rtl_file_provides(file, macro))
        return;
    EACH (earlier, library->files) {
        if (*earlier == file && file->is_listed)
            return;
        if ((*earlier)->is_listed && rtl_file_provides(*earlier, macro))
            add_prelude(library, file, *earlier);
    }
}

bool rtl_library_supply_global(struct rtl_library *library, struct rtl_file *file, const char *name)
{
    EACH (other, library->files) {
        const char *dot = strrchr((*other)->path, '.');
        /* A header counts only where it is included. */
        if (*other != file && dot && str_in_words(dot, ".sv .v .SV .V") &&
            rtl_file_declares_global(*other, name))
            return add_prelude(library, file, *other);
    }
    return false;
}

void rtl_library_resolve_includes(struct rtl_library *library, struct rtl_file *file)
{
    if (file->includes_resolved)
        return;
    file->includes_resolved = true;
    rtl_file_scan_uses(library->arena, file);
    EACH (include, file->includes)
        include->file = find_include(library, file, include->name);
    EACH (name, file->conditions)
        resolve_condition(library, file, *name);
}

void rtl_library_note_open_folder(struct rtl_library *library, const char *folder)
{
    struct stat status;
    if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
        inputs_note_absent(library->files_read, folder);
        return;
    }
    if (map_add(&library->open_folders, folder, folder))
        return;
    struct folder_listing listing = folder_walk(library->arena, folder);
    inputs_note(library->files_read, folder);
    EACH (path, listing.files)
        if (has_hdl_extension(*path))
            inputs_note(library->files_read, *path);
}

struct loc rtl_file_loc(struct sources *sources, struct rtl_file *file, uint32_t line,
                        uint32_t column)
{
    if (!file->source)
        file->source = sources_add(sources, file->path, file->text);
    return (struct loc){line, column ? column : 1, 1, file->source};
}
