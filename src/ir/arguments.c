#include "ir/arguments.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NAME = 32,
    NUMBERS_SHOWN = 12
};

/* The names are ONNX's, and the other spellings torch's. */
static const struct spellings {
    const char *name, *others[4]; /* ended by NULL */
} spellings[] = {
    {"axis", {"dim"}},
    {"axes", {"axis", "dim"}},
    {"keepdims", {"keepdim"}},
    {"shape", {"size"}},
    {"perm", {"dims", "permutation"}},
    {"dim0", {"dim_0"}},
    {"dim1", {"dim_1"}},
    {"kernel_shape", {"kernel_size"}},
    {"strides", {"stride"}},
    {"dilations", {"dilation"}},
    {"pads", {"padding", "paddings", "pad"}},
    {"auto_pad", {"padding"}},
    {"group", {"groups"}},
    {"blocksize", {"block_size"}},
};

bool are_spellings_of_one(const char *a, const char *b)
{
    for (const struct spellings *row = spellings; row < spellings + COUNT_OF(spellings); row++)
        if ((str_equal(a, row->name) || str_in(a, row->others)) &&
            (str_equal(b, row->name) || str_in(b, row->others)))
            return true;
    return false;
}

/* In a method call the object comes first, and data_in_0 is the operand after it. */
static int index_of_position(const struct node *node, int position)
{
    return ports_find(&node->inputs, "self") ? position - 1 : position;
}

static const struct port *port_at_position(const struct node *node, int position)
{
    int index = index_of_position(node, position);
    return index < 0 ? ports_find(&node->inputs, "self") : ports_at(&node->inputs, index);
}

static const struct port *if_tensor(const struct port *port)
{
    return port && port_is_tensor(port) ? port : NULL;
}

const struct port *node_operand_named(const struct node *node, const char *name)
{
    const struct port *port = ports_find(&node->inputs, name);
    int position = port || !node->op ? -1 : op_operand_position(node->op, name);
    return if_tensor(position < 0 ? port : port_at_position(node, position));
}

const struct port *node_operand_at(const struct node *node, int position)
{
    const struct port *port = port_at_position(node, position);
    if (port || !node->op)
        return port && port->role == PORT_LISTED ? port : if_tensor(port);
    EACH_INPUT (input, node)
        if (input->index < 0 && op_operand_position(node->op, input->name) == position)
            return if_tensor(input);
    return NULL;
}

const struct port *node_result_at(const struct node *node, size_t position)
{
    if (position >= node->outputs.count)
        return NULL;
    const struct port *port = &node->outputs.items[position];
    const struct port *indexed = port->index < 0 ? NULL : ports_at(&node->outputs, (int)position);
    return indexed ? indexed : port;
}

bool port_is_operand(const struct port *input)
{
    if (input->role == PORT_PARAMETER)
        return input->from.text && !str_after(input->name, "capture_");
    return input->role == PORT_DATA || input->role == PORT_LISTED;
}

size_t node_operand_count(const struct node *node)
{
    size_t count = 0;
    EACH_INPUT (input, node)
        count += port_is_operand(input);
    return count;
}

bool port_is_constant(const struct port *input)
{
    return input->producer ? node_is(input->producer->node, OP_CONSTANT) : !input->from.text;
}

struct integers port_values(const struct port *port)
{
    const struct details *details = port_details(port);
    struct integers values = details->data ? details->data->integers : details->folded;
    bool is_whole = (int64_t)values.count == shape_count_from(&port->shape, 0);
    bool is_state = port->producer && node_is(port->producer->node, OP_VARIABLE);
    return !is_state && (is_whole || !port->shape.dims) ? values : (struct integers){0};
}

static int64_t *unknown_values(struct arena *arena, size_t count)
{
    int64_t *values = NEW_ARRAY(arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        values[i] = UNKNOWN_VALUE;
    return values;
}

static int64_t whole_number(double real)
{
    const double exact_up_to = 0x1p53;
    bool is_whole = real > -exact_up_to && real < exact_up_to && (double)(int64_t)real == real;
    return is_whole ? (int64_t)real : UNKNOWN_VALUE;
}

static void take_port(struct arena *arena, struct argument *argument, const struct port *port)
{
    *argument = (struct argument){argument->name, port->loc, true, .port = port, .count = UNKNOWN};

    struct integers known = port_values(port);
    if (known.items) {
        argument->count = (int64_t)known.count;
        argument->values = known.items;
        return;
    }
    /* A tracer gives a number, or a list of them, a shape that says nothing of it. */
    int64_t count = port->format.element ? shape_count_from(&port->shape, 0) : UNKNOWN;
    if (count == UNKNOWN || count > VALUES_KEPT)
        return;
    int64_t *values = unknown_values(arena, (size_t)count);
    const struct data *data = port_details(port)->data;
    if (data && (int64_t)data->reals.count == count)
        argument->reals = data->reals.items;
    for (int64_t i = 0; argument->reals && i < count; i++)
        values[i] = whole_number(argument->reals[i]);
    argument->count = count;
    argument->values = values;
}

static void take_numbers(struct arena *arena, struct argument *argument, const struct value *items,
                         size_t count)
{
    int64_t *values = unknown_values(arena, count);
    double *reals = NEW_ARRAY(arena, double, count);
    argument->count = (int64_t)count;
    argument->values = values;
    argument->reals = reals;
    for (size_t i = 0; i < count; i++) {
        if (!value_real(&items[i], &reals[i]))
            argument->reals = NULL;
        else if (value_is_number(&items[i]))
            values[i] = larger_of(items[i].integer, UNKNOWN_VALUE + 1);
        else
            values[i] = whole_number(reals[i]);
    }
}

static void take_setting(struct arena *arena, struct argument *argument,
                         const struct setting *setting)
{
    const struct value *value = &setting->value;
    *argument = (struct argument){argument->name, setting->loc, true, .count = UNKNOWN};
    if (value->kind == VALUE_LIST)
        take_numbers(arena, argument, value->items, value->count);
    else if (value->kind == VALUE_STRING)
        argument->word = str_equal(value->text, "?") ? NULL : value->text;
    else if (value->kind != VALUE_MAPPING)
        take_numbers(arena, argument, value, 1);
}

static const struct setting *stated(const struct node *node, const char *name)
{
    const struct setting *setting = settings_find(&node->attributes, name);
    return setting && setting->value.kind != VALUE_NULL ? setting : NULL;
}

const struct setting *node_value_at(const struct node *node, int index)
{
    if (node->attributes.count == 0)
        return NULL;
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "data_in_%d", index);
    return settings_find(&node->attributes, name);
}

static const struct setting *stated_at(const struct node *node, int index)
{
    const struct setting *setting = node_value_at(node, index);
    return setting && setting->value.kind != VALUE_NULL ? setting : NULL;
}

/* As in x.permute(0, 2, 1), the last argument may be spread over the remaining positions. */
static bool take_spread(struct arena *arena, struct argument *argument, const struct node *node,
                        int index)
{
    struct value items[MAX_RANK];
    size_t count = 0;
    for (; count < MAX_RANK; count++) {
        const struct setting *setting = stated_at(node, index + (int)count);
        if (!setting && !ports_at(&node->inputs, index + (int)count))
            break;
        items[count] = setting ? setting->value : (struct value){0};
    }
    if (count < 2)
        return false;
    *argument = (struct argument){argument->name, node->op_name.loc, true};
    take_numbers(arena, argument, items, count);
    return true;
}

static bool take_position(struct arena *arena, struct argument *argument, const struct node *node)
{
    int position = op_operand_position(node->op, argument->name);
    if (position < 0)
        return false;
    int index = index_of_position(node, position);
    bool may_spread = str_in_words(argument->name, "shape perm repeats") && position == 1;
    if (may_spread && take_spread(arena, argument, node, index))
        return true;

    const struct port *port = port_at_position(node, position);
    const struct setting *setting = port ? NULL : stated_at(node, index);
    if (port && port->role != PORT_OMITTED)
        take_port(arena, argument, port);
    else if (setting)
        take_setting(arena, argument, setting);
    return argument->present;
}

static bool take_named(struct arena *arena, struct argument *argument, const struct node *node,
                       const char *name)
{
    const struct setting *setting = name ? stated(node, name) : NULL;
    const struct port *port = name && !setting ? ports_find(&node->inputs, name) : NULL;
    if (!setting && !port)
        return false;
    argument->name = name;
    if (setting)
        take_setting(arena, argument, setting);
    else
        take_port(arena, argument, port);
    return true;
}

static void take_default(struct arena *arena, struct argument *argument, const char *defaults)
{
    size_t wanted = strlen(argument->name);
    for (const char *at = defaults; at && *at;) {
        size_t size = strcspn(at, " ");
        if (strncmp(at, argument->name, wanted) == 0 && at[wanted] == '=') {
            const char *text = at + wanted + 1;
            char *end;
            int64_t number = strtoll(text, &end, 10);
            argument->present = argument->is_default = true;
            if (end == text) {
                argument->word = str_copy(arena, text, size - wanted - 1);
            } else {
                argument->count = 1;
                argument->values = arena_copy(arena, &number, 1, sizeof number);
            }
            return;
        }
        at += size + (at[size] == ' ');
    }
}

static struct argument stated_argument(struct arena *arena, const struct node *node,
                                       const char *name)
{
    struct argument argument = {name, node->op_name.loc, .count = UNKNOWN};
    if (!node->op || take_position(arena, &argument, node) ||
        take_named(arena, &argument, node, name))
        return argument;
    for (const struct spellings *row = spellings; row < spellings + COUNT_OF(spellings); row++)
        for (size_t i = 0; i < COUNT_OF(row->others) && str_equal(row->name, name); i++)
            if (take_named(arena, &argument, node, row->others[i]))
                return argument;
    return argument;
}

/* Under a plain name what is left out is unknown: a tracer records no module's settings. But a node
 * that states its operator's main settings has the usual value for the rare ones. */
static void take_usual(struct arena *arena, struct argument *argument, const struct node *node)
{
    if (str_in_words(argument->name, "dilations output_padding") &&
        stated_argument(arena, node, "strides").present &&
        (stated_argument(arena, node, "pads").present ||
         stated_argument(arena, node, "auto_pad").present))
        take_default(arena, argument, "dilations=1 output_padding=0");
    if (str_in_words(argument->name, "axes steps") &&
        stated_argument(arena, node, "starts").present)
        take_default(arena, argument, "axes=all steps=1");
}

struct argument node_argument(struct arena *arena, const struct doubts *doubts,
                              const struct node *node, const char *name)
{
    struct argument argument = stated_argument(arena, node, name);
    if (argument.port &&
        (format_rival(doubts, argument.port) || shape_rival(doubts, argument.port)))
        return (struct argument){argument.name, argument.loc, true, .port = argument.port,
                                 .count = UNKNOWN};
    if (argument.present || !node->op)
        return argument;
    if (node->op_name.text && strchr(node->op_name.text, '.'))
        take_default(arena, &argument, node->op->defaults);
    else
        take_usual(arena, &argument, node);
    return argument;
}

int64_t argument_number(const struct argument *argument)
{
    return argument->count == 1 ? argument->values[0] : UNKNOWN_VALUE;
}

bool argument_is_known(const struct argument *argument)
{
    for (int64_t i = 0; i < argument->count; i++)
        if (argument->values[i] == UNKNOWN_VALUE)
            return false;
    return argument->count != UNKNOWN;
}

const char *argument_text(struct arena *arena, const struct argument *argument)
{
    if (argument->count == UNKNOWN)
        return argument->word ? str_format(arena, "'%s'", argument->word) : "?";
    struct text text = {.arena = arena};
    text_add(&text, argument->count == 1 ? "" : "[");
    for (int64_t i = 0; i < argument->count && i < NUMBERS_SHOWN; i++) {
        text_add(&text, i ? ", " : "");
        if (argument->values[i] != UNKNOWN_VALUE)
            text_addf(&text, "%" PRId64, argument->values[i]);
        else if (argument->reals)
            text_addf(&text, "%g", argument->reals[i]);
        else
            text_add(&text, "?");
    }
    text_add(&text, argument->count > NUMBERS_SHOWN ? ", ...]" : argument->count == 1 ? "" : "]");
    return text_string(&text);
}
