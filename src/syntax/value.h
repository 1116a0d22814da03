/* Named values: an operator's attributes and a module's parameters. */
#ifndef HWGATE_SYNTAX_VALUE_H
#define HWGATE_SYNTAX_VALUE_H

#include "base/map.h"
#include "diag/source.h"

enum value_kind {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_HUGE_INTEGER, /* beyond 64 bits: only its text is kept */
    VALUE_REAL,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_MAPPING /* its content is not kept */
};

/* A list is kept flat, so that nothing recurses: each item counts the brackets around it. */
struct value {
    uint8_t kind;
    uint8_t opens, closes; /* of inner lists, before and after this item */
    uint32_t count;        /* of a list's items */
    union {
        const char *text; /* a scalar, as written */
        const struct value *items;
    };
    int64_t integer; /* of an integer or a boolean */
};

/* What a parameter says about a port. */
enum meaning {
    MEANS_NOTHING,
    MEANS_PRECISION, /* entry `index` of its precision */
    MEANS_SIZE,      /* its size on axis `index`, counted from the last */
    MEANS_LANES,     /* its lanes on that axis */
    MEANS_ALL_LANES, /* its elements per beat, taken in order */
    MEANS_DEPTH      /* its beats per row */
};

struct setting {
    const char *name;
    struct value value;
    struct loc key, loc;
    const char *declaration; /* the key, where that is more than the name. May be NULL */
    const struct port *port; /* the one it describes, or NULL */
    uint16_t index;
    uint8_t meaning;
    bool rejected;  /* it was reported as unusable, and so is unknown */
    bool is_quoted; /* so a number is a string after all, if the RTL declares one */
};

struct settings {
    struct setting *items;
    size_t count;
    struct map *by_name; /* NULL unless there are many */
};

/* Of a node's settings or ports. More than this get an index. */
enum {
    MOST_SEARCHED_IN_TURN = 64
};

/* Empty, with room for this many. */
struct settings settings_with_room(struct arena *arena, size_t room);
void settings_add(struct settings *settings, const struct setting *setting);

struct setting *settings_find(const struct settings *settings, const char *name);

/* The value of a usable integer or boolean setting, or the fallback. */
int64_t setting_integer(const struct setting *setting, int64_t fallback);

static inline bool value_is_number(const struct value *value)
{
    return value->kind == VALUE_INTEGER || value->kind == VALUE_BOOL;
}

/* An integer's text, taken apart as YAML 1.1 reads it. The digits are not checked. */
struct numeral {
    bool is_negative;
    int base;
    const char *digits; /* they may have underscores among them */
};

static inline struct numeral numeral_of(const char *written)
{
    const char *at = written + (*written == '-' || *written == '+');
    int base = at[0] != '0' || !at[1] ? 10 : at[1] == 'x' ? 16 : at[1] == 'b' ? 2 : 8;
    return (struct numeral){*written == '-', base, base == 16 || base == 2 ? at + 2 : at};
}

/* Returns false if it is no number. YAML's .inf and .nan are numbers. */
bool value_real(const struct value *value, double *real);

bool value_equal(const struct value *a, const struct value *b);

/* The value as a message shows it. */
const char *value_text(struct arena *arena, const struct value *value);

#endif
