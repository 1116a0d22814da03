/* The rules that hwgate can report, and the passes that they belong to. */
#ifndef HWGATE_DIAG_RULE_H
#define HWGATE_DIAG_RULE_H

#include "base/arena.h"

enum severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR
};

enum pass {
    PASS_COMMON = 1,
    PASS_SOFTWARE = 2,
    PASS_HARDWARE = 4,
    PASS_ALL = 7
};

/* What must also be done for a rule to run at all. These join a rule's passes. */
enum need {
    NEEDS_FOLDING = 1 << 3,
    NEEDS_FLOW = 1 << 4,
    NEEDS_SIMULATION = 1 << 5,
    NEEDS_RTL = 1 << 6,
    NEEDS_TOP = 1 << 7,
    NEEDS_MEASUREMENT = 1 << 8,
    NEEDS_MASE_2023 = 1 << 9, /* from here on, in the order of the profiles' own bits */
    NEEDS_OXFUSE = 1 << 10,
    NEEDS_ONERT = 1 << 11,
    NEEDS_LUCI = 1 << 12,
    NEEDS_GLOW = 1 << 13
};

enum rule {
#define RULE(id, ...) RULE_##id,
#include "diag/rules.def"
#undef RULE
    RULE_COUNT
};

struct rule_info {
    const char *name;
    enum severity severity;
    unsigned passes;
    const char *summary;
    const char *meaning, *consequence; /* a paragraph each */
};

const struct rule_info *rule_info(enum rule rule);

/* RULE_COUNT if there is none. */
enum rule rule_named(const char *name);

/* Says that there is no such rule, and which name is nearest. */
const char *rule_refusal(struct arena *arena, const char *name);

#endif
