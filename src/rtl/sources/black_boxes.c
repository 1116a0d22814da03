#include "rtl/sources/black_boxes.h"

#include "rtl/sources/sv_tokens.h"

static void add_once(struct arena *arena, struct strings *list, struct token token)
{
    EACH (known, *list)
        if (token_is(token, *known))
            return;
    PUSH(arena, *list, str_copy(arena, token.start, token.size));
}

/* Reads "(.A(1), .B(x))" or "(1, x)". The other names in it go to the statement, if there is one.
 */
static void read_members(struct arena *arena, struct lexer *lexer, struct box_members *members,
                         struct box_statement *statement)
{
    size_t count = 1;
    int depth = 0;
    struct token previous = {0}, before = {0};
    for (struct token token; (token = lexer_next(lexer)).kind != TOKEN_END;
         before = previous, previous = token) {
        depth += token_nesting(token);
        if (depth <= 0)
            break;
        count += depth == 1 && token_is(token, ",");
        bool is_member = depth == 1 && token_is(previous, ".") &&
                         (before.kind != TOKEN_NAME || token_is(lexer_peek(*lexer), "("));
        if (is_member && token.kind == TOKEN_NAME)
            add_once(arena, &members->names, token);
        /* A pin made up for .* would have to be the name of a signal. */
        count -= is_member && token_is(token, "*");
        if (!statement || !previous.size)
            continue;
        statement->has_connections = true;
        statement->has_wildcard |= is_member && token_is(token, "*");
        if (token.kind == TOKEN_NAME && !token_is(lexer_peek(*lexer), "("))
            PUSH(arena, statement->signals, str_copy(arena, token.start, token.size));
    }
    members->most = count > members->most ? count : members->most;
}

/* After the module's name. Adds the instances to a map of boxes. */
static void read_statement(struct lexer *lexer, struct black_box *box,
                           struct box_statement statement, struct map *instances)
{
    struct arena *arena = instances->arena;
    if (token_is(lexer_peek(*lexer), "#") && lexer_next(lexer).size)
        read_members(arena, lexer, &box->parameters, NULL);
    enum token_kind instance = lexer_peek(*lexer).kind;
    if (instance != TOKEN_NAME && instance != TOKEN_DIRECTIVE)
        return;
    int depth = 0; /* within the range of an array of instances */
    for (struct token token; (token = lexer_peek(*lexer)).kind != TOKEN_END;) {
        if (depth == 0 && token_is(token, "(")) {
            read_members(arena, lexer, &box->pins, &statement);
            continue;
        }
        if (token_is(lexer_next(lexer), ";"))
            break;
        depth += token_nesting(token);
        box->has_arrays |= depth > 0;
        if (depth == 0 && token.kind == TOKEN_NAME)
            map_entry(instances, token.start, token.size)->value = box;
    }
    statement.last_line = lexer->line;
    PUSH(arena, box->statements, statement);
}

/* After an instance's name: ".NAME =", as in a defparam. */
static void read_defparam(struct arena *arena, struct lexer lexer, struct black_box *box)
{
    if (!token_is(lexer_next(&lexer), "."))
        return;
    struct token name = lexer_next(&lexer);
    if (name.kind == TOKEN_NAME && token_is(lexer_next(&lexer), "="))
        add_once(arena, &box->parameters.names, name);
}

static void scan_file(struct black_boxes *boxes, const struct rtl_file *file)
{
    struct map instances = {.arena = boxes->by_module.arena};
    struct lexer lexer = lexer_over(file->text);
    struct token previous = {0};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token) {
        if (token.kind != TOKEN_NAME || token_is(previous, "module") || token_is(previous, "."))
            continue;
        const struct map_entry *entry = map_find(&boxes->by_module, token.start, token.size);
        if (entry && !token_is(previous, ":"))
            read_statement(&lexer, entry->value, (struct box_statement){file->path, token.line},
                           &instances);
        else if ((entry = map_find(&instances, token.start, token.size)))
            read_defparam(instances.arena, lexer, entry->value);
    }
}

void black_boxes_scan(struct black_boxes *boxes, struct rtl_files files)
{
    struct map paths = {.arena = boxes->by_module.arena};
    for (size_t i = 0; i < files.count && boxes->list.count; i++)
        map_add(&paths, files.items[i]->path, boxes);
    EACH (box, boxes->list) {
        size_t kept = 0;
        EACH (statement, (*box)->statements)
            if (!map_get(&paths, statement->path))
                (*box)->statements.items[kept++] = *statement;
        (*box)->statements.count = kept;
    }
    for (size_t i = 0; i < files.count && boxes->list.count; i++)
        scan_file(boxes, files.items[i]);
}

const struct box_statement *black_box_statement_at(const struct black_box *box, const char *path,
                                                   uint32_t line)
{
    EACH (statement, box->statements)
        if (line >= statement->line && line <= statement->last_line &&
            str_equal(statement->path, path))
            return statement;
    return NULL;
}

static void add_members(struct text *text, const struct box_members *members, const char *keyword,
                        const char *value)
{
    const struct strings *names = &members->names;
    for (size_t i = 0; i < names->count || i < members->most; i++)
        text_addf(text, "%s%s \\%s %s", i ? ", " : "", keyword,
                  i < names->count ? names->items[i]
                                   : str_format(text->arena, "hwgate_%c%zu", *keyword, i),
                  value);
}

struct bytes black_boxes_modules(const struct black_boxes *boxes, bool keeps_wiring)
{
    struct text text = {.arena = boxes->by_module.arena};
    EACH (box, boxes->list) {
        text_addf(&text, "module \\%s #(", (*box)->module);
        add_members(&text, &(*box)->parameters, "parameter", "= 0");
        text_add(&text, ") (");
        add_members(&text, &(*box)->pins,
                    keeps_wiring && !(*box)->has_arrays ? "input wire [8191:0]" : "input wire", "");
        text_add(&text, "); endmodule\n");
    }
    return (struct bytes){text_string(&text), text.size};
}

struct bytes glbl_declaration(struct arena *arena, struct rtl_files files)
{
    struct strings members = {0};
    EACH (file, files) {
        if (!strstr((*file)->text.data, "glbl"))
            continue;
        struct lexer lexer = lexer_over((*file)->text);
        for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            if (token_is(token, "glbl") && token_is(lexer_next(&lexer), ".") &&
                lexer_peek(lexer).kind == TOKEN_NAME)
                add_once(arena, &members, lexer_next(&lexer));
    }
    struct text text = {.arena = arena};
    EACH (member, members)
        text_addf(&text, "%s logic \\%s ;", text.size ? "" : "struct packed {", *member);
    text_add(&text, text.size ? " } glbl = 0;\n" : "");
    return (struct bytes){text_string(&text), text.size};
}
