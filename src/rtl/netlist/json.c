#include "rtl/netlist/dump.h"

#include <ctype.h>

#include <yajl/yajl_parse.h>

#include "base/yajl_arena.h"

enum {
    LONGEST_WORD = 32
};

struct json_reader {
    struct netlist_builder builder;
    struct arena scratch; /* yajl's own memory */
    char key[LONGEST_WORD];

    /* An object's scalars come before its lists, so it is opened at the first list, or its end. */
    struct element model;
    bool pending, wanted;

    size_t depth; /* of the metadata's objects */
    bool in_files;
};

/* JSON's kinds that XML names otherwise. */
static const char *const kind_synonyms[][2] = {
    {"cell", "instance"}, {"genblock", "begin"}, {"pin", "port"}, {"assignw", "contassign"}};

static const struct {
    const char *key;
    enum field field;
} key_fields[] = {
    {"dtypep", FIELD_TYPE},   {"refDTypep", FIELD_TARGET},    {"modp", FIELD_TARGET},
    {"range", FIELD_RANGE},   {"origName", FIELD_ORIGINAL},   {"loc", FIELD_PLACE},
    {"dotted", FIELD_SCOPE},  {"initList", FIELD_RANGE},      {"modportName", FIELD_MODPORT},
    {"edgeType", FIELD_ROLE}, {"dtypeName", FIELD_TYPE_NAME},
};

static void copy_word(char *word, const unsigned char *text, size_t size, bool lower)
{
    size = size < LONGEST_WORD ? size : LONGEST_WORD - 1;
    for (size_t i = 0; i < size; i++)
        word[i] = (char)(lower ? tolower(text[i]) : text[i]);
    word[size] = '\0';
}

static int unescaped(const char **at, const char *end)
{
    const char *start = *at;
    int byte = 0;
    while (*at < end && *at < start + 3 && **at >= '0' && **at <= '7')
        byte = byte * 8 + (*(*at)++ - '0');
    if (*at > start)
        return byte ? byte : ' ';
    byte = (unsigned char)*(*at)++;
    return byte == 'n' ? '\n' : byte == 't' ? '\t' : byte == 'r' ? '\r' : byte;
}

/* Names are escaped as in C first, and then as JSON. */
static const char *intern_name(struct netlist *netlist, const char *text, size_t size)
{
    if (!memchr(text, '\\', size))
        return netlist_intern(netlist, text, size);
    struct text bytes = {.arena = netlist->arena};
    for (const char *at = text, *end = text + size; at < end;) {
        char byte = *at++;
        if (byte == '\\' && at < end)
            byte = (char)unescaped(&at, end);
        text_add_bytes(&bytes, &byte, 1);
    }
    return text_string(&bytes);
}

static void open_pending(struct json_reader *reader)
{
    if (reader->pending)
        builder_open(&reader->builder, reader->wanted ? &reader->model : NULL);
    reader->pending = false;
}

static int on_object(void *context)
{
    struct json_reader *reader = context;
    open_pending(reader);
    reader->model = (struct element){0};
    reader->pending = true;
    reader->wanted = false;
    return 1;
}

/* An array's items come as they were written. A list, " [0]=(U) [1]=(T)", has them by index. */
static void sort_items(struct arena *scratch, struct element *array)
{
    struct map by_id = {.arena = scratch};
    for (struct element *item = array->first; item; item = item->next) {
        if (!item->fields[FIELD_ID])
            return;
        map_add(&by_id, item->fields[FIELD_ID], item);
        item->fields[FIELD_ID] = NULL;
    }
    LIST(struct element *) sorted = {0};
    for (const char *at = array->fields[FIELD_RANGE]; at && (at = strchr(at, '=')); at++) {
        struct map_entry *entry = map_entry(&by_id, at + 1, strcspn(at + 1, " "));
        if (entry->value)
            PUSH(scratch, sorted, entry->value);
        entry->value = NULL;
    }
    array->fields[FIELD_RANGE] = NULL;
    if (sorted.count == 0 || sorted.count != by_id.count)
        return;
    for (size_t i = 0; i < sorted.count; i++)
        sorted.items[i]->next = i + 1 < sorted.count ? sorted.items[i + 1] : NULL;
    array->first = sorted.items[0];
    array->last = sorted.items[sorted.count - 1];
}

static int on_object_end(void *context)
{
    struct json_reader *reader = context;
    open_pending(reader);
    if (!reader->builder.skipped_depth && element_is(reader->builder.current, "initarray"))
        sort_items(&reader->scratch, reader->builder.current);
    builder_close(&reader->builder);
    return 1;
}

/* The two branches of an if are a block each, as in XML. */
static int on_list(void *context)
{
    static const struct element block = {.fields = {[FIELD_KIND] = "begin"}};
    struct json_reader *reader = context;
    struct netlist_builder *builder = &reader->builder;
    open_pending(reader);
    if (builder->skipped_depth || !element_is(builder->current, "if") ||
        !str_in_words(reader->key, "thensp elsesp"))
        return 1;
    if (str_equal(reader->key, "elsesp") && builder->current->first == builder->current->last)
        netlist_append(builder->netlist, builder->current, &block);
    builder_open(builder, &block);
    return 1;
}

static int on_list_end(void *context)
{
    struct netlist_builder *builder = &((struct json_reader *)context)->builder;
    if (!builder->skipped_depth && element_is(builder->current, "begin") &&
        element_is(builder->current->parent, "if"))
        builder_close(builder);
    return 1;
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
    copy_word(((struct json_reader *)context)->key, key, size, false);
    return 1;
}

static void take_kind(struct json_reader *reader, const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(kind_synonyms); i++)
        if (str_equal(kind, kind_synonyms[i][0]))
            kind = kind_synonyms[i][1];
    reader->wanted = builder_may_keep(&reader->builder, kind);
    if (reader->wanted)
        reader->model.fields[FIELD_KIND] =
            netlist_intern(reader->builder.netlist, kind, strlen(kind));
}

static int on_string(void *context, const unsigned char *bytes, size_t size)
{
    struct json_reader *reader = context;
    struct netlist *netlist = reader->builder.netlist;
    const char **fields = reader->model.fields, *key = reader->key, *text = (const char *)bytes;
    char word[LONGEST_WORD];
    if (!reader->pending || !(reader->wanted || str_equal(key, "type")))
        return 1;

    copy_word(word, bytes, size, true);
    if (str_equal(key, "type"))
        take_kind(reader, word);
    else if (str_equal(key, "name"))
        fields[FIELD_NAME] = intern_name(netlist, text, size);
    else if (str_equal(key, "addr") && (str_ends_with(fields[FIELD_KIND], "dtype") ||
                                        str_in_words(fields[FIELD_KIND], "module iface inititem")))
        fields[FIELD_ID] = netlist_intern(netlist, text, size);
    else if (str_equal(key, "direction") && str_in_words(word, "input output inout"))
        fields[FIELD_ROLE] = netlist_intern(netlist, word, size);
    else if (str_equal(key, "varType") && str_in_words(word, "gparam lparam"))
        fields[FIELD_ROLE] = word[0] == 'g' ? "parameter" : "localparam";
    else if (str_equal(key, "varType") && str_equal(word, "ifaceref"))
        fields[FIELD_ROLE] = "interface";
    else if (str_equal(key, "widthConst"))
        fields[FIELD_WIDTH] = netlist_intern(netlist, text, size);
    for (size_t i = 0; i < COUNT_OF(key_fields); i++)
        if (str_equal(key, key_fields[i].key))
            fields[key_fields[i].field] = netlist_intern(netlist, text, size);
    return 1;
}

static int on_number(void *context, const char *text, size_t size)
{
    return on_string(context, (const unsigned char *)text, size);
}

static int on_boolean(void *context, int truth)
{
    struct json_reader *reader = context;
    if (reader->pending && truth && str_equal(reader->key, "signed"))
        reader->model.fields[FIELD_SIGNED] = "true";
    return 1;
}

static int on_metadata_object(void *context)
{
    struct json_reader *reader = context;
    if (++reader->depth == 2)
        reader->in_files = str_equal(reader->key, "files");
    if (reader->depth == 3)
        reader->model = (struct element){
            .fields = {[FIELD_KIND] = "file",
                       [FIELD_ID] = str_format(reader->builder.netlist->arena, "%s", reader->key)}};
    return 1;
}

static int on_metadata_object_end(void *context)
{
    ((struct json_reader *)context)->depth--;
    return 1;
}

static int on_metadata_string(void *context, const unsigned char *text, size_t size)
{
    struct json_reader *reader = context;
    struct netlist *netlist = reader->builder.netlist;
    if (reader->in_files && reader->depth == 3 && str_equal(reader->key, "filename")) {
        reader->model.fields[FIELD_NAME] = netlist_intern(netlist, (const char *)text, size);
        netlist_append(netlist, &netlist->root, &reader->model);
    }
    return 1;
}

static const char *parse(struct json_reader *reader, const yajl_callbacks *callbacks,
                         struct bytes text)
{
    yajl_alloc_funcs memory = yajl_in_arena(&reader->scratch);
    yajl_handle parser = yajl_alloc(callbacks, &memory, reader);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    if (yajl_parse(parser, (const unsigned char *)text.data, text.size) == yajl_status_ok &&
        yajl_complete_parse(parser) == yajl_status_ok)
        return NULL;
    const char *error = (const char *)yajl_get_error(parser, 0, NULL, 0);
    return str_copy(reader->builder.netlist->arena, error, strcspn(error, "\n"));
}

/* Verilator writes the bytes of a path beyond ASCII as \303, which JSON does not allow. */
static struct bytes without_octal_escapes(struct arena *arena, struct bytes text)
{
    struct text plain = {.arena = arena};
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        char byte = *at++;
        if (byte == '\\' && at < end) {
            bool is_octal = *at >= '0' && *at <= '7';
            text_add_bytes(&plain, &byte, !is_octal);
            byte = (char)(is_octal ? unescaped(&at, end) : *at++);
            byte = (char)((unsigned char)byte < ' ' ? '?' : byte);
        }
        text_add_bytes(&plain, &byte, 1);
    }
    return (struct bytes){text_string(&plain), plain.size};
}

const char *netlist_read_json(struct netlist *netlist, const char *top, struct bytes dump,
                              struct bytes metadata)
{
    static const yajl_callbacks tree_callbacks = {.yajl_boolean = on_boolean,
                                                  .yajl_number = on_number,
                                                  .yajl_string = on_string,
                                                  .yajl_start_map = on_object,
                                                  .yajl_map_key = on_key,
                                                  .yajl_end_map = on_object_end,
                                                  .yajl_start_array = on_list,
                                                  .yajl_end_array = on_list_end};
    static const yajl_callbacks metadata_callbacks = {.yajl_string = on_metadata_string,
                                                      .yajl_start_map = on_metadata_object,
                                                      .yajl_map_key = on_key,
                                                      .yajl_end_map = on_metadata_object_end};
    struct json_reader reader = {.builder = {netlist, top, &netlist->root}};
    arena_begin_scratch(&reader.scratch, netlist->arena->guard);
    const char *error = parse(&reader, &tree_callbacks, dump);
    if (!error)
        error =
            parse(&reader, &metadata_callbacks, without_octal_escapes(&reader.scratch, metadata));
    guard_release(netlist->arena->guard);
    return error;
}
