#include "dialects/finn/neighbours.h"

const struct port *layer_source(const struct port *input)
{
    while (input && input->producer && layer_is_plumbing(input->producer->node)) {
        if (input->producer->node->id >= input->node->id)
            return NULL; /* a cycle, perhaps */
        input = node_input(input->producer->node);
    }
    return input ? input->producer : NULL;
}

bool fifo_will_be_removed(const struct node *node)
{
    const struct port *input = node_input(node);
    return layer_is(node, LAYER_FIFO) && layer_integer(node, "depth", UNKNOWN) == 0 &&
           layer_integer(node, FOLDED_AWAY, 0) && input && input->producer &&
           node_is_hardware(input->producer->node);
}

int64_t unit_multiplications(const struct node *node)
{
    const struct port *input = node_input(node);
    return count_mul(input ? shape_count_from(&input->shape, 0) : UNKNOWN,
                     layer_integer(node, "MH", UNKNOWN));
}

const struct node *slowest_unfolded_unit(const struct graph *graph)
{
    const struct node *slowest = NULL;
    EACH_NODE (node, graph) {
        if (!layer_is(node, LAYER_MVAU))
            continue;
        if (layer_integer(node, "PE", 0) != 1 || layer_integer(node, "SIMD", 0) != 1)
            return NULL;
        if (unit_multiplications(node) > (slowest ? unit_multiplications(slowest) : 0))
            slowest = node;
    }
    return slowest;
}
