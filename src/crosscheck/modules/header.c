#include "crosscheck/modules/header.h"

#include "ir/verilog_names.h"
#include "rtl/sources/sv_tokens.h"

enum {
    WORDS_KEPT = 4
};

/* One of a list of declarations, up to its comma: `parameter logic [7:0] NAME [2] = ...`. */
struct declaration {
    struct token words[WORDS_KEPT]; /* the first names outside brackets */
    size_t word_count;
    struct token name, before_name; /* the last two of them */
    bool has_dot, has_packed_range, has_unpacked_range, has_parentheses;
    bool has_default;
    struct token value;    /* the start of its default */
    struct token range[4]; /* the start of what is in the last brackets before the name */
    struct token end;      /* a comma, a semicolon, a closing bracket or the end of the file */
};

struct scan {
    struct arena *arena;
    struct headers *headers;
    struct header *header;
    struct lexer lexer;
    struct map bare_ports; /* those of a list of names, whose declarations come later */
};

static const char *text_of(const struct scan *s, struct token token)
{
    return str_copy(s->arena, token.start, token.size);
}

/* Both branches of an `ifdef are read. */
static struct token next_token(struct scan *s)
{
    struct token token = lexer_next(&s->lexer);
    for (; token.kind == TOKEN_DIRECTIVE; token = lexer_next(&s->lexer)) {
        if (names_condition(token))
            lexer_next(&s->lexer);
        else if (!token_is(token, "else") && !token_is(token, "endif"))
            break;
    }
    return token;
}

static void take_word(struct declaration *d, struct token word, const struct token *range)
{
    if (d->word_count < WORDS_KEPT)
        d->words[d->word_count] = word;
    d->word_count++;
    d->before_name = d->name;
    d->name = word;
    if (d->has_unpacked_range)
        memcpy(d->range, range, sizeof d->range);
    d->has_packed_range |= d->has_unpacked_range;
    d->has_unpacked_range = false;
}

static struct declaration read_declaration(struct scan *s)
{
    struct declaration d = {0};
    struct token range[COUNT_OF(d.range)] = {0};
    size_t in_range = 0;
    for (int depth = 0;; depth += token_nesting(d.end)) {
        struct token token = d.end = next_token(s);
        if (token.kind == TOKEN_END ||
            (depth == 0 &&
             (token_nesting(token) < 0 || token_is(token, ",") || token_is(token, ";"))))
            return d;
        if (depth > 0 && in_range < COUNT_OF(range))
            range[in_range++] = token;
        if (depth > 0 || d.has_default)
            continue;
        if (token.kind == TOKEN_NAME)
            take_word(&d, token, range);
        if (token_is(token, "["))
            in_range = 0;
        d.has_unpacked_range |= token_is(token, "[");
        d.has_dot |= token_is(token, ".");
        d.has_parentheses |= token_is(token, "(");
        d.has_default = token_is(token, "=");
        if (d.has_default)
            d.value = lexer_peek(s->lexer);
    }
}

static bool has_word(const struct declaration *d, const char *word)
{
    for (size_t i = 0; i < WORDS_KEPT && i + 1 < d->word_count; i++)
        if (token_is(d->words[i], word))
            return true;
    return false;
}

/* A name that stands alone has the type of the one before it. */
static bool is_bare(const struct declaration *d)
{
    return d->word_count == 1 && !d->has_packed_range && !d->has_dot;
}

static void take_parameter(struct scan *s, const struct declaration *d, struct declaration *type)
{
    if (!is_bare(d))
        *type = *d;
    if (d->word_count == 0)
        return;
    struct declared_parameter *parameter = NEW(s->arena, struct declared_parameter);
    parameter->is_type = has_word(type, "type");
    parameter->is_string = has_word(type, "string") || d->value.kind == TOKEN_STRING;
    parameter->has_named_default =
        d->value.kind == TOKEN_NAME && !is_verilog_keyword(text_of(s, d->value));
    parameter->is_packed = type->has_packed_range && !d->has_unpacked_range;
    map_add(&s->header->parameters, text_of(s, d->name), parameter);
}

static const struct rtl_file *file_of(const struct headers *headers, const char *name)
{
    return headers->sources ? rtl_sources_find_module(headers->sources, name, (struct strings){0})
                            : NULL;
}

/* `bus.sink name`, `interface name`, or `bus name` where bus is no type but a unit of the sources.
 */
static bool declares_interface(const struct scan *s, const struct declaration *d)
{
    if (d->word_count != 2U + d->has_dot || d->has_packed_range || d->has_parentheses)
        return false;
    const char *first = text_of(s, d->words[0]);
    return str_equal(first, "interface") ||
           (!is_verilog_keyword(first) && (d->has_dot || file_of(s->headers, first)));
}

static void take_member(struct scan *s, const struct declaration *d, struct declaration *type)
{
    if (!is_bare(d))
        *type = *d;
    bool is_sized = token_is(type->range[1], "-") && token_is(type->range[2], "1") &&
                    token_is(type->range[3], ":");
    struct token sizer = type->has_packed_range ? type->range[0] : type->before_name;
    if (d->word_count && sizer.size && (is_sized || !type->has_packed_range))
        map_add(&s->header->sizers, text_of(s, d->name), text_of(s, sizer));
}

static void take_port(struct scan *s, const struct declaration *d, struct declaration *type)
{
    take_member(s, d, type);
    if (d->word_count && d->has_default)
        map_add(&s->header->ports_with_default, text_of(s, d->name), s->header);
    if (d->word_count == 0 || !declares_interface(s, type))
        return;
    const char *interface = text_of(s, type->words[0]);
    PUSH(s->arena, s->header->interface_ports,
         (struct interface_port){text_of(s, d->name),
                                 str_equal(interface, "interface") ? NULL : interface,
                                 d->has_unpacked_range});
}

static void read_lists(struct scan *s)
{
    for (struct token token; (token = next_token(s)).kind != TOKEN_END;) {
        if (token_is(token, "import")) {
            while (token_is(read_declaration(s).end, ","))
                continue;
            continue;
        }
        bool is_parameters = token_is(token, "#");
        if (!token_is(is_parameters ? next_token(s) : token, "("))
            return;
        struct declaration d, type = {0};
        do {
            d = read_declaration(s);
            (is_parameters ? take_parameter : take_port)(s, &d, &type);
            if (!is_parameters && is_bare(&d) && type.word_count == 0)
                map_add(&s->bare_ports, text_of(s, d.name), s);
        } while (token_is(d.end, ","));
    }
}

/* Takes the body as a run of declarations. Statements come out as nonsense, which matches nothing.
 */
static void read_body(struct scan *s)
{
    struct declaration type = {0};
    bool is_parameter = false;
    for (bool starts = true;;) {
        struct lexer before = s->lexer;
        struct token first = next_token(s);
        if (first.kind == TOKEN_END || token_is(first, "endmodule") ||
            token_is(first, "endinterface"))
            return;
        if (first.kind == TOKEN_NAME && first.size >= 3 && memcmp(first.start, "end", 3) == 0 &&
            is_verilog_keyword(text_of(s, first)))
            continue;
        s->lexer = before;
        if (starts) {
            type = (struct declaration){0};
            is_parameter = token_is(first, "parameter");
        }
        struct declaration d = read_declaration(s);
        if (is_parameter)
            take_parameter(s, &d, &type);
        else if (s->header->is_interface)
            take_member(s, &d, &type);
        else if (d.word_count && map_find(&s->bare_ports, d.name.start, d.name.size))
            take_port(s, &d, &type);
        starts = !token_is(d.end, ",");
    }
}

/* Leaves the lexer after the unit's name. */
static bool find_unit(struct scan *s, const char *name)
{
    struct token opener = {0};
    for (struct token token; (token = lexer_next(&s->lexer)).kind != TOKEN_END;) {
        s->header->is_interface = token_is(opener, "interface");
        if (token_is(token, name) && (s->header->is_interface || token_is(opener, "module") ||
                                      token_is(opener, "macromodule")))
            return true;
        if (!token_is(token, "automatic") && !token_is(token, "static"))
            opener = token;
    }
    return false;
}

const struct header *header_of(struct arena *arena, struct headers *headers,
                               const struct rtl_file *file, const char *name)
{
    struct {
        const void *file, *name;
    } key = {file, NULL};
    headers->by_name.arena = arena;
    key.name = map_entry(&headers->by_name, name, strlen(name));
    struct map_entry *entry = map_entry(&headers->by_name, (const char *)&key, sizeof key);
    if (entry->value)
        return entry->value;

    struct header *header = entry->value = NEW(arena, struct header);
    header->parameters.arena = header->ports_with_default.arena = header->sizers.arena = arena;
    struct scan s = {arena, headers, header, .bare_ports = {.arena = arena}};
    if (file)
        s.lexer = lexer_over(file->text);
    if (file && find_unit(&s, name)) {
        read_lists(&s);
        read_body(&s);
    }
    return header;
}

const struct header *interface_header(struct arena *arena, struct headers *headers,
                                      const char *name)
{
    return header_of(arena, headers, file_of(headers, name), name);
}
