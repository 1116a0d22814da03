/* What the checks of one node's ports share. */
#ifndef HWGATE_CROSSCHECK_MODULES_PORT_CHECK_H
#define HWGATE_CROSSCHECK_MODULES_PORT_CHECK_H

#include "crosscheck/modules/comparison.h"
#include "crosscheck/modules/pins.h"

struct port_check {
    struct comparison *c;
    struct arena *scratch;
    const struct node *node;
    const struct probe_instance *instance;
    struct module_view view;
    struct stream_pins *pins; /* for each of the node's ports */
    struct map claimed;       /* by the name of a module's port: how much of it the streams use */
};

static inline const struct stream_pins *pins_of(const struct port_check *check,
                                                const struct port *port)
{
    return &check->pins[port - check->node->inputs.items];
}

/* ports.c */

/* Notes the pin's declaration, or where it has none or is NULL, the module. */
void note_pin(const struct port_check *check, struct finding *finding,
              const struct stream_pin *pin);

/* The place in the graph that leads to the pin. */
struct loc pin_loc(const struct port *port, enum pin_role role);

/* port_types.c. The pin has been found. */

/* Returns the finding about its size, or NULL. */
struct finding *compare_data_type(const struct port_check *check, const struct port *port);
void compare_pin_width(const struct port_check *check, const struct port *port, enum pin_role role,
                       int64_t width);

/* port_claims.c */

/* Fills `claimed`, and reports bits that two streams both use. */
void claim_stream_pins(struct port_check *check);
void compare_tied_inputs(const struct port_check *check);
void report_unmentioned_inputs(const struct port_check *check);

#endif
