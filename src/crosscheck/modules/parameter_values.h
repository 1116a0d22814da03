/* Whether an elaborated parameter has the value that the graph gives it. */
#ifndef HWGATE_CROSSCHECK_MODULES_PARAMETER_VALUES_H
#define HWGATE_CROSSCHECK_MODULES_PARAMETER_VALUES_H

#include "rtl/netlist/types.h"
#include "rtl/netlist/values.h"
#include "syntax/value.h"

/* Whether so many bits hold it, as a signed or as an unsigned number. */
bool integer_fits(int64_t integer, int64_t bits);

/* The type that each of a list's items takes in the parameter. Its lanes are UNKNOWN if the two
 * have other lengths. The list is not empty. */
struct layout list_item_layout(const struct netlist *netlist, const struct element *parameter,
                               const struct value *list);

/* Whether a constant is this number or string. Anything but a constant passes. */
bool constant_holds(struct arena *arena, const struct element *constant, const struct value *value);

/* Whether an elaborated parameter holds the setting's value. Of a nested list, only the lengths and
 * widths are compared. */
bool parameter_holds(const struct netlist *netlist, const struct element *parameter,
                     const struct setting *setting);

/* The parameter's value, for a message. A string is told from a number by the hint. */
const char *parameter_text(struct arena *arena, const struct element *parameter, bool is_string);

/* What became of a value that the parameter does not hold: "in the module it becomes -56". */
const char *misfit_text(const struct netlist *netlist, const struct element *parameter,
                        const struct value *stated);

#endif
