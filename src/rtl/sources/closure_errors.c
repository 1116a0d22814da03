/* What Verilator's errors tell of a closure's files. */
#include "rtl/sources/closure.h"

#include "ir/verilog_names.h"
#include "rtl/sources/sv_tokens.h"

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
    if (file->system_verilog_error || !dot || !str_in_words(dot, ".v .V .vh") ||
        !(strstr(error->text, "syntax error") || str_after(error->text, "Unexpected '")))
        return false;
    file->system_verilog_error = error;
    return true;
}

const struct message *furthest_error(const struct rtl_file *file, const struct message *error)
{
    const struct message *first = file->system_verilog_error;
    return first && first->place.line >= error->place.line ? first : error;
}

bool supply_globals(struct rtl_library *library, struct rtl_file *file, uint32_t line)
{
    bool found = false;
    struct lexer lexer = lexer_over(file->text);
    for (struct token token;
         (token = lexer_next(&lexer)).kind != TOKEN_END && token.line <= line;) {
        if (token.kind != TOKEN_NAME || token.line < line)
            continue;
        const char *name = str_copy(library->arena, token.start, token.size);
        found |= !is_verilog_keyword(name) && !rtl_file_declares_global(file, name) &&
                 rtl_library_supply_global(library, file, name);
    }
    return found;
}

bool closure_learn(struct rtl_library *library, const struct closure *closure,
                   const struct message *error)
{
    struct rtl_file *file = map_get(&library->by_staged_name, error->place.file);
    if (!file || file->is_stub || file->broken)
        return false;
    if ((!message_is_users(error) && supply_globals(library, file, error->place.line)) ||
        retry_as_plain_verilog(file, error))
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
    bool is_ambiguous;
    if (!use.name || !rtl_library_find(library, use, NULL, &is_ambiguous))
        return false;
    EACH (known, file->uses)
        if (known->kind == use.kind && str_equal(known->name, use.name))
            return false;
    PUSH(library->arena, file->uses, use);
    return true;
}
