#include "crosscheck/top/handshake.h"

#include <strings.h>

/* The pin of this name in any case, if it can point the way that is needed. */
static const struct pin *pin_named(const struct pin *data, const char *name, bool goes_with_data)
{
    EACH (pin, data->owner->pins)
        if (name && strcasecmp(pin->name, name) == 0 &&
            (pin->direction == PIN_UNDECLARED || data->direction == PIN_UNDECLARED ||
             (pin->direction == data->direction) == goes_with_data))
            return pin;
    return NULL;
}

/* s_tvalid for s_tdata, and valid_i for data_i. NULL if the name does not say "data". */
static const char *in_place_of_data(struct arena *arena, const char *name, const char *word)
{
    const char *last = NULL;
    for (const char *at = name; (at = strcasestr(at, "dat")); at++)
        last = at;
    if (!last)
        return NULL;
    size_t size = strncasecmp(last, "data", 4) == 0 ? 4 : 3;
    return str_format(arena, "%.*s%s%s", (int)(last - name), name, word, last + size);
}

/* o_ready for i_ready, and ready_in for ready_out. NULL if the name states no direction. */
static const char *turned_around(struct arena *arena, const char *name)
{
    static const char *const marks[] = {"i", "o", "in", "out"};
    const char *first = name ? strchr(name, '_') : NULL, *last = name ? strrchr(name, '_') : NULL;
    for (size_t i = 0; last && i < COUNT_OF(marks); i++)
        if (strcasecmp(last + 1, marks[i]) == 0)
            return str_format(arena, "%.*s_%s", (int)(last - name), name, marks[i ^ 1]);
    for (size_t i = 0; first && i < COUNT_OF(marks); i++)
        if (strcasecmp(str_copy(arena, name, (size_t)(first - name)), marks[i]) == 0)
            return str_format(arena, "%s%s", marks[i ^ 1], first);
    return NULL;
}

const char *handshake_pin_beside(struct arena *arena, const struct pin *data, const char *role)
{
    bool is_valid = str_equal(role, "valid");
    const char *const words[] = {role, is_valid ? "vld" : "rdy"};
    const struct pin *turned = NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *sibling = in_place_of_data(arena, data->name, words[i]);
        const struct pin *pin = pin_named(data, sibling, is_valid);
        if (!is_valid && !turned)
            turned = pin_named(data, turned_around(arena, sibling), false);
        /* Either of i_ready and o_ready may be i_data's, and only their directions tell. */
        if (pin && turned && pin->direction == PIN_UNDECLARED)
            return NULL;
        if (!pin)
            pin = pin_named(data, str_format(arena, "%s_%s", data->name, words[i]), is_valid);
        if (pin)
            return pin->name;
    }
    return turned ? turned->name : NULL;
}
