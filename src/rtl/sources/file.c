#include "rtl/sources/file.h"

#include "rtl/sources/sv_tokens.h"

bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && str_in_words(dot, extensions);
}

bool has_hdl_extension(const char *path)
{
    return has_extension(path, ".sv .v .svh .vh .SV .V .sva .svi .vlg .inc");
}

static bool opens_unit(struct token previous, struct token token, enum unit_kind *kind)
{
    if (token.kind == TOKEN_DIRECTIVE) {
        *kind = UNIT_MACRO;
        return token_is(token, "define");
    }
    if (token.kind != TOKEN_NAME || token_is(previous, "extern") || token_is(previous, "virtual"))
        return false;
    *kind = token_is(token, "package") ? UNIT_PACKAGE : UNIT_MODULE;
    /* In a list of ports, 'interface' is a type. */
    bool is_interface =
        token_is(token, "interface") && !token_is(previous, "(") && !token_is(previous, ",");
    return *kind == UNIT_PACKAGE || is_interface || token_is(token, "module") ||
           token_is(token, "macromodule") || token_is(token, "program") ||
           token_is(token, "primitive");
}

/* Most files open their one unit near the top, and the rest need not be split into tokens. */
static const char *last_opening_word(struct bytes text)
{
    static const char *const words[] = {"module",  "package",   "interface",
                                        "program", "primitive", "define"};
    const char *last = text.data;
    if (memchr(text.data, '\0', text.size))
        return text.data + text.size;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (const char *at = last; (at = strstr(at, words[i])); at++)
            if (at - text.data < 3 || memcmp(at - 3, "end", 3) != 0)
                last = at;
    return last;
}

void rtl_file_scan_units(struct arena *arena, struct rtl_file *file)
{
    struct lexer lexer = lexer_over(file->text);
    const char *last = last_opening_word(file->text);
    struct token previous = {0};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END && token.start <= last;
         previous = token) {
        enum unit_kind kind;
        if (!opens_unit(previous, token, &kind))
            continue;
        token = lexer_next(&lexer);
        if (token_is(token, "automatic") || token_is(token, "static"))
            token = lexer_next(&lexer);
        if (token.kind == TOKEN_NAME && !token_is(token, "class"))
            PUSH(arena, file->units,
                 (struct unit){kind, str_copy(arena, token.start, token.size), file, token.line,
                               NULL});
    }
}

/* "name #(", "name instance" and "name.modport port" may all use a module or an interface. Other
 * declarations look the same, and do no harm: no module has their type's name. */
static bool may_name_module(struct lexer after)
{
    struct token next = lexer_next(&after);
    if (token_is(next, ".")) {
        struct token modport = lexer_next(&after);
        return modport.kind == TOKEN_NAME && lexer_next(&after).kind == TOKEN_NAME;
    }
    return token_is(next, "#") || next.kind == TOKEN_NAME || next.kind == TOKEN_DIRECTIVE;
}

static void add_use(struct arena *arena, struct rtl_file *file, struct map *seen,
                    enum unit_kind kind, struct token token)
{
    struct map_entry *entry = map_entry(&seen[kind], token.start, token.size);
    if (!entry->value)
        PUSH(arena, file->uses, (struct use){kind, entry->key});
    entry->value = file;
}

void rtl_file_scan_uses(struct arena *arena, struct rtl_file *file)
{
    if (file->uses_scanned)
        return;
    file->uses_scanned = true;
    struct map seen[] = {{.arena = arena}, {.arena = arena}};
    struct lexer lexer = lexer_over(file->text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_DIRECTIVE && token_is(token, "include")) {
            struct token name = lexer_peek(lexer);
            if (name.kind == TOKEN_STRING && name.size > 2)
                PUSH(arena, file->includes, str_copy(arena, name.start + 1, name.size - 2));
            else
                file->has_computed_include = true;
        } else if (token.kind == TOKEN_NAME && token_is(lexer_peek(lexer), "::")) {
            add_use(arena, file, seen, UNIT_PACKAGE, token);
        } else if (token.kind == TOKEN_NAME && may_name_module(lexer)) {
            add_use(arena, file, seen, UNIT_MODULE, token);
        }
    }
}

const struct unit *rtl_file_unit_at(const struct rtl_file *file, uint32_t line)
{
    const struct unit *found = NULL;
    EACH (unit, file->units)
        if (unit->kind != UNIT_MACRO && unit->line <= line)
            found = unit;
    return found;
}

bool rtl_file_provides(const struct rtl_file *file, struct use use)
{
    EACH (unit, file->units)
        if (unit->kind == use.kind && str_equal(unit->name, use.name))
            return true;
    return false;
}

bool rtl_file_mentions(const struct rtl_file *file, const char *name)
{
    struct lexer lexer = lexer_over(file->text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_NAME && token_is(token, name))
            return true;
    return false;
}

bool rtl_file_reaches_others(const struct rtl_file *file)
{
    EACH (unit, file->units)
        if (unit->kind == UNIT_MACRO)
            return true;
    return rtl_file_mentions(file, "bind") || strstr(file->text.data, "`undef ") ||
           strstr(file->text.data, "`undefineall");
}

static bool is_any_name(struct token token, const char *const *names, size_t count)
{
    for (size_t i = 0; token.kind == TOKEN_NAME && i < count; i++)
        if (token_is(token, names[i]))
            return true;
    return false;
}

bool rtl_file_declares_global(const struct rtl_file *file, const char *name)
{
    static const char *const declarers[] = {"typedef", "parameter", "localparam", "function"};
    static const char *const closers[] = {"endmodule", "endpackage", "endinterface", "endprogram",
                                          "endprimitive"};
    if (!strstr(file->text.data, name))
        return false;
    struct lexer lexer = lexer_over(file->text);
    struct token previous = {0};
    bool in_unit = false, in_declaration = false;
    int braces = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token) {
        enum unit_kind kind;
        if (in_unit || (opens_unit(previous, token, &kind) && kind != UNIT_MACRO)) {
            in_unit = !is_any_name(token, closers, COUNT_OF(closers));
            continue;
        }
        if (in_declaration && token.kind == TOKEN_OTHER && strchr(";=[(,}", *token.start) &&
            is_any_name(previous, &name, 1))
            return true;
        braces += token_is(token, "{") - token_is(token, "}");
        in_declaration |= is_any_name(token, declarers, COUNT_OF(declarers));
        in_declaration &= braces > 0 || !token_is(token, ";");
    }
    return false;
}
