#include "syntax/json_events.h"

#include <yajl/yajl_parse.h>

#include "base/yajl_arena.h"

#define SPACE " \t\r\n"

struct json_reader {
    yajl_handle yajl;
    struct bytes text;
    yaml_mark_t mark; /* its index counts bytes */
    bool (*take)(void *context, const yaml_event_t *event);
    void *context;
};

static struct bytes without_byte_order_mark(struct bytes text)
{
    const char *rest = str_after(text.data, "\uFEFF");
    return rest ? (struct bytes){rest, text.size - (size_t)(rest - text.data)} : text;
}

static yaml_mark_t advance(struct json_reader *r, size_t index)
{
    for (; r->mark.index < index; r->mark.index++) {
        char byte = r->text.data[r->mark.index];
        bool continues_character = (byte & 0xC0) == 0x80;
        r->mark.line += byte == '\n';
        r->mark.column = byte == '\n' ? 0 : r->mark.column + !continues_character;
    }
    return r->mark;
}

/* yajl tells only where a token ends. It starts after the punctuation that follows the last. */
static void locate(struct json_reader *r, yaml_event_t *event)
{
    size_t start = r->mark.index + strspn(r->text.data + r->mark.index, SPACE ",:");
    event->start_mark = advance(r, start);
    event->end_mark = advance(r, yajl_get_bytes_consumed(r->yajl));
}

static int give_bracket(struct json_reader *r, yaml_event_type_t type)
{
    yaml_event_t event = {.type = type};
    locate(r, &event);
    return r->take(r->context, &event);
}

static int give_scalar(struct json_reader *r, const void *text, size_t size,
                       yaml_scalar_style_t style)
{
    yaml_event_t event = {
        .type = YAML_SCALAR_EVENT,
        .data.scalar = {.value = (yaml_char_t *)text, .length = size, .style = style}};
    locate(r, &event);
    return r->take(r->context, &event);
}

static int on_plain_scalar(void *reader, const char *text, size_t size)
{
    return give_scalar(reader, text, size, YAML_PLAIN_SCALAR_STYLE);
}

static int on_null(void *reader)
{
    return on_plain_scalar(reader, "null", strlen("null"));
}

static int on_boolean(void *reader, int truth)
{
    const char *text = truth ? "true" : "false";
    return on_plain_scalar(reader, text, strlen(text));
}

static int on_string(void *reader, const unsigned char *text, size_t size)
{
    return give_scalar(reader, text, size, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

static int on_start_map(void *reader)
{
    return give_bracket(reader, YAML_MAPPING_START_EVENT);
}

static int on_end_map(void *reader)
{
    return give_bracket(reader, YAML_MAPPING_END_EVENT);
}

static int on_start_array(void *reader)
{
    return give_bracket(reader, YAML_SEQUENCE_START_EVENT);
}

static int on_end_array(void *reader)
{
    return give_bracket(reader, YAML_SEQUENCE_END_EVENT);
}

bool json_is_object(struct arena *scratch, struct bytes text)
{
    text = without_byte_order_mark(text);
    if (text.data[strspn(text.data, SPACE)] != '{' || memchr(text.data, '\f', text.size) ||
        memchr(text.data, '\v', text.size)) /* which yajl alone takes for spaces */
        return false;
    yajl_alloc_funcs memory = yajl_in_arena(scratch);
    yajl_handle yajl = yajl_alloc(NULL, &memory, NULL);
    return yajl_parse(yajl, (const unsigned char *)text.data, text.size) == yajl_status_ok &&
           yajl_complete_parse(yajl) == yajl_status_ok;
}

void json_give_events(struct arena *scratch, struct bytes text,
                      bool (*take)(void *context, const yaml_event_t *event), void *context)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_plain_scalar,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_start_map,
                                             .yajl_map_key = on_string,
                                             .yajl_end_map = on_end_map,
                                             .yajl_start_array = on_start_array,
                                             .yajl_end_array = on_end_array};
    struct json_reader r = {
        .text = without_byte_order_mark(text), .take = take, .context = context};
    yajl_alloc_funcs memory = yajl_in_arena(scratch);
    r.yajl = yajl_alloc(&callbacks, &memory, &r);
    yajl_parse(r.yajl, (const unsigned char *)r.text.data, r.text.size);
}
