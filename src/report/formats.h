/* The output formats. Each sees only what the public API shows. */
#ifndef HWGATE_REPORT_FORMATS_H
#define HWGATE_REPORT_FORMATS_H

#include "base/text.h"
#include "hwgate/hwgate.h"

struct results {
    const hwgate_result *const *items;
    size_t count;
};

#define EACH_FINDING(finding, result)                                                              \
    for (const struct hwgate_finding *(finding) = hwgate_result_finding(result, 0),                \
                                     *first_ = (finding);                                          \
         (finding); (finding) = hwgate_result_finding(result, (size_t)((finding)-first_) + 1))

void render_text(struct text *out, struct results results);
void render_json(struct text *out, struct results results);

/* The sizing and the simulation. Returns false if the result has neither. */
bool render_flow_text(struct text *out, const hwgate_result *result);

const char *severity_name(enum hwgate_severity severity);

#endif
