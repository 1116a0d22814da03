#include "read/native/node.h"

#include "read/native/graph.h"
#include "read/native/hardware.h"
#include "read/native/order.h"
#include "read/native/port_names.h"
#include "read/native/tensor.h"

static const char *const node_keys[] = {"name",    "common",  "software",   "hardware", "id",
                                        "implied", "defects", "incomplete", NULL};
static const char *const common_keys[] = {"op", "mase_op", "mase_type", "args", "results", NULL};
static const char *const software_keys[] = {"args", "results", NULL};

static void name_port(struct port *port, const struct tree *key)
{
    port->name = key->text;
    port->loc = key->loc;
    port->index = (int16_t)data_index(port->name, port->is_output);
    port->role = port->index >= 0 || port->is_output ? PORT_DATA : PORT_PARAMETER;
}

/* torch.cat has one arg for its whole list of producers. */
static const struct tree *producer_list(const struct tree *arg)
{
    const struct tree_pair *from = tree_find(arg, "from");
    if (!from || from->value.kind != TREE_SEQUENCE || from->value.count == 0)
        return NULL;
    for (uint32_t i = 0; i < from->value.count; i++)
        if (from->value.items[i].kind != TREE_SCALAR)
            return NULL;
    return &from->value;
}

static size_t port_count(const struct tree *arg)
{
    const struct tree *producers = producer_list(arg);
    return producers ? producers->count : arg->kind == TREE_MAPPING;
}

/* Returns the port after those that the arg takes. */
static struct port *read_arg(struct native_reader *r, struct port *port,
                             const struct tree_pair *arg)
{
    const struct tree *producers = producer_list(&arg->value);
    if (producers) {
        for (uint32_t i = 0; i < producers->count; i++, port++) {
            name_port(port, &arg->key);
            port->role = PORT_LISTED;
            port->from = (struct word){producers->items[i].text, producers->items[i].loc};
        }
        return port;
    }

    name_port(port, &arg->key);
    const struct tree_pair *from = field_find(r, &arg->value, "from", NULL);
    port->from = field_word(r, from);
    const struct tree_pair *from_result = field_find(r, &arg->value, "from_result", NULL);
    struct word result = field_word(r, from_result);
    if ((from && !port->from.text) || (from_result && !result.text)) {
        port->from.text = NULL;
        r->node->incomplete = r->graph->unlinked = true;
        return port + 1;
    }
    /* The object of a method call is its data. */
    if (str_equal(port->name, "self"))
        port->role = PORT_DATA;
    if (result.text && port->from.text)
        PUSH(r->arena, r->named_results, (struct pending_link){port, result});
    native_read_tensor(r, port, &arg->value);
    return port + 1;
}

/* In x.view(2, 8), data_in_0 and data_in_1 are the numbers. */
static void demote_method_arguments(struct node *node)
{
    const struct port *self = ports_find(&node->inputs, "self");
    EACH_INPUT (input, node)
        if (self && input != self && input->index >= 0 && !input->from.text)
            input->role = PORT_OPTION;
}

static void read_ports(struct native_reader *r, const struct tree *args, const struct tree *results)
{
    struct node *node = r->node;
    size_t inputs = 0, attributes = 0;
    EACH_PAIR (arg, args) {
        inputs += port_count(&arg->value);
        attributes += arg->value.kind != TREE_MAPPING;
    }
    node_make_ports(r->arena, node, inputs, results->count / 2);
    node->attributes = settings_with_room(r->arena, attributes);

    struct port *port = node->inputs.items;
    EACH_PAIR (arg, args) {
        if (arg->value.kind == TREE_MAPPING) {
            port = read_arg(r, port, arg);
        } else {
            struct setting attribute = field_setting(r, arg);
            settings_add(&node->attributes, &attribute);
        }
    }
    ports_index(r->arena, &node->inputs);
    demote_method_arguments(node);

    EACH_PAIR (result, results) {
        name_port(port, &result->key);
        if (!field_is_unknown(result) && field_mapping(r, result))
            native_read_tensor(r, port, &result->value);
        port++;
    }
    ports_index(r->arena, &node->outputs);
}

static const struct tree *port_mapping(struct native_reader *r, const struct tree *common,
                                       const char *key)
{
    static const struct tree no_items[1];
    static const struct tree empty = {.kind = TREE_MAPPING, .items = no_items};
    const struct tree_pair *field = field_find(r, common, key, NULL);
    const struct tree *mapping = field_mapping(r, field);
    if (field && !mapping)
        r->node->incomplete = r->graph->unlinked = true;
    return mapping ? mapping : &empty;
}

static void read_common(struct native_reader *r, const struct tree *entry)
{
    struct node *node = r->node;
    const struct tree_pair *section = field_find(r, entry, "common", NULL);
    const struct tree *common = field_mapping(r, section);
    if (!section)
        field_report_missing(r, node->name.loc, reader_subject(r), "common");
    if (!section || !common) {
        node->incomplete = r->graph->unlinked = true;
        return;
    }
    fields_check_keys(r, common, common_keys);

    const struct tree_pair *op = field_find(r, common, "op", "mase_op");
    if (!op)
        field_report_missing(r, section->key.loc, reader_subject(r), "op");
    node->incomplete = common->count == 0;
    if (tree_find(common, "mase_op"))
        r->graph->model->operator_key = "mase_op";
    /* Where the original's operator could not be read, a defect says so. */
    if (!field_is_unknown(op) || !tree_find(entry, "defects"))
        node->op_name = field_word(r, op);
    node->op = node->op_name.text ? map_get(&r->ops, node->op_name.text) : NULL;
    /* Sorted keys put 'bias' first on most nodes, so the copies must not pile up. */
    struct arena scratch;
    arena_begin_scratch(&scratch, r->arena->guard);
    struct tree args = ports_in_order(&scratch, port_mapping(r, common, "args"), false);
    struct tree results = ports_in_order(&scratch, port_mapping(r, common, "results"), true);
    read_ports(r, &args, &results);
    guard_release(r->arena->guard);
}

static void check_software_entries(struct native_reader *r, const struct tree *software,
                                   const char *key, const struct ports *ports)
{
    const struct tree *entries = field_mapping(r, field_find(r, software, key, NULL));
    if (!entries || r->node->incomplete)
        return;
    EACH_PAIR (entry, entries) {
        const char *name = entry->key.text;
        if (native_find_port(ports, name) ||
            (ports == &r->node->inputs && settings_find(&r->node->attributes, name)))
            continue;
        struct nearest nearest = {.word = name};
        native_offer_ports(&nearest, ports);
        struct finding *finding =
            node_report(r->findings, RULE_UNKNOWN_SOFTWARE_ENTRY, r->node, entry->key.loc,
                        "the software metadata of '%s' names '%s', which is not among its %s",
                        r->node->label, name, key);
        if (nearest_typo(&nearest))
            finding_offer_key(finding, nearest.best);
        else
            finding_help(finding, "remove the entry, or add '%s' to the common %s", name, key);
    }
}

static void read_software(struct native_reader *r, const struct tree *entry)
{
    const struct tree *software = field_mapping(r, field_find(r, entry, "software", NULL));
    if (!software)
        return;
    fields_check_keys(r, software, software_keys);
    check_software_entries(r, software, "args", &r->node->inputs);
    check_software_entries(r, software, "results", &r->node->outputs);
}

static void read_name(struct native_reader *r, const struct tree *entry)
{
    struct node *node = r->node;
    const struct tree_pair *field = field_find(r, entry, "name", NULL);
    const struct tree_pair *id = field_find(r, entry, "id", NULL);
    if (id && id->value.kind == TREE_SCALAR) {
        node->handle = id->value.text;
        node->name.loc = id->value.loc;
    }
    if (field && field->value.kind == TREE_SCALAR) {
        node->name = field_word(r, field);
        if (*node->name.text) {
            node->label = node->name.text;
            return;
        }
    }
    node->label = node->handle ? node->handle : str_format(r->arena, "#%u", node->id);
    if (field && field->value.kind != TREE_SCALAR)
        field_report_invalid(r, field, "text");
    else if (entry->kind == TREE_MAPPING && !id)
        field_report_missing(r, node->name.loc, str_format(r->arena, "node #%u", node->id), "name");
}

void native_read_node(struct native_reader *r, const struct tree *entry)
{
    bool is_implied = field_bool(r, field_find(r, entry, "implied", NULL), false);
    struct node *node = r->node =
        (is_implied ? graph_add_implied_node : graph_add_node)(r->arena, r->graph);
    node->name.loc = entry->loc;
    read_name(r, entry);
    if (entry->kind == TREE_MAPPING) {
        fields_check_keys(r, entry, node_keys);
        field_word(r, field_find(r, entry, "id", NULL));
        r->findings->section = PASS_COMMON;
        read_common(r, entry);
        r->findings->section = PASS_SOFTWARE;
        read_software(r, entry);
        r->findings->section = PASS_HARDWARE;
        native_read_hardware(r, field_find(r, entry, "hardware", NULL));
        r->findings->section = PASS_ALL;
        node->incomplete |= native_read_defects(r, entry);
        if (is_implied && (node->inputs.count || !node_has(node, OP_BOUNDARY)))
            finding_help(field_report_invalid(r, tree_find(entry, "implied"), "false"),
                         "only a node with no args that stands for a tensor can be implied");
    } else {
        struct value value = tree_value(r->arena, entry);
        node_report(r->findings, RULE_INVALID_FIELD, node, entry->loc,
                    "node #%u must be a mapping, not %s", node->id, value_text(r->arena, &value));
        node->implicit = node->incomplete = r->graph->unlinked = true;
    }
    r->node = NULL;
}
