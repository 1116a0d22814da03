#include "dialects/mase/naming.h"

#include "ir/verilog_names.h"

static bool is_sole_data_port(const struct port *port)
{
    const struct ports *side = port->is_output ? &port->node->outputs : &port->node->inputs;
    if (port->index != 0)
        return false;
    EACH (other, *side)
        if (other->index > 0 && port_is_tensor(other))
            return false;
    return true;
}

struct ending {
    const char *text;
    enum meaning meaning;
    int index; /* -1: a number follows */
};

static const struct ending endings_2024[] = {
    {"_PRECISION_", MEANS_PRECISION, -1},
    {"_TENSOR_SIZE_DIM_", MEANS_SIZE, -1},
    {"_PARALLELISM_DIM_", MEANS_LANES, -1},
    {NULL, MEANS_NOTHING, 0},
};

static const struct ending endings_2023[] = {
    {"_WIDTH", MEANS_PRECISION, 0}, {"_FRAC_WIDTH", MEANS_PRECISION, 1},
    {"_SIZE", MEANS_ALL_LANES, 0},  {"_DEPTH", MEANS_DEPTH, 0},
    {NULL, MEANS_NOTHING, 0},
};

static bool match_ending(const char *rest, const struct ending *endings, const struct port *port,
                         struct setting *parameter)
{
    for (; rest && port && endings->text; endings++) {
        int index = endings->index;
        const char *end = str_after(rest, endings->text);
        if (index < 0)
            end = str_read_index(end, &index);
        if (end && !*end && index < MAX_RANK) {
            parameter->port = port;
            parameter->meaning = (uint8_t)endings->meaning;
            parameter->index = (uint16_t)index;
            return true;
        }
    }
    return false;
}

/* What follows the upper-cased name at the start of a parameter's. */
static const char *after_upper(const char *parameter, const char *name)
{
    for (; *name; name++, parameter++)
        if (*parameter != (*name >= 'a' && *name <= 'z' ? *name - 'a' + 'A' : *name))
            return NULL;
    return parameter;
}

/* Matches IN_1 or DATA_OUT_0 and an ending. In 2023 a missing number means 0. */
static bool bind_data_port(const struct ports *side, const char *rest, const struct naming *naming,
                           struct setting *parameter)
{
    const struct ending *endings = naming == &naming_2023 ? endings_2023 : endings_2024;
    int index = 0;
    const char *after_index = str_read_index(str_after(rest, "_"), &index);
    if (!rest || (!after_index && naming != &naming_2023))
        return false;
    return match_ending(after_index ? after_index : rest, endings, ports_at(side, index),
                        parameter);
}

static bool bind_as(const struct node *node, const struct naming *naming, struct setting *parameter)
{
    const char *name = parameter->name;
    const char *unprefixed = naming == &naming_2023 ? name : str_after(name, "DATA_");
    if (bind_data_port(&node->inputs, str_after(unprefixed, "IN"), naming, parameter) ||
        bind_data_port(&node->outputs, str_after(unprefixed, "OUT"), naming, parameter))
        return true;

    const struct ending *endings = naming == &naming_2023 ? endings_2023 : endings_2024;
    EACH_PORT (port, node)
        if (port->index < 0 &&
            match_ending(after_upper(name, port->name), endings, port, parameter))
            return true;
    return false;
}

static const char *precision_parameter_2023(struct arena *arena, const struct port *port, int entry)
{
    const char *stem = port_rtl_name(port), *suffix = entry == 0 ? "WIDTH" : "FRAC_WIDTH";
    const char *without_data = str_after(stem, "data_");
    return str_format(arena, "%s_%s", str_upper(arena, without_data ? without_data : stem), suffix);
}
static void bind_2023(const struct node *node, struct setting *parameter)
{
    bind_as(node, &naming_2023, parameter);
}

static void bind_2024(const struct node *node, struct setting *parameter)
{
    bind_as(node, &naming_2024, parameter);
}

static const char *port_name_2023(const struct port *port)
{
    return !is_sole_data_port(port) ? NULL : port->is_output ? "data_out" : "data_in";
}

static const char *port_name_2024(const struct port *port)
{
    return port->index != 0 || port->role != PORT_DATA ? NULL
           : port->is_output                           ? "data_out_0"
                                                       : "data_in_0";
}

const struct naming naming_2023 = {bind_2023, port_name_2023, precision_parameter_2023};
const struct naming naming_2024 = {bind_2024, port_name_2024};

const struct naming *naming_of(const struct node *node)
{
    const struct naming *naming = NULL;
    EACH_PARAMETER (parameter, node) {
        struct setting trial = *parameter;
        if (bind_as(node, &naming_2024, &trial))
            return &naming_2024;
        /* IN_WIDTH alone is too common a name to tell. */
        if (bind_as(node, &naming_2023, &trial) &&
            (trial.meaning == MEANS_ALL_LANES || node->hardware.library))
            naming = &naming_2023;
        if (node->hardware.library && str_equal(parameter->name, "PARALLELISM"))
            naming = &naming_2023;
    }
    return naming;
}
