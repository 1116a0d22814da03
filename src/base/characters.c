#include "base/characters.h"

struct character character_at(const char *at, const char *end)
{
    static const int32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct character broken = {-1, 1};
    unsigned char first = (unsigned char)*at;
    if (first < 0x80)
        return (struct character){first, 1};

    size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC0 || first > 0xF4 || (size_t)(end - at) < size)
        return broken;
    int32_t code = first & (0x7F >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return broken;
        code = code << 6 | (at[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least_of_size[size] || code > 0x10FFFF || is_surrogate
               ? broken
               : (struct character){code, size};
}

bool character_is_control(struct character character)
{
    int32_t code = character.code;
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

size_t text_add_printable(struct text *out, const char *text, size_t size)
{
    size_t shown = 0;
    const char *plain = text, *end = text + size;
    for (const char *at = text; at < end;) {
        struct character character = character_at(at, end);
        if (character_is_control(character)) {
            text_add_bytes(out, plain, (size_t)(at - plain));
            size_t before = out->size;
            if (character.code == '\t')
                text_add(out, " ");
            else if (character.size == 1)
                text_addf(out, "\\x%02x", (unsigned char)*at);
            else
                text_addf(out, "\\u%04x", (unsigned)character.code);
            shown += out->size - before;
            plain = at + character.size;
        } else {
            shown++;
        }
        at += character.size;
    }
    text_add_bytes(out, plain, (size_t)(end - plain));
    return shown;
}

const char *str_printable(struct arena *arena, const char *string)
{
    struct text printable = {.arena = arena};
    text_add_escaped(&printable, string);
    return text_string(&printable);
}
