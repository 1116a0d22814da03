/* For YAML, JSON, XML and Verilog alike: numbers, words, bracketed groups and lines. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "mutation.h"

static const char *const oddities[] = {"null",
                                       "true",
                                       "[]",
                                       "{}",
                                       "[[]]",
                                       "[0]",
                                       "[1, 1]",
                                       "\"\"",
                                       "0.5",
                                       ".nan",
                                       ".inf",
                                       "-0.0",
                                       "1e19",
                                       "1e-320",
                                       "1e400",
                                       "18446744073709551616",
                                       "0x7ff",
                                       "*a",
                                       "&a 1",
                                       "<<",
                                       "\"é\"",
                                       "\"a\\0b\"",
                                       "\"\\e[0m\\r\\n\"",
                                       "\"]]></script>\\uffff\""};

static int is_word_character(int c)
{
    return isalnum(c) || c == '_';
}

static int is_opening(int c)
{
    return c == '[' || c == '{' || c == '(';
}

static int is_within_line(int c)
{
    return c != '\n';
}

/* A run of such characters: the first from a random place on. Empty if there is none. */
static struct bytes pick_run(struct mutation *m, struct bytes text, int (*belongs)(int))
{
    const unsigned char *data = (const unsigned char *)text.data;
    size_t from = pick(m, text.size);
    while (from < text.size && !belongs(data[from]))
        from++;
    size_t to = from;
    while (to < text.size && belongs(data[to]))
        to++;
    while (from < to && from > 0 && belongs(data[from - 1]))
        from--;
    return (struct bytes){text.data + from, to - from};
}

/* Most digits are in names such as data_in_0, which are better left alone. */
static struct bytes pick_numeral(struct mutation *m, struct bytes text)
{
    struct bytes run = pick_run(m, text, isdigit);
    for (int tries = 0; tries < 4 && run.data > text.data && run.data[-1] == '_'; tries++)
        run = pick_run(m, text, isdigit);
    return run;
}

static struct bytes pick_name(struct mutation *m, struct bytes text)
{
    return pick_run(m, text, is_word_character);
}

static struct bytes pick_group(struct mutation *m, struct bytes text)
{
    struct bytes run = pick_run(m, text, is_opening);
    const char *start = run.data + pick(m, run.size), *at = start;
    for (int depth = 0; at < text.data + text.size && (depth || at == start); at++)
        depth += is_opening(*at) - (*at == ']' || *at == '}' || *at == ')');
    return (struct bytes){start, (size_t)(at - start)};
}

static size_t indentation(const char *line, const char *end)
{
    const char *at = line;
    while (at < end && *at == ' ')
        at++;
    return (size_t)(at - line);
}

/* A line with those that are indented below it. */
static struct bytes pick_block(struct mutation *m, struct bytes text)
{
    const char *start = pick_run(m, text, is_within_line).data, *end = text.data + text.size;
    const char *at = start;
    do {
        at = memchr(at, '\n', (size_t)(end - at));
        at = at ? at + 1 : end;
    } while (indentation(at, end) > indentation(start, end));
    return (struct bytes){start, (size_t)(at - start)};
}

static void put(struct mutation *m, struct bytes old, struct bytes new)
{
    replace(m, (size_t)(old.data - m->input), old.size, new);
}

/* A size must change everywhere at once for the graph to stay sound, and reach the later rules. */
static void put_everywhere(struct mutation *m, struct bytes old, struct bytes new)
{
    char wanted[32];
    if (!old.size || old.size > sizeof wanted)
        return;
    memcpy(wanted, old.data, old.size);
    for (size_t at = m->start, size; at < m->end; at += size + 1) {
        for (size = 0; at + size < m->end && is_word_character((uint8_t)m->input[at + size]);)
            size++;
        if (size == old.size && memcmp(m->input + at, wanted, size) == 0 &&
            replace(m, at, size, new))
            size = new.size;
    }
}

static void insert_block(struct mutation *m, struct bytes text)
{
    struct bytes block = pick_block(m, m->donor), place = pick_block(m, text);
    size_t depth = indentation(block.data, block.data + block.size);
    for (int tries = 0; tries < 16 && indentation(place.data, place.data + place.size) != depth;
         tries++)
        place = pick_block(m, text);
    put(m, (struct bytes){place.data, pick(m, 2) ? place.size : 0}, block);
}

void mutate_text(struct mutation *m)
{
    struct bytes text = {m->input + m->start, m->end - m->start};
    const char *odd = oddities[pick(m, COUNT_OF(oddities))];
    char digits[32];
    struct bytes number = {digits,
                           (size_t)snprintf(digits, sizeof digits, "%" PRId64, pick_number(m))};
    switch (pick(m, 14)) {
    case 0:
    case 1:
    case 2:
        put(m, pick_numeral(m, text), number);
        break;
    case 3:
    case 4:
        put_everywhere(m, pick_numeral(m, text), number);
        break;
    case 5:
        put(m, (struct bytes){pick_numeral(m, text).data, 0}, (struct bytes){"1, ", 3});
        break;
    case 6:
    case 7:
        put(m, pick_name(m, text), pick_name(m, m->donor));
        break;
    case 8:
        (pick(m, 2) ? put : put_everywhere)(m, pick_name(m, text), pick_word(m));
        break;
    case 9:
        put(m, (pick(m, 2) ? pick_name : pick_group)(m, text), (struct bytes){odd, strlen(odd)});
        break;
    case 10:
        put(m, pick_group(m, text), pick_group(m, m->donor));
        break;
    case 11:
        put(m, pick_block(m, text), (struct bytes){"", 0});
        break;
    default:
        insert_block(m, text);
    }
}
