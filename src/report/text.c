/* Findings as a compiler prints them. */
#include "base/characters.h"
#include "base/map.h"
#include "diag/unchecked.h"
#include "report/formats.h"

enum {
    SHOWN_BEFORE = 60, /* a generated file may be one long line */
    SHOWN_IN_ALL = 120
};

struct palette {
    const char *strong, *help, *plain;
    const char *severities[HWGATE_ERROR + 1];
};

static const struct palette no_colors = {"", "", "", {"", "", ""}};
static const struct palette colors = {
    "\033[1m",
    "\033[1;32m",
    "\033[0m",
    {[HWGATE_NOTE] = "\033[1;36m", [HWGATE_WARNING] = "\033[1;35m", [HWGATE_ERROR] = "\033[1;31m"}};

static void add_place(struct text *out, const struct palette *palette,
                      const struct hwgate_place *place)
{
    text_add(out, palette->strong);
    text_add_escaped(out, place->file);
    if (place->line)
        text_addf(out, ":%u:%u", place->line, place->column);
}

static void add_heading(struct text *out, const struct palette *palette,
                        const struct hwgate_place *place, enum hwgate_severity severity,
                        const char *message)
{
    add_place(out, palette, place);
    text_addf(out, ": %s%s:%s ", palette->severities[severity], severity_name(severity),
              palette->plain);
    text_add_escaped(out, message);
}

static void add_headline(struct text *out, const struct palette *palette,
                         const struct hwgate_finding *finding)
{
    add_heading(out, palette, finding->place, finding->severity, finding->message);
    text_addf(out, " [%s%s%s]", palette->severities[finding->severity], finding->rule,
              palette->plain);
}

static void add_remarks(struct text *out, const struct palette *palette,
                        const struct hwgate_finding *finding)
{
    for (size_t i = 0; i < finding->note_count; i++) {
        text_add(out, "\n");
        add_heading(out, palette, finding->notes[i]->place, HWGATE_NOTE,
                    finding->notes[i]->message);
    }
    if (finding->help) {
        text_addf(out, "\n%shelp:%s ", palette->help, palette->plain);
        text_add_escaped(out, finding->help);
    }
}

void text_add_headline(struct text *out, const struct hwgate_finding *finding)
{
    add_headline(out, &no_colors, finding);
}

void text_add_remarks(struct text *out, const struct hwgate_finding *finding)
{
    add_remarks(out, &no_colors, finding);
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

static void add_excerpt(struct text *out, const struct palette *palette,
                        const struct hwgate_finding *finding, struct cursor *cursor)
{
    const struct hwgate_place *place = finding->place;
    if (!place->text)
        return;
    const char *end = place->text + place->text_size;
    size_t first =
        place->column > SHOWN_IN_ALL - SHOWN_BEFORE / 2 ? place->column - SHOWN_BEFORE : 1;
    const char *start = seek(cursor, place, first);
    const char *stop = skip_characters(start, end, SHOWN_IN_ALL);
    const char *value = skip_characters(start, stop, place->column - first);
    const char *after = skip_characters(value, stop, place->width);

    text_add(out, "\n");
    size_t margin = out->size;
    text_addf(out, "%5u ", place->line);
    margin = out->size - margin;
    text_add(out, first > 1 ? "| ..." : "| ");
    size_t indent = (first > 1 ? 3 : 0) + text_add_printable(out, start, (size_t)(value - start));
    size_t width = text_add_printable(out, value, (size_t)(after - value));
    text_add_printable(out, after, (size_t)(stop - after));
    text_addf(out, "%s\n%*s| %*s%s^", stop < end ? "..." : "", (int)margin, "", (int)indent, "",
              palette->severities[finding->severity]);
    for (; width > 1; width--)
        text_add(out, "~");
    text_add(out, palette->plain);
}

static void add_count(struct text *out, const char *before, size_t count, const char *noun)
{
    text_addf(out, "%s%zu %s%s", before, count, noun, plural((int64_t)count));
}

void text_add_unchecked(struct text *out, const struct hwgate_unchecked *entry)
{
    text_addf(out, "unchecked %s", entry->check);
    for (size_t i = 0; i < entry->node_count; i++) {
        text_add(out, i ? ", '" : " of '");
        if (*entry->nodes[i])
            text_add_escaped(out, entry->nodes[i]);
        else
            text_addf(out, "#%zu", entry->node_ids[i]);
        text_add(out, "'");
    }
    text_add(out, ": ");
    text_add_escaped(out, entry->reason);
}

static void add_unchecked_list(struct text *out, const struct palette *palette,
                               const hwgate_result *result)
{
    EACH_UNCHECKED(entry, result)
    {
        add_place(out, palette, entry->place);
        text_addf(out, ":%s ", palette->plain);
        text_add_unchecked(out, entry);
        text_add(out, "\n");
    }
}

/* What a verdict must be read with: the checks that it lacks, and the settings behind it. */
static void add_conditions(struct text *out, const char *separator, const hwgate_result *result)
{
    size_t listed = 0, all_nodes = hwgate_result_summary(result)->nodes;
    for (const char *const *check = check_kind_names; *check; check++) {
        bool has_entry = false, *is_named = NEW_ARRAY(out->arena, bool, all_nodes);
        size_t nodes = 0;
        EACH_UNCHECKED(entry, result)
        {
            if (!str_equal(entry->check, *check))
                continue;
            has_entry = true;
            for (size_t i = 0; i < entry->node_count; i++) {
                size_t id = entry->node_ids[i];
                if (id < all_nodes && !is_named[id]) {
                    is_named[id] = true;
                    nodes++;
                }
            }
        }
        if (has_entry)
            text_addf(out, "%s%s%s", listed ? ", " : separator,
                      listed ? "" : "unchecked: ", *check);
        if (nodes)
            add_count(out, " of ", nodes, "node");
        listed += has_entry;
    }
    const char *configuration = hwgate_result_summary(result)->configuration;
    if (configuration) {
        text_addf(out, "%ssettings from ", listed ? "; " : separator);
        text_add_escaped(out, configuration);
    }
}

void text_add_summary(struct text *out, const hwgate_result *result)
{
    const struct hwgate_summary *summary = hwgate_result_summary(result);
    text_add_escaped(out, summary->file);
    add_count(out, ": ", summary->errors, "error");
    add_count(out, ", ", summary->warnings, "warning");
    add_count(out, " in ", summary->nodes, "node");
    add_count(out, " and ", summary->edges, "edge");
    if (summary->waived)
        text_addf(out, "; %zu waived", summary->waived);
    if (summary->ignored)
        text_addf(out, "; %zu ignored", summary->ignored);
    if (hwgate_result_trouble(result))
        text_add(out, "; the check did not finish");
    else if (summary->has_hardware)
        text_addf(out, "; RTL: %zu checked", summary->rtl_checked);
    else
        text_add(out, "; no hardware to check");
    add_conditions(out, "; ", result);
}

/* Figures take the place of the summary, but not of its conditions. */
static void add_ending(struct text *out, const hwgate_result *result)
{
    const struct hwgate_summary *summary = hwgate_result_summary(result);
    if (!render_repairs_text(out, result))
        return;
    if (!render_flow_text(out, result)) {
        text_add_summary(out, result);
        text_add(out, "\n");
    } else if (summary->configuration || hwgate_result_unchecked(result, 0)) {
        text_add_escaped(out, summary->file);
        add_conditions(out, ": ", result);
        text_add(out, "\n");
    }
}

static void add_results(struct text *out, const struct palette *palette, bool is_verbose,
                        struct results results)
{
    EACH (result, results) {
        struct cursor cursor = {0};
        EACH_FINDING (finding, *result) {
            add_headline(out, palette, finding);
            add_excerpt(out, palette, finding, &cursor);
            add_remarks(out, palette, finding);
            text_add(out, "\n\n");
        }
        if (is_verbose)
            add_unchecked_list(out, palette, *result);
        if (results_have_news((struct results){result, 1}) || hwgate_result_sizing(*result) ||
            hwgate_result_simulation(*result))
            add_ending(out, *result);
    }
}

void render_text(struct text *out, struct results results)
{
    add_results(out, &no_colors, false, results);
}

void render_color_text(struct text *out, struct results results)
{
    add_results(out, &colors, false, results);
}

void render_verbose_text(struct text *out, struct results results)
{
    add_results(out, &no_colors, true, results);
}

void render_verbose_color_text(struct text *out, struct results results)
{
    add_results(out, &colors, true, results);
}
