/* Findings as JUnit XML: a suite for each file, with a case for each finding, a skipped case for
 * each unchecked entry, and one for the check. */
#include "base/characters.h"
#include "report/formats.h"

struct report {
    struct text *out;
    struct text plain; /* printable text on its way to `out` */
};

struct tally {
    size_t tests, failures, errors, skipped;
};

static void flush_as_xml(struct report *report)
{
    const char *at = text_string(&report->plain), *end = at + report->plain.size;
    while (at < end) {
        struct character character = character_at(at, end);
        const char *entity = *at == '&'   ? "&amp;"
                             : *at == '<' ? "&lt;"
                             : *at == '>' ? "&gt;"
                             : *at == '"' ? "&quot;"
                                          : NULL;
        if (entity)
            text_add(report->out, entity);
        else if (character.code == 0xFFFE || character.code == 0xFFFF) /* not allowed in XML */
            text_addf(report->out, "\\u%04x", (unsigned)character.code);
        else
            text_add_bytes(report->out, at, character.size);
        at += character.size;
    }
    report->plain.size = 0;
}

static void add_attribute(struct report *report, const char *name, const char *value)
{
    text_addf(report->out, " %s=\"", name);
    text_add_escaped(&report->plain, value);
    flush_as_xml(report);
    text_add(report->out, "\"");
}

static struct tally tally_of(struct results results)
{
    struct tally tally = {0};
    EACH (result, results) {
        tally.tests++;
        tally.errors += hwgate_result_trouble(*result) != NULL;
        EACH_FINDING (finding, *result) {
            tally.tests++;
            tally.failures += finding->severity == HWGATE_ERROR;
        }
        EACH_UNCHECKED(entry, *result)
        {
            tally.tests++;
            tally.skipped++;
        }
    }
    return tally;
}

static void open_suite(struct report *report, const char *tag, const char *name,
                       struct results results)
{
    struct tally tally = tally_of(results);
    text_add(report->out, tag);
    add_attribute(report, "name", name);
    text_addf(report->out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
              tally.tests, tally.failures, tally.errors, tally.skipped);
}

/* Viewers merge cases of the same name, so it holds the finding's number. */
static void add_finding(struct report *report, const char *graph, size_t number,
                        const struct hwgate_finding *finding)
{
    struct text *out = report->out;
    bool fails = finding->severity == HWGATE_ERROR;
    text_add(out, "    <testcase");
    add_attribute(report, "classname", graph);
    add_attribute(report, "name",
                  str_format(out->arena, "%zu. %s%s%s", number, finding->rule,
                             finding->node_count ? ": " : "",
                             finding->node_count ? finding->nodes[0] : ""));
    add_attribute(report, "file", finding->place->file);
    if (finding->place->line)
        text_addf(out, " line=\"%u\"", finding->place->line);

    text_add(out, fails ? ">\n      <failure" : ">\n      <system-out");
    if (fails) {
        add_attribute(report, "type", finding->rule);
        add_attribute(report, "message", finding->message);
    }
    text_add(out, ">");
    text_add_headline(&report->plain, finding);
    text_add_remarks(&report->plain, finding);
    flush_as_xml(report);
    text_addf(out, "</%s>\n    </testcase>\n", fails ? "failure" : "system-out");
}

static void add_unchecked(struct report *report, const char *graph, size_t number,
                          const struct hwgate_unchecked *entry)
{
    struct text *out = report->out;
    text_add(out, "    <testcase");
    add_attribute(report, "classname", graph);
    add_attribute(report, "name",
                  str_format(out->arena, "%zu. unchecked %s", number, entry->check));
    text_add(out, ">\n      <skipped message=\"");
    text_add_unchecked(&report->plain, entry);
    flush_as_xml(report);
    text_add(out, "\"/>\n    </testcase>\n");
}

/* A report with no case in it counts as a fault in many viewers. */
static void add_check(struct report *report, const hwgate_result *result)
{
    struct text *out = report->out;
    text_add(out, "    <testcase");
    add_attribute(report, "classname", hwgate_result_summary(result)->file);
    text_add(out, " name=\"the check ran to its end\">\n");
    if (hwgate_result_trouble(result)) {
        text_add(out, "      <error");
        add_attribute(report, "message", hwgate_result_trouble(result));
        text_add(out, "/>\n");
    } else {
        text_add(out, "      <system-out>");
        text_add_summary(&report->plain, result);
        flush_as_xml(report);
        text_add(out, "</system-out>\n");
    }
    text_add(out, "    </testcase>\n");
}

void render_junit(struct text *out, struct results results)
{
    struct report report = {out, {.arena = out->arena}};
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_suite(&report, "<testsuites", "hwgate", results);
    EACH (result, results) {
        const char *graph = hwgate_result_summary(*result)->file;
        size_t number = 0;
        open_suite(&report, "  <testsuite", graph, (struct results){result, 1});
        EACH_FINDING (finding, *result)
            add_finding(&report, graph, ++number, finding);
        EACH_UNCHECKED(entry, *result)
        add_unchecked(&report, graph, ++number, entry);
        add_check(&report, *result);
        text_add(out, "  </testsuite>\n");
    }
    text_add(out, "</testsuites>\n");
}
