#include "write/yaml_out.h"

#include <float.h>
#include <limits.h>

#include "base/characters.h"
#include "read/values.h"
#include "syntax/yaml_value.h"

static int take_bytes(void *context, unsigned char *bytes, size_t size)
{
    text_add_bytes(&((struct yaml_out *)context)->text, bytes, size);
    return 1;
}

static void release_emitter(void *emitter)
{
    yaml_emitter_delete(emitter);
}

/* is_made is what the event's constructor returned. */
static void emit(struct yaml_out *out, yaml_event_t *event, int is_made)
{
    if (!is_made || !yaml_emitter_emit(&out->emitter, event))
        guard_fail(out->arena->guard, "cannot write YAML: %s",
                   out->emitter.problem ? out->emitter.problem : "out of memory");
}

void out_start(struct yaml_out *out, struct arena *arena)
{
    *out = (struct yaml_out){.arena = arena, .text = {.arena = arena}};
    if (!yaml_emitter_initialize(&out->emitter))
        guard_out_of_memory(arena->guard);
    guard_defer(arena->guard, release_emitter, &out->emitter);
    yaml_emitter_set_output(&out->emitter, take_bytes, out);
    yaml_emitter_set_unicode(&out->emitter, 1);
    yaml_emitter_set_width(&out->emitter, -1);
    yaml_event_t event;
    emit(out, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(out, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
}

const char *out_finish(struct yaml_out *out)
{
    yaml_event_t event;
    emit(out, &event, yaml_document_end_event_initialize(&event, 1));
    emit(out, &event, yaml_stream_end_event_initialize(&event));
    guard_release(out->arena->guard);
    return text_string(&out->text);
}

void out_begin_mapping(struct yaml_out *out, enum yaml_layout layout)
{
    yaml_event_t event;
    emit(out, &event,
         yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                             layout == ON_ONE_LINE ? YAML_FLOW_MAPPING_STYLE
                                                                   : YAML_BLOCK_MAPPING_STYLE));
}

void out_end_mapping(struct yaml_out *out)
{
    yaml_event_t event;
    emit(out, &event, yaml_mapping_end_event_initialize(&event));
}

void out_begin_list(struct yaml_out *out, enum yaml_layout layout)
{
    yaml_event_t event;
    emit(out, &event,
         yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                              layout == ON_ONE_LINE ? YAML_FLOW_SEQUENCE_STYLE
                                                                    : YAML_BLOCK_SEQUENCE_STYLE));
}

void out_end_list(struct yaml_out *out)
{
    yaml_event_t event;
    emit(out, &event, yaml_sequence_end_event_initialize(&event));
}

const char *out_spelling(struct arena *arena, const char *text)
{
    struct text spelt = {.arena = arena};
    const char *sound = text, *end = text + strlen(text);
    for (const char *at = text; at < end;) {
        struct character character = character_at(at, end);
        if (character.code < 0) {
            text_addf(&spelt, "%.*s\\x%02x", (int)(at - sound), sound, (unsigned char)*at);
            sound = at + 1;
        }
        at += character.size;
    }
    if (sound == text)
        return text;
    text_add(&spelt, sound);
    return text_string(&spelt);
}

static void out_scalar(struct yaml_out *out, const char *text, yaml_scalar_style_t style)
{
    size_t size = strlen(text);
    yaml_event_t event;
    emit(out, &event,
         size <= INT_MAX && yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text,
                                                         (int)size, 1, 1, style));
}

/* Other readers take more for numbers and dates than hwgate does, but none that starts so. */
static bool reads_as_text(const char *text)
{
    char first = (char)(*text | 0x20);
    return (*text == '_' || (first >= 'a' && first <= 'z')) &&
           tree_scalar_value(&(struct tree){.text = text}).kind == VALUE_STRING;
}

void out_text(struct yaml_out *out, const char *text)
{
    bool is_bare = reads_as_text(text) && !strchr(text, '\n');
    out_scalar(out, out_spelling(out->arena, text),
               is_bare ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

void out_plain(struct yaml_out *out, const char *text)
{
    out_scalar(out, *text ? text : "null", YAML_PLAIN_SCALAR_STYLE);
}

void out_integer(struct yaml_out *out, int64_t integer)
{
    out_plain(out, value_of_integer(out->arena, integer).text);
}

void out_real(struct yaml_out *out, double real)
{
    struct value value = value_of_real(out->arena, real, DBL_DIG);
    double read_back;
    if (!value_real(&value, &read_back) || read_back != real)
        value = value_of_real(out->arena, real, DBL_DECIMAL_DIG);
    out_plain(out, value.text);
}

static void out_item(struct yaml_out *out, const struct value *item)
{
    double real;
    if (item->kind == VALUE_MAPPING) {
        out_begin_mapping(out, ON_ONE_LINE);
        out_end_mapping(out);
    } else if (item->kind == VALUE_NULL) {
        out_plain(out, "null");
    } else if (item->kind == VALUE_BOOL) {
        out_plain(out, item->integer ? "true" : "false");
    } else if (item->kind == VALUE_INTEGER) {
        out_integer(out, item->integer);
    } else {
        (value_real(item, &real) ? out_plain : out_text)(out, item->text);
    }
}

void out_value(struct yaml_out *out, const struct value *value)
{
    if (value->kind != VALUE_LIST) {
        out_item(out, value);
        return;
    }
    out_begin_list(out, ON_ONE_LINE);
    for (const struct value *item = value->items; item < value->items + value->count; item++) {
        for (int i = 0; i < item->opens; i++)
            out_begin_list(out, ON_ONE_LINE);
        out_item(out, item);
        for (int i = 0; i < item->closes; i++)
            out_end_list(out);
    }
    out_end_list(out);
}

void out_text_entry(struct yaml_out *out, const char *key, const char *text)
{
    if (!text)
        return;
    out_text(out, key);
    out_text(out, text);
}

void out_flag_entry(struct yaml_out *out, const char *key, bool flag)
{
    if (!flag)
        return;
    out_text(out, key);
    out_plain(out, "true");
}
