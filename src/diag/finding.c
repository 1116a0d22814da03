#include "diag/finding.h"

#include <stdlib.h>

/* Long lists, such as the consumers of a wide fan-out, come without repeats. */
enum {
    SUBJECTS_SEARCHED = 16
};

void findings_init(struct findings *findings, struct arena *arena, unsigned passes)
{
    *findings = (struct findings){
        .arena = arena, .sources = {.arena = arena}, .passes = passes, .section = PASS_ALL};
}

struct finding *findings_vadd(struct findings *findings, enum rule rule, struct loc loc,
                              const char *format, va_list args)
{
    struct finding *finding = NEW(findings->arena, struct finding);
    finding->arena = findings->arena;
    finding->rule = rule;
    finding->severity = rule_info(rule)->severity;
    finding->loc = loc;
    finding->serial = findings->list.count;
    finding->message = str_vformat(findings->arena, format, args);
    finding->passes = rule_info(rule)->passes & findings->section;
    if (finding->passes & findings->passes)
        PUSH(findings->arena, findings->list, finding);
    return finding;
}

struct finding *findings_add(struct findings *findings, enum rule rule, struct loc loc,
                             const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *finding = findings_vadd(findings, rule, loc, format, args);
    va_end(args);
    return finding;
}

static int compare_places(const void *left, const void *right)
{
    const struct finding *pair[] = {*(struct finding *const *)left,
                                    *(struct finding *const *)right};
    size_t keys[2][5];
    for (size_t i = 0; i < 2; i++) {
        const struct finding *finding = pair[i];
        keys[i][0] = finding->loc.file;
        keys[i][1] = finding->loc.line;
        keys[i][2] = finding->loc.column;
        /* In a binary file, a node's position is all the place there is. */
        keys[i][3] = finding->subjects.count ? finding->subjects.items[0].id : 0;
        keys[i][4] = finding->serial;
    }
    for (size_t k = 0; k < COUNT_OF(keys[0]); k++)
        if (keys[0][k] != keys[1][k])
            return keys[0][k] < keys[1][k] ? -1 : 1;
    return 0;
}

void findings_sort(struct findings *findings)
{
    if (findings->list.count)
        qsort(findings->list.items, findings->list.count, sizeof(struct finding *), compare_places);
}

/* Its lists are full, so adding to one moves it, and leaves the original's as it is. */
static struct finding *copy_of(struct arena *arena, const struct finding *original)
{
    struct finding *finding = arena_copy(arena, original, 1, sizeof *original);
    finding->arena = arena;
    finding->subjects.capacity = finding->subjects.count;
    finding->notes.capacity = finding->notes.count;
    finding->edges.capacity = finding->edges.count;
    finding->edits.capacity = finding->edits.count;
    return finding;
}

void findings_import(struct findings *findings, const struct findings *read)
{
    struct arena *arena = findings->arena;
    EACH (source, read->sources.files)
        sources_file(&findings->sources,
                     sources_add(&findings->sources, (*source)->name, (*source)->text))
            ->unicode_breaks = (*source)->unicode_breaks;
    EACH (original, read->list) {
        if (!((*original)->passes & findings->passes))
            continue;
        struct finding *finding = copy_of(arena, *original);
        finding->serial = findings->list.count;
        PUSH(arena, findings->list, finding);
    }
    EACH (original, read->unchecked)
        if ((*original)->passes & findings->passes)
            PUSH(arena, findings->unchecked, copy_of(arena, *original));
}

bool finding_stands(const struct findings *findings, const struct finding *finding)
{
    return finding->passes & findings->passes && finding->severity == SEVERITY_ERROR &&
           !(findings->policy.accepts &&
             findings->policy.accepts(findings->policy.context, finding));
}

void finding_involve(struct finding *finding, struct subject subject)
{
    size_t count = finding->subjects.count;
    for (size_t i = 0; i < count && i < SUBJECTS_SEARCHED; i++)
        if (finding->subjects.items[i].id == subject.id)
            return;
    if (count == 0 || finding->subjects.items[count - 1].id != subject.id)
        PUSH(finding->arena, finding->subjects, subject);
}

void finding_mark_edge(struct finding *finding, const struct port *input)
{
    PUSH(finding->arena, finding->edges, input);
}

void finding_note(struct finding *finding, struct loc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct note note = {loc, str_vformat(finding->arena, format, args)};
    va_end(args);
    PUSH(finding->arena, finding->notes, note);
}

void finding_help(struct finding *finding, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    finding->help = str_vformat(finding->arena, format, args);
    va_end(args);
}

struct finding *edit_text(struct finding *finding, struct loc loc, const char *text)
{
    if (loc.line)
        PUSH(finding->arena, finding->edits, (struct edit){EDIT_TEXT, .value = text, .loc = loc});
    return finding;
}

void finding_offer_key(struct finding *finding, const char *meant)
{
    finding_help(edit_text(finding, finding->loc, meant), "did you mean '%s'?", meant);
}

void finding_offer_names(struct finding *finding, const char *word, const char *const *names)
{
    const char *meant = str_typo_of(word, names);
    if (meant)
        finding_help(finding, "did you mean '%s'?", meant);
    else
        finding_help(finding, "use %s", str_alternatives(finding->arena, names));
}
