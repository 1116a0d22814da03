#include "crosscheck/modules/port_names.h"

bool is_switched_off(const struct node *node, const char *name)
{
    if (module_has(node, MODULE_IGNORES_WEIGHT))
        return str_after(name, "weight");
    return strstr(name, "bias") && !node_operand(node, "bias", 2);
}
