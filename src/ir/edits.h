/* Giving a finding the edits that would settle it. Together they make one fix. Each function
 * returns the finding, and takes a value in YAML, such as 8, INT4 or [8, 3]. */
#ifndef HWGATE_IR_EDITS_H
#define HWGATE_IR_EDITS_H

#include "ir/report.h"

/* Sets a Verilog parameter, or a layer's attribute. */
struct finding *edit_parameter(struct finding *finding, const struct node *node, const char *name,
                               const char *format, ...) PRINTF_LIKE(4, 5);

static inline struct finding *edit_count(struct finding *finding, const struct node *node,
                                         const char *name, int64_t count)
{
    return edit_parameter(finding, node, name, "%" PRId64, count);
}

/* Sets the parameter or the interface entry that gives the port lanes. It adds nothing if the lanes
 * come from neither. */
struct finding *edit_lanes(struct finding *finding, const struct port *port,
                           const struct setting *source, int64_t lanes);

/* Gives the port this format, if the port states one of its own. */
struct finding *edit_format(struct finding *finding, const struct port *port,
                            const struct format *format);

/* Adds beats of buffer before an input: to the FIFO node that feeds it, or else to the edge. */
struct finding *edit_depth(struct finding *finding, const struct port *input, int64_t more);

/* Says that a rule holds two settings equal, whether or not they are. Either may be NULL. */
void tie_settings(struct findings *findings, const struct setting *a, const struct setting *b);

/* Says that this value of the setting would settle a finding too, in place of its edits. */
void offer_value(struct findings *findings, const struct setting *setting, int64_t value);

#endif
