#include "policy/waivers_edit.h"

#include "base/characters.h"

struct editor {
    struct sources sources;
    struct bytes old;
    const char *copied; /* the old text before this is in `out` */
    struct text out;
    const char *line_end;

    struct loc cursor; /* the last place looked up, so that many on one line stay linear */
    const char *cursor_at;

    bool is_flow; /* what is being added to is in brackets, and may be JSON */
    int indent;   /* of a key */
};

static struct editor editor_for(struct arena *arena, const struct waiver_file *file)
{
    struct bytes old = file->source->text;
    struct editor e = {{.arena = arena},
                       old,
                       old.data,
                       {.arena = arena},
                       memmem(old.data, old.size, "\r\n", 2) ? "\r\n" : "\n"};
    sources_file(&e.sources, sources_add(&e.sources, "", old))->unicode_breaks =
        file->source->unicode_breaks;
    return e;
}

/* The place in the old text; its end if the line is not there. */
static const char *text_at(struct editor *e, struct loc loc)
{
    struct bytes line = sources_line(&e->sources, loc);
    if (!line.data)
        return e->old.data + e->old.size;
    if (e->cursor.line != loc.line || e->cursor.column > loc.column) {
        e->cursor = (struct loc){loc.line, 1};
        e->cursor_at = line.data;
    }
    const char *end = line.data + line.size;
    for (; e->cursor.column < loc.column && e->cursor_at < end; e->cursor.column++)
        e->cursor_at += character_at(e->cursor_at, end).size;
    return e->cursor_at;
}

static void copy_up_to(struct editor *e, const char *at)
{
    text_add_bytes(&e->out, e->copied, (size_t)(at - e->copied));
    e->copied = at;
}

static struct bytes finish(struct editor *e)
{
    copy_up_to(e, e->old.data + e->old.size);
    return (struct bytes){text_string(&e->out), e->out.size};
}

/* The text is printable already, and the result is both YAML and JSON. */
static void add_quoted(struct text *out, const char *text)
{
    const char *end = text + strlen(text);
    text_add(out, "\"");
    for (const char *at = text; at < end;) {
        struct character character = character_at(at, end);
        if (character.code == 0xFEFF || character.code == 0xFFFE || character.code == 0xFFFF) {
            text_addf(out, "\\u%04x", (unsigned)character.code);
        } else {
            text_add(out, *at == '"' || *at == '\\' ? "\\" : "");
            text_add_bytes(out, at, character.size);
        }
        at += character.size;
    }
    text_add(out, "\"");
}

static void begin_field(struct editor *e, const char *key)
{
    text_addf(&e->out, e->is_flow ? "\"%s\": " : "%s: ", key);
}

/* Leaves the place ready for another key. */
static void end_field(struct editor *e)
{
    if (e->is_flow)
        text_add(&e->out, ", ");
    else
        text_addf(&e->out, "%s%*s", e->line_end, e->indent, "");
}

static void add_text_field(struct editor *e, const char *key, const char *text)
{
    if (!text)
        return;
    begin_field(e, key);
    add_quoted(&e->out, text);
    end_field(e);
}

static void add_narrowing_fields(struct editor *e, const struct waiver *waiver)
{
    add_text_field(e, "message", waiver->message);
    add_text_field(e, "graph", waiver->graph);
    if (waiver->is_exact) {
        begin_field(e, "exact");
        text_add(&e->out, "true");
        end_field(e);
    }
}

struct bytes waivers_text_narrowed(struct arena *arena, const struct waiver_file *file,
                                   const struct waiver *const *narrower)
{
    struct editor e = editor_for(arena, file);
    EACH (each, file->list) {
        const struct waiver *waiver = *each;
        if (!narrower[waiver->index])
            continue;
        const char *start = text_at(&e, waiver->start), *keys = text_at(&e, waiver->first_key);
        struct loc place = waiver->reason_key.line ? waiver->reason_key : waiver->first_key;
        const char *at = text_at(&e, place);
        if (at < e.copied) /* an alias has put the entries out of order */
            continue;
        e.is_flow = memchr(start, '{', (size_t)(keys - start)) != NULL;
        e.indent = (int)place.column - 1;
        copy_up_to(&e, at);
        add_narrowing_fields(&e, narrower[waiver->index]);
    }
    return finish(&e);
}

static void add_nodes(struct editor *e, const struct waiver *waiver)
{
    if (waiver->nodes.count < 2) {
        add_text_field(e, "node", waiver->nodes.count ? waiver->nodes.items[0] : NULL);
        return;
    }
    begin_field(e, "nodes");
    EACH (node, waiver->nodes) {
        text_add(&e->out, node == waiver->nodes.items ? "[" : ", ");
        add_quoted(&e->out, *node);
    }
    text_add(&e->out, "]");
    end_field(e);
}

static void add_entry(struct editor *e, const struct waiver *waiver, bool is_first)
{
    const char *rule = rule_info(waiver->rule)->name;
    if (e->is_flow)
        text_addf(&e->out, "%s%s  {\"rule\": \"%s\"", is_first ? "" : ",", e->line_end, rule);
    else
        text_addf(&e->out, "%*s- rule: %s", e->indent - 2, "", rule);
    end_field(e);
    add_nodes(e, waiver);
    add_narrowing_fields(e, waiver);
    begin_field(e, "reason");
    add_quoted(&e->out, waiver->reason);
    text_add(&e->out, e->is_flow ? "}" : e->line_end);
}

/* Before the version, if that follows, or the mark that closes the document. */
static const char *end_of_block(struct editor *e, const struct waiver_file *file)
{
    struct loc loc = {.line = file->list_key.line ? file->list_key.line : file->version_line};
    for (loc.line++; loc.line != file->version_line; loc.line++) {
        const char *line = sources_line(&e->sources, loc).data;
        if (!line || str_after(line, "---") || str_after(line, "..."))
            break;
    }
    return text_at(e, loc);
}

struct bytes waivers_text_extended(struct arena *arena, const struct waiver_file *file,
                                   const struct waiver *added, size_t count)
{
    struct editor e = editor_for(arena, file);
    const char *list = text_at(&e, file->list_start);
    struct loc start = file->list_start.line ? file->list_start : file->list_key;
    e.is_flow = *list == '[';
    e.indent = (start.line ? (int)start.column - 1 : 0) + (int)strlen("- ");

    copy_up_to(&e, e.is_flow ? list + 1 : end_of_block(&e, file));
    if (!e.is_flow && e.copied[-1] != '\n')
        text_add(&e.out, e.line_end);
    if (!file->list_key.line)
        text_addf(&e.out, "waivers:%s", e.line_end);
    for (size_t i = 0; i < count; i++)
        add_entry(&e, &added[i], i == 0);
    text_add(&e.out, e.is_flow && file->list.count ? "," : "");
    return finish(&e);
}
