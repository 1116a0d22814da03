/* The output formats. Each sees only what the public API shows. */
#ifndef HWGATE_REPORT_FORMATS_H
#define HWGATE_REPORT_FORMATS_H

#include "base/text.h"
#include "hwgate/flow.h"

struct results {
    const hwgate_result *const *items;
    size_t count;
};

#define EACH_FINDING(finding, result)                                                              \
    for (const struct hwgate_finding *(finding) = hwgate_result_finding(result, 0),                \
                                     *first_ = (finding);                                          \
         (finding); (finding) = hwgate_result_finding(result, (size_t)((finding)-first_) + 1))

#define EACH_UNCHECKED(entry, result)                                                              \
    for (const struct hwgate_unchecked *(entry) = hwgate_result_unchecked(result, 0),              \
                                       *first_ = (entry);                                          \
         (entry); (entry) = hwgate_result_unchecked(result, (size_t)((entry)-first_) + 1))

void render_text(struct text *out, struct results results);
void render_color_text(struct text *out, struct results results);
void render_verbose_text(struct text *out, struct results results);
void render_verbose_color_text(struct text *out, struct results results);
void render_json(struct text *out, struct results results);
void render_sarif(struct text *out, struct results results);
void render_junit(struct text *out, struct results results);
void render_github(struct text *out, struct results results);

/* Parts of the text format, for others to quote. None ends its last line. */
void text_add_headline(struct text *out, const struct hwgate_finding *finding);
void text_add_remarks(struct text *out, const struct hwgate_finding *finding); /* each after \n */
void text_add_unchecked(struct text *out, const struct hwgate_unchecked *entry);
void text_add_summary(struct text *out, const hwgate_result *result);
void text_add_throughput(struct text *out, const struct hwgate_sizing *sizing);

/* False if nothing could be checked, which must not read as "0 errors". */
bool results_have_news(struct results results);

/* The sizing and the simulation. Returns false if the result has neither. */
bool render_flow_text(struct text *out, const hwgate_result *result);

/* The changes of fix, or the choices of fold. Returns false if no summary should follow. */
bool render_repairs_text(struct text *out, const hwgate_result *result);

const char *severity_name(enum hwgate_severity severity);

#endif
