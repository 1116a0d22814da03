#include "sim/bench/report.h"

#include <stdlib.h>

static int64_t next_number(const char **at)
{
    char *end;
    int64_t number = strtoll(*at, &end, 10);
    *at = end;
    return number;
}

struct facts facts_read(struct arena *arena, struct bytes report)
{
    struct facts facts = {0};
    for (const char *at = report.data; at && *at; at += *at == '\n') {
        struct reported fact = {(enum fact)next_number(&at), .text = ""};
        fact.stream = (size_t)next_number(&at);
        fact.cycle = next_number(&at);
        fact.disturbance = (enum disturbance)next_number(&at);
        while (at[0] == ' ' && at[1] && strchr("-0123456789", at[1]))
            PUSH(arena, fact.figures, next_number(&at));
        size_t rest = strcspn(at, "\n");
        if (*at == '\t')
            fact.text = str_copy(arena, at + 1, rest - 1);
        at += rest;
        PUSH(arena, facts, fact);
    }
    return facts;
}

const struct reported *facts_find(struct facts facts, enum fact kind)
{
    EACH (fact, facts)
        if (fact->kind == kind)
            return fact;
    return NULL;
}
