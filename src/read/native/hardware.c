#include "read/native/hardware.h"

#include "read/native/interface.h"
#include "read/native/modules.h"
#include "read/native/schedule.h"

enum {
    PORT_PARAMETER_LIMIT = 20000000 /* several rules hold each port against each parameter */
};

const char *const native_hardware_keys[] = {
    "is_implicit",        "toolchain",     "module",    "instance",
    "verilog_parameters", "verilog_param", "interface", "interface_parameters",
    "dependence_files",   "stream",        "black_box", "depth",
    "output_depth",       "tied",          NULL};

/* The identifier of a key that is a whole declaration, such as "[3:0] CODES [0:23]". */
static const char *declared_identifier(struct arena *arena, const char *key)
{
    if (!strchr(key, '['))
        return key;
    const char *last = NULL;
    size_t last_size = 0;
    int depth = 0;
    for (const char *at = key; *at;) {
        size_t size = depth == 0 ? strcspn(at, "[] \t") : 0;
        if (size) {
            last = at;
            last_size = size;
        } else {
            depth += (*at == '[') - (*at == ']');
        }
        at += size ? size : 1;
    }
    return last && depth == 0 ? str_copy(arena, last, last_size) : key;
}

static void read_parameters(struct native_reader *r, const struct tree *mapping)
{
    struct settings *parameters = &r->node->hardware.parameters;
    size_t count = mapping->count / 2, ports = r->node->inputs.count + r->node->outputs.count;
    if (ports * count > PORT_PARAMETER_LIMIT)
        source_refuse(r->arena->guard, sources_file(&r->findings->sources, 0), mapping->loc,
                      "'%s' has %zu ports and %zu parameters, whose product is over the "
                      "limit of %d",
                      r->node->label, ports, count, PORT_PARAMETER_LIMIT);
    *parameters = settings_with_room(r->arena, count);
    bool declares = false;
    EACH_PAIR (pair, mapping) {
        struct setting parameter = field_setting(r, pair);
        parameter.name = declared_identifier(r->arena, parameter.name);
        parameter.is_quoted = pair->value.kind == TREE_SCALAR && pair->value.quoted;
        if (parameter.name != pair->key.text) {
            declares = true;
            parameter.declaration = pair->key.text;
        }
        const struct setting *earlier = declares ? settings_find(parameters, parameter.name) : NULL;
        if (earlier)
            finding_note(node_report(r->findings, RULE_INVALID_FIELD, r->node, parameter.key,
                                     "'%s' sets the parameter %s twice", r->node->label,
                                     parameter.name),
                         earlier->key, "it is first set here");
        else
            settings_add(parameters, &parameter);
    }
}

static void read_files(struct native_reader *r, const struct tree_pair *field)
{
    const struct tree *list = &field->value;
    bool valid = list->kind == TREE_SEQUENCE;
    for (uint32_t i = 0; valid && i < list->count; i++)
        valid = list->items[i].kind == TREE_SCALAR;
    if (!valid) {
        field_report_invalid(r, field, "a list of paths");
        return;
    }
    struct hardware *hardware = &r->node->hardware;
    hardware->files.items = NEW_ARRAY(r->arena, struct word, list->count);
    hardware->files.count = list->count;
    for (uint32_t i = 0; i < list->count; i++)
        hardware->files.items[i] = (struct word){list->items[i].text, list->items[i].loc};
}

/* A mapping of the node's, laid over that of its module. */
static const struct tree *merged_mapping(struct native_reader *r, const struct tree *own,
                                         const struct tree *inherited, const char *key,
                                         const char *other)
{
    const struct tree *mapping = field_mapping(r, field_find(r, own, key, other));
    return fields_over(r, mapping, field_mapping(r, field_stated(inherited, key)));
}

static void read_module_name(struct native_reader *r, const struct tree *fields)
{
    struct hardware *hardware = &r->node->hardware;
    struct word written = field_word(r, field_find(r, fields, "module", NULL));
    hardware->is_module_escaped = str_after(written.text, "\\");
    hardware->module = native_module_name(r, written);
    /* What Python's str() makes of no module. */
    if (str_equal(written.text, "None"))
        hardware->module.text = NULL;
}

static void read_instance(struct native_reader *r, const struct tree *own)
{
    struct hardware *hardware = &r->node->hardware;
    size_t reported = r->findings->list.count;
    read_module_name(r, own);
    const char *module = hardware->module.text;
    const struct tree *inherited = module ? map_get(&r->module_fields, module) : NULL;
    const struct tree *fields = fields_over(r, own, inherited);

    hardware->toolchain = field_word(r, field_find(r, fields, "toolchain", NULL));
    const struct tree *parameters =
        merged_mapping(r, own, inherited, "verilog_parameters", "verilog_param");
    const struct tree *interface =
        field_mapping(r, field_find(r, own, "interface", "interface_parameters"));
    bool lost_entry = module && !inherited && map_get(&r->graph->model->modules, module);
    hardware->incomplete = lost_entry || r->findings->list.count > reported;
    hardware->instance = field_word(r, field_find(r, fields, "instance", NULL));
    hardware->is_black_box = field_bool(r, field_stated(fields, "black_box"), false);
    hardware->facts = native_read_module_facts(r, fields);

    if (parameters)
        read_parameters(r, parameters);
    native_read_interface(r, interface, field_mapping(r, field_stated(inherited, "interface")));
    const struct tree_pair *files = field_find(r, fields, "dependence_files", NULL);
    if (files)
        read_files(r, files);
    const struct tree *stream = merged_mapping(r, own, inherited, "stream", NULL);
    if (stream)
        native_read_schedule(r, stream);
    arena_reset(r->scratch);
}

/* Which of these the graph's flow writes is not known until the whole file is read. */
static void read_other_keys(struct native_reader *r, const struct tree *fields)
{
    struct words *others = &r->node->hardware.other_keys;
    EACH_PAIR (pair, fields) {
        if (field_check_key(r, &pair->key, native_hardware_keys, SEVERITY_WARNING))
            continue;
        if (!others->items)
            others->items = NEW_ARRAY(r->arena, struct word, fields->count / 2);
        others->items[others->count++] = (struct word){pair->key.text, pair->key.loc};
    }
}

static void report_ignored(struct native_reader *r, const struct tree_pair *field)
{
    if (field)
        finding_help(node_report(r->findings, RULE_UNKNOWN_INTERFACE_ENTRY, r->node, field->key.loc,
                                 "'%s' on '%s' is ignored, since that node is only wires",
                                 field->key.text, r->node->label),
                     "state it on a node that has a module");
}

/* A reader of the file would take these to be checked. */
static void check_implicit_streams(struct native_reader *r, const struct tree *fields)
{
    report_ignored(r, field_stated(fields, "stream"));
    const struct tree_pair *interface = field_stated(fields, "interface");
    if (!interface || interface->value.kind != TREE_MAPPING)
        return;
    EACH_PAIR (entry, &interface->value) {
        if (entry->value.kind != TREE_MAPPING)
            continue;
        report_ignored(r, field_stated(&entry->value, "lanes"));
        report_ignored(r, field_stated(&entry->value, "fifo_depth"));
        report_ignored(r, field_stated(&entry->value, "initial_beats"));
    }
}

void native_read_hardware(struct native_reader *r, const struct tree_pair *section)
{
    struct node *node = r->node;
    node->hardware.loc = section ? section->key.loc : node->name.loc;
    /* The graph's own inputs and outputs are no instances, whether or not the file says so. */
    node->implicit = node_has(node, OP_BOUNDARY) || (!section && !node->op_name.text);

    const struct tree *fields = field_mapping(r, section);
    node->hardware.incomplete = section && !fields;
    if (!fields)
        return;
    r->graph->has_hardware |= fields->count > 0;
    read_other_keys(r, fields);

    const struct tree_pair *implicit = field_find(r, fields, "is_implicit", NULL);
    bool stated;
    if (implicit && !tree_read_bool(&implicit->value, &stated))
        node->implicit = !tree_find(fields, "module");
    node->implicit = field_bool(r, implicit, node->implicit);
    if (node->implicit)
        check_implicit_streams(r, fields);
    else
        read_instance(r, fields);
}
