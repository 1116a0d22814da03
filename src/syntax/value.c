#include "syntax/value.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

enum {
    ITEMS_SHOWN = 12
};

struct settings settings_with_room(struct arena *arena, size_t room)
{
    struct settings settings = {NEW_ARRAY(arena, struct setting, room)};
    if (room > MOST_SEARCHED_IN_TURN)
        settings.by_name = arena_copy(arena, &(struct map){.arena = arena}, 1, sizeof(struct map));
    return settings;
}

void settings_add(struct settings *settings, const struct setting *setting)
{
    struct setting *added = &settings->items[settings->count++];
    *added = *setting;
    if (settings->by_name)
        map_add(settings->by_name, added->name, added);
}

struct setting *settings_find(const struct settings *settings, const char *name)
{
    if (settings->by_name)
        return name ? map_get(settings->by_name, name) : NULL;
    EACH (setting, *settings)
        if (str_equal(setting->name, name))
            return setting;
    return NULL;
}

int64_t setting_integer(const struct setting *setting, int64_t fallback)
{
    return setting && !setting->rejected && value_is_number(&setting->value)
               ? setting->value.integer
               : fallback;
}

bool value_real(const struct value *value, double *real)
{
    if (value_is_number(value)) {
        *real = (double)value->integer;
    } else if (value->kind == VALUE_REAL || value->kind == VALUE_HUGE_INTEGER) {
        /* The host program may have set a locale with a decimal comma. */
        locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
        if (!plain)
            return false;
        *real = strtod_l(value->text, NULL, plain);
        freelocale(plain);
    } else if (value->kind == VALUE_STRING && str_in_words(value->text, ".inf -.inf .nan")) {
        *real = value->text[1] == 'n' ? NAN : *value->text == '-' ? -INFINITY : INFINITY;
    } else {
        return false;
    }
    return true;
}

static bool scalars_equal(const struct value *a, const struct value *b)
{
    if (value_is_number(a) && value_is_number(b))
        return a->integer == b->integer;
    if (a->kind != b->kind)
        return false;
    return a->kind == VALUE_NULL || a->kind == VALUE_MAPPING || str_equal(a->text, b->text);
}

bool value_equal(const struct value *a, const struct value *b)
{
    if (a->kind != VALUE_LIST || b->kind != VALUE_LIST)
        return scalars_equal(a, b);
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!scalars_equal(&a->items[i], &b->items[i]))
            return false;
    return true;
}

static const char *scalar_text(struct arena *arena, const struct value *value)
{
    switch (value->kind) {
    case VALUE_NULL:
        return "null";
    case VALUE_MAPPING:
        return "a mapping";
    case VALUE_STRING:
        return str_format(arena, "'%s'", value->text);
    default:
        return value->text;
    }
}

const char *value_text(struct arena *arena, const struct value *value)
{
    if (value->kind != VALUE_LIST)
        return scalar_text(arena, value);

    struct text text = {.arena = arena};
    text_add(&text, "[");
    for (uint32_t i = 0; i < value->count && i < ITEMS_SHOWN; i++) {
        const struct value *item = &value->items[i];
        text_add(&text, i ? ", " : "");
        for (int open = 0; open < item->opens; open++)
            text_add(&text, "[");
        text_add(&text, scalar_text(arena, item));
        for (int close = 0; close < item->closes; close++)
            text_add(&text, "]");
    }
    text_add(&text, value->count > ITEMS_SHOWN ? ", ...]" : "]");
    return text_string(&text);
}
