#include "syntax/yaml_tree.h"

#include "syntax/json_events.h"

enum {
    ALIASED_VALUE_LIMIT = 10000000,
    BYTES_PER_VALUE = 64, /* so that a long text weighs as many values */
    RECENT_WORDS = 1024,
    LONGEST_PLAIN_KEY = 1024 /* in characters, as YAML has it */
};

struct open_collection {
    enum tree_kind kind;
    yaml_mark_t start;
    size_t first; /* of its items, in the parser's stack of them */
    const char *anchor;
    bool streamed;
    bool is_opaque; /* its tag makes it something else, but it is not read */
};

struct parser {
    const struct yaml_request *request;
    struct source *source;
    struct guard *guard;
    yaml_parser_t yaml;
    yaml_event_t event;

    struct arena lasting; /* trees that live as long as the document */
    struct arena passing; /* the streamed item now being read */
    struct map strings;   /* in the caller's arena; a mark is the mapping last seen with it */
    const struct map_entry *recent[RECENT_WORDS];
    struct map anchors;
    LIST(struct tree) items;
    struct open_collection open[YAML_DEPTH_LIMIT];
    size_t depth;
    int open_anchors;
    size_t aliased_values;
    size_t mapping_mark;
    size_t next_review; /* an offset in the file */
    bool is_json;
};

static _Noreturn void refuse(struct parser *p, struct loc loc, const char *cause)
{
    source_refuse(p->guard, p->source, loc, "%s", cause);
}

static struct loc loc_between(const struct parser *p, yaml_mark_t start, yaml_mark_t end)
{
    size_t width =
        end.line == start.line && end.column > start.column ? end.column - start.column : 1;
    return (struct loc){(uint32_t)start.line + 1, (uint32_t)start.column + 1,
                        width > UINT16_MAX ? UINT16_MAX : (uint16_t)width, p->request->file};
}

static struct loc event_loc(const struct parser *p)
{
    return loc_between(p, p->event.start_mark, p->event.end_mark);
}

/* libyaml stops at the colon after such a key, or gives the key's start as the context. */
static bool follows_long_key(const struct parser *p, struct loc loc)
{
    struct bytes line = sources_line(p->request->sources, loc);
    const yaml_mark_t *start = &p->yaml.context_mark;
    if (str_equal(p->yaml.context, "while scanning a simple key"))
        line = sources_line(p->request->sources, loc_between(p, *start, *start));
    size_t since_separator = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] == ':' && since_separator > LONGEST_PLAIN_KEY)
            return true;
        since_separator = strchr(":,{", line.data[i]) ? 0 : since_separator + 1;
    }
    return false;
}

/* For the common slips that libyaml's own words do not give away. */
static const char *advice(const struct parser *p, struct loc loc)
{
    struct bytes line = sources_line(p->request->sources, loc);
    if (strstr(p->yaml.problem, "invalid Unicode character escape"))
        return "; a surrogate pair is read only in a file that is all valid JSON";
    if (loc.column <= line.size && line.data[loc.column - 1] == '\t')
        return "; indent with spaces, not tabs";
    if (follows_long_key(p, loc))
        return "; a key is longer than YAML's limit of 1024 characters, so shorten it or put '? ' "
               "before it";
    const char *text = p->source->text.data;
    if (str_after(line.data, "```"))
        return "; remove the Markdown fence";
    if (strstr(text, ":\u00A0"))
        return "; a colon is followed by a no-break space, where YAML needs a plain one";
    if (str_after(text, "//") || strstr(text, "\n//") || strstr(text, " // "))
        return str_ends_with(p->source->name, ".json") ? "; JSON has no comments"
                                                       : "; comments start with '#', not '//'";
    return "";
}

static _Noreturn void refuse_syntax(struct parser *p)
{
    const yaml_parser_t *yaml = &p->yaml;
    struct arena *arena = &p->lasting;
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem)
        guard_out_of_memory(p->guard);
    if (yaml->error == YAML_READER_ERROR)
        refuse(p, source_loc_of_offset(p->source, yaml->problem_offset),
               str_format(arena, NOT_UNICODE ": %s", yaml->problem));
    const char *context = yaml->context ? str_format(arena, " (%s, from line %zu)", yaml->context,
                                                     yaml->context_mark.line + 1)
                                        : "";
    struct loc loc = loc_between(p, yaml->problem_mark, yaml->problem_mark);
    refuse(p, loc,
           str_format(arena, "not valid YAML: %s%s%s", yaml->problem, context, advice(p, loc)));
}

static void next_event(struct parser *p)
{
    /* The end of a collection owns nothing. */
    if (p->event.type != YAML_SEQUENCE_END_EVENT && p->event.type != YAML_MAPPING_END_EVENT)
        yaml_event_delete(&p->event);
    if (!yaml_parser_parse(&p->yaml, &p->event))
        refuse_syntax(p);
}

/* Strings are NUL-terminated from here on, so a NUL becomes its visible symbol. */
static struct bytes without_nul(struct parser *p, struct bytes text)
{
    if (!memchr(text.data, '\0', text.size))
        return text;
    struct text visible = {.arena = &p->lasting};
    for (size_t i = 0; i < text.size; i++)
        text_add_bytes(&visible, text.data[i] ? &text.data[i] : "\u2400", text.data[i] ? 1 : 3);
    return (struct bytes){visible.data, visible.size};
}

/* Whether the first and the last so many bytes are the same, which covers twice as many. */
ALWAYS_INLINE bool ends_are_same(const char *a, const char *b, size_t size, size_t span)
{
    return memcmp(a, b, span) == 0 && memcmp(a + size - span, b + size - span, span) == 0;
}

/* For the short texts that most are, with no loop and no call. */
static bool is_same_text(const struct map_entry *entry, struct bytes text)
{
    if (!entry || entry->size != text.size)
        return false;
    const char *a = entry->key, *b = text.data;
    size_t size = text.size;
    if (size < 4)
        return size == 0 || (a[size / 2] == b[size / 2] && ends_are_same(a, b, size, 1));
    if (size <= 8)
        return ends_are_same(a, b, size, 4);
    return size <= 16 ? ends_are_same(a, b, size, 8) : memcmp(a, b, size) == 0;
}

/* A graph says the same few words over and over, and those are found without hashing. */
static void set_text(struct parser *p, struct tree *tree, struct bytes text)
{
    tree->sketch = key_sketch(text.data, text.size);
    size_t middle = text.size ? (unsigned char)text.data[text.size / 2] : 0;
    const struct map_entry **recent = &p->recent[(tree->sketch + middle * 251) % RECENT_WORDS];
    if (!is_same_text(*recent, text))
        *recent = map_entry(&p->strings, text.data, text.size);
    tree->text = (*recent)->key;
}

static bool is_streaming(const struct parser *p)
{
    return p->depth >= 2 && p->open[1].streamed;
}

static void set_anchor(struct parser *p, const char *anchor, const struct tree *tree)
{
    map_entry(&p->anchors, anchor, strlen(anchor))->value =
        tree ? arena_copy(&p->lasting, tree, 1, sizeof *tree) : NULL;
}

/* A value is built where it will stay, since copying what was just written stalls the processor. */
static inline struct tree *push_value(struct parser *p)
{
    p->items.items = arena_make_room(&p->lasting, p->items.items, p->items.count,
                                     &p->items.capacity, sizeof(struct tree));
    return &p->items.items[p->items.count++];
}

static void hand_over_value(struct parser *p)
{
    const struct yaml_request *request = p->request;
    if (is_streaming(p)) {
        request->take_item(request->context, &p->items.items[--p->items.count]);
        arena_reset(&p->passing);
    } else if (p->depth == 1 && p->open[0].kind == TREE_MAPPING && p->items.count % 2 == 0 &&
               request->see_entry && p->items.items[p->items.count - 2].kind == TREE_SCALAR) {
        request->see_entry(request->context,
                           (const struct tree_pair *)&p->items.items[p->items.count - 2]);
    }
}

static inline void finish_value(struct parser *p)
{
    if (p->depth <= 2)
        hand_over_value(p);
}

static bool is_under_opaque_key(const struct parser *p)
{
    for (size_t i = 0; p->request->opaque_keys && i < p->depth; i++) {
        size_t end = i + 1 < p->depth ? p->open[i + 1].first : p->items.count;
        if (p->open[i].kind == TREE_MAPPING && (end - p->open[i].first) % 2 &&
            p->items.items[end - 1].kind == TREE_SCALAR &&
            str_in_words(p->items.items[end - 1].text, p->request->opaque_keys))
            return true;
    }
    return false;
}

/* Returns whether the value about to be read is plain data. Where it must be, another is refused.
 */
static bool check_tag(struct parser *p, const yaml_char_t *event_tag)
{
    /* A torch.Size is a tuple inside a list, and lists of numbers are read flat. */
    static const char plain[] =
        "map seq str int float bool null merge timestamp python/dict python/list python/tuple "
        "python/str python/unicode python/object/apply:torch.Size";
    const char *tag = (const char *)event_tag, *standard = str_after(tag, "tag:yaml.org,2002:");
    if (str_equal(tag, "!") ||
        (standard && (str_after(standard, "python/name:") || str_in_words(standard, plain))))
        return true;
    if (is_under_opaque_key(p))
        return false;
    refuse(p, event_loc(p),
           str_format(&p->lasting,
                      "the tag '%s%s' makes this something other than plain data; write a plain "
                      "mapping, list or value, as yaml.safe_dump does",
                      standard ? "!!" : "", standard ? standard : tag));
}

static struct bytes read_tagged(struct parser *p, struct tree *tree, struct bytes text)
{
    const char *tag = (const char *)p->event.data.scalar.tag;
    tree->quoted =
        !str_in_words(tag, YAML_INT_TAG " " YAML_FLOAT_TAG " " YAML_BOOL_TAG " " YAML_NULL_TAG);
    /* PyYAML writes a class as an empty scalar whose tag names it. */
    const char *python_name = str_after(tag, "tag:yaml.org,2002:python/name:");
    if (!python_name)
        return text;
    const char *builtin = str_after(python_name, "builtins.");
    const char *shown = str_format(&p->lasting, "<class '%s'>", builtin ? builtin : python_name);
    return (struct bytes){shown, strlen(shown)};
}

static void read_scalar(struct parser *p)
{
    yaml_scalar_style_t style = p->event.data.scalar.style;
    struct bytes text = {(const char *)p->event.data.scalar.value, p->event.data.scalar.length};
    if (p->event.data.scalar.tag)
        check_tag(p, p->event.data.scalar.tag);
    struct tree *tree = push_value(p);
    *tree = (struct tree){.kind = TREE_SCALAR,
                          .quoted = style != YAML_PLAIN_SCALAR_STYLE,
                          .loc = event_loc(p),
                          .weight = 1 + (uint32_t)(text.size / BYTES_PER_VALUE)};
    if (style == YAML_DOUBLE_QUOTED_SCALAR_STYLE)
        text = without_nul(p, text);
    if (p->event.data.scalar.tag)
        text = read_tagged(p, tree, text);
    set_text(p, tree, text);
    if (p->event.data.scalar.anchor)
        set_anchor(p, (const char *)p->event.data.scalar.anchor, tree);
    finish_value(p);
}

static void read_alias(struct parser *p)
{
    const char *anchor = (const char *)p->event.data.alias.anchor;
    const struct map_entry *entry = map_find(&p->anchors, anchor, strlen(anchor));
    if (!entry)
        refuse(p, event_loc(p), str_format(&p->lasting, "alias '*%s' has no anchor", anchor));
    if (!entry->value)
        refuse(p, event_loc(p),
               str_format(&p->lasting, "alias '*%s' is inside its own anchor", anchor));

    struct tree tree = *(const struct tree *)entry->value;
    p->aliased_values += tree.weight;
    if (p->aliased_values > ALIASED_VALUE_LIMIT)
        refuse(p, event_loc(p),
               str_format(&p->lasting, "aliases expand to more than the limit of %d values",
                          ALIASED_VALUE_LIMIT));
    if (p->depth + tree.height > YAML_DEPTH_LIMIT)
        refuse(p, event_loc(p),
               str_format(&p->lasting, "aliases nest deeper than the limit of %d levels",
                          YAML_DEPTH_LIMIT));
    /* A finding about the value as a whole belongs where it is used. */
    tree.loc = event_loc(p);
    *push_value(p) = tree;
    finish_value(p);
}

static bool opens_streamed_list(const struct parser *p)
{
    if (p->depth != 1 || p->open[0].kind != TREE_MAPPING || p->items.count % 2 == 0)
        return false;
    const struct tree *key = &p->items.items[p->items.count - 1];
    return key->kind == TREE_SCALAR && str_equal(key->text, p->request->streamed_key);
}

static void open_collection(struct parser *p, enum tree_kind kind, const yaml_char_t *anchor,
                            const yaml_char_t *tag)
{
    if (p->depth == YAML_DEPTH_LIMIT)
        refuse(
            p, event_loc(p),
            str_format(&p->lasting, "nested deeper than the limit of %d levels", YAML_DEPTH_LIMIT));
    struct open_collection *open = &p->open[p->depth];
    open->kind = kind;
    open->start = p->event.start_mark;
    open->first = p->items.count;
    open->streamed = kind == TREE_SEQUENCE && !anchor && opens_streamed_list(p);
    open->is_opaque = tag && !check_tag(p, tag);
    open->anchor = NULL;
    if (anchor) {
        open->anchor = str_copy(&p->lasting, (const char *)anchor, strlen((const char *)anchor));
        set_anchor(p, open->anchor, NULL);
        p->open_anchors++;
    }
    p->depth++;
}

static bool is_merge_key(const struct tree *key)
{
    return key->text[0] == '<' && !key->quoted && str_equal(key->text, "<<");
}

/* Marks a key as present in the mapping now being closed. Returns false if it already was. */
static bool claim_key(struct parser *p, const struct tree *key)
{
    struct map_entry *entry = map_entry_of_key(key->text);
    bool is_new = entry->mark != p->mapping_mark;
    entry->mark = p->mapping_mark;
    return is_new;
}

static void merge_entries(struct parser *p, struct tree merged)
{
    size_t count = merged.kind == TREE_SEQUENCE ? merged.count : 1;
    for (size_t i = 0; i < count; i++) {
        const struct tree *mapping = merged.kind == TREE_SEQUENCE ? &merged.items[i] : &merged;
        if (mapping->kind != TREE_MAPPING)
            refuse(p, mapping->loc, "'<<' merges a mapping or a list of mappings");
        EACH_PAIR (pair, mapping) {
            if (claim_key(p, &pair->key)) {
                PUSH(&p->lasting, p->items, pair->key);
                PUSH(&p->lasting, p->items, pair->value);
            }
        }
    }
}

/* Refuses repeated keys. Returns the merge key, if there is one. */
static inline struct tree *check_keys(struct parser *p, size_t first, size_t end)
{
    struct tree *merge = NULL;
    p->mapping_mark++;
    for (size_t at = first; at < end; at += 2) {
        struct tree *key = &p->items.items[at];
        if (key->kind != TREE_SCALAR)
            refuse(p, key->loc, "a key must be plain text, not a list or a mapping");
        if (!claim_key(p, key))
            refuse(p, key->loc, str_format(&p->lasting, "the key '%s' is repeated", key->text));
        if (is_merge_key(key))
            merge = key;
    }
    return merge;
}

/* Keys are checked when their mapping closes, which may be a whole file later. So the open mappings
 * are checked too, each time that the text read has doubled. */
static void review_open_mappings(struct parser *p)
{
    for (size_t i = 0; i < p->depth; i++)
        if (p->open[i].kind == TREE_MAPPING)
            check_keys(p, p->open[i].first,
                       i + 1 < p->depth ? p->open[i + 1].first : p->items.count);
    p->next_review = 2 * p->event.end_mark.index;
}

/* Replaces a merge key with the entries that it brings. */
static void settle_keys(struct parser *p, size_t first)
{
    struct tree *merge = check_keys(p, first, p->items.count);
    const struct tree *end = p->items.items + p->items.count;
    if (!merge)
        return;
    struct tree merged = merge[1];
    memmove(merge, merge + 2, (size_t)(end - (merge + 2)) * sizeof *merge);
    p->items.count -= 2;
    merge_entries(p, merged);
}

static void close_collection(struct parser *p)
{
    bool lasts = p->open_anchors > 0 || !is_streaming(p) || p->depth == 2;
    const struct open_collection *open = &p->open[--p->depth];
    if (open->is_opaque)
        p->items.count = open->first;
    if (open->kind == TREE_MAPPING && p->items.count > open->first)
        settle_keys(p, open->first);

    uint32_t count = (uint32_t)(p->items.count - open->first), weight = 1;
    uint8_t height = 0;
    struct tree *items = NEW_ARRAY(lasts ? &p->lasting : &p->passing, struct tree, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = p->items.items[open->first + i];
        weight += items[i].weight;
        height = items[i].height > height ? items[i].height : height;
    }
    p->items.count = open->first;

    struct tree *tree = push_value(p);
    *tree = (struct tree){.kind = (uint8_t)(open->is_opaque ? TREE_MAPPING : open->kind),
                          .height = height + 1,
                          .count = count,
                          .loc = loc_between(p, open->start, p->event.end_mark),
                          .weight = weight,
                          .items = items};
    if (open->anchor) {
        set_anchor(p, open->anchor, tree);
        p->open_anchors--;
    }
    finish_value(p);
}

static bool is_done(const struct parser *p)
{
    return p->request->is_done && *p->request->is_done;
}

/* Returns whether more events are wanted. */
ALWAYS_INLINE bool take_event(struct parser *p)
{
    switch (p->event.type) {
    case YAML_SCALAR_EVENT:
        read_scalar(p);
        break;
    case YAML_ALIAS_EVENT:
        read_alias(p);
        break;
    case YAML_SEQUENCE_START_EVENT:
        open_collection(p, TREE_SEQUENCE, p->event.data.sequence_start.anchor,
                        p->event.data.sequence_start.tag);
        break;
    case YAML_MAPPING_START_EVENT:
        open_collection(p, TREE_MAPPING, p->event.data.mapping_start.anchor,
                        p->event.data.mapping_start.tag);
        break;
    default:
        close_collection(p);
    }
    if (p->event.end_mark.index >= p->next_review)
        review_open_mappings(p);
    return p->depth > 0 && !is_done(p);
}

static bool take_json_event(void *parser, const yaml_event_t *event)
{
    struct parser *p = parser;
    p->event = *event;
    return take_event(p);
}

/* A closing '---' opens a document with nothing in it, which is no second graph. */
static void expect_no_more_documents(struct parser *p)
{
    for (next_event(p); p->event.type != YAML_STREAM_END_EVENT; next_event(p)) {
        bool empty = p->event.type == YAML_DOCUMENT_START_EVENT ||
                     p->event.type == YAML_DOCUMENT_END_EVENT ||
                     (p->event.type == YAML_SCALAR_EVENT && p->event.data.scalar.length == 0);
        if (!empty)
            refuse(p, event_loc(p), "a second document starts here; a file holds one");
    }
}

static void read_yaml(struct parser *p)
{
    source_limit_directives(p->guard, p->source);
    if (!yaml_parser_initialize(&p->yaml)) {
        p->yaml = (yaml_parser_t){0};
        guard_out_of_memory(p->guard);
    }
    yaml_parser_set_input_string(&p->yaml, (const unsigned char *)p->source->text.data,
                                 p->source->text.size);
    next_event(p);
    next_event(p);
    if (p->event.type == YAML_STREAM_END_EVENT)
        guard_fail(p->guard, "%s: the file is empty", p->source->name);
    do
        next_event(p);
    while (take_event(p));
    if (!is_done(p))
        expect_no_more_documents(p);
}

static void release_parser(void *resource)
{
    struct parser *p = resource;
    if (!p->is_json)
        yaml_event_delete(&p->event);
    yaml_parser_delete(&p->yaml);
    arena_free(&p->lasting);
    arena_free(&p->passing);
}

void yaml_read(const struct yaml_request *request)
{
    struct arena *arena = request->sources->arena;
    struct parser p = {
        .request = request,
        .source = sources_file(request->sources, request->file),
        .guard = arena->guard,
        .lasting = {.guard = arena->guard},
        .passing = {.guard = arena->guard},
        .strings = {.arena = arena},
        .anchors = {.arena = &p.lasting},
    };
    guard_defer(p.guard, release_parser, &p);
    source_decode(arena, p.source);
    p.is_json = json_is_object(&p.lasting, p.source->text);
    p.source->unicode_breaks = !p.is_json;
    if (p.is_json)
        json_give_events(&p.lasting, p.source->text, take_json_event, &p);
    else
        read_yaml(&p);
    if (!is_done(&p))
        request->take_root(request->context, p.items.items);
    guard_release(p.guard);
}
