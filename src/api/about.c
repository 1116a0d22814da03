/* What the library can say of itself. */
#include "api/guarded.h"
#include "hwgate/hwgate.h"
#include "report/help.h"

const char *hwgate_version(void)
{
    return HWGATE_VERSION;
}

size_t hwgate_rule_count(void)
{
    return RULE_COUNT;
}

const char *hwgate_rule_name(size_t index)
{
    return index < RULE_COUNT ? rule_info((enum rule)index)->name : NULL;
}

const char *hwgate_rule_summary(size_t index)
{
    return index < RULE_COUNT ? rule_info((enum rule)index)->summary : NULL;
}

enum hwgate_severity hwgate_rule_severity(size_t index)
{
    return index < RULE_COUNT ? (enum hwgate_severity)rule_info((enum rule)index)->severity
                              : HWGATE_NOTE;
}

struct question {
    const char *rule; /* NULL for all */
    bool has_color;
    char *answer;
};

static void answer(struct arena *arena, void *context)
{
    struct question *question = context;
    struct text text = {.arena = arena};
    if (!question->rule)
        help_manual(&text);
    else if (rule_named(question->rule) != RULE_COUNT)
        help_explain(&text, rule_named(question->rule), question->has_color);
    else
        guard_fail(arena->guard, "%s", rule_refusal(arena, question->rule));
    question->answer = strdup(text_string(&text));
}

char *hwgate_explain(const char *rule, bool has_color, char **trouble)
{
    struct question question = {rule ? rule : "", has_color};
    run_guarded(answer, &question, trouble);
    return question.answer;
}

char *hwgate_rule_manual(void)
{
    struct question question = {0};
    run_guarded(answer, &question, NULL);
    return question.answer;
}
