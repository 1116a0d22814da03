#include "diag/unchecked.h"

#include <stdio.h>

const char *const check_kind_names[] = {"shapes",    "lanes",     "ranges", "schedule",
                                        "rtl",       "wiring",    "depth",  "clocks",
                                        "handshake", "generated", NULL};

static struct finding *new_entry(const struct findings *findings, enum check_kind check,
                                 struct loc loc, const char *reason)
{
    struct finding *entry = NEW(findings->arena, struct finding);
    *entry = (struct finding){.arena = findings->arena,
                              .rule = RULE_NOT_CHECKED,
                              .check = check,
                              .passes = check == CHECK_SHAPES ? PASS_COMMON : PASS_HARDWARE,
                              .severity = SEVERITY_NOTE,
                              .loc = loc,
                              .serial = findings->unchecked.count,
                              .message = reason};
    return entry;
}

struct finding *unchecked_add_skipped(struct findings *findings, enum check_kind check,
                                      const char *reason)
{
    struct finding *entry = new_entry(findings, check, (struct loc){0}, reason);
    PUSH(findings->arena, findings->unchecked, entry);
    return entry;
}

struct finding *unchecked_vadd(struct findings *findings, enum check_kind check, struct loc loc,
                               const char *format, va_list args)
{
    struct arena *arena = findings->arena;
    char reason[GUARD_MESSAGE_SIZE];
    vsnprintf(reason, sizeof reason, format, args);

    findings->unchecked_by_reason[check].arena = arena;
    struct map_entry *known =
        map_entry(&findings->unchecked_by_reason[check], reason, strlen(reason));
    if (known->value)
        return known->value;

    struct finding *entry = known->value = new_entry(findings, check, loc, known->key);
    if (findings->passes & entry->passes)
        PUSH(arena, findings->unchecked, entry);
    return entry;
}
