/* The files that a module needs, and no others: Verilator's trouble with the rest is no matter. */
#ifndef HWGATE_RTL_SOURCES_CLOSURE_H
#define HWGATE_RTL_SOURCES_CLOSURE_H

#include "rtl/sources/library.h"
#include "rtl/verilator/run.h"

struct closure {
    LIST(struct rtl_file *) files;       /* each after those that it needs */
    LIST(const struct unit *) ambiguous; /* defined twice, with nothing to choose by */
};

/* closure.c */

/* The node, which may be NULL, chooses among rival definitions. Broken files are left out. */
struct closure closure_of(struct rtl_library *library, struct rtl_file *root,
                          const struct node *node);

/* Adds what another file needs, keeping to the definitions that the closure has already. */
void closure_extend(struct rtl_library *library, struct closure *closure, struct rtl_file *root);

bool closure_defines(const struct closure *closure, struct use use);

/* Whether the two can be read together: no name has a different definition in each. */
bool closures_agree(const struct closure *a, const struct closure *b);
void closure_merge(struct arena *arena, struct closure *into, const struct closure *other);

/* closure_stage.c */

/* Adds the files to a design, in an order that Verilator can read them in. */
void closure_stage(struct rtl_library *library, const struct closure *closure,
                   struct design *design);

/* closure_errors.c */

/* Learns from an error that is no one instance's. Returns true if another try may go better: the
 * file that Verilator could not read is now broken, or a module that it missed is now known. */
bool closure_learn(struct rtl_library *library, const struct closure *closure,
                   const struct message *error);

/* Plain Verilog may use 'do' or 'bit' as a name. Returns true if, after this error in it, the file
 * deserves another try with Verilog's keywords alone. */
bool retry_as_plain_verilog(struct rtl_file *file, const struct message *error);

/* Of the errors that the two languages gave in the file, the one from the reading that got further.
 */
const struct message *furthest_error(const struct rtl_file *file, const struct message *error);

/* The error that broke a module or package which this error misses; else the error itself. */
const struct message *closure_root_cause(const struct rtl_library *library,
                                         const struct message *error);

/* Nothing marks the use of a type or constant that another file declares outside its modules, so
 * they are sought only for a line that fails. Returns whether any was found. */
bool supply_globals(struct rtl_library *library, struct rtl_file *file, uint32_t line);

#endif
