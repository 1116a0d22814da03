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

bool fifo_is_virtual(const struct node *node)
{
    return layer_is(node, LAYER_FIFO) && (layer_form(node) == FORM_HLS ||
                                          str_equal(layer_word(node, "impl_style", ""), "virtual"));
}

int64_t fifo_built_depth(const struct node *node)
{
    int64_t depth = layer_integer(node, "depth", UNKNOWN);
    bool is_rounded = str_equal(layer_word(node, "impl_style", ""), "vivado") && depth > 0 &&
                      depth <= DEEPEST_VIVADO_FIFO;
    return is_rounded ? (int64_t)1 << ceil_log2(depth) : depth;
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

bool unit_relabels(const struct node *node, const char *key)
{
    return layer_integer(node, "binaryXnorMode", 0) &&
           str_in_words(layer_word(node, key, ""), "BINARY UINT1");
}

bool unit_is_bipolar(const struct node *node, const char *key)
{
    return unit_relabels(node, key) || str_equal(layer_word(node, key, ""), "BIPOLAR");
}

bool unit_counts_matches(const struct node *node)
{
    return unit_is_bipolar(node, "inputDataType") && unit_is_bipolar(node, "weightDataType");
}
