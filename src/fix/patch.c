#include "fix/patch.h"

#include <stdlib.h>

#include "base/map.h"

/* The changes below one value. They are sorted, and their first `depth` steps lead to it. */
struct patch {
    const struct change *items;
    size_t count, depth;
};

struct patcher {
    struct arena *arena;
    struct document *document;
    struct map patch_of; /* of each anchor that has one, by its address */
    struct splices *splices;
};

static int compare_from(const struct change *a, size_t i, const struct change *b, size_t k)
{
    for (; i < a->length && k < b->length; i++, k++)
        if (!str_equal(a->path[i], b->path[k]))
            return strcmp(a->path[i], b->path[k]);
    return (i < a->length) - (k < b->length);
}

static int compare_paths(const void *left, const void *right)
{
    return compare_from(left, 0, right, 0);
}

static bool patches_equal(struct patch a, struct patch b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (compare_from(&a.items[i], a.depth, &b.items[i], b.depth) ||
            !str_equal(a.items[i].value, b.items[i].value))
            return false;
    return a.count == b.count;
}

/* The value that replaces the whole, or NULL. */
static const char *whole_value(struct patch patch)
{
    return patch.count && patch.items->length == patch.depth ? patch.items->value : NULL;
}

static struct patch patch_below(struct patch patch, const char *step)
{
    size_t first = 0, end = whole_value(patch) ? 0 : patch.count, limit = end;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(patch.items[middle].path[patch.depth], step) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < limit && str_equal(patch.items[end].path[patch.depth], step))
        end++;
    return (struct patch){end > first ? patch.items + first : NULL, end - first, patch.depth + 1};
}

static struct patch patch_at_index(struct arena *arena, struct patch patch, size_t index)
{
    return patch.count ? patch_below(patch, str_format(arena, "%zu", index)) : patch;
}

static struct patch patch_of_anchor(const struct patcher *p, const struct span *span)
{
    const struct map_entry *entry =
        map_find(&p->patch_of, (const char *)&span->id, sizeof span->id);
    return entry ? *(const struct patch *)entry->value : (struct patch){0};
}

struct names {
    const char **items;
    size_t count, capacity;
    struct map seen;
};

static void add_name(struct names *names, const char *name)
{
    if (!map_add(&names->seen, name, name))
        PUSH(names->seen.arena, *names, name);
}

static void add_patched_keys(struct names *names, struct patch patch)
{
    for (size_t i = 0; i < patch.count && !whole_value(patch); i++)
        add_name(names, patch.items[i].path[patch.depth]);
}

/* Writing values */

static const char *quoted(struct arena *arena, const char *text)
{
    struct text out = {.arena = arena};
    for (text_add(&out, "\""); *text; text++)
        text_addf(&out,
                  (unsigned char)*text < ' ' ? "\\u%04x"
                  : strchr("\"\\", *text)    ? "\\%c"
                                             : "%c",
                  *text);
    text_add(&out, "\"");
    return text_string(&out);
}

static const char *word_text(struct arena *arena, const char *word, bool is_json, char quote,
                             bool is_in_flow)
{
    bool is_literal =
        (*word && !word[strspn(word, "-0123456789")]) || str_in_words(word, "true false null");
    if (quote == '\'' && !strchr(word, '\''))
        return str_format(arena, "'%s'", word);
    bool is_plain = is_json ? is_literal
                            : *word && !strchr("&*!|>%@`[{", *word) &&
                                  !strpbrk(word, is_in_flow ? ",[]{}:#\"'\n" : ":#\"'\n");
    return is_plain && (!quote || str_equal(word, "null")) ? word : quoted(arena, word);
}

static const char *value_as_written(struct arena *arena, const char *value, bool is_json,
                                    char quote, bool is_in_flow)
{
    return *value == '[' ? value : word_text(arena, value, is_json, quote, is_in_flow);
}

/* A piece of a value that is being written out: some text, or else a value with its changes. */
struct piece {
    const char *text;
    const struct span *span; /* NULL for a mapping that is new */
    struct patch patch;
};

struct pieces {
    struct piece *items;
    size_t count, capacity;
};

/* Pushes the parts of a collection, the last first. */
static void push_parts(struct arena *arena, struct pieces *stack, struct piece whole, bool is_json)
{
    const struct span *span = whole.span;
    bool is_list = span && span->kind == SPAN_SEQUENCE;
    struct names names = {.seen = {.arena = arena}};
    struct spans keys = span_keys(arena, span);
    EACH (key, keys)
        add_name(&names, span_value(*key)->text);
    add_patched_keys(&names, whole.patch);

    PUSH(arena, *stack, (struct piece){is_list ? "]" : "}"});
    for (size_t i = is_list ? span->items.count : names.count; i-- > 0;) {
        if (is_list) {
            PUSH(arena, *stack,
                 (struct piece){NULL, span->items.items[i], patch_at_index(arena, whole.patch, i)});
        } else {
            PUSH(arena, *stack,
                 (struct piece){NULL, i < keys.count ? span_of_key(keys.items[i]) : NULL,
                                patch_below(whole.patch, names.items[i])});
            PUSH(arena, *stack, (struct piece){": "});
            PUSH(arena, *stack,
                 (struct piece){word_text(arena, names.items[i], is_json, is_json, true)});
        }
        PUSH(arena, *stack, (struct piece){i ? ", " : ""});
    }
    PUSH(arena, *stack, (struct piece){is_list ? "[" : "{"});
}

static const char *written_out(struct arena *arena, const struct span *span, struct patch patch,
                               bool is_json)
{
    struct text out = {.arena = arena};
    struct pieces stack = {0};
    PUSH(arena, stack, (struct piece){NULL, span, patch});
    while (stack.count) {
        struct piece next = stack.items[--stack.count];
        next.span = span_value(next.span);
        if (next.text)
            text_add(&out, next.text);
        else if (whole_value(next.patch))
            text_add(&out, value_as_written(arena, whole_value(next.patch), is_json, 0, true));
        else if (next.patch.count || (next.span && next.span->kind != SPAN_SCALAR))
            push_parts(arena, &stack, next, is_json);
        else if (!next.span || (!*next.span->text && !next.span->quote))
            text_add(&out, "null");
        else
            text_add(&out, next.span->quote ? quoted(arena, next.span->text)
                                            : word_text(arena, next.span->text, false, 0, true));
    }
    return text_string(&out);
}

const char *span_text(struct arena *arena, const struct span *span)
{
    span = span_value(span);
    return span->kind == SPAN_SCALAR ? span->text
                                     : written_out(arena, span, (struct patch){0}, false);
}

/* Placing them */

static struct splice replacement(struct arena *arena, const struct span *span, const char *text)
{
    struct splice splice = {span->start, span->end, text};
    if (span->anchor)
        splice.text = str_format(arena, "&%s %s", span->anchor, text);
    if (span->quote == '|')
        splice.text = str_format(arena, "%s\n", splice.text);
    bool is_block = span->kind >= SPAN_SEQUENCE && !span->is_flow;
    bool is_empty = span->start.line == span->end.line && span->start.column == span->end.column;
    if (is_block && span->parent && span->parent->kind == SPAN_MAPPING) {
        splice.start = span->parent->items.items[span->index - 1]->end;
        splice.text = str_format(arena, ": %s", splice.text);
    } else if (is_empty) {
        splice.text = str_format(arena, " %s", splice.text);
    }
    return splice;
}

struct splice patch_span(struct arena *arena, const struct document *document,
                         const struct span *span, const char *value)
{
    return replacement(arena, span,
                       value_as_written(arena, value, document->is_json, span->quote,
                                        span->parent && span->parent->is_flow));
}

static const char *line_end(struct document *document)
{
    const char *end = strchr(document->text.data, '\n');
    return end && end > document->text.data && end[-1] == '\r' ? "\r\n" : "\n";
}

/* A line break and the indentation of this key. */
static const char *new_line_like(const struct patcher *p, const struct span *key)
{
    struct bytes line = sources_line(&p->document->sources, (struct loc){key->start.line});
    struct text text = {.arena = p->arena};
    text_add(&text, line_end(p->document));
    for (uint32_t i = 0; i + 1 < key->start.column; i++)
        text_add(&text, i < line.size && line.data[i] == '\t' ? "\t" : " ");
    return text_string(&text);
}

static bool ends_in_block_scalar(const struct span *span)
{
    while (span->items.count && !span->is_flow)
        span = span->items.items[span->items.count - 1];
    return span->quote == '|';
}

static void insert_entries(struct patcher *p, const struct span *mapping, struct names entries)
{
    size_t count = mapping->items.count;
    const struct span *last_key = count ? mapping->items.items[count - 2] : NULL;
    const char *gap = !count              ? ", "
                      : !mapping->is_flow ? new_line_like(p, last_key)
                      : last_key->start.line != mapping->start.line
                          ? str_format(p->arena, ",%s", new_line_like(p, last_key))
                          : ", ";
    struct text text = {.arena = p->arena};
    EACH (entry, entries)
        text_addf(&text, "%s%s", entry == entries.items ? "" : gap, *entry);

    struct splice splice = {.text = text_string(&text)};
    if (!count) {
        splice.start = (struct loc){mapping->end.line, mapping->end.column - 1};
    } else if (ends_in_block_scalar(mapping)) {
        splice = (struct splice){last_key->start,
                                 .text = str_format(p->arena, "%s%s", splice.text, gap)};
    } else {
        splice = (struct splice){span_of_key(last_key)->end,
                                 .text = str_format(p->arena, "%s%s", gap, splice.text)};
    }
    /* A comment stays with the line that it ends. */
    if (count && !mapping->is_flow && !ends_in_block_scalar(mapping)) {
        struct bytes line = sources_line(&p->document->sources, splice.start);
        splice.start.column = 1;
        for (size_t i = 0; i < line.size; i++)
            splice.start.column += (line.data[i] & 0xC0) != 0x80;
    }
    splice.end = splice.start;
    PUSH(p->arena, *p->splices, splice);
}

/* The "key: value" entries that a mapping needs beside its own keys, given what it will merge. */
static struct names overrides(struct patcher *p, const struct span *mapping, struct patch patch,
                              struct spans merged, bool has_own_keys)
{
    struct arena *arena = p->arena;
    struct names keys = {.seen = {.arena = arena}}, entries = {0};
    for (size_t i = 0; has_own_keys && i < mapping->items.count; i += 2)
        map_add(&keys.seen, span_value(mapping->items.items[i])->text, mapping);
    add_patched_keys(&keys, patch);
    EACH (source, merged)
        add_patched_keys(&keys, patch_of_anchor(p, *source));

    bool is_json = p->document->is_json;
    EACH (key, keys) {
        struct patch wanted = patch_below(patch, *key), inherited = {0};
        EACH (source, merged) {
            inherited = patch_below(patch_of_anchor(p, *source), *key);
            if (inherited.count || span_child(arena, *source, *key))
                break;
        }
        if (!patches_equal(wanted, inherited))
            PUSH(arena, entries,
                 str_format(arena, "%s: %s", word_text(arena, *key, is_json, is_json, true),
                            written_out(arena, span_child(arena, mapping, *key), wanted, is_json)));
    }
    return entries;
}

static const char *alias_with_overrides(struct patcher *p, const struct span *alias,
                                        struct patch patch)
{
    const struct span *target = alias->target;
    if (target->kind != SPAN_MAPPING || whole_value(patch))
        return written_out(p->arena, target, patch, false);
    struct text text = {.arena = p->arena};
    text_addf(&text, "{<<: *%s", alias->text);
    struct names entries = overrides(p, target, patch, (struct spans){&target, 1}, false);
    EACH (entry, entries)
        text_addf(&text, ", %s", *entry);
    text_add(&text, "}");
    return text_string(&text);
}

/* A mapping comes up twice: the second time, once its values are done, for its new keys. */
struct visit {
    const struct span *span;
    struct patch patch;
    bool is_closing;
};

struct visits {
    struct visit *items;
    size_t count, capacity;
};

static void push_children(struct patcher *p, struct visits *stack, struct visit parent)
{
    const struct span *span = parent.span;
    bool is_mapping = span->kind == SPAN_MAPPING;
    if (is_mapping)
        PUSH(p->arena, *stack, (struct visit){span, parent.patch, true});
    for (size_t i = span->items.count; i-- > 0;) {
        struct visit child = {span->items.items[i]};
        const struct span *key = is_mapping ? span->items.items[--i] : NULL;
        if (key && span_is_merge_key(key) && child.span->kind != SPAN_MAPPING)
            continue;
        child.patch = key ? patch_below(parent.patch, span_value(key)->text)
                          : patch_at_index(p->arena, parent.patch, i);
        if (child.patch.count || child.span->holds_aliases)
            PUSH(p->arena, *stack, child);
    }
}

static void visit_span(struct patcher *p, struct visits *stack, struct visit visit)
{
    struct arena *arena = p->arena;
    const struct span *span = visit.span;
    struct patch patch = visit.patch;
    if (span->anchor && patch.count)
        map_entry(&p->patch_of, (const char *)&span->id, sizeof span->id)->value =
            arena_copy(arena, &patch, 1, sizeof patch);

    if (visit.is_closing) {
        struct names entries = overrides(p, span, patch, span_merged(arena, span), true);
        if (entries.count)
            insert_entries(p, span, entries);
    } else if (span->kind == SPAN_ALIAS) {
        if (!patches_equal(patch, patch_of_anchor(p, span->target)))
            PUSH(arena, *p->splices,
                 replacement(arena, span, alias_with_overrides(p, span, patch)));
    } else if (whole_value(patch)) {
        PUSH(arena, *p->splices, patch_span(arena, p->document, span, whole_value(patch)));
    } else if (span->kind == SPAN_SCALAR) {
        PUSH(arena, *p->splices,
             replacement(arena, span, written_out(arena, NULL, patch, p->document->is_json)));
    } else {
        push_children(p, stack, visit);
    }
}

void patch_changes(struct arena *arena, struct document *document, struct changes changes,
                   struct splices *splices)
{
    if (!changes.count)
        return;
    qsort(changes.items, changes.count, sizeof *changes.items, compare_paths);
    struct patcher p = {arena, document, {.arena = arena}, splices};
    struct visits stack = {0};
    PUSH(arena, stack, (struct visit){document->spans.items[0], {changes.items, changes.count}});
    while (stack.count)
        visit_span(&p, &stack, stack.items[--stack.count]);
}

static bool is_before(struct loc a, struct loc b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

/* Splices come nearly in order, and two at one place must keep theirs. */
void splices_settle(struct splices *splices)
{
    struct splice *items = splices->items;
    for (size_t i = 1; i < splices->count; i++) {
        struct splice moved = items[i];
        size_t at = i;
        for (; at > 0 && is_before(moved.start, items[at - 1].start); at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
    size_t kept = 0;
    for (size_t i = 0; i < splices->count; i++)
        if (!kept || !is_before(items[i].start, items[kept - 1].end))
            items[kept++] = items[i];
    splices->count = kept;
}

struct bytes splices_apply(struct arena *arena, struct document *document, struct splices splices)
{
    struct text out = {.arena = arena};
    size_t done = 0;
    splices_settle(&splices);
    EACH (splice, splices) {
        text_add_bytes(&out, document->text.data + done,
                       document_offset(document, splice->start) - done);
        text_add(&out, splice->text);
        done = document_offset(document, splice->end);
    }
    text_add_bytes(&out, document->text.data + done, document->text.size - done);
    return (struct bytes){text_string(&out), out.size};
}
