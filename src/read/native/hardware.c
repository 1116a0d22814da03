#include "read/native/hardware.h"

#include "read/native/port_names.h"

enum {
    PORT_PARAMETER_LIMIT = 20000000 /* several rules hold each port against each parameter */
};

const char *const native_hardware_keys[] = {
    "is_implicit",        "toolchain",     "module",    "instance",
    "verilog_parameters", "verilog_param", "interface", "interface_parameters",
    "dependence_files",   "stream",        NULL};

static const char *const interface_keys[] = {"storage", "transpose", "fifo_depth", "port",
                                             "valid",   "ready",     "lanes",      NULL};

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

static void read_stream_schedule(struct native_reader *r, const struct tree *fields)
{
    static const char *const keys[] = {"lookahead", "holds", "cycles", NULL};
    static const char beats[] = "a count of beats, 0 or more";
    fields_allow_only(r, fields, keys);
    struct stream_schedule *stream = NEW(r->arena, struct stream_schedule);
    stream->lookahead = field_count(r, field_find(r, fields, "lookahead", NULL), 0, beats);
    stream->holds = field_count(r, field_find(r, fields, "holds", NULL), 0, beats);
    stream->cycles = field_count(r, field_find(r, fields, "cycles", NULL), 1, "a count, 1 or more");
    r->node->hardware.stream = stream;
}

static void read_port_interface(struct native_reader *r, struct port *port,
                                const struct tree *fields)
{
    fields_allow_only(r, fields, interface_keys);
    struct interface *interface = NEW(r->arena, struct interface);
    size_t reported = r->findings->list.count;
    interface->storage = field_word(r, field_find(r, fields, "storage", NULL));
    interface->data = field_word(r, field_find(r, fields, "port", NULL));
    interface->valid = field_word(r, field_find(r, fields, "valid", NULL));
    interface->ready = field_word(r, field_find(r, fields, "ready", NULL));
    r->node->hardware.incomplete |= r->findings->list.count > reported;
    port->interface = interface;

    const struct tree_pair *depth = field_find(r, fields, "fifo_depth", NULL);
    interface->fifo_depth = larger_of(field_count(r, depth, 0, "a count of beats, 0 or more"), 0);
    if (depth)
        interface->depth_loc = depth->value.loc;
    if (depth && port->is_output)
        finding_help(node_report(r->findings, RULE_UNKNOWN_INTERFACE_ENTRY, r->node, depth->key.loc,
                                 "'fifo_depth' on the result '%s' of '%s' is ignored", port->name,
                                 r->node->label),
                     "state it on the arg that reads this result");
    const struct tree_pair *lanes = field_find(r, fields, "lanes", NULL);
    if (!lanes)
        return;
    struct setting stated = field_setting(r, lanes);
    if (value_is_count(&stated.value))
        interface->lanes = arena_copy(r->arena, &stated, 1, sizeof stated);
    else
        field_report_invalid(r, lanes, "an integer from 1 to 2147483647");
}

/* An entry with no port that is normal, or whose absence another rule judges. */
static bool is_expected_leftover(const struct node *node, const char *name)
{
    return node->incomplete || settings_find(&node->attributes, name) ||
           (node_is(node, OP_LINEAR) && str_in_words(name, "weight bias"));
}

static void read_interface(struct native_reader *r, const struct tree *mapping)
{
    struct node *node = r->node;
    EACH_PAIR (pair, mapping) {
        const char *name = pair->key.text;
        const struct port *port = native_find_port(&node->inputs, name);
        if (!port)
            port = native_find_port(&node->outputs, name);

        if (port && !tree_is_null(&pair->value)) {
            const struct tree *fields = field_mapping(r, pair);
            node->hardware.incomplete |= !fields;
            if (fields)
                read_port_interface(r, node_own_port(node, port), fields);
        } else if (!port && home_of_key(name) && !settings_find(&node->attributes, name)) {
            field_report_misplaced(r, &pair->key);
        } else if (!port && !is_expected_leftover(node, name)) {
            struct nearest nearest = {.word = name};
            native_offer_ports(&nearest, &node->inputs);
            native_offer_ports(&nearest, &node->outputs);
            struct finding *finding = node_report(
                r->findings, RULE_UNKNOWN_INTERFACE_ENTRY, node, pair->key.loc,
                "the interface of '%s' describes '%s', which is not one of its args or results",
                node->label, name);
            if (nearest_typo(&nearest))
                finding_help(finding, "did you mean '%s'?", nearest.best);
            else
                finding_help(finding, "the entry is ignored; remove it, or add the arg");
        }
    }
}

static void read_instance(struct native_reader *r, const struct tree *fields)
{
    struct hardware *hardware = &r->node->hardware;
    const struct tree_pair *parameters =
        field_find(r, fields, "verilog_parameters", "verilog_param");
    const struct tree_pair *interface = field_find(r, fields, "interface", "interface_parameters");
    const struct tree_pair *files = field_find(r, fields, "dependence_files", NULL);

    size_t reported = r->findings->list.count;
    hardware->module = field_word(r, field_find(r, fields, "module", NULL));
    hardware->toolchain = field_word(r, field_find(r, fields, "toolchain", NULL));
    const struct tree *parameter_map = field_mapping(r, parameters);
    const struct tree *interface_map = field_mapping(r, interface);
    hardware->incomplete = r->findings->list.count > reported;
    hardware->instance = field_word(r, field_find(r, fields, "instance", NULL));

    /* What Python's str() makes of no module. */
    if (hardware->module.text && str_in_words(hardware->module.text, "None"))
        hardware->module.text = NULL;

    if (parameter_map)
        read_parameters(r, parameter_map);

    if (interface_map)
        read_interface(r, interface_map);
    if (files)
        read_files(r, files);
    const struct tree *stream = field_mapping(r, field_find(r, fields, "stream", NULL));
    if (stream)
        read_stream_schedule(r, stream);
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
    if (!node->implicit)
        read_instance(r, fields);
}
