/* Whether an elaborated parameter has the value that the graph gives it. */
#ifndef HWGATE_CROSSCHECK_MODULES_PARAMETER_VALUES_H
#define HWGATE_CROSSCHECK_MODULES_PARAMETER_VALUES_H

#include "rtl/netlist/values.h"
#include "syntax/value.h"

/* How many entries the first list at this depth has, within a list that is not empty. */
uint32_t list_length_at(const struct value *list, int depth);

/* Whether a constant is this number or string. Anything but a constant passes. */
bool constant_holds(struct arena *arena, const struct element *constant, const struct value *value);

/* Whether an elaborated parameter holds the setting's value. Of a nested list, only the lengths and
 * widths are compared. */
bool parameter_holds(const struct netlist *netlist, const struct element *parameter,
                     const struct setting *setting);

/* The parameter's value, for a message. A string is told from a number by the hint. */
const char *parameter_text(struct arena *arena, const struct element *parameter, bool is_string);

#endif
