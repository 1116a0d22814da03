/* Names that the user wrote: unique, legal in Verilog, and no keywords. */
#include "rules/checker.h"

#include "ir/pin_path.h"
#include "ir/verilog_names.h"

/* An ONNX file's inputs and constants are nodes here, but not there. */
static uint32_t place_of(const struct node *node)
{
    return node->position == NO_POSITION ? node->id : node->position;
}

/* A model with QONNX's annotations is on its way through a compiler, which names nodes again. */
static bool is_annotated(const struct graph *graph)
{
    EACH_NODE (node, graph)
        EACH_OUTPUT (output, node)
            if (port_details(output)->datatype.text)
                return true;
    return false;
}

static struct finding *report_twin(struct checker *c, const struct node *node,
                                   const struct node *twin)
{
    struct finding *finding = str_equal(node->name.text, twin->name.text)
                                  ? REPORT(c, RULE_DUPLICATE_NAME, node, node->name.loc,
                                           "nodes #%u and #%u are both named '%s'", place_of(twin),
                                           place_of(node), node->label)
                                  : REPORT(c, RULE_NAME_COLLISION, node, node->name.loc,
                                           "'%s' and '%s' both become '%s' in Verilog", node->label,
                                           twin->label, mangled_name(c->arena, node->name.text));
    finding_add_node(finding, twin);
    finding_note(finding, twin->name.loc, "the other is here");
    finding_help(finding, "rename one of them");
    return finding;
}

/* Returns the finding, or NULL if the identifier is fine. */
static struct finding *check_identifier(struct checker *c, const struct node *node,
                                        const char *what, struct word word, const char *identifier)
{
    struct finding *finding = NULL;
    if (!word.text)
        return NULL;
    if (!is_verilog_identifier(identifier)) {
        finding = REPORT(c, RULE_ILLEGAL_NAME, node, word.loc,
                         "the %s '%s' is not a legal Verilog identifier", what, word.text);
        finding_help(finding,
                     "start with a letter or '_', go on with letters, digits, '_' or '$', and "
                     "stay within %d characters",
                     LONGEST_IDENTIFIER);
    } else if (is_verilog_keyword(identifier)) {
        finding = REPORT(c, RULE_KEYWORD_NAME, node, word.loc,
                         "the %s '%s' is a SystemVerilog keyword", what, word.text);
        finding_help(finding, "choose another name, such as '%s_0'", identifier);
    }
    return finding;
}

/* The names of a software model need only differ as they are. */
static bool is_bound_for_verilog(const struct graph *graph)
{
    EACH_NODE (node, graph)
        EACH_OUTPUT (output, node)
            if (output->format.kind != FORMAT_UNKNOWN && !output->format.element)
                return true;
    return graph->has_hardware;
}

/* While layers are being made, a new one is named by its operator, '_' and the name of the node
 * that it replaces, which may be empty. */
static bool is_provisional(const struct graph *graph, const struct node *node)
{
    return graph->stage == STAGE_BEFORE_FORKS && str_ends_with(node->name.text, "_");
}

/* A layer's name is not mangled, but may yet be replaced. Only an emitter that uses the name bare,
 * with no suffix, trips over a keyword. */
static void check_node_identifier(struct checker *c, const struct node *node, const char *mangled)
{
    struct finding *finding = check_identifier(c, node, "node name", node->name,
                                               node->hardware.layer ? node->name.text : mangled);
    if (!finding)
        return;
    bool has_suffix = emitter_of(c->graph)->suffixes_names || node->hardware.instance.text;
    if (c->graph->stage == STAGE_BEFORE_FORKS || (finding->rule == RULE_KEYWORD_NAME && has_suffix))
        finding->severity = SEVERITY_WARNING;
}

void check_node_names(struct checker *c)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct map by_mangled_name = {.arena = &scratch};
    map_reserve(&by_mangled_name, c->graph->nodes.count);
    bool is_named = !emitter_of(c->graph)->names_nothing_after_nodes;
    bool is_mangled = is_named && is_bound_for_verilog(c->graph),
         will_be_renamed = is_annotated(c->graph);
    const char **unique_names = NEW_ARRAY(&scratch, const char *, c->graph->nodes.count);

    EACH_NODE (node, c->graph) {
        if (!*node->name.text || is_provisional(c->graph, node))
            continue;
        const char *mangled = is_mangled && !node->software
                                  ? mangled_name(&scratch, node->name.text)
                                  : node->name.text;
        const struct node *twin = map_add(&by_mangled_name, mangled, node);
        struct finding *finding = twin ? report_twin(c, node, twin) : NULL;
        if (finding && will_be_renamed && !node_is_hardware(node) && !node_is_hardware(twin))
            finding->severity = SEVERITY_WARNING;
        if (finding && holds_off(c->doubts, finding, CHECK_SHAPES, twin))
            unique_names[twin->id] = NULL;
        else
            unique_names[node->id] = mangled;
    }
    EACH_NODE (node, c->graph)
        if (is_named && unique_names[node->id] && node_is_hardware(node))
            check_node_identifier(c, node, unique_names[node->id]);
    guard_release(c->arena->guard);
}

/* The same few names recur on every node, and readers intern them. */
struct sound_names {
    struct checker *c;
    const char *by_address[256];
};

/* A name that is no identifier is never written into Verilog, even if the finding is waived. */
static void check_name(struct sound_names *sound, const struct node *node, const char *what,
                       struct word name, enum doubt_kind kind, const void *subject)
{
    const char **known = &sound->by_address[(uintptr_t)name.text / 8 % COUNT_OF(sound->by_address)];
    if (!name.text || *known == name.text)
        return;
    struct finding *finding = check_identifier(sound->c, node, what, name, name.text);
    if (!finding)
        *known = name.text;
    else if (subject)
        doubt_add(sound->c->doubts, finding, kind, node, subject)->is_final = true;
    if (finding && kind == DOUBT_SETTING)
        doubt_add(sound->c->doubts, finding, DOUBT_PARAMETERS, node, node)->is_final = true;
}

static void check_port_identifiers(struct sound_names *sound, const struct port *port)
{
    const struct interface *interface = port->interface;
    if (!interface || !interface->pins[PIN_DATA].text)
        check_name(sound, port->node, "port name", (struct word){port->name, port->loc}, DOUBT_PINS,
                   port);
    for (enum pin_role role = 0; interface && role < PIN_ROLE_COUNT; role++) {
        struct word pin = interface->pins[role];
        struct pin_path path;
        bool is_prefix = role == PIN_DATA && interface->protocol;
        if (pin.text && (!(is_prefix || strpbrk(pin.text, ".[\\")) ||
                         !pin_path_read(sound->c->arena, pin.text, &path)))
            check_name(sound, port->node, "port name", pin, DOUBT_PINS, port);
    }
}

/* Generators such as Amaranth name a module by its place in the hierarchy, as in \top.stage. */
static bool is_escaped_module(struct arena *arena, const struct hardware *hardware)
{
    const char *name = hardware->module.text;
    return name && can_be_escaped(name) &&
           (hardware->is_module_escaped ||
            (strchr(name, '.') && is_verilog_identifier(mangled_name(arena, name))));
}

/* A path such as lane[1].gain_inst is as sound as the first of its names that is not. */
static struct word instance_word(struct arena *arena, struct word path)
{
    for (const char *at = path.text; at; at = at[0] == '.' ? at + 1 : NULL) {
        const char *name = str_copy(arena, at, strcspn(at, ".["));
        at += strlen(name);
        size_t digits = at[0] == '[' ? strspn(at + 1, "0123456789") : 0;
        at += digits && at[digits + 1] == ']' ? digits + 2 : 0;
        if (!is_verilog_identifier(name) || (at[0] && at[0] != '.'))
            return path;
        if (is_verilog_keyword(name) || !at[0])
            return (struct word){name, path.loc};
    }
    return path;
}

void check_identifiers(struct checker *c)
{
    struct sound_names sound = {c};
    EACH_NODE (node, c->graph) {
        const struct hardware *hardware = &node->hardware;
        if (!node_is_hardware(node) || hardware->layer)
            continue;
        if (!is_escaped_module(c->arena, hardware))
            check_name(&sound, node, "module name", hardware->module, DOUBT_MODULE, node);
        if (!c->graph->model->is_draft)
            check_name(&sound, node, "instance name", instance_word(c->arena, hardware->instance),
                       DOUBT_MODULE, NULL);
        EACH_PARAMETER (parameter, node)
            check_name(&sound, node, "parameter name",
                       (struct word){parameter->name, parameter->key}, DOUBT_SETTING, parameter);
        EACH_PORT (port, node)
            if (port_is_tensor(port))
                check_port_identifiers(&sound, port);
    }
}
