#include "rtl/sources/sources.h"

#include <errno.h>
#include <strings.h>

#include "base/file.h"
#include "base/folder_walk.h"
#include "rtl/sources/stubs.h"
#include "rtl/sources/sv_tokens.h"

#define VHDL_EXTENSIONS ".vhd .vhdl .VHD .VHDL"

struct rtl_sources *rtl_sources_new(struct arena *arena)
{
    struct map empty = {.arena = arena};
    struct rtl_sources *sources = NEW(arena, struct rtl_sources);
    *sources = (struct rtl_sources){.arena = arena,
                                    .inputs = {.paths = empty},
                                    .units = {empty, empty, empty},
                                    .by_path = empty,
                                    .by_identity = empty,
                                    .by_file_name = empty,
                                    .memory_files = empty};
    return sources;
}

/* Verilator drops every CR, so where lines end in that alone, a comment would run on for ever. */
static void mend_line_ends(struct arena *arena, struct bytes *text)
{
    char *copy = NULL;
    const char *end = text->data + text->size;
    for (const char *at = text->data; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at[1] == '\n' || str_after(at, "\r\r\n"))
            continue;
        copy = copy ? copy : str_copy(arena, text->data, text->size);
        copy[at - text->data] = '\n';
    }
    text->data = copy ? copy : text->data;
}

static bool narrow_utf16(struct arena *arena, struct bytes *text)
{
    if (!str_after(text->data, "\xFF\xFE") && !str_after(text->data, "\xFE\xFF"))
        return false;
    struct text narrow = {.arena = arena};
    for (size_t i = 2; i < text->size; i++)
        text_add_bytes(&narrow, text->data + i, text->data[i] != 0);
    *text = (struct bytes){text_string(&narrow), narrow.size};
    return true;
}

void rtl_file_insist_on_utf8(struct arena *arena, const struct rtl_file *file)
{
    if (file->is_utf16)
        guard_fail(arena->guard, "%s: is UTF-16, which Verilator cannot read; save it as UTF-8",
                   file->path);
}

struct rtl_file *rtl_file_in_memory(struct arena *arena, const char *path, struct bytes text)
{
    struct rtl_file *file = NEW(arena, struct rtl_file);
    bool is_utf16 = narrow_utf16(arena, &text);
    mend_line_ends(arena, &text);
    /* Verilator takes a byte-order mark only at the start of the outermost file. */
    if (str_after(text.data, "\uFEFF"))
        text = (struct bytes){text.data + strlen("\uFEFF"), text.size - strlen("\uFEFF")};
    *file = (struct rtl_file){.path = path, .text = text, .is_utf16 = is_utf16, .is_copied = true};
    rtl_file_scan_units(arena, file);
    return file;
}

static _Noreturn void fail_to_read(struct arena *arena, const char *path, int error)
{
    guard_fail(arena->guard, "%s: cannot be read: %s", path, error_text(arena, error));
}

struct rtl_file *rtl_sources_load(struct rtl_sources *sources, const char *path)
{
    struct arena *arena = sources->arena;
    struct stat status;
    struct rtl_file *file = map_get(&sources->by_path, path);
    if (file || stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return file;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    struct map_entry *entry =
        map_entry(&sources->by_identity, (const char *)identity, sizeof identity);
    if (!entry->value) {
        struct bytes text;
        int error = file_try_read(arena, path, &text);
        if (error)
            fail_to_read(arena, path, error);
        file = rtl_file_in_memory(arena, str_format(arena, "%s", path), text);
        file->is_copied = file->text.data != text.data || !S_ISREG(status.st_mode);
        file->changed = status.st_ctim;
        entry->value = file;
    }
    map_add(&sources->by_path, path, entry->value);
    return entry->value;
}

struct rtl_file *rtl_file_for_top(struct rtl_sources *sources, struct arena *arena,
                                  const char *path)
{
    const struct rtl_file *known =
        !str_equal(path, "-") && file_is_regular(path) ? rtl_sources_load(sources, path) : NULL;
    struct rtl_file *file =
        rtl_file_in_memory(arena, known ? known->path : path, file_read(arena, path));
    rtl_file_insist_on_utf8(arena, file);
    return file;
}

static void index_units(struct rtl_sources *sources, struct rtl_file *file)
{
    PUSH(sources->arena, sources->files, file);
    EACH (unit, file->units) {
        struct unit *last = map_add(&sources->units[unit->kind], unit->name, unit);
        if (!last || unit->kind == UNIT_MACRO)
            continue;
        while (last->rival)
            last = last->rival;
        /* Twice in one file is the two arms of an `ifdef. */
        if (last->file != file) {
            last->rival = unit;
            sources->has_rivals = true;
        }
    }
}

static void remember_path(struct rtl_sources *sources, const char *path)
{
    const char *name = path_name(path);
    struct map_entry *entry = map_entry(&sources->by_file_name, name, strlen(name));
    if (!entry->value)
        entry->value = NEW(sources->arena, struct strings);
    PUSH(sources->arena, *(struct strings *)entry->value, path);
    if (has_extension(path, VHDL_EXTENSIONS))
        PUSH(sources->arena, sources->vhdl_paths, path);
}

void rtl_sources_add_file(struct rtl_sources *sources, const char *path, enum file_origin origin)
{
    remember_path(sources, path);
    if (origin <= FILE_IN_FOLDER && !has_hdl_extension(path))
        return;
    inputs_note(&sources->inputs, path);
    struct rtl_file *file = rtl_sources_load(sources, path);
    if (!file)
        fail_to_read(sources->arena, path, errno);
    if (has_extension(path, VHDL_EXTENSIONS " .hex .mem .dat .mif .coe"))
        return;
    if (file->origin == FILE_SOUGHT)
        index_units(sources, file);
    if (file->origin < FILE_NAMED && origin >= FILE_NAMED)
        PUSH(sources->arena, sources->named, file);
    file->origin = origin > file->origin ? origin : file->origin;
}

void rtl_sources_add_folder(struct rtl_sources *sources, const char *path, enum file_origin origin)
{
    PUSH(sources->arena, sources->roots, path);
    struct folder_listing listing = folder_walk(sources->arena, path);
    /* A new file in any of them could define a module again. */
    EACH (folder, listing.folders)
        inputs_note(&sources->inputs, *folder);
    EACH (file, listing.files)
        rtl_sources_add_file(sources, *file, origin);
}

void rtl_sources_add_path(struct rtl_sources *sources, const char *path)
{
    sources->has_user_rtl = true;
    if (path_is_folder(path))
        rtl_sources_add_folder(sources, path, FILE_IN_FOLDER);
    else
        rtl_sources_add_file(sources, path, FILE_NAMED);
}

struct rtl_file *rtl_sources_stub(struct rtl_sources *sources, const char *path)
{
    const struct embedded_file *stub = embedded_find(embedded_stubs, path);
    if (!stub->path)
        return NULL;
    const char *shown = str_format(sources->arena, "<stub>/%s", path);
    struct rtl_file *file = map_get(&sources->by_path, shown);
    if (!file) {
        file = rtl_file_in_memory(sources->arena, shown, stub->text);
        file->is_stub = true;
        map_add(&sources->by_path, shown, file);
    }
    return file;
}

static bool path_ends_with(const char *path, const char *tail)
{
    while (str_after(tail, "./") || str_after(tail, "../"))
        tail = strchr(tail, '/') + 1;
    size_t size = strlen(path), tail_size = strlen(tail);
    return str_ends_with(path, tail) && (size == tail_size || path[size - tail_size - 1] == '/');
}

/* 2 if the file's path is among them, 1 if only its name. */
static int preference(struct strings preferred, const struct rtl_file *file)
{
    int best = 0;
    EACH (path, preferred) {
        if (path_ends_with(file->path, *path) || path_ends_with(*path, file->path))
            return 2;
        best |= str_equal(path_name(file->path), path_name(*path));
    }
    return best;
}

const struct unit *rtl_sources_find(const struct rtl_sources *sources, struct use use,
                                    struct strings preferred, bool *is_ambiguous)
{
    const struct unit *first = map_get(&sources->units[use.kind], use.name), *best = first;
    int best_rank = -1;
    *is_ambiguous = false;
    for (const struct unit *unit = first; unit && first->rival; unit = unit->rival) {
        enum file_origin origin = unit->file->origin;
        int rank = origin >= FILE_LIBRARY   ? (int)origin
                   : origin == FILE_BELOW_Y ? 0
                                            : 1 + preference(preferred, unit->file);
        if (rank >= best_rank)
            *is_ambiguous = rank == best_rank;
        if (rank > best_rank || (rank == best_rank && origin > best->file->origin)) {
            best = unit;
            best_rank = rank;
        }
    }
    return best;
}

struct rtl_file *rtl_sources_find_module(struct rtl_sources *sources, const char *name,
                                         struct strings preferred)
{
    bool is_ambiguous;
    const struct unit *unit =
        rtl_sources_find(sources, (struct use){UNIT_MODULE, name}, preferred, &is_ambiguous);
    if (unit && unit->file->origin > FILE_BELOW_Y)
        return unit->file;
    const char *path = search_path_find(sources->arena, &sources->search, name, NULL);
    if (path && (sources->has_list || sources->search.folders.count))
        return rtl_sources_load(sources, path);
    return unit ? unit->file : NULL;
}

static bool is_vhdl_word(struct token token, const char *word)
{
    return token.size == strlen(word) && strncasecmp(token.start, word, token.size) == 0;
}

const char *rtl_sources_find_entity(struct rtl_sources *sources, const char *name)
{
    EACH (path, sources->vhdl_paths) {
        const struct rtl_file *file = rtl_sources_load(sources, *path);
        for (const char *at = file ? file->text.data : ""; (at = strcasestr(at, "entity")); at++) {
            struct lexer lexer = {at + strlen("entity"), file->text.data + file->text.size, 1};
            if (is_vhdl_word(lexer_next(&lexer), name) && is_vhdl_word(lexer_next(&lexer), "is"))
                return *path;
        }
    }
    return NULL;
}

const char *rtl_sources_find_by_tail(const struct rtl_sources *sources, const char *tail)
{
    const struct strings *paths = map_get(&sources->by_file_name, path_name(tail));
    if (paths)
        EACH (path, *paths)
            if (path_ends_with(*path, tail))
                return *path;
    return NULL;
}

const char *rtl_sources_find_path(struct rtl_sources *sources, const char *path,
                                  struct inputs *tried)
{
    const char *found = rtl_sources_find_by_tail(sources, path);
    if (!found)
        found = rtl_sources_find_by_tail(sources, path_name(path));
    if (!found)
        found = search_path_find(sources->arena, &sources->search, path, tried);
    EACH (root, sources->roots)
        if (!found && file_is_regular(path_join(sources->arena, *root, path)))
            found = path_join(sources->arena, *root, path);
    if (found)
        inputs_note(tried, found);
    return found;
}
