/* The rules that hwgate can report, and the passes that they belong to. */
#ifndef HWGATE_DIAG_RULE_H
#define HWGATE_DIAG_RULE_H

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
};

const struct rule_info *rule_info(enum rule rule);

#endif
