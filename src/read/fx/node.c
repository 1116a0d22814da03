/* One node of a dump: its name, and the operator that its op_code and target stand for. */
#include "read/fx/reader.h"
#include "read/values.h"

static const char *const own_namespaces[] = {"torch.",   "_operator.", "operator.",   "builtins.",
                                             "acc_ops.", "fba_ops.",   "glow.fb.fx.", NULL};

/* The last part of a function's name, or NULL if the function is the user's own. Those under
 * torch.ops share their names with torch's functions, but not the order of their operands. */
static const char *function_name(const char *target)
{
    const char *dot = strrchr(target, '.');
    for (size_t i = 0; own_namespaces[i]; i++)
        if (str_after(target, own_namespaces[i]) && !str_after(target, "torch.ops."))
            return dot + 1;
    return NULL;
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

/* MaxPool2d is max_pool2d, and LeakyReLU is leaky_relu. */
static const char *function_of_class(struct arena *arena, const char *class_name)
{
    const char *name = function_name(class_name);
    struct text text = {.arena = arena};
    for (const char *at = name; at && *at; at++) {
        bool is_upper = *at >= 'A' && *at <= 'Z';
        if (is_upper && at > name && is_lower(at[-1]) && is_lower(at[1]))
            text_add(&text, "_");
        text_addf(&text, "%c", is_upper ? *at - 'A' + 'a' : *at);
    }
    return name ? text_string(&text) : NULL;
}

/* function is NULL for one that hwgate cannot know, which then goes by its full name. */
static const char *torch_operator(struct fx_reader *r, const char *function, const char *full_name)
{
    if (!function)
        return str_after(full_name, "torch.") ? full_name
                                              : str_format(r->arena, "torch.%s", full_name);
    char *name = str_format(r->arena, "torch.%s", function);
    /* relu_ is relu, in place, and the class BatchNorm2d calls batch_norm. */
    bool has_rank =
        str_ends_with(name, "1d") || str_ends_with(name, "2d") || str_ends_with(name, "3d");
    const char *plain =
        str_copy(r->arena, name, strlen(name) - (has_rank ? 2 : str_ends_with(name, "_")));
    return !map_get(&r->ops, name) && map_get(&r->ops, plain) ? plain : name;
}

/* acc_tracer's slices list several axes, or may leave the start open. Glow's have one of each. */
static bool is_extract(const char *function, const struct tree *kwargs)
{
    const struct tree *start = json_find(kwargs, "start");
    return str_in_words(function, "slice slice_tensor extract extract_tensor fba_extract_tensor") &&
           !tree_find(kwargs, "dims") && !(start && tree_is_null(start));
}

static const char *function_operator(struct fx_reader *r, const char *target,
                                     const struct tree *kwargs)
{
    const char *function = function_name(target);
    if (str_equal(function, "xl_weight"))
        return "constant";
    if (str_equal(function, "fba_alloc_activation"))
        return "buffer";
    return function && is_extract(function, kwargs) ? "extract"
                                                    : torch_operator(r, function, target);
}

static const char *placeholder_operator(struct fx_reader *r, const struct fx_object *object)
{
    const struct tree *kind = fx_optional(r, object, "ph_type", JSON_STRING);
    if (!kind || str_equal(kind->text, "input_ph"))
        return "placeholder";
    return str_equal(kind->text, "output_ph") ? "buffer" : "variable";
}

/* Given a type in place of sizes, view reads the same bits as that type. */
static bool views_as_type(const char *method, const struct tree *node)
{
    const struct tree *args = json_find(node, "args");
    const struct tree *type = json_is(args, JSON_ARRAY) && args->count == 2
                                  ? &args->items[1]
                                  : json_find(json_find(node, "kwargs"), "dtype");
    return str_equal(method, "view") && json_is(type, JSON_STRING) && fx_element(type->text);
}

static const char *operator_of(struct fx_reader *r, const struct fx_object *object,
                               const char *code, const char *target)
{
    if (str_equal(code, "placeholder"))
        return placeholder_operator(r, object);
    if (str_equal(code, "get_attr"))
        return "constant";
    if (str_equal(code, "output"))
        return "output";
    if (!code || !target)
        return NULL;
    if (str_equal(code, "call_method"))
        return views_as_type(target, object->fields) ? "torch.view_dtype"
                                                     : torch_operator(r, target, target);
    if (!str_equal(code, "call_module"))
        return function_operator(r, target, json_find(object->fields, "kwargs"));
    if (map_get(&r->module->children, target))
        return "call";
    const struct tree *class_name = json_find(json_find(object->fields, "parameters"), "name");
    return json_is(class_name, JSON_STRING)
               ? torch_operator(r, function_of_class(r->arena, class_name->text), class_name->text)
               : "custom";
}

static void add_callee(struct fx_reader *r, struct node *node, const struct fx_module *callee)
{
    struct settings *attributes = &node->attributes;
    struct setting *items = NEW_ARRAY(r->arena, struct setting, attributes->count + 1);
    items[0] = (struct setting){"callee", value_of_integer(r->arena, callee->graph->index),
                                node->op_name.loc, node->op_name.loc};
    size_t count = 1;
    EACH (attribute, *attributes)
        if (!str_equal(attribute->name, "callee"))
            items[count++] = *attribute;
    *attributes = (struct settings){items, count};
}

static void list_terminals(struct fx_reader *r, struct node *node, const char *code)
{
    struct graph *graph = r->module->graph;
    struct terminal result = {node->name, .port = node->outputs.items};
    if (node_is(node, OP_PLACEHOLDER))
        PUSH(r->arena, graph->inputs, result);
    else if (node_is(node, OP_BUFFER) && str_equal(code, "placeholder"))
        PUSH(r->arena, graph->outputs, result);
    else if (node_is(node, OP_OUTPUT))
        EACH_INPUT (input, node)
            PUSH(r->arena, graph->outputs, (struct terminal){input->from, .port = input});
}

static struct fx_object name_node(struct fx_reader *r, struct node *node, const struct tree *entry)
{
    node->name.loc = entry->loc;
    node->label = str_format(r->arena, "#%u", node->id);
    struct fx_object object = {entry, node, str_format(r->arena, "node #%u", node->id), entry->loc};
    const struct tree *name =
        entry->kind == TREE_MAPPING ? fx_required(r, &object, "name", JSON_STRING) : NULL;
    if (name && !*name->text)
        fx_report_invalid(r, &object, "name", name, "a name");
    if (!name || !*name->text)
        return object;
    node->name = (struct word){name->text, name->loc};
    node->label = name->text;
    return fx_node_object(r, node, entry);
}

void fx_read_node(struct fx_reader *r, const struct tree *entry)
{
    struct node *node = graph_add_node(r->arena, r->module->graph);
    struct fx_object object = name_node(r, node, entry);
    if (entry->kind != TREE_MAPPING) {
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, node, entry->loc,
                                 "%s must be an object", object.subject),
                     "a node has at least 'op_code', 'name', 'target', 'args' and 'kwargs'");
        node->implicit = node->incomplete = r->module->graph->unlinked = true;
        return;
    }

    const struct tree *code_field = fx_required(r, &object, "op_code", JSON_STRING);
    const struct tree *target = fx_required(r, &object, "target", JSON_STRING);
    const char *code = code_field ? code_field->text : NULL, *called = target ? target->text : NULL;
    node_set_operator(
        node, &r->ops,
        (struct word){operator_of(r, &object, code, called), target ? target->loc : object.loc});
    if (!node->op_name.text)
        node->incomplete = r->module->graph->unlinked = true;

    bool calls_module = called && str_equal(code, "call_module");
    const struct fx_module *callee = calls_module ? map_get(&r->module->children, called) : NULL;
    size_t results = callee ? callee->result_count : fx_result_count(entry);
    fx_read_operands(r, node, &object, calls_module && !callee ? called : NULL,
                     node_is(node, OP_OUTPUT) ? 0 : results);

    if (callee)
        add_callee(r, node, callee);
    else if (calls_module && !tree_find(entry, "dtype") && !tree_find(entry, "parameters"))
        finding_help(node_report(r->findings, RULE_MISSING_FIELD, node, target->loc,
                                 "'%s' calls '%s', which is not among the 'modules'", node->label,
                                 called),
                     "a call of a leaf module has a 'dtype', a 'shape' and a 'stride' instead");
    else if (!node_is(node, OP_OUTPUT) && (node->op_name.text || tree_find(entry, "dtype")))
        fx_describe_results(r, node, &object);
    if (target && str_equal(code, "get_attr"))
        fx_check_weight(r, node, target);
    list_terminals(r, node, code);
}
