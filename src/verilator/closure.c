#include "verilator/closure.h"

#include "base/file.h"

struct step {
    struct rtl_file *file;
    size_t next; /* through its includes, and then its uses */
};

struct walk {
    struct rtl_library *library;
    const struct node *node;
    struct closure closure;
    LIST(struct step) path;
};

static void enter(struct walk *walk, struct rtl_file *file)
{
    if (!file || file->visit == walk->library->visit || file->broken)
        return;
    file->visit = walk->library->visit;
    rtl_library_resolve_includes(walk->library, file);
    PUSH(walk->library->arena, walk->path, (struct step){file, 0});
}

static bool defines(const struct rtl_file *file, struct use use)
{
    EACH (unit, file->units)
        if (unit->kind == use.kind && str_equal(unit->name, use.name))
            return true;
    return false;
}

bool closure_defines(const struct closure *closure, struct use use)
{
    EACH (file, closure->files)
        if (defines(*file, use))
            return true;
    return false;
}

static bool is_provided(const struct walk *walk, struct use use)
{
    EACH (step, walk->path)
        if (defines(step->file, use))
            return true;
    return closure_defines(&walk->closure, use);
}

static void follow_use(struct walk *walk, const struct rtl_file *file, struct use use)
{
    bool is_ambiguous;
    const struct unit *unit =
        file->is_stub ? NULL : rtl_library_find(walk->library, use, walk->node, &is_ambiguous);
    if (!unit || is_provided(walk, use))
        return;
    if (is_ambiguous && use.kind != UNIT_MACRO)
        PUSH(walk->library->arena, walk->closure.ambiguous, unit);
    enter(walk, unit->file);
}

static void walk_from(struct walk *walk, struct rtl_file *start)
{
    enter(walk, start);
    while (walk->path.count) {
        struct step *step = &walk->path.items[walk->path.count - 1];
        struct rtl_file *file = step->file;
        size_t next = step->next++, headers = file->includes.count;
        if (next < headers) {
            enter(walk, file->includes.items[next].file);
        } else if (next < headers + file->uses.count) {
            follow_use(walk, file, file->uses.items[next - headers]);
        } else {
            PUSH(walk->library->arena, walk->closure.files, file);
            walk->path.count--;
        }
    }
}

static struct closure complete(struct walk walk, struct rtl_file *root)
{
    walk.library->visit++;
    EACH (file, walk.closure.files)
        (*file)->visit = walk.library->visit;
    /* A listed file with no module or package is there for its macros and typedefs. */
    EACH (file, walk.library->files)
        if (!root->is_stub && (*file)->is_listed && !rtl_file_defines(*file, UNIT_MODULE) &&
            !rtl_file_defines(*file, UNIT_PACKAGE))
            walk_from(&walk, *file);
    walk_from(&walk, root);
    return walk.closure;
}

struct closure closure_of(struct rtl_library *library, struct rtl_file *root,
                          const struct node *node)
{
    return complete((struct walk){.library = library, .node = node}, root);
}

void closure_extend(struct rtl_library *library, struct closure *closure, struct rtl_file *root)
{
    *closure = complete((struct walk){.library = library, .closure = *closure}, root);
}

static bool holds(const struct closure *closure, const struct rtl_file *file)
{
    EACH (held, closure->files)
        if (*held == file)
            return true;
    return false;
}

bool closures_agree(const struct closure *a, const struct closure *b)
{
    EACH (file, b->files) {
        if (holds(a, *file))
            continue;
        EACH (unit, (*file)->units)
            if (closure_defines(a, (struct use){unit->kind, unit->name}))
                return false;
    }
    return true;
}

void closure_merge(struct arena *arena, struct closure *into, const struct closure *other)
{
    EACH (file, other->files)
        if (!holds(into, *file))
            PUSH(arena, into->files, *file);
}

static const char *staged_name(struct rtl_library *library, struct rtl_file *file)
{
    if (!file->staged_name) {
        file->staged_name = str_format(library->arena, "f%zu.sv", library->by_staged_name.count);
        map_add(&library->by_staged_name, file->staged_name, file);
    }
    return file->staged_name;
}

/* The text, with each include pointed at the copy of its file. A guard makes it count only once. */
static struct bytes staged_text(struct rtl_library *library, struct rtl_file *file, bool is_guarded)
{
    struct text text = {.arena = library->arena};
    const char *name = staged_name(library, file);
    const char *guard = str_format(library->arena, "HWGATE_%.*s", (int)strcspn(name, "."), name);
    size_t done = str_after(file->text.data, "\uFEFF") ? strlen("\uFEFF") : 0;
    if (is_guarded)
        text_addf(&text, "`ifndef %s ", guard);
    if (file->as_system_verilog)
        text_add(&text, "`begin_keywords \"1364-2005\" ");
    EACH (include, file->includes) {
        if (!include->file)
            continue;
        text_add_bytes(&text, file->text.data + done, include->offset - done);
        text_addf(&text, "\"%s\"", staged_name(library, include->file));
        done = include->offset + include->size;
    }
    if (done == 0 && text.size == 0)
        return file->text;
    text_add_bytes(&text, file->text.data + done, file->text.size - done);
    if (file->as_system_verilog)
        text_add(&text, "\n`end_keywords\n");
    if (is_guarded)
        text_addf(&text, "\n`define %s\n`endif\n", guard);
    return (struct bytes){text_string(&text), text.size};
}

static bool includes(const struct rtl_file *file, const struct rtl_file *header)
{
    EACH (include, file->includes)
        if (include->file == header && file != header)
            return true;
    return false;
}

static bool is_included(const struct closure *closure, const struct rtl_file *file)
{
    EACH (other, closure->files)
        if (includes(*other, file))
            return true;
    return false;
}

/* Whether another file counts on a module or package of this one being there without including it.
 */
static bool is_taken_for_granted(const struct closure *closure, const struct rtl_file *file)
{
    EACH (other, closure->files)
        if (*other != file && !includes(*other, file))
            EACH (use, (*other)->uses)
                if (use->kind != UNIT_MACRO && defines(file, *use))
                    return true;
    return false;
}

static void open_folders_for(struct rtl_library *library, const struct rtl_file *file,
                             struct design *design)
{
    if (design->open_folders.count == 0) {
        EACH (folder, library->include_folders) {
            PUSH(library->arena, design->open_folders, *folder);
            rtl_library_note_open_folder(library, *folder);
        }
        EACH (folder, library->roots)
            PUSH(library->arena, design->open_folders, *folder);
        PUSH(library->arena, design->open_folders, ".");
    }
    const char *own_folder = path_folder(library->arena, file->path);
    PUSH(library->arena, design->open_folders, own_folder);
    rtl_library_note_open_folder(library, own_folder);
}

void closure_stage(struct rtl_library *library, const struct closure *closure,
                   struct design *design)
{
    struct arena *arena = library->arena;
    struct map codes = {.arena = arena};
    EACH (entry, closure->files) {
        struct rtl_file *file = *entry;
        bool is_header = is_included(closure, file);
        bool is_both = is_header && is_taken_for_granted(closure, file);
        PUSH(arena, design->files,
             (struct staged_file){staged_name(library, file), staged_text(library, file, is_both),
                                  is_header && !is_both});
        if (file->has_computed_include)
            open_folders_for(library, file, design);
        EACH (code, file->lint_codes)
            if (!map_add(&codes, *code, file))
                PUSH(arena, design->options, str_format(arena, "-Wfuture-%s", *code));
    }
}

static bool stops_reading(const struct message *error)
{
    static const char *const causes[] = {"syntax error",
                                         "Cannot find include file",
                                         "Define or directive not defined",
                                         "EOF in",
                                         "Unterminated",
                                         "Unknown verilator",
                                         "not terminated at EOF"};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strstr(error->text, causes[i]))
            return true;
    return str_equal(error->code, "PKGNODECL");
}

/* What a file includes is as good as part of it. */
static void spread_breakage(const struct closure *closure)
{
    for (bool spread = true; spread;) {
        spread = false;
        EACH (file, closure->files) {
            EACH (include, (*file)->includes) {
                if (!(*file)->broken && include->file && include->file->broken) {
                    (*file)->broken = include->file->broken;
                    spread = true;
                }
            }
        }
    }
}

const struct message *closure_root_cause(const struct rtl_library *library,
                                         const struct message *error)
{
    for (size_t steps = 0; steps < library->files.count; steps++) {
        const struct rtl_file *file = map_get(&library->by_staged_name, error->place.file);
        const char *module = message_missing_module(library->arena, error);
        const struct message *cause = NULL;
        if (!file)
            break;
        EACH (use, file->uses) {
            const struct unit *unit = map_get(&library->units[use->kind], use->name);
            bool may_be_missed = module ? str_equal(use->name, module) : use->kind == UNIT_PACKAGE;
            if (!cause && may_be_missed && unit && unit->file != file)
                cause = unit->file->broken;
        }
        if (!cause)
            break;
        error = cause;
    }
    return error;
}

bool retry_as_plain_verilog(struct rtl_file *file, const struct message *error)
{
    const char *dot = strrchr(file->path, '.');
    if (file->as_system_verilog || !dot || !str_in_words(dot, ".v .V .vh") ||
        !(strstr(error->text, "syntax error") || str_after(error->text, "Unexpected '")))
        return false;
    file->as_system_verilog = error;
    return true;
}

const struct message *furthest_error(const struct rtl_file *file, const struct message *error)
{
    const struct message *first = file->as_system_verilog;
    return first && first->place.line >= error->place.line ? first : error;
}

bool closure_learn(struct rtl_library *library, const struct closure *closure,
                   const struct message *error)
{
    struct rtl_file *file = map_get(&library->by_staged_name, error->place.file);
    if (!file || file->is_stub || file->broken)
        return false;
    if (retry_as_plain_verilog(file, error))
        return true;
    /* An `ifdef may hide the only use of a package, so the others try again without it. */
    bool is_in_package = !error->instance && rtl_file_defines(file, UNIT_PACKAGE) &&
                         !rtl_file_defines(file, UNIT_MODULE);
    if (is_in_package || stops_reading(error)) {
        file->broken = furthest_error(file, error);
        spread_breakage(closure);
        return true;
    }

    /* A macro may have hidden the instance from the scan. */
    struct use use = {UNIT_MODULE, message_missing_module(library->arena, error)};
    if (!use.name || !map_get(&library->units[UNIT_MODULE], use.name))
        return false;
    EACH (known, file->uses)
        if (known->kind == use.kind && str_equal(known->name, use.name))
            return false;
    PUSH(library->arena, file->uses, use);
    return true;
}
