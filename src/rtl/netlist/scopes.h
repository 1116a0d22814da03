/* What a name in a statement refers to. The XML gives only the name, so a reference is followed if
 * that has one meaning. */
#ifndef HWGATE_RTL_NETLIST_SCOPES_H
#define HWGATE_RTL_NETLIST_SCOPES_H

#include "rtl/netlist/netlist.h"

#define CALLS "funcref taskref"

/* The functions or tasks that a call may mean. */
struct elements callees_of(struct arena *arena, const struct element *call);

/* The constant or table that a variable holds as time 0 begins, or NULL. *is_variable is set unless
 * it is a parameter. */
const struct element *first_value_of(struct arena *arena, const struct element *reference,
                                     bool *is_variable);

/* The variable that an assignment to this target writes all or part of, or NULL. */
const struct element *variable_written(const struct element *target);

/* The elements of these kinds from `start` to the end of `scope`, and in all that they call. */
struct elements statements_within(struct arena *arena, const struct element *start,
                                  const struct element *scope, const char *kinds);

#endif
