#include "read/software_node.h"

#include <math.h>

void node_set_operator(struct node *node, const struct map *ops, struct word name)
{
    node->implicit = true;
    node->op_name = name;
    node->op = name.text ? map_get(ops, name.text) : NULL;
}

void port_set_position(struct findings *findings, struct port *port, size_t position)
{
    if (position > INT16_MAX)
        guard_fail(findings->arena->guard, "%s: '%s' has more than the limit of %d %s",
                   sources_file(&findings->sources, 0)->name, port->node->label, INT16_MAX + 1,
                   port->is_output ? "results" : "operands");
    port->name =
        str_format(findings->arena, port->is_output ? "data_out_%zu" : "data_in_%zu", position);
    port->index = (int16_t)position;
}

void node_make_data_ports(struct findings *findings, struct node *node, size_t operands,
                          size_t results)
{
    node_make_ports(findings->arena, node, operands, results);
    EACH_PORT (port, node) {
        const struct ports *side = port->is_output ? &node->outputs : &node->inputs;
        port_set_position(findings, port, (size_t)(port - side->items));
        port->loc = node->name.loc;
        port->bare = !port->is_output;
    }
}

struct value value_of_integer(struct arena *arena, int64_t integer)
{
    return (struct value){
        .kind = VALUE_INTEGER, .text = str_format(arena, "%" PRId64, integer), .integer = integer};
}

struct value value_of_integers(struct arena *arena, struct integers integers)
{
    struct value *items = NEW_ARRAY(arena, struct value, integers.count);
    for (size_t i = 0; i < integers.count; i++)
        items[i] = value_of_integer(arena, integers.items[i]);
    return (struct value){.kind = VALUE_LIST, .count = (uint32_t)integers.count, .items = items};
}

struct value value_of_real(struct arena *arena, double real, int digits)
{
    if (!isfinite(real))
        return value_of_string(isnan(real) ? ".nan" : real < 0 ? "-.inf" : ".inf");
    /* The host program may have set a locale with another decimal point. */
    const char *text = str_format(arena, "%.*g", digits, real);
    size_t whole = strspn(text, "-0123456789");
    const char *rest = text + whole + strcspn(text + whole, "e0123456789");
    return (struct value){.kind = VALUE_REAL,
                          .text = str_format(arena, "%.*s.%s%s", (int)whole, text,
                                             !*rest || *rest == 'e' ? "0" : "", rest)};
}
