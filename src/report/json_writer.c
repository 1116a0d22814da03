#include "report/json_writer.h"

#include "base/characters.h"
#include "base/yajl_arena.h"

static void take_output(void *out, const char *bytes, size_t size)
{
    /* JSON allows these raw, but the output may well go to a terminal. */
    const char *plain = bytes, *end = bytes + size;
    for (const char *at = bytes; at < end;) {
        struct character character = character_at(at, end);
        if (character.code != '\n' && character_is_control(character)) {
            text_add_bytes(out, plain, (size_t)(at - plain));
            text_addf(out, "\\u%04x", character.code < 0 ? 0xFFFDU : (unsigned)character.code);
            plain = at + character.size;
        }
        at += character.size;
    }
    text_add_bytes(out, plain, (size_t)(end - plain));
}

yajl_gen json_writer_new(struct text *out)
{
    yajl_alloc_funcs memory = yajl_in_arena(out->arena);
    yajl_gen json = yajl_gen_alloc(&memory);
    yajl_gen_config(json, yajl_gen_print_callback, take_output, out);
    return json;
}
