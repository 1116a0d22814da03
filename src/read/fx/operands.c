/* A call's args and kwargs, sorted into operands by position and attributes by name. */
#include "read/fx/reader.h"
#include "read/values.h"

enum {
    BY_NAME = -1
};

struct operand {
    int64_t position;
    const char *name;             /* of one that has no position */
    const struct tree *reference; /* NULL if it is a weight of a module, or is left out */
    const struct port *weight;
};

struct call {
    struct fx_reader *reader;
    struct node *node;
    const struct fx_object *object;
    struct arena scratch;
    LIST(struct operand) operands;
    LIST(struct setting) attributes;
    struct map taken; /* the names of both */
    int64_t end;      /* past the last position that has a tensor */
};

static bool is_reference(const struct tree *value)
{
    return tree_find(value, "is_node") || tree_find(value, "is_tensor_view") ||
           tree_find(value, "name") || tree_find(value, "alloc");
}

void fx_find_references(struct arena *arena, const struct tree *value, fx_references *found)
{
    struct {
        const struct tree *next, *end;
    } levels[YAML_DEPTH_LIMIT + 1] = {{value, value + 1}};
    for (int depth = 0; depth >= 0;) {
        if (levels[depth].next == levels[depth].end) {
            depth--;
            continue;
        }
        const struct tree *item = levels[depth].next++;
        if (is_reference(item)) {
            PUSH(arena, *found, item);
        } else if (item->kind != TREE_SCALAR && item->count) {
            depth++;
            levels[depth].next = item->items;
            levels[depth].end = item->items + item->count;
        }
    }
}

static const char *position_name(struct call *call, int64_t position)
{
    return str_format(call->reader->arena, "data_in_%" PRId64, position);
}

static bool take(struct call *call, const char *name)
{
    return !map_add(&call->taken, name, call);
}

static void add_operand(struct call *call, struct operand operand)
{
    if (operand.position != BY_NAME && !take(call, position_name(call, operand.position)))
        operand.position = BY_NAME;
    if (operand.position == BY_NAME && (!operand.name || !take(call, operand.name))) {
        operand.name = str_format(call->reader->arena, "operand %zu", call->operands.count);
        take(call, operand.name);
    }
    call->end = larger_of(call->end, operand.position + 1);
    PUSH(&call->scratch, call->operands, operand);
}

static void add_setting(struct call *call, const char *name, struct value value, struct loc loc)
{
    enum element_type element = value.kind == VALUE_STRING ? fx_element(value.text) : ELEMENT_NONE;
    if (element)
        value = value_of_string(element_type_name(element));
    if (value.kind != VALUE_MAPPING && take(call, name))
        PUSH(&call->scratch, call->attributes, (struct setting){name, value, loc, loc});
}

/* A value that holds references and is none itself, such as [x, 2] or a slice. */
static void add_mixed(struct call *call, const char *name, const struct tree *value)
{
    fx_references found = {0};
    fx_find_references(&call->scratch, value, &found);
    EACH (reference, found)
        add_operand(call, (struct operand){BY_NAME, NULL, *reference});
    add_setting(call, name, tree_value(call->reader->arena, value), value->loc);
}

/* Gives each tensor in the value a position, for an operator that takes any number of them. */
static void spread(struct call *call, const struct tree *value)
{
    fx_references found = {0};
    fx_find_references(&call->scratch, value, &found);
    EACH (reference, found)
        add_operand(call, (struct operand){call->end, NULL, *reference});
}

static void read_args(struct call *call, const struct tree *args)
{
    if (node_is(call->node, OP_OUTPUT)) {
        spread(call, args);
        return;
    }
    for (uint32_t i = 0; args->kind == TREE_SEQUENCE && i < args->count; i++) {
        const struct tree *arg = &args->items[i];
        if (node_is(call->node, OP_CONCAT) && i == 0)
            spread(call, arg);
        else if (node_is(call->node, OP_CONCAT))
            add_mixed(call, "axis", arg);
        else if (is_reference(arg) || (arg->kind == TREE_MAPPING && call->node->op && i == 0))
            add_operand(call, (struct operand){i, NULL, arg});
        else if (!tree_is_null(arg))
            add_mixed(call, position_name(call, i), arg);
    }
}

static int64_t position_of(const struct call *call, const char *key)
{
    const struct op *op = call->node->op;
    if (!op)
        return BY_NAME;
    /* What addmm calls its input is the addend. */
    if (node_is(call->node, OP_MATMUL_ADD) && str_in_words(key, "input mat1 batch1"))
        return op_operand_position(op, str_equal(key, "input") ? "bias" : "input");
    int position = op_operand_position(op, key);
    if (position < 0 && str_in_words(key, "mat2 batch2 exponent"))
        position = op_operand_position(op, "other");
    return position;
}

/* acc_tracer keeps the wanted shape and dtype of a result as the start of its tensor metadata. */
static void read_wanted_result(struct call *call, const struct tree *metadata)
{
    static const char *const names[] = {"shape", "dtype"};
    for (size_t i = 0; json_is(metadata, JSON_ARRAY) && i < metadata->count && i < 2; i++)
        if (!tree_is_null(&metadata->items[i]))
            add_mixed(call, names[i], &metadata->items[i]);
}

static void read_kwargs(struct call *call, const struct tree *kwargs)
{
    const struct op *op = call->node->op;
    EACH_PAIR (pair, kwargs) {
        const char *key = pair->key.text;
        const struct tree *value = &pair->value;
        int64_t position = position_of(call, key);
        bool is_required = op && position != BY_NAME && (size_t)position < op->inputs.fewest;
        if (tree_is_null(value) || str_in_words(key, "out_memref input_tensor_meta"))
            continue;
        if (str_equal(key, "acc_out_ty"))
            read_wanted_result(call, value);
        else if (node_is(call->node, OP_CONCAT) && str_equal(key, "tensors"))
            spread(call, value);
        else if (is_reference(value) || (is_required && value->kind == TREE_MAPPING))
            add_operand(call, (struct operand){position, key, value});
        else
            add_mixed(call, is_required ? position_name(call, position) : key, value);
    }
}

/* A leaf module's settings are the strings that Python prints for them. */
static void read_module(struct call *call, const char *module)
{
    static const char *const weight_names[] = {"weight", "bias", "running_mean", "running_var"};
    struct fx_reader *r = call->reader;
    for (size_t i = 0; i < COUNT_OF(weight_names); i++) {
        const struct port *weight =
            fx_weight(r, str_format(&call->scratch, "%s.%s", module, weight_names[i]));
        int64_t position = position_of(call, weight_names[i]);
        if (weight && position != BY_NAME)
            add_operand(call, (struct operand){position, weight_names[i], NULL, weight});
    }

    const struct tree *parameters = json_find(call->object->fields, "parameters");
    if (!json_is(parameters, JSON_OBJECT))
        return;
    EACH_PAIR (pair, parameters) {
        struct tree plain = pair->value;
        plain.quoted = false;
        struct value value = tree_value(r->arena, &plain);
        struct integers list;
        if (value.kind == VALUE_STRING && fx_parse_integers(r->arena, value.text, &list))
            value = value_of_integers(r->arena, list);
        bool is_none = value.kind == VALUE_STRING && str_equal(value.text, "None");
        if (!is_none && !str_equal(pair->key.text, "name"))
            add_setting(call, pair->key.text, value, pair->value.loc);
    }
}

/* The result that getitem(x, 1) picks, should x have several. */
static int64_t picked_result(const struct node *node)
{
    const struct setting *index = settings_find(&node->attributes, "data_in_1");
    return node_is(node, OP_GETITEM)
               ? setting_integer(index ? index : settings_find(&node->attributes, "idx"),
                                 UNKNOWN_VALUE)
               : UNKNOWN_VALUE;
}

static void read_reference(struct call *call, struct port *port, const struct tree *reference)
{
    struct fx_reader *r = call->reader;
    struct fx_object object = {reference, call->node,
                               str_format(r->arena, "an operand of %s", call->object->subject),
                               reference->loc};
    port->loc = reference->loc;
    bool is_view = json_is_true(reference, "is_tensor_view");
    if (is_view == json_is_true(reference, "is_node")) {
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, call->node, reference->loc,
                                 "%s is %s a node %s a tensor view", object.subject,
                                 is_view ? "both" : "neither", is_view ? "and" : "nor"),
                     "exactly one of 'is_node' and 'is_tensor_view' must be true");
    } else if (is_view) {
        struct view *view = fx_read_view(r, &object);
        port->from = view->buffer;
        view->buffer = (struct word){0};
        port_add_details(r->arena, port)->view = view;
    } else {
        const struct tree *name = fx_required(r, &object, "name", JSON_STRING);
        if (name)
            port->from = (struct word){name->text, name->loc};
    }
    if (!port->from.text) {
        call->node->incomplete = r->module->graph->unlinked = true;
        return;
    }
    port->bare = !is_view && !tree_find(reference, "dtype") && !tree_find(reference, "shape");
    fx_describe(r, port, &object);
    PUSH(r->arena, r->links, (struct fx_link){port, picked_result(call->node)});
}

static void make_ports(struct call *call, size_t result_count)
{
    struct fx_reader *r = call->reader;
    struct node *node = call->node;
    for (int64_t position = 0; position < call->end; position++)
        if (take(call, position_name(call, position)))
            PUSH(&call->scratch, call->operands, (struct operand){position});

    node_make_ports(r->arena, node, call->operands.count, result_count);
    EACH_OUTPUT (port, node) {
        port_set_position(r->findings, port, (size_t)(port - node->outputs.items));
        port->loc = node->name.loc;
    }
    struct port *port = node->inputs.items;
    EACH (operand, call->operands) {
        port->name = operand->name;
        port->loc = node->name.loc;
        if (operand->position == BY_NAME)
            port->role = PORT_PARAMETER;
        else
            port_set_position(r->findings, port, (size_t)operand->position);

        if (operand->reference) {
            read_reference(call, port, operand->reference);
        } else if (operand->weight) {
            port->format = operand->weight->format;
            port->shape = operand->weight->shape;
            port->details =
                arena_copy(r->arena, operand->weight->details, 1, sizeof *port->details);
        } else {
            port->role = PORT_OMITTED;
        }
        port++;
    }
}

void fx_read_operands(struct fx_reader *r, struct node *node, const struct fx_object *object,
                      const char *module, size_t result_count)
{
    struct call call = {r, node, object, .taken = {.arena = &call.scratch}};
    arena_begin_scratch(&call.scratch, r->arena->guard);
    /* The args of an output node are whatever the module returns. */
    const struct tree *args = json_find(object->fields, "args");
    if (!args || !node_is(node, OP_OUTPUT))
        args = fx_required(r, object, "args", JSON_ARRAY);
    const struct tree *kwargs = fx_required(r, object, "kwargs", JSON_OBJECT);
    if (!args || !kwargs)
        node->incomplete = r->module->graph->unlinked = true;

    /* Those of a placeholder are its default value. */
    if (args && (!node->op || node->op->inputs.most > 0))
        read_args(&call, args);
    if (kwargs)
        read_kwargs(&call, kwargs);
    if (module)
        read_module(&call, module);
    node->attributes = (struct settings){
        arena_copy(r->arena, call.attributes.items, call.attributes.count, sizeof(struct setting)),
        call.attributes.count};
    make_ports(&call, result_count);
    guard_release(r->arena->guard);
}
