#include "rtl/sources/sv_tokens.h"

struct lexer lexer_over(struct bytes text)
{
    return (struct lexer){text.data, text.size ? text.data + text.size : text.data, 1};
}

#define BIT_RANGE(first, last) (((UINT64_C(2) << ((last) - (first))) - 1) << (first) % 64)

static bool is_letter(char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || c == '_';
}

static bool continues_name(char c)
{
    static const uint64_t members[4] = {BIT_RANGE('0', '9') | BIT_RANGE('$', '$'),
                                        BIT_RANGE('A', 'Z') | BIT_RANGE('_', '_') |
                                            BIT_RANGE('a', 'z')};
    return members[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

/* Bytes beyond ASCII, such as a byte-order mark, count as space. */
static bool is_space(char c)
{
    return (unsigned char)c <= ' ' || (unsigned char)c >= 0x80;
}

static bool looks_at(const struct lexer *lexer, const char pair[2])
{
    return lexer->end - lexer->at >= 2 && lexer->at[0] == pair[0] && lexer->at[1] == pair[1];
}

static void step(struct lexer *lexer)
{
    if (lexer->at < lexer->end)
        lexer->line += *lexer->at++ == '\n';
}

static void skip_through(struct lexer *lexer, const char closer[2])
{
    for (lexer->at += 2; lexer->at < lexer->end && !looks_at(lexer, closer);)
        step(lexer);
    step(lexer);
    step(lexer);
}

/* "(*" opens an attribute, unless it is the "(*)" of a sensitivity list. */
static bool opens_attribute(const struct lexer *lexer)
{
    if (!looks_at(lexer, "(*"))
        return false;
    const char *next = lexer->at + 2;
    while (next < lexer->end && is_space(*next))
        next++;
    return next < lexer->end && is_letter(*next);
}

/* Every check reads all of the RTL, so these loops keep their cursor in a register. */
static void skip_space(struct lexer *lexer)
{
    const char *at = lexer->at;
    uint32_t line = lexer->line;
    for (; at < lexer->end && is_space(*at); at++)
        line += *at == '\n';
    lexer->at = at;
    lexer->line = line;
}

static const char *name_end(const char *at, const char *end)
{
    while (at < end && continues_name(*at))
        at++;
    return at;
}

static void skip_blanks(struct lexer *lexer)
{
    for (;;) {
        skip_space(lexer);
        if (looks_at(lexer, "//")) {
            const char *line_end = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
            lexer->at = line_end ? line_end : lexer->end;
        } else if (looks_at(lexer, "/*")) {
            skip_through(lexer, "*/");
        } else if (opens_attribute(lexer)) {
            skip_through(lexer, "*)");
        } else {
            return;
        }
    }
}

static void skip_string(struct lexer *lexer)
{
    if (looks_at(lexer, "\"\"")) {
        const char *start = lexer->at + 2;
        const char *closer = memmem(start, (size_t)(lexer->end - start), "\"\"\"", 3);
        while (lexer->at < (closer ? closer + 3 : lexer->end))
            step(lexer);
        return;
    }
    while (lexer->at < lexer->end && *lexer->at != '"' && *lexer->at != '\n') {
        if (*lexer->at == '\\')
            step(lexer);
        step(lexer);
    }
    if (lexer->at < lexer->end && *lexer->at == '"')
        lexer->at++;
}

struct token lexer_next(struct lexer *lexer)
{
    skip_blanks(lexer);
    struct token token = {.kind = TOKEN_END, .line = lexer->line, .start = lexer->at};
    if (lexer->at == lexer->end)
        return token;

    char first = *lexer->at++;
    bool more = lexer->at < lexer->end;
    token.kind = is_letter(first) ? TOKEN_NAME : TOKEN_OTHER;
    if (first == '`' && more && is_letter(*lexer->at)) {
        token.kind = TOKEN_DIRECTIVE;
        token.start++;
    }
    if (first == '"') {
        token.kind = TOKEN_STRING;
        skip_string(lexer);
    } else if (first == '\\' && more && !is_space(*lexer->at)) {
        token.kind = TOKEN_NAME;
        token.start++;
        while (lexer->at < lexer->end && !is_space(*lexer->at))
            lexer->at++;
    } else if (continues_name(first) || token.kind == TOKEN_DIRECTIVE) {
        lexer->at = name_end(lexer->at, lexer->end);
    } else if (more &&
               ((first == ':' && *lexer->at == ':') || (first == '`' && *lexer->at == '"'))) {
        lexer->at++;
    }
    token.size = (size_t)(lexer->at - token.start);
    return token;
}
