#include "rtl/sources/selection.h"

#include "base/file.h"

struct choices rtl_choices_for(struct arena *arena, struct rtl_sources *sources, const char *module,
                               struct strings preferred)
{
    struct choices choices = {0};
    struct map seen = {.arena = arena};
    LIST(struct use) uses = {0};
    if (sources->has_rivals)
        PUSH(arena, uses, (struct use){UNIT_MODULE, module});
    sources->visit++;
    while (uses.count) {
        struct use use = uses.items[--uses.count];
        struct choice choice;
        choice.unit = rtl_sources_find(sources, use, preferred, &choice.is_ambiguous);
        if (!choice.unit)
            continue;
        const struct unit *first = map_get(&sources->units[use.kind], use.name);
        if (first->rival && choice.unit->file->origin > FILE_BELOW_Y &&
            !map_add(&seen, use.name, first))
            PUSH(arena, choices, choice);
        struct rtl_file *file = choice.unit->file;
        if (file->visit == sources->visit)
            continue;
        file->visit = sources->visit;
        rtl_file_scan_uses(sources->arena, file);
        EACH (inner, file->uses)
            if (map_get(&sources->units[inner->kind], inner->name) &&
                !rtl_file_provides(file, *inner))
                PUSH(arena, uses, *inner);
    }
    return choices;
}

bool rtl_choices_merge(struct map *chosen, struct choices choices)
{
    EACH (choice, choices) {
        const struct unit *earlier = map_get(chosen, choice->unit->name);
        if (earlier && earlier != choice->unit)
            return false;
    }
    EACH (choice, choices)
        map_add(chosen, choice->unit->name, choice->unit);
    return true;
}

/* A file whose needs are being followed: its preludes, its includes, and then its uses. */
struct step {
    struct rtl_file *file;
    size_t next;
    bool is_included;
};

struct header {
    const char *name, *path;
    bool is_beside; /* the file that includes it */
};

struct walk {
    struct arena *arena;
    struct rtl_sources *sources;
    const struct selection_request *request;
    struct map *includers; /* by path, the given file that each header is read within */
    struct selection selection;
    struct map given; /* the paths of the selection's files */
    LIST(struct step) path;
    struct rtl_files modules;    /* which may come in any order */
    LIST(struct header) headers; /* that the user's search path does not lead to */
    struct strings open_folders; /* of files with an include whose name a macro gives */
};

static void enter(struct walk *walk, struct rtl_file *file, bool is_included)
{
    if (!file || map_get(walk->request->left_out, file->path))
        return;
    if (is_included ? file->visit == walk->sources->visit
                    : map_add(&walk->given, file->path, file) != NULL)
        return;
    file->visit = walk->sources->visit;
    rtl_file_scan_uses(walk->sources->arena, file);
    if (file->has_computed_include)
        PUSH(walk->arena, walk->open_folders, path_folder(walk->arena, file->path));
    PUSH(walk->arena, walk->path, (struct step){file, 0, is_included});
}

static struct rtl_file *find_header(struct walk *walk, const struct rtl_file *from,
                                    const char *name)
{
    struct rtl_sources *sources = walk->sources;
    if (from->is_stub)
        return NULL;
    const char *path = search_path_find(walk->arena, &sources->search, name, NULL);
    const char *beside = path_join(walk->arena, path_folder(walk->arena, from->path), name);
    /* Without a list, the working folder is only the last resort. */
    if (path && (sources->has_list || !str_equal(path, name)))
        return rtl_sources_load(sources, path);
    bool is_beside = file_is_regular(beside);
    const char *found = is_beside ? beside : rtl_sources_find_by_tail(sources, name);
    if (found && name[0] != '/')
        PUSH(walk->arena, walk->headers, (struct header){name, found, is_beside});
    path = found ? found : path;
    return path ? rtl_sources_load(sources, path) : NULL;
}

static void enter_header(struct walk *walk, struct rtl_file *header)
{
    size_t outer = walk->path.count - 1;
    while (outer && walk->path.items[outer].is_included)
        outer--;
    if (header)
        map_add(walk->includers, header->path, walk->path.items[outer].file);
    enter(walk, header, true);
}

static void follow_use(struct walk *walk, const struct rtl_file *file, struct use use)
{
    bool is_ambiguous;
    const struct unit *unit = map_get(walk->request->chosen, use.name);
    if (!unit || unit->kind != use.kind)
        unit = rtl_sources_find(walk->sources, use, (struct strings){0}, &is_ambiguous);
    if (!unit || file->is_stub || rtl_file_provides(file, use) ||
        rtl_file_provides(walk->request->root, use) || unit->file->origin >= FILE_LIBRARY)
        return;
    /* Verilator finds this one itself, or else says that it cannot. */
    if (unit->file->origin == FILE_BELOW_Y) {
        if (use.kind == UNIT_MODULE)
            enter(walk, rtl_sources_find_module(walk->sources, use.name, (struct strings){0}),
                  true);
        return;
    }
    if (use.kind == UNIT_MODULE)
        PUSH(walk->arena, walk->modules, unit->file);
    else if (map_get(walk->includers, unit->file->path))
        enter(walk, map_get(walk->includers, unit->file->path), false);
    else
        enter(walk, unit->file, false);
}

static void walk_from(struct walk *walk, struct rtl_file *start)
{
    static const struct rtl_files none;
    enter(walk, start, false);
    while (walk->path.count) {
        struct step *step = &walk->path.items[walk->path.count - 1];
        struct rtl_file *file = step->file;
        const struct rtl_files *preludes = map_get(walk->request->preludes, file->path);
        preludes = preludes ? preludes : &none;
        size_t next = step->next++, headers_end = preludes->count + file->includes.count;
        if (next < preludes->count) {
            enter(walk, preludes->items[next], false);
        } else if (next < headers_end) {
            enter_header(walk,
                         find_header(walk, file, file->includes.items[next - preludes->count]));
        } else if (next < headers_end + file->uses.count) {
            follow_use(walk, file, file->uses.items[next - headers_end]);
        } else {
            if (!step->is_included)
                PUSH(walk->arena, walk->selection.files, file);
            walk->path.count--;
        }
    }
}

/* Verilator keeps the first definition that it reads. */
static bool is_passed_over(const struct walk *walk, const struct rtl_file *file)
{
    EACH (unit, file->units) {
        const struct unit *chosen = map_get(walk->request->chosen, unit->name);
        if (file->origin == FILE_NAMED && chosen && chosen->file != file)
            return true;
    }
    return false;
}

static void add_folder(struct walk *walk, struct map *known, const char *folder)
{
    if (!map_add(known, folder, walk))
        PUSH(walk->arena, walk->selection.search.folders, folder);
}

/* The folder from which the name leads to the header. */
static const char *folder_for(struct arena *arena, const struct header *header)
{
    size_t size = strlen(header->path), name_size = strlen(header->name);
    if (!str_ends_with(header->path, header->name))
        return path_folder(arena, header->path);
    return size > name_size
               ? str_copy(arena, header->path, size - name_size - (size > name_size + 1))
               : ".";
}

static void extend_search_path(struct walk *walk, bool serves_headers_beside)
{
    const struct rtl_sources *sources = walk->sources;
    struct map known = {.arena = walk->arena};
    walk->selection.search = (struct search_path){.extensions = sources->search.extensions};
    EACH (folder, sources->search.folders)
        add_folder(walk, &known, *folder);
    if (sources->has_list)
        add_folder(walk, &known, ".");
    EACH (header, walk->headers)
        if (serves_headers_beside || !header->is_beside)
            add_folder(walk, &known, folder_for(walk->arena, header));
    EACH (folder, walk->open_folders)
        add_folder(walk, &known, *folder);
    if (walk->open_folders.count)
        EACH (folder, sources->roots)
            add_folder(walk, &known, *folder);
}

/* One search path cannot serve two files that each have a "defs.svh" beside them. */
static bool finds_all_headers(struct walk *walk)
{
    EACH (header, walk->headers) {
        const char *path =
            search_path_find(walk->arena, &walk->selection.search, header->name, NULL);
        if (header->is_beside && (!path || rtl_sources_load(walk->sources, path) !=
                                               rtl_sources_load(walk->sources, header->path)))
            return false;
    }
    return true;
}

static struct walk walk_all(struct arena *arena, struct rtl_sources *sources,
                            const struct selection_request *request, struct map *includers)
{
    struct walk walk = {arena, sources, request, includers, .given = {.arena = arena}};
    sources->visit++;
    EACH (file, sources->named) {
        if (str_equal((*file)->path, request->root->path))
            walk_from(&walk, request->root);
        else if (!is_passed_over(&walk, *file))
            walk_from(&walk, *file);
    }
    EACH (file, request->extra)
        walk_from(&walk, *file);
    walk_from(&walk, request->root);
    for (size_t i = 0; i < walk.modules.count; i++)
        if (walk.modules.items[i]->visit != sources->visit)
            walk_from(&walk, walk.modules.items[i]);
    return walk;
}

struct selection rtl_select(struct arena *arena, struct rtl_sources *sources,
                            const struct selection_request *request)
{
    struct map includers = {.arena = arena};
    struct walk walk = walk_all(arena, sources, request, &includers);
    /* A package that turns out to be included too must not be read twice. */
    bool is_any_read_twice = false;
    EACH (file, walk.selection.files)
        is_any_read_twice |= map_get(&includers, (*file)->path) != NULL;
    if (is_any_read_twice)
        walk = walk_all(arena, sources, request, &includers);

    extend_search_path(&walk, true);
    walk.selection.needs_relative_includes = !finds_all_headers(&walk);
    if (walk.selection.needs_relative_includes)
        extend_search_path(&walk, false);
    return walk.selection;
}
