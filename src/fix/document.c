#include "fix/document.h"

#include "base/map.h"
#include "syntax/json_events.h"

struct reader {
    struct arena *arena;
    struct document *document;
    struct span *open;
    struct map anchors;
    yaml_parser_t yaml;
    yaml_event_t event;
};

static struct loc loc_of(yaml_mark_t mark)
{
    return (struct loc){(uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static const char *copy_of(struct reader *r, const yaml_char_t *text)
{
    return text ? str_format(r->arena, "%s", (const char *)text) : NULL;
}

static void add_span(struct reader *r, const yaml_event_t *event, struct span made)
{
    struct span *span = arena_copy(r->arena, &made, 1, sizeof made);
    span->start = loc_of(event->start_mark);
    span->end = loc_of(event->end_mark);
    span->id = r->document->spans.count;
    span->parent = r->open;
    PUSH(r->arena, r->document->spans, span);
    if (r->open) {
        span->index = r->open->items.count;
        PUSH(r->arena, r->open->items, span);
        r->open->holds_aliases |= span->holds_aliases;
    }
    if (span->anchor)
        map_entry(&r->anchors, span->anchor, strlen(span->anchor))->value = span;
    if (span->kind >= SPAN_SEQUENCE)
        r->open = span;
}

static void add_scalar(struct reader *r, const yaml_event_t *event)
{
    static const char quotes[] = {[YAML_SINGLE_QUOTED_SCALAR_STYLE] = '\'',
                                  [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = '"',
                                  [YAML_LITERAL_SCALAR_STYLE] = '|',
                                  [YAML_FOLDED_SCALAR_STYLE] = '|'};
    add_span(r, event,
             (struct span){SPAN_SCALAR, quotes[event->data.scalar.style],
                           .text = str_copy(r->arena, (const char *)event->data.scalar.value,
                                            event->data.scalar.length),
                           .anchor = copy_of(r, event->data.scalar.anchor)});
}

/* libyaml ends a block at the next token, which may be past comments. */
static void close_span(struct reader *r, const yaml_event_t *event)
{
    struct span *span = r->open;
    span->end =
        span->is_flow ? loc_of(event->end_mark) : span->items.items[span->items.count - 1]->end;
    r->open = span->parent;
    if (r->open)
        r->open->holds_aliases |= span->holds_aliases;
}

/* Returns false once the root is complete. */
static bool take_event(void *context, const yaml_event_t *event)
{
    struct reader *r = context;
    bool is_json = r->document->is_json;
    if (event->type == YAML_SCALAR_EVENT) {
        add_scalar(r, event);
    } else if (event->type == YAML_ALIAS_EVENT) {
        const char *name = copy_of(r, event->data.alias.anchor);
        add_span(r, event,
                 (struct span){SPAN_ALIAS, .holds_aliases = true, .text = name,
                               .target = map_get(&r->anchors, name)});
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        bool is_flow = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        add_span(r, event,
                 (struct span){SPAN_SEQUENCE, .is_flow = is_json || is_flow,
                               .anchor = copy_of(r, event->data.sequence_start.anchor)});
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        bool is_flow = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        add_span(r, event,
                 (struct span){SPAN_MAPPING, .is_flow = is_json || is_flow,
                               .anchor = copy_of(r, event->data.mapping_start.anchor)});
    } else if (r->open) {
        close_span(r, event);
    }
    return r->open || !r->document->spans.count;
}

static void release_parser(void *context)
{
    struct reader *r = context;
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->yaml);
}

static void read_yaml(struct reader *r, struct bytes text)
{
    struct guard *guard = r->arena->guard;
    if (!yaml_parser_initialize(&r->yaml))
        guard_out_of_memory(guard);
    guard_defer(guard, release_parser, r);
    yaml_parser_set_input_string(&r->yaml, (const unsigned char *)text.data, text.size);
    do {
        yaml_event_delete(&r->event);
        if (!yaml_parser_parse(&r->yaml, &r->event))
            guard_out_of_memory(guard); /* since the text is known to be sound */
    } while (take_event(r, &r->event));
    guard_release(guard);
}

struct document *document_read(struct arena *arena, const char *name, struct bytes text)
{
    struct document *document = NEW(arena, struct document);
    *document = (struct document){{arena}, text, json_is_object(arena, text)};
    sources_file(&document->sources, sources_add(&document->sources, name, text))->unicode_breaks =
        !document->is_json;
    struct reader r = {arena, document, .anchors = {.arena = arena}};
    if (document->is_json)
        json_give_events(arena, text, take_event, &r);
    else
        read_yaml(&r, text);
    return document;
}

size_t document_offset(struct document *document, struct loc loc)
{
    loc.file = 0;
    struct bytes line = sources_line(&document->sources, loc);
    if (!line.data)
        return document->text.size;
    bool resumes = loc.line == document->last_loc.line && loc.column >= document->last_loc.column;
    size_t start = (size_t)(line.data - document->text.data),
           at = resumes ? document->last_offset - start : 0;
    for (uint32_t column = resumes ? document->last_loc.column : 1;
         column < loc.column && at < line.size; column++)
        for (at++; at < line.size && (line.data[at] & 0xC0) == 0x80;)
            at++;
    document->last_loc = loc;
    document->last_offset = start + at;
    return start + at;
}

const struct span *document_span_at(const struct document *document, struct loc loc)
{
    size_t low = 0, high = document->spans.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        struct loc start = document->spans.items[middle]->start;
        bool is_after = start.line != loc.line ? start.line > loc.line : start.column > loc.column;
        *(is_after ? &high : &low) = middle;
    }
    const struct span *span = document->spans.items[low];
    return span->kind <= SPAN_ALIAS && span->start.line == loc.line &&
                   span->start.column == loc.column
               ? span
               : NULL;
}

bool span_is_merge_key(const struct span *key)
{
    return !key->quote && str_equal(key->text, "<<");
}

struct spans span_merged(struct arena *arena, const struct span *mapping)
{
    struct spans merged = {0};
    for (size_t i = 0; i < mapping->items.count; i += 2) {
        if (!span_is_merge_key(mapping->items.items[i]))
            continue;
        const struct span *value = span_value(mapping->items.items[i + 1]);
        if (value->kind == SPAN_MAPPING)
            PUSH(arena, merged, value);
        else
            EACH (item, value->items)
                PUSH(arena, merged, span_value(*item));
    }
    return merged;
}

struct spans span_keys(struct arena *arena, const struct span *mapping)
{
    struct spans keys = {0}, pending = {0};
    struct map seen = {.arena = arena};
    if (mapping && mapping->kind == SPAN_MAPPING)
        PUSH(arena, pending, mapping);
    while (pending.count) {
        const struct span *next = pending.items[--pending.count];
        for (size_t i = 0; i < next->items.count; i += 2) {
            const struct span *key = next->items.items[i];
            if (!span_is_merge_key(key) && !map_add(&seen, span_value(key)->text, key))
                PUSH(arena, keys, key);
        }
        struct spans merged = span_merged(arena, next);
        while (merged.count)
            PUSH(arena, pending, merged.items[--merged.count]);
    }
    return keys;
}

const struct span *span_child(struct arena *arena, const struct span *span, const char *step)
{
    span = span_value(span);
    int index;
    if (span && span->kind == SPAN_SEQUENCE)
        return str_equal(str_read_index(step, &index), "") && (size_t)index < span->items.count
                   ? span->items.items[index]
                   : NULL;
    for (size_t i = 0; span && i < span->items.count; i += 2)
        if (str_equal(span_value(span->items.items[i])->text, step))
            return span->items.items[i + 1];
    struct spans keys =
        span && span_merged(arena, span).count ? span_keys(arena, span) : (struct spans){0};
    EACH (key, keys)
        if (str_equal(span_value(*key)->text, step))
            return span_of_key(*key);
    return NULL;
}
