/* The Verilog names of a node, its ports and its parameters. */
#ifndef HWGATE_IR_VERILOG_NAMES_H
#define HWGATE_IR_VERILOG_NAMES_H

#include "ir/graph.h"

enum {
    LONGEST_IDENTIFIER = 1024 /* IEEE 1800-2017 5.6: tools may refuse longer ones */
};

bool is_verilog_identifier(const char *name);
bool is_verilog_keyword(const char *name);

/* Whether it can stand between the backslash and the space of an escaped identifier. */
bool can_be_escaped(const char *name);

/* The name as Verilog source spells it: escaped, if it must be. */
const char *verilog_spelling(struct arena *arena, const char *name);

/* The name with dots and spaces turned into underscores. */
const char *mangled_name(struct arena *arena, const char *name);
const char *instance_name(struct arena *arena, const struct node *node);

/* The usual name of a port in its module, which _valid and _ready are added to. */
const char *port_rtl_name(const struct port *port);

/* Sets the port, meaning and index of a setting from its name, under the node's naming. */
void bind_parameter(const struct node *node, struct setting *parameter);

#endif
