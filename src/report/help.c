#include "report/help.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/embedded_file.h"
#include "report/formats.h"

enum {
    TERMINAL_COLUMNS = 80,
    MANUAL_COLUMNS = 100
};

/* From scripts/rule-examples.sh. The last has no path. */
extern const struct embedded_file embedded_rule_examples[];

/* NULL if the rule has no example. */
static const char *example_part(const struct rule_info *rule, const char *ending)
{
    for (const struct embedded_file *file = embedded_rule_examples; file->path; file++)
        if (str_equal(str_after(file->path, rule->name), ending))
            return file->text.data;
    return NULL;
}

static const char *severity_of(const struct rule_info *rule)
{
    return severity_name((enum hwgate_severity)rule->severity);
}

static void add_paragraph(struct text *out, size_t columns, const char *lead, const char *words)
{
    if (!words)
        return;
    size_t column = strlen(lead);
    text_addf(out, "\n%s", lead);
    while (*words) {
        size_t size = strcspn(words, " ");
        bool fits = column + 1 + size <= columns;
        text_addf(out, "%s%.*s", fits ? " " : "\n", (int)size, words);
        column = fits ? column + 1 + size : size;
        words += size + strspn(words + size, " ");
    }
    text_add(out, "\n");
}

static void add_correction(struct text *out, const char *diff, bool has_color)
{
    for (size_t number = 0; *diff; number++) {
        size_t size = strcspn(diff, "\n");
        bool is_change = number >= 2 && (*diff == '-' || *diff == '+');
        const char *color = *diff == '-' ? "\033[31m" : "\033[32m";
        text_addf(out, "    %s%.*s%s\n", has_color && is_change ? color : "", (int)size, diff,
                  has_color && is_change ? "\033[0m" : "");
        diff += size + (diff[size] == '\n');
    }
}

void help_explain(struct text *out, enum rule which, bool has_color)
{
    const struct rule_info *rule = rule_info(which);
    text_addf(out, "%s%s%s (%s): %s\n", has_color ? "\033[1m" : "", rule->name,
              has_color ? "\033[0m" : "", severity_of(rule), rule->summary);
    add_paragraph(out, TERMINAL_COLUMNS, "What it means:", rule->meaning);
    add_paragraph(out, TERMINAL_COLUMNS, "Why it matters:", rule->consequence);
    const char *command = example_part(rule, ".command"), *diff = example_part(rule, ".diff");
    if (!command || !diff)
        return;
    text_addf(out, "\nA faulty example, for 'hwgate %s':\n%s", command,
              example_part(rule, ".faulty"));
    text_add(out, "\nCorrected:\n\n");
    add_correction(out, diff, has_color);
}

static const char *as_markdown(struct arena *arena, const char *plain)
{
    struct text text = {.arena = arena};
    for (const char *at = plain; at && *at; at++)
        text_addf(&text, "%s%c", strchr("<*$|", *at) ? "\\" : "", *at);
    return text.data;
}

static void add_section(struct text *out, const struct rule_info *rule)
{
    const char *summary = as_markdown(out->arena, rule->summary);
    text_addf(out, "\n## %s\n\n%c%s (%s).\n", rule->name, toupper((unsigned char)*summary),
              summary + 1, severity_of(rule));
    add_paragraph(out, MANUAL_COLUMNS, "**What it means.**",
                  as_markdown(out->arena, rule->meaning));
    add_paragraph(out, MANUAL_COLUMNS, "**Why it matters.**",
                  as_markdown(out->arena, rule->consequence));
    const char *diff = example_part(rule, ".diff");
    if (diff)
        text_addf(out, "\n```diff\n%s```\n", diff);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct rule_info *)left)->name, ((const struct rule_info *)right)->name);
}

void help_manual(struct text *out)
{
    struct rule_info *rules = NEW_ARRAY(out->arena, struct rule_info, RULE_COUNT);
    for (size_t i = 0; i < RULE_COUNT; i++)
        rules[i] = *rule_info((enum rule)i);
    qsort(rules, RULE_COUNT, sizeof *rules, compare_names);

    text_add(
        out,
        "# Rules\n\n"
        "<!-- Written by `make manual`, from src/diag/rules/ and the examples in tests/. -->\n\n"
        "An error means that the hardware is wrong, and a warning that it may be. Each rule is\n"
        "listed with its usual severity; a finding has another where its case is more or less\n"
        "certain. [Flags and waivers](daily-use.md) change what is reported.\n\n"
        "Each example shows the lines that go from faulty (`-`) to corrected (`+`).\n"
        "`hwgate explain RULE` prints its files in full.\n\n"
        "| Rule | Severity | Reported when |\n|---|---|---|\n");
    for (size_t i = 0; i < RULE_COUNT; i++)
        text_addf(out, "| [%s](#%s) | %s | %s |\n", rules[i].name, rules[i].name,
                  severity_of(&rules[i]), as_markdown(out->arena, rules[i].summary));
    for (size_t i = 0; i < RULE_COUNT; i++)
        add_section(out, &rules[i]);
}
