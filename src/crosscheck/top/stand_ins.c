#include "crosscheck/top/stand_ins.h"

#include "crosscheck/modules/pins.h"
#include "ir/verilog_names.h"
#include "rtl/netlist/stand_in.h"
#include "rtl/sources/sv_tokens.h"

enum {
    REREADING_LIMIT = 1 << 26
};

static bool is_plain_name(struct arena *arena, struct token token)
{
    return token.kind == TOKEN_NAME &&
           !is_verilog_keyword(str_copy(arena, token.start, token.size));
}

/* Reads up to the first of the stops that is outside all brackets, and takes that too. */
static struct bytes read_until(struct lexer *lexer, const char *stops, struct token *stop)
{
    const char *start = lexer->at;
    for (int depth = 0;; depth += token_nesting(*stop)) {
        *stop = lexer_next(lexer);
        if (stop->kind == TOKEN_END ||
            (depth <= 0 && stop->kind == TOKEN_OTHER && strchr(stops, *stop->start)))
            return (struct bytes){start, (size_t)(stop->start - start)};
    }
}

static bool take(struct lexer *lexer, const char *text)
{
    return token_is(lexer_peek(*lexer), text) && lexer_next(lexer).size;
}

/* module [#(parameters)] name (connections); */
static bool read_instance(struct arena *arena, struct lexer *lexer, struct token module,
                          struct statement *statement)
{
    struct token stop;
    if (take(lexer, "#")) {
        if (!take(lexer, "("))
            return false;
        statement->parameters = read_until(lexer, ")", &stop);
    }
    struct token name = lexer_next(lexer);
    if (name.kind != TOKEN_NAME || !take(lexer, "(") || !is_plain_name(arena, name) ||
        !is_plain_name(arena, module))
        return false;
    statement->connections = read_until(lexer, ")", &stop);
    statement->module = str_copy(arena, module.start, module.size);
    statement->name = str_copy(arena, name.start, name.size);
    return take(lexer, ";");
}

static bool read_assignment(struct lexer *lexer, struct statement *statement)
{
    struct token stop;
    statement->connections = read_until(lexer, "=;", &stop);
    if (!token_is(stop, "="))
        return false;
    read_until(lexer, ",;", &stop);
    return token_is(stop, ";");
}

static bool opens_declaration(struct token token)
{
    return token_is(token, "function") || token_is(token, "task") || token_is(token, "automatic") ||
           token_is(token, "static");
}

struct scanned_module {
    const char *name;
    size_t first, end; /* of its statements */
    size_t nodes;      /* how many of them are the graph's instances */
    bool has_ports, is_instantiated;
};

/* What turns out to be no statement is read
 * again, since `ifdef can leave a bracket open; `reread` counts those bytes, to keep time linear.
 */
static void scan_module(struct top_source *source, struct lexer *lexer, const struct map *nodes,
                        struct scanned_module *module, size_t *reread)
{
    struct token previous = {0};
    for (struct token token;
         (token = lexer_next(lexer)).kind != TOKEN_END && !token_is(token, "endmodule");
         previous = token) {
        struct statement statement = {.within = module->name, .line = token.line};
        struct lexer after = *lexer;
        module->has_ports |= token_is(token, "input") || token_is(token, "output");
        if (token.kind != TOKEN_NAME || opens_declaration(previous))
            continue;
        if (!(token_is(token, "assign")
                  ? read_assignment(&after, &statement)
                  : read_instance(source->arena, &after, token, &statement))) {
            *reread += (size_t)(after.at - lexer->at);
            if (*reread > REREADING_LIMIT &&
                (statement.parameters.data || statement.connections.data))
                *lexer = after;
            continue;
        }
        const char *start = token.start - (token.start[-1] == '\\');
        *lexer = after;
        statement.text = (struct bytes){start, (size_t)(lexer->at - start)};
        statement.last_line = lexer->line;
        statement.node = statement.name ? map_get(nodes, statement.name) : NULL;
        module->nodes += statement.node != NULL;
        PUSH(source->arena, source->statements, statement);
    }
    module->end = source->statements.count;
}

/* Compared in order. */
static bool is_likelier_top(const struct scanned_module *a, const struct scanned_module *b)
{
    if (a->has_ports != b->has_ports)
        return a->has_ports;
    if (a->is_instantiated != b->is_instantiated)
        return b->is_instantiated;
    return a->nodes != b->nodes ? a->nodes > b->nodes : a->end - a->first >= b->end - b->first;
}

struct top_source top_source_scan(struct arena *arena, struct bytes text, const struct map *nodes)
{
    struct top_source source = {.arena = arena, .text = text};
    LIST(struct scanned_module *) modules = {0};
    struct map by_name = {.arena = arena};
    size_t reread = 0;
    struct lexer lexer = lexer_over(text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_NAME || !token_is(token, "module"))
            continue;
        if (!take(&lexer, "automatic"))
            take(&lexer, "static");
        if ((token = lexer_next(&lexer)).kind != TOKEN_NAME)
            continue;
        struct scanned_module *module = NEW(arena, struct scanned_module);
        *module = (struct scanned_module){str_copy(arena, token.start, token.size),
                                          source.statements.count};
        scan_module(&source, &lexer, nodes, module, &reread);
        map_add(&by_name, module->name, module);
        PUSH(arena, modules, module);
    }

    EACH (module, modules) {
        for (size_t i = (*module)->first;
             i < (*module)->end && i < source.statements.count && (*module)->has_ports; i++) {
            const char *name = source.statements.items[i].module;
            struct scanned_module *inner = name ? map_get(&by_name, name) : NULL;
            if (inner && inner != *module) {
                inner->is_instantiated = true;
                (*module)->nodes += inner->nodes > 0;
            }
        }
    }
    const struct scanned_module *best = NULL;
    for (size_t i = 0; i < modules.count; i++)
        if (!best || is_likelier_top(modules.items[i], best))
            best = modules.items[i];
    source.module = best ? best->name : NULL;
    return source;
}

struct statement *top_source_blame(const struct top_source *source, const struct message *error,
                                   bool is_in_top_file)
{
    struct statement *found = NULL;
    EACH (statement, source->statements) {
        bool holds = is_in_top_file && error->place.line >= statement->line &&
                     error->place.line <= statement->last_line;
        bool is_above = str_equal(statement->within, source->module) &&
                        message_is_within(error, statement->name);
        if (holds && !statement->stands_in)
            return statement;
        if ((holds || is_above) && (!found || found->stands_in))
            found = statement;
    }
    return found;
}

/* One entry of a list: .name(value), .name, .* or a value alone. */
struct association {
    const char *name; /* NULL if it goes by position */
    struct bytes value;
    bool is_wildcard;
    bool is_alternative; /* it follows a conditional directive */
};

static bool is_conditional(struct token token)
{
    return names_condition(token) ||
           (token.kind == TOKEN_DIRECTIVE && (token_is(token, "else") || token_is(token, "endif")));
}

/* Copies the conditional directives that come next. Returns whether there were any. */
static bool copy_conditionals(struct text *text, struct lexer *list)
{
    bool any = false;
    for (; is_conditional(lexer_peek(*list)); any = true) {
        struct token directive = lexer_next(list);
        text_addf(text, " `%.*s ", (int)directive.size, directive.start);
        if (names_condition(directive)) {
            struct token macro = lexer_next(list);
            text_addf(text, "%.*s ", (int)macro.size, macro.start);
        }
    }
    return any;
}

/* Up to a comma, which it takes too, or up to a conditional directive. */
static struct bytes read_entry(struct lexer *list)
{
    const char *start = list->at;
    for (int depth = 0;;) {
        struct lexer before = *list;
        struct token token = lexer_next(list);
        if (depth <= 0 && is_conditional(token))
            *list = before;
        else if (token.kind != TOKEN_END && (depth > 0 || !token_is(token, ","))) {
            depth += token_nesting(token);
            continue;
        }
        return (struct bytes){start, (size_t)(before.at - start)};
    }
}

/* An `ifdef around entries goes into the text, to stand around what is made of them. */
static bool next_association(struct text *text, struct lexer *list, struct association *association)
{
    struct arena *arena = text->arena;
    struct token stop;
    bool is_alternative = copy_conditionals(text, list);
    if (lexer_peek(*list).kind == TOKEN_END)
        return false;
    *association =
        (struct association){.value = read_entry(list), .is_alternative = is_alternative};
    struct lexer entry = lexer_over(association->value);
    if (!take(&entry, "."))
        return true;
    struct token name = lexer_next(&entry);
    association->is_wildcard = token_is(name, "*");
    association->name = name.kind == TOKEN_NAME ? str_copy(arena, name.start, name.size) : NULL;
    association->value = (struct bytes){name.start, name.kind == TOKEN_NAME ? name.size : 0};
    if (take(&entry, "("))
        association->value = read_until(&entry, ")", &stop);
    return true;
}

static void add_reference(struct text *text, const char *prefix, const char *name,
                          struct bytes value)
{
    if (lexer_peek(lexer_over(value)).kind != TOKEN_END)
        text_addf(text, " initial begin : \\%s%s  $c(%.*s ); end ", prefix, name, (int)value.size,
                  value.data);
}

static bool mentions(struct bytes text, const char *name)
{
    struct lexer lexer = lexer_over(text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token_is(token, name))
            return true;
    return false;
}

static bool is_among(const void *names, const char *name)
{
    return map_find(names, name, strlen(name)) != NULL;
}

/* What .* connects, as far as the graph knows the ports. */
static void add_wildcard(struct text *text, struct top_source *source, const struct node *node,
                         struct map *connected)
{
    if (!source->names.count) {
        struct lexer lexer = lexer_over(source->text);
        source->names.arena = source->arena;
        for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            map_entry(&source->names, token.start, token.size);
    }
    EACH_PORT (port, node) {
        struct stream_pins pins = stream_pins_of(
            text->arena, &(struct module_view){.has_port = is_among, .context = &source->names},
            port);
        for (enum pin_role role = 0; role < PIN_ROLE_COUNT && port_is_tensor(port); role++) {
            const char *name = pins.of[role].state == PIN_FOUND ? pins.of[role].port : NULL;
            if (name && is_verilog_identifier(name) && !map_add(connected, name, port))
                add_reference(text, STAND_IN_PIN, name, (struct bytes){name, strlen(name)});
        }
    }
}

static void add_connections(struct text *text, struct top_source *source,
                            const struct statement *statement)
{
    struct arena *arena = text->arena;
    struct map connected = {.arena = arena};
    struct association entry;
    bool has_wildcard = false, has_alternatives = false;
    size_t position = 1, start = text->size;
    for (struct lexer list = lexer_over(statement->connections);
         next_association(text, &list, &entry); position++) {
        const char *name =
            entry.name ? entry.name : str_format(arena, POSITIONAL_PIN "%zu", position);
        if (statement->node && !entry.name &&
            lexer_peek(lexer_over(entry.value)).kind == TOKEN_DIRECTIVE) {
            /* A macro may stand for any connections, so they are as unknown as those by position.
             */
            text->size = start;
            add_reference(text, STAND_IN_PIN, POSITIONAL_PIN "1", (struct bytes){"0", 1});
            return;
        }
        has_wildcard |= entry.is_wildcard;
        has_alternatives |= entry.is_alternative;
        if (!map_add(&connected, name, statement) || has_alternatives)
            add_reference(text, STAND_IN_PIN, name, entry.value);
    }
    if (has_wildcard && statement->node)
        add_wildcard(text, source, statement->node, &connected);
}

/* Whether it is a pattern without keys, repetition or macros, so that each item is written out. */
static bool is_plain_pattern(struct bytes value)
{
    struct lexer lexer = lexer_over(value), start = lexer;
    struct token previous = {0};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token)
        if (token.kind == TOKEN_DIRECTIVE || token_is(token, ":") ||
            (token_is(token, "{") && !token_is(previous, "'")))
            return false;
    return take(&start, "'") && take(&start, "{");
}

/* A pattern has no type without its module, so each item becomes a parameter. */
static void add_list_items(struct text *text, struct association list)
{
    struct lexer lexer = lexer_over(list.value);
    for (size_t i = 0; lexer_peek(lexer).kind != TOKEN_END; i++) {
        struct token stop;
        for (struct lexer inside = lexer; take(&inside, "'") && take(&inside, "{");)
            lexer = inside;
        struct bytes item = read_until(&lexer, ",}", &stop);
        while (token_is(stop, "}"))
            stop = lexer_next(&lexer);
        text_addf(text, " localparam \\" STAND_IN_PARAMETER STAND_IN_ITEM " = (%.*s );", i,
                  list.name, (int)item.size, item.data);
    }
}

static void add_instance_stand_in(struct text *text, struct top_source *source,
                                  const struct statement *statement)
{
    struct association entry;
    text_addf(text, "if (1) begin : \\%s  localparam " STAND_IN_MODULE " = \"%s\";",
              statement->name, is_verilog_identifier(statement->module) ? statement->module : "");

    for (struct lexer list = lexer_over(statement->parameters);
         statement->parameters.data && next_association(text, &list, &entry);) {
        const struct setting *stated =
            entry.name && statement->node
                ? settings_find(&statement->node->hardware.parameters, entry.name)
                : NULL;
        if (!statement->node && !(entry.name && strcasestr(entry.name, "depth")))
            continue; /* a buffer's depth is all that is asked of other instances */
        bool is_list = (stated && stated->value.kind == VALUE_LIST) ||
                       memmem(entry.value.data, entry.value.size, "'{", 2);
        if (stated && stated->value.kind == VALUE_LIST && is_plain_pattern(entry.value))
            add_list_items(text, entry);
        if (entry.name && !is_list && lexer_peek(lexer_over(entry.value)).kind != TOKEN_END)
            text_addf(text, " localparam \\" STAND_IN_PARAMETER "%s = (%.*s );", entry.name,
                      (int)entry.value.size, entry.value.data);
    }
    add_connections(text, source, statement);
    text_add(text, " end else begin end "); /* so that it takes no 'else' that follows */
}

static size_t count_lines(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

struct bytes top_source_rewrite(struct top_source *source)
{
    struct text text = {.arena = source->arena};
    bool *declared = NEW_ARRAY(source->arena, bool, source->implicit_nets.count);
    const char *done = source->text.data;
    EACH (statement, source->statements) {
        if (!statement->stands_in)
            continue;
        text_add_bytes(&text, done, (size_t)(statement->text.data - done));
        done = statement->text.data + statement->text.size;
        size_t start = text.size;
        for (size_t i = 0; i < source->implicit_nets.count; i++) {
            if (!declared[i] && mentions(statement->connections, source->implicit_nets.items[i])) {
                text_addf(&text, "wire \\%s ; ", source->implicit_nets.items[i]);
                declared[i] = true;
            }
        }
        if (statement->name)
            add_instance_stand_in(&text, source, statement);
        else
            add_reference(&text, STAND_IN_TARGET, str_format(source->arena, "%zu", start),
                          statement->connections);
        for (size_t lines = count_lines(text.data + start, text.data + text.size);
             lines < statement->last_line - statement->line; lines++)
            text_add(&text, "\n");
    }
    text_add_bytes(&text, done, (size_t)(source->text.data + source->text.size - done));
    return (struct bytes){text.data, text.size};
}
