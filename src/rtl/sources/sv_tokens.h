/* Just enough of SystemVerilog's lexical rules to find names. Verilator does the parsing. */
#ifndef HWGATE_RTL_SOURCES_SV_TOKENS_H
#define HWGATE_RTL_SOURCES_SV_TOKENS_H

#include "base/text.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,      /* keywords too */
    TOKEN_DIRECTIVE, /* `name, without the backtick */
    TOKEN_STRING,    /* with its quotes */
    TOKEN_OTHER
};

struct token {
    enum token_kind kind;
    uint32_t line;
    const char *start;
    size_t size;
};

struct lexer {
    const char *at, *end;
    uint32_t line;
};

struct lexer lexer_over(struct bytes text);

/* Skips white space, comments and attributes. */
struct token lexer_next(struct lexer *lexer);

static inline struct token lexer_peek(struct lexer lexer)
{
    return lexer_next(&lexer);
}

static inline bool token_is(struct token token, const char *text)
{
    return token.size && token.start[0] == text[0] && token.size == strlen(text) &&
           memcmp(token.start, text, token.size) == 0;
}

/* 1 for an opening bracket, -1 for a closing one. */
static inline int token_nesting(struct token token)
{
    if (token.kind != TOKEN_OTHER)
        return 0;
    return (strchr("([{", *token.start) != NULL) - (strchr(")]}", *token.start) != NULL);
}

/* Whether it is a directive that asks about the macro after it. */
static inline bool names_condition(struct token token)
{
    return token.kind == TOKEN_DIRECTIVE &&
           (token_is(token, "ifdef") || token_is(token, "ifndef") || token_is(token, "elsif"));
}

#endif
