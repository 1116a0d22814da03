#include "diag/unchecked.h"

#include <stdio.h>

const char *const check_kind_names[] = {"shapes",    "lanes",     "ranges", "schedule",
                                        "rtl",       "wiring",    "depth",  "clocks",
                                        "handshake", "generated", NULL};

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

    struct finding *entry = known->value = NEW(arena, struct finding);
    *entry = (struct finding){.arena = arena,
                              .rule = RULE_NOT_CHECKED,
                              .check = check,
                              .severity = SEVERITY_NOTE,
                              .loc = loc,
                              .serial = findings->unchecked.count,
                              .message = known->key};
    if (findings->passes & (check == CHECK_SHAPES ? PASS_COMMON : PASS_HARDWARE))
        PUSH(arena, findings->unchecked, entry);
    return entry;
}
