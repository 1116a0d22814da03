/* Which RTL a node is held against, and what to say of RTL that is missing or does not compile. */
#ifndef HWGATE_CROSSCHECK_MODULES_SOURCES_H
#define HWGATE_CROSSCHECK_MODULES_SOURCES_H

#include "crosscheck/modules/comparison.h"

/* Adds the node's module to the probe: the user's, or with no RTL given, its stub. If there is
 * none, it lists the node as unchecked and returns NULL. */
struct probe_instance *probe_node(struct comparison *c, struct probe *probe,
                                  const struct node *node);

/* The same for the stub alone, which a node need not have. */
struct probe_instance *probe_stub(struct rtl_sources *sources, struct probe *probe,
                                  const struct node *node);

/* Reports the modules that the node needs, and that are defined twice, missing or rejected. Returns
 * false if a stream passes through one that has no usable source. `duplicates` holds the findings
 * so far, by module. */
bool check_modules_below(struct comparison *c, const struct node *node, struct map *duplicates);

/* Reports the error that stopped Verilator on the node's instance. */
void report_elaboration_error(struct comparison *c, const struct node *node,
                              const struct message *error);

/* Lists the files that the user named, and that Verilator could not be given. */
void list_files_left_out(struct comparison *c);

#endif
