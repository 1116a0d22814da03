#include "verilator/sv_tokens.h"

struct lexer lexer_over(struct bytes text)
{
    return (struct lexer){text.data, text.data + text.size, 1};
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool continues_name(char c)
{
    return is_letter(c) || (c >= '0' && c <= '9') || c == '$';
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

static void skip_blanks(struct lexer *lexer)
{
    while (lexer->at < lexer->end) {
        if (is_space(*lexer->at))
            step(lexer);
        else if (looks_at(lexer, "//"))
            while (lexer->at < lexer->end && *lexer->at != '\n')
                lexer->at++;
        else if (looks_at(lexer, "/*"))
            skip_through(lexer, "*/");
        else if (opens_attribute(lexer))
            skip_through(lexer, "*)");
        else
            return;
    }
}

static void skip_string(struct lexer *lexer)
{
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
    struct token token = {TOKEN_END, lexer->at, 0, lexer->line};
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
        while (lexer->at < lexer->end && continues_name(*lexer->at))
            lexer->at++;
    } else if (more &&
               ((first == ':' && *lexer->at == ':') || (first == '`' && *lexer->at == '"'))) {
        lexer->at++;
    }
    token.size = (size_t)(lexer->at - token.start);
    return token;
}
