/* What a run could not check. An entry has the form of a finding, whose message is the reason. */
#ifndef HWGATE_DIAG_UNCHECKED_H
#define HWGATE_DIAG_UNCHECKED_H

#include "diag/finding.h"

/* By enum check_kind, and ended by NULL. */
extern const char *const check_kind_names[];

/* Entries with one check and one reason are merged, so the result may already name nodes. An entry
 * is dropped if its check's pass was not asked for. */
struct finding *unchecked_vadd(struct findings *findings, enum check_kind check, struct loc loc,
                               const char *format, va_list args) PRINTF_LIKE(4, 0);

/* For a check that did not run at all. The entry is kept whatever the passes are. */
struct finding *unchecked_add_skipped(struct findings *findings, enum check_kind check,
                                      const char *reason);

/* A pass would mislead, so the entry is the error not-checked by default. Give it a help too. */
static inline struct finding *unchecked_misleads(struct finding *entry)
{
    entry->severity = SEVERITY_ERROR;
    return entry;
}

#endif
