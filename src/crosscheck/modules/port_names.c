#include "crosscheck/modules/port_names.h"

bool is_switched_off(const struct node *node, const char *name)
{
    if (module_has(node, MODULE_IGNORES_WEIGHT))
        return str_after(name, "weight");
    /* In a block of the user's own, such a pin may be anything. */
    bool is_layer = node->hardware.library || (node->op && !node_is(node, OP_CUSTOM));
    return is_layer && strstr(name, "bias") && !node_operand(node, "bias", 2);
}
