#include "rtl/verilator/repair.h"

#include "rtl/sources/sv_tokens.h"

static bool add_once(struct arena *arena, struct rtl_files *files, struct rtl_file *file)
{
    EACH (known, *files)
        if (*known == file)
            return false;
    PUSH(arena, *files, file);
    return true;
}

static bool add_box(const struct repair *repair, const char *module, const struct message *fault)
{
    if (map_get(&repair->made->boxes.by_module, module))
        return false;
    struct black_box *box = NEW(repair->arena, struct black_box);
    *box = (struct black_box){module, fault};
    map_add(&repair->made->boxes.by_module, module, box);
    PUSH(repair->arena, repair->made->boxes.list, box);
    return true;
}

static const struct unit *unit_named(const struct repair *repair, enum unit_kind kind,
                                     const char *name)
{
    bool is_ambiguous;
    return rtl_sources_find(repair->sources, (struct use){kind, name}, (struct strings){0},
                            &is_ambiguous);
}

static bool supply_module(const struct repair *repair, const struct message *error)
{
    const char *module = message_missing_module(repair->arena, error);
    const char *name = module ? module : message_missing_interface(repair->arena, error);
    if (!name)
        return false;
    const struct unit *unit = repair->chosen ? map_get(repair->chosen, name) : NULL;
    unit = unit ? unit : unit_named(repair, UNIT_MODULE, name);
    const struct message *fault = unit ? map_get(&repair->made->left_out, unit->file->path) : NULL;
    /* A macro may have hidden the instance from the scan. */
    if (unit && !fault && unit->file->origin < FILE_NAMED &&
        add_once(repair->arena, &repair->made->extra, unit->file))
        return true;
    return module && (fault || !str_equal(error->includer.file, repair->root->path)) &&
           add_box(repair, module, fault);
}

/* The file of a folder that has this macro, package, or declaration outside all modules. */
static struct rtl_file *provider_of(const struct repair *repair, const struct rtl_file *user,
                                    struct token token)
{
    const char *name = str_copy(repair->arena, token.start, token.size);
    const struct unit *unit =
        unit_named(repair, token.kind == TOKEN_DIRECTIVE ? UNIT_MACRO : UNIT_PACKAGE, name);
    if (unit || token.kind == TOKEN_DIRECTIVE || rtl_file_declares_global(user, name))
        return unit ? unit->file : NULL;
    /* A header's declarations count only where it is included. */
    EACH (file, repair->sources->files)
        if (has_extension((*file)->path, ".sv .v .SV .V") && rtl_file_declares_global(*file, name))
            return *file;
    return NULL;
}

static struct rtl_files *preludes_of(const struct repair *repair, const struct rtl_file *file)
{
    struct map_entry *entry = map_entry(&repair->made->preludes, file->path, strlen(file->path));
    if (!entry->value)
        entry->value = NEW(repair->arena, struct rtl_files);
    return entry->value;
}

/* A folder has no order, and nothing marks the use of a name that another of its files declares.
 * Taking such files in could change the design, so they are sought only for a line that fails. */
static bool supply_preludes(const struct repair *repair, const struct rtl_file *file, uint32_t line,
                            const struct rtl_file *outermost)
{
    bool found = false;
    struct lexer lexer = lexer_over(file->text);
    for (struct token token;
         (token = lexer_next(&lexer)).kind != TOKEN_END && token.line <= line;) {
        if (token.line < line || (token.kind != TOKEN_NAME && token.kind != TOKEN_DIRECTIVE))
            continue;
        struct rtl_file *provider = provider_of(repair, file, token);
        /* A list's order decides what a macro is, but a package is the same wherever it is read. */
        bool may_move =
            provider && (provider->origin < FILE_LIBRARY ||
                         (token.kind == TOKEN_NAME && token_is(lexer_peek(lexer), "::")));
        if (may_move && !str_equal(provider->path, file->path) &&
            !map_get(&repair->made->left_out, provider->path))
            found |= add_once(repair->arena, preludes_of(repair, outermost), provider);
    }
    return found;
}

/* The macro of the innermost `ifdef around the line, if that is in its first branch; or NULL. */
static const char *condition_at(struct arena *arena, const struct rtl_file *file, uint32_t line)
{
    struct strings open = {0};
    struct lexer lexer = lexer_over(file->text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END && token.line < line;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        bool turns = token_is(token, "else") || token_is(token, "elsif");
        open.count -= open.count && (turns || token_is(token, "endif"));
        struct token macro = lexer_peek(lexer);
        if (turns || names_condition(token))
            PUSH(arena, open,
                 token_is(token, "ifdef") ? str_copy(arena, macro.start, macro.size) : NULL);
    }
    return open.count ? open.items[open.count - 1] : NULL;
}

/* One module's own `define DEBUG would switch on code in whichever files happen to follow it. */
static bool read_before_definer(const struct repair *repair, const struct elaboration *failed,
                                struct rtl_file *file, uint32_t line)
{
    const char *macro = condition_at(repair->arena, file, line);
    const struct use use = {UNIT_MACRO, macro};
    if (!macro || file->origin != FILE_IN_FOLDER || file == repair->root ||
        rtl_file_provides(file, use))
        return false;
    bool moved = false;
    EACH (other, failed->files) {
        const struct unit *last = rtl_file_unit_at(*other, UINT32_MAX);
        if ((*other)->origin == FILE_IN_FOLDER && !str_equal((*other)->path, repair->root->path) &&
            last && last->kind == UNIT_MODULE && rtl_file_provides(*other, use))
            moved |= add_once(repair->arena, preludes_of(repair, *other), file);
    }
    return moved;
}

/* Plain Verilog may use 'do' or 'bit' as a name. */
static bool try_verilog_2005(const struct repair *repair, const struct rtl_file *file,
                             const struct message *error)
{
    return has_extension(file->path, ".v .V") &&
           (strstr(error->text, "syntax error") || str_after(error->text, "Unexpected '")) &&
           !map_add(&repair->made->verilog_2005, file->path, error);
}

/* The module with no source that the file instantiates under this name, or NULL. */
static const char *missing_type_of(const struct repair *repair, const struct rtl_file *file,
                                   const char *instance)
{
    const struct black_box *box = NULL;
    int depth = 0;
    struct lexer lexer = lexer_over(file->text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        depth += token_nesting(token);
        if (token_is(token, ";")) {
            box = NULL;
            depth = 0;
        } else if (token.kind == TOKEN_NAME && !box) {
            const struct map_entry *entry =
                map_find(&repair->made->boxes.by_module, token.start, token.size);
            box = entry ? entry->value : NULL;
            depth = 0;
        } else if (box && !box->fault && !depth && token_is(token, instance)) {
            return box->module;
        }
    }
    return NULL;
}

const struct message *repair_cause(const struct repair *repair, const struct message *error)
{
    const char *path = error->includer.file;
    const struct message *first = path ? map_get(&repair->made->verilog_2005, path) : NULL;
    if (first && first->place.line >= error->place.line)
        error = first;
    const struct rtl_file *file = path ? map_get(&repair->sources->by_path, path) : NULL;
    const char *missing = message_missing_name(repair->arena, error);
    /* An instance that is used as a value is of an interface, for which a box cannot stand. */
    const char *interface =
        file && str_after(error->text, "Found definition of '")
            ? missing_type_of(repair, file, message_subject(repair->arena, error))
            : NULL;
    if (interface) {
        struct message *cause = arena_copy(repair->arena, error, 1, sizeof *error);
        cause->text =
            str_format(repair->arena, "Cannot find file containing interface: '%s'", interface);
        return cause;
    }
    if (file) {
        EACH (use, file->uses) {
            const struct unit *unit = unit_named(repair, use->kind, use->name);
            const struct message *cause =
                unit ? map_get(&repair->made->left_out, unit->file->path) : NULL;
            if (cause && (missing ? str_equal(missing, use->name) : use->kind == UNIT_PACKAGE))
                return cause;
            /* An interface that Verilator rejects has become a module. */
            const struct black_box *box = map_get(&repair->made->boxes.by_module, use->name);
            if (box && box->fault && strcasestr(error->text, "interface"))
                return box->fault;
        }
    }
    return error;
}

/* A box in the module's place spares the rest of the file. If the error stays even so, Verilator
 * cannot parse the file. */
static bool set_aside(const struct repair *repair, const struct rtl_file *file,
                      const struct message *error)
{
    const struct message *cause = repair_cause(repair, error);
    const struct unit *unit = rtl_file_unit_at(file, error->includer.line);
    if (unit && unit->kind == UNIT_MODULE && !strstr(error->text, "syntax error") &&
        add_box(repair, unit->name, cause))
        return true;
    EACH (other, file->units)
        if (other->kind == UNIT_MODULE &&
            (file->origin == FILE_SOUGHT || unit_named(repair, other->kind, other->name) == other))
            add_box(repair, other->name, cause);
    return !map_add(&repair->made->left_out, file->path, cause);
}

struct fault {
    const struct message *error;
    struct rtl_file *file, *outermost;
};

struct faults {
    struct fault *items;
    size_t count, capacity;
};

/* The first error in each file, since the rest may be only its echoes. They end at one that is no
 * file's own, for the same reason. */
static struct faults first_faults(const struct repair *repair, const struct elaboration *failed)
{
    struct faults faults = {0};
    struct map files = {.arena = repair->arena}, seen = {.arena = repair->arena};
    EACH (file, failed->files)
        map_add(&files, (*file)->path, *file);
    EACH (error, failed->errors) {
        /* A `line directive may name a file that Verilator did not read. */
        struct fault fault = {error, error->place.file ? map_get(&files, error->place.file) : NULL,
                              error->includer.file ? map_get(&files, error->includer.file) : NULL};
        if (!fault.file || !fault.outermost || fault.file->path[0] == '<' || error->instance ||
            message_is_users(error))
            break;
        if (!map_add(&seen, fault.outermost->path, error))
            PUSH(repair->arena, faults, fault);
        /* What a file leaves open runs on into the next. */
        if (strstr(error->text, "EOF") || strcasestr(error->text, "unterminated") ||
            strstr(error->text, "end of file"))
            break;
    }
    return faults;
}

bool repair_design(const struct repair *repair, const struct elaboration *failed)
{
    bool supplied = false;
    EACH (error, failed->errors)
        supplied |= supply_module(repair, error);
    if (supplied)
        return true;

    /* A file that only lacked something may be why the others fail, so none is set aside yet. */
    struct faults faults = first_faults(repair, failed);
    EACH (fault, faults)
        supplied |=
            supply_preludes(repair, fault->file, fault->error->place.line, fault->outermost) ||
            (fault->file == fault->outermost &&
             read_before_definer(repair, failed, fault->file, fault->error->place.line)) ||
            try_verilog_2005(repair, fault->outermost, fault->error);
    if (supplied)
        return true;
    bool changed = false;
    EACH (fault, faults)
        changed |=
            fault->outermost != repair->root && set_aside(repair, fault->outermost, fault->error);
    return changed;
}
