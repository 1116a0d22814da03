#include "rtl/netlist/streams.h"

#include <ctype.h>

#include "rtl/netlist/trace.h"

const char *const wire_role_names[WIRE_COUNT] = {"data", "exponent", "valid", "ready", "last",
                                                 "keep", "user",     "id",    "dest"};

/* The words that tell a stream's pins apart. The rest of their names is the same. */
static const struct convention {
    const char *valid, *ready, *data; /* each is a list */
    bool needs_all;                   /* its words are too common to go by otherwise */
} conventions[] = {
    {"valid vld", "ready rdy accept", "data dat payload bits"},
    {"write", "full_n", "din", true},
    {"empty_n", "read", "dout", true},
    {"w_en", "w_rdy", "w_data w_port__data", true},
    {"r_rdy", "r_en", "r_data r_port__data", true},
    {"wr_en push", "full", "din wr_data wdata data", true},
    {"empty", "rd_en pop", "dout rd_data rdata data", true},
};

struct namer {
    struct arena *arena;
    struct hierarchy *hierarchy;
    struct instance *instance;
    struct map pins; /* by name in lower case */
};

/* A valid pin's name, around the word that says so. */
struct pattern {
    const char *before, *after;
    bool writes;
};

bool is_named_as_refusal(struct slice pin)
{
    const char *const words[] = {"empty", "full", "stall", "busy", "wait", "hold"};
    if (pin.net && (strcasestr(pin.net->name, "valid") || strcasestr(pin.net->name, "ready")))
        return false;
    for (size_t i = 0; pin.net && i < COUNT_OF(words); i++) {
        const char *word = strcasestr(pin.net->name, words[i]);
        const char *rest = word ? word + strlen(words[i]) : NULL;
        if (word)
            return !str_in_words(rest, "n _n _ni _no _b N _N") && !strcasestr(pin.net->name, "not");
    }
    return false;
}

static char *lower_case(struct arena *arena, const char *name)
{
    char *lower = str_copy(arena, name, strlen(name));
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

/* Takes the first of a list of words. */
static const char *next_word(struct arena *arena, const char **list)
{
    const char *word = *list;
    size_t size = strcspn(word, " ");
    *list = word + size + (word[size] == ' ');
    return size ? str_copy(arena, word, size) : NULL;
}

/* Whether a part of the name between underscores is one of these words. */
static bool has_part(struct arena *arena, const char *name, const char *words)
{
    for (size_t size; *name; name += size + (name[size] != '\0')) {
        size = strcspn(name, "_.[");
        size_t letters = size;
        while (letters && isdigit((unsigned char)name[letters - 1]))
            letters--;
        if (letters && str_in_words(str_copy(arena, name, letters), words))
            return true;
    }
    return false;
}

/* o_ready for i_ready, and ready_in for ready_out. NULL if the name states no direction. */
static const char *turned_around(struct arena *arena, const char *name)
{
    static const char *const marks[] = {"i", "o", "in", "out"};
    const char *first = strchr(name, '_'), *last = strrchr(name, '_');
    for (size_t i = 0; last && i < COUNT_OF(marks); i++)
        if (str_equal(last + 1, marks[i]))
            return str_format(arena, "%.*s_%s", (int)(last - name), name, marks[i ^ 1]);
    for (size_t i = 0; first && i < COUNT_OF(marks); i++)
        if (str_after(name, marks[i]) == first)
            return str_format(arena, "%s%s", marks[i ^ 1], first);
    return NULL;
}

static struct net *pin_named(const struct namer *namer, const char *name, bool drives)
{
    struct net *pin = name ? map_get(&namer->pins, name) : NULL;
    return pin && pin->bits > 0 && !(drives ? pin_reads(pin) : pin_drives(pin)) ? pin : NULL;
}

static struct net *sibling(const struct namer *namer, struct pattern pattern, const char *words,
                           enum wire_role role)
{
    bool drives = pattern.writes == wire_goes_forward(role);
    for (const char *word; (word = next_word(namer->arena, &words));) {
        const char *name = str_format(namer->arena, "%s%s%s", pattern.before, word, pattern.after);
        struct net *pin = pin_named(namer, name, drives);
        struct net *turned =
            role == WIRE_READY ? pin_named(namer, turned_around(namer->arena, name), drives) : NULL;
        /* Where nothing else gives a direction, i_ready is an input and in_ready an input's. */
        if (turned &&
            (!pin || (pin->direction == DIRECTION_UNKNOWN && has_part(namer->arena, name, "i o"))))
            return turned;
        if (pin)
            return pin;
    }
    return NULL;
}

/* x for x_valid. */
static struct net *bare_data(const struct namer *namer, struct pattern pattern)
{
    size_t size = strlen(pattern.before);
    while (size && pattern.before[size - 1] == '_')
        size--;
    return pin_named(namer,
                     str_format(namer->arena, "%.*s%s", (int)size, pattern.before, pattern.after),
                     pattern.writes);
}

/* The share of one stream among several, by the index that the pin's range gives it. */
static struct slice share_of(struct net *pin, int64_t index, int64_t streams)
{
    if (!pin || pin->bits % streams)
        return (struct slice){pin, 0, pin ? pin->bits : 0};
    int64_t bits = pin->bits / streams;
    return (struct slice){pin, bits * (pin->layout.ascends ? streams - 1 - index : index), bits};
}

/* Whether something other than a black box drives the net of a black box's pin. */
static bool is_driven_from_outside(const struct namer *namer, struct net *pin)
{
    struct source_bit source = trace(namer->hierarchy, net_bit(pin, 0));
    return source.kind != SOURCE_NONE && (source.kind != SOURCE_PIN || pin_drives(source.at.net));
}

/* It reads the ready as well as the valid. */
static bool is_a_monitor(const struct namer *namer, const struct convention *convention,
                         struct net *const *pins, struct pattern pattern)
{
    struct net *valid = pins[WIRE_VALID], *ready = pins[WIRE_READY];
    if (valid->direction == DIRECTION_UNKNOWN)
        return ready && is_driven_from_outside(namer, valid) &&
               is_driven_from_outside(namer, ready);
    if (ready || pattern.writes || !namer->instance->parent)
        return false;
    pattern.writes = true;
    const char *output = turned_around(namer->arena, lower_case(namer->arena, valid->name));
    return sibling(namer, pattern, convention->ready, WIRE_READY) &&
           !pin_named(namer, output, true);
}

/* Returns false if the other pins that the convention needs are not there. */
static bool add_streams(const struct namer *namer, const struct convention *convention,
                        struct net *valid, struct pattern pattern, struct stream_ends *ends)
{
    struct stream_end model = {namer->instance, pattern.writes};
    struct net *pins[WIRE_COUNT] = {[WIRE_VALID] = valid};

    pins[WIRE_READY] = sibling(namer, pattern, convention->ready, WIRE_READY);
    pins[WIRE_DATA] = sibling(namer, pattern, convention->data, WIRE_DATA);
    if (!pins[WIRE_DATA] && !convention->needs_all)
        pins[WIRE_DATA] = bare_data(namer, pattern);
    for (enum wire_role role = WIRE_LAST; role < WIRE_COUNT && !convention->needs_all; role++)
        pins[role] = sibling(namer, pattern, wire_role_names[role], role);

    if (is_a_monitor(namer, convention, pins, pattern))
        return true;
    /* A black box's pin is as wide as the constant that it is tied to. */
    int64_t streams = element_is(valid->declaration, "const") ? 1 : valid->bits;
    if (pins[WIRE_READY] && pins[WIRE_READY]->bits != streams &&
        !element_is(pins[WIRE_READY]->declaration, "const"))
        return false;
    if (convention->needs_all ? !pins[WIRE_READY] || !pins[WIRE_DATA]
                              : !pins[WIRE_READY] && (!pins[WIRE_DATA] || streams > 1))
        return false;
    for (int64_t index = 0; index < streams; index++) {
        for (enum wire_role role = 0; role < WIRE_COUNT; role++)
            model.wires[role] = share_of(pins[role], index, streams);
        for (enum wire_role role = WIRE_VALID; role <= WIRE_READY; role++)
            model.is_active_low[role] = is_named_as_refusal(model.wires[role]);
        model.wires[WIRE_VALID].bits = 1;
        model.wires[WIRE_READY].bits = pins[WIRE_READY] != NULL;
        PUSH(namer->arena, *ends, arena_copy(namer->arena, &model, 1, sizeof model));
    }
    return true;
}

/* For the valid of a black box: by the wires if they agree, and else by its name. */
static bool seems_to_drive(const struct namer *namer, const struct convention *convention,
                           struct net *valid, struct pattern pattern)
{
    static const char *const marks[][2] = {{"o", "i"},
                                           {"m out dst empty", "s in inp src write wr w push"}};
    struct net *ready = sibling(namer, pattern, convention->ready, WIRE_READY);
    bool reads = is_driven_from_outside(namer, valid);
    if (ready && is_driven_from_outside(namer, ready) != reads)
        return !reads;
    const char *name = lower_case(namer->arena, valid->name);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (has_part(namer->arena, name, marks[i][0]) != has_part(namer->arena, name, marks[i][1]))
            return has_part(namer->arena, name, marks[i][0]);
    return !reads;
}

/* The last place where the word ends a part of the name. */
static const char *find_word(const char *name, const char *word)
{
    const char *found = NULL;
    for (const char *at = name; (at = strstr(at, word)); at++)
        if (!isalpha((unsigned char)at[strlen(word)]))
            found = at;
    return found;
}

static void take_pin(const struct namer *namer, struct net *pin, struct stream_ends *ends)
{
    const char *name = lower_case(namer->arena, pin->name);
    for (size_t i = 0; i < COUNT_OF(conventions) && pin->bits > 0; i++) {
        const char *words = conventions[i].valid;
        for (const char *word; (word = next_word(namer->arena, &words));) {
            const char *at = find_word(name, word);
            if (!at)
                continue;
            struct pattern pattern = {str_copy(namer->arena, name, (size_t)(at - name)),
                                      at + strlen(word), pin_drives(pin)};
            if (pin->direction == DIRECTION_UNKNOWN)
                pattern.writes = seems_to_drive(namer, &conventions[i], pin, pattern);
            if (add_streams(namer, &conventions[i], pin, pattern, ends))
                return;
        }
    }
}

/* in_last, or last_o: the word and a direction. */
static struct net *pin_for_side(const struct namer *namer, const struct stream_end *end,
                                enum wire_role role)
{
    static const char *const marks[2][4] = {{"in", "i", "s", "s_axis"},
                                            {"out", "o", "m", "m_axis"}};
    struct net *pin = NULL;
    for (size_t i = 0; i < 2 * COUNT_OF(marks[0]) && !pin; i++) {
        const char *mark = marks[end->writes][i / 2], *word = wire_role_names[role];
        pin = pin_named(namer,
                        str_format(namer->arena, "%s_%s", i % 2 ? word : mark, i % 2 ? mark : word),
                        end->writes);
    }
    return pin;
}

/* The only stream on its side has the sidebands that are named for that side. */
static void adopt_sidebands(const struct namer *namer, struct stream_ends ends)
{
    size_t on_side[2] = {0, 0};
    EACH (end, ends)
        on_side[(*end)->writes]++;
    EACH (end, ends) {
        for (enum wire_role role = WIRE_LAST; role <= WIRE_USER && on_side[(*end)->writes] == 1;
             role++)
            if (!(*end)->wires[role].net)
                (*end)->wires[role] = share_of(pin_for_side(namer, *end, role), 0, 1);
    }
}

struct stream_ends streams_of(struct hierarchy *hierarchy, struct instance *instance)
{
    struct arena *arena = hierarchy->arena;
    struct namer namer = {arena, hierarchy, instance, {.arena = arena}};
    struct stream_ends ends = {0};
    if (instance->is_interface)
        return ends;
    EACH (pin, instance->pins)
        map_add(&namer.pins, lower_case(arena, (*pin)->name), *pin);
    EACH (pin, instance->pins)
        take_pin(&namer, *pin, &ends);
    adopt_sidebands(&namer, ends);
    return ends;
}
