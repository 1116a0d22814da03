#include "rtl/sources/closure.h"

struct step {
    struct rtl_file *file;
    size_t next; /* through its preludes, its includes, and then its uses */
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

bool closure_defines(const struct closure *closure, struct use use)
{
    EACH (file, closure->files)
        if (rtl_file_provides(*file, use))
            return true;
    return false;
}

static bool is_provided(const struct walk *walk, struct use use)
{
    EACH (step, walk->path)
        if (rtl_file_provides(step->file, use))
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
        size_t next = step->next++, preludes = file->preludes.count;
        size_t headers = preludes + file->includes.count;
        if (next < preludes) {
            enter(walk, file->preludes.items[next]);
        } else if (next < headers) {
            enter(walk, file->includes.items[next - preludes].file);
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
