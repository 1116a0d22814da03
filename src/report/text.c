/* Findings as a compiler prints them. */
#include "report/characters.h"
#include "report/formats.h"

enum {
    SHOWN_BEFORE = 60, /* a generated file may be one long line */
    SHOWN_IN_ALL = 120
};

static void add_printable(struct text *out, const char *string)
{
    text_add_printable(out, string, strlen(string));
}

static void add_heading(struct text *out, const struct hwgate_place *place, const char *severity,
                        const char *message)
{
    add_printable(out, place->file);
    if (place->line)
        text_addf(out, ":%u:%u", place->line, place->column);
    text_addf(out, ": %s: ", severity);
    add_printable(out, message);
}

static const char *skip_characters(const char *at, const char *end, size_t count)
{
    for (; count && at < end; count--)
        at += character_at(at, end).size;
    return at;
}

/* Remembers how far along a long line the last finding was, so that many on it stay linear. */
struct cursor {
    const char *line, *at;
    size_t column;
};

static const char *seek(struct cursor *cursor, const struct hwgate_place *place, size_t column)
{
    if (cursor->line != place->text || cursor->column > column)
        *cursor = (struct cursor){place->text, place->text, 1};
    cursor->at =
        skip_characters(cursor->at, place->text + place->text_size, column - cursor->column);
    cursor->column = column;
    return cursor->at;
}

static void add_excerpt(struct text *out, const struct hwgate_place *place, struct cursor *cursor)
{
    if (!place->text)
        return;
    const char *end = place->text + place->text_size;
    size_t first =
        place->column > SHOWN_IN_ALL - SHOWN_BEFORE / 2 ? place->column - SHOWN_BEFORE : 1;
    const char *start = seek(cursor, place, first);
    const char *stop = skip_characters(start, end, SHOWN_IN_ALL);
    const char *value = skip_characters(start, stop, place->column - first);
    const char *after = skip_characters(value, stop, place->width);

    size_t margin = out->size;
    text_addf(out, "%5u ", place->line);
    margin = out->size - margin;
    text_add(out, first > 1 ? "| ..." : "| ");
    size_t indent = (first > 1 ? 3 : 0) + text_add_printable(out, start, (size_t)(value - start));
    size_t width = text_add_printable(out, value, (size_t)(after - value));
    text_add_printable(out, after, (size_t)(stop - after));
    text_addf(out, "%s\n%*s| %*s^", stop < end ? "..." : "", (int)margin, "", (int)indent, "");
    for (; width > 1; width--)
        text_add(out, "~");
    text_add(out, "\n");
}

static void add_finding(struct text *out, const struct hwgate_finding *finding,
                        struct cursor *cursor)
{
    add_heading(out, finding->place, severity_name(finding->severity), finding->message);
    text_addf(out, " [%s]\n", finding->rule);
    add_excerpt(out, finding->place, cursor);
    for (size_t i = 0; i < finding->note_count; i++) {
        add_heading(out, finding->notes[i]->place, "note", finding->notes[i]->message);
        text_add(out, "\n");
    }
    if (finding->help) {
        text_add(out, "help: ");
        add_printable(out, finding->help);
        text_add(out, "\n");
    }
    text_add(out, "\n");
}

static void add_count(struct text *out, const char *before, size_t count, const char *noun)
{
    text_addf(out, "%s%zu %s%s", before, count, noun, plural((int64_t)count));
}

static void add_unchecked(struct text *out, const struct hwgate_summary *summary)
{
    const struct {
        const char *what, *noun;
        size_t count;
    } kinds[] = {{"the results of ", "node", summary->unchecked_nodes},
                 {"the lanes of ", "edge", summary->unchecked_edges},
                 {"the schedules of ", "node", summary->unchecked_schedules}};
    const char *before = "; unchecked: ";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!kinds[i].count)
            continue;
        text_add(out, before);
        add_count(out, kinds[i].what, kinds[i].count, kinds[i].noun);
        before = ", ";
    }
}

static void add_summary(struct text *out, const struct hwgate_summary *summary, bool is_complete)
{
    add_printable(out, summary->file);
    add_count(out, ": ", summary->errors, "error");
    add_count(out, ", ", summary->warnings, "warning");
    add_count(out, " in ", summary->nodes, "node");
    add_count(out, " and ", summary->edges, "edge");
    if (!is_complete)
        text_add(out, "; the check did not finish");
    else if (summary->has_hardware)
        text_addf(out, "; RTL: %zu checked, %zu skipped", summary->rtl_checked,
                  summary->rtl_skipped);
    else
        text_add(out, "; no hardware to check");
    add_unchecked(out, summary);
    text_add(out, "\n");
}

void render_text(struct text *out, struct results results)
{
    EACH (result, results) {
        struct cursor cursor = {0};
        EACH_FINDING (finding, *result)
            add_finding(out, finding, &cursor);
        if (render_flow_text(out, *result))
            continue;
        /* "0 errors" must not stand for a check that could not be made. */
        bool is_complete = !hwgate_result_trouble(*result);
        if (is_complete || hwgate_result_finding(*result, 0))
            add_summary(out, hwgate_result_summary(*result), is_complete);
    }
}
