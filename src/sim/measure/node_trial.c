/* Which pin of a node's module gets what from the test bench. */
#include "base/file.h"
#include "crosscheck/modules/port_names.h"
#include "flow/model/schedule.h"
#include "ir/verilog_names.h"
#include "sim/measure/trial.h"

struct builder {
    struct arena *arena;
    struct trial *trial;
    const struct node *node;
    struct probe_instance *instance;
    struct module_view view;
    struct map claimed; /* ports of the module, by name */
};

/* A member of an interface is reached through the wrapper's own instance of that. */
static const char *name_in_wrapper(const struct builder *b, const struct stream_pin *pin)
{
    EACH (interface, b->instance->interfaces)
        if (pin->member && str_equal(interface->name, pin->port))
            return str_format(b->arena, "%s%s",
                              probe_interface_name(b->arena, b->instance, interface),
                              pin->text + strlen(verilog_spelling(b->arena, pin->port)));
    return str_format(b->arena, "n%zu.%s", b->instance->number, pin->text);
}

/* s_user beside s_valid, where the graph names no protocol that would say so. */
static struct stream_pin sideband_beside(const struct builder *b, const struct stream_pin *valid,
                                         enum pin_role role)
{
    const char *word =
        valid->port && !valid->member && !valid->is_slice ? strstr(valid->port, "valid") : NULL;
    if (!word)
        return (struct stream_pin){0};
    struct pin_path path = {
        {{str_format(b->arena, "%.*s%s%s", (int)(word - valid->port), valid->port,
                     pin_role_names[role], word + strlen("valid"))}},
        1};
    struct stream_pin pin = pin_find(&b->view, &path);
    pin_name(b->arena, &pin, &path);
    return pin.state == PIN_FOUND && str_equal(pin.direction, valid->direction)
               ? pin
               : (struct stream_pin){0};
}

void stream_take_frames(struct bench_stream *stream, const struct port *port)
{
    int64_t beats = port ? port_beats(port) : UNKNOWN, row = 0;
    stream->port = port;
    stream->planned.beats = beats != UNKNOWN                        ? beats
                            : stream->planned.kind == STREAM_OUTPUT ? 0
                                                                    : ASSUMED_BEATS;
    for (size_t axis = 1; beats != UNKNOWN && row < 2 && axis <= port->shape.rank; axis++) {
        int64_t rows = shape_count_from(&port->shape, axis);
        row = beats % rows ? 0 : beats / rows;
    }
    stream->planned.row_beats = row > 1 ? row : stream->planned.beats;
    stream->planned.buffer_input = -1;
}

static size_t count_streams(const struct trial *trial, enum stream_kind kind)
{
    size_t count = 0;
    EACH (stream, trial->design.streams)
        count += stream->planned.kind == kind;
    return count;
}

/* Returns false if it lacks a pin that the bench needs. */
static bool add_stream(struct builder *b, const struct port *port)
{
    struct stream_pins pins = stream_pins_of(b->arena, &b->view, port);
    bool is_stored =
        !port->is_output && (!port->origin || node_is(port->origin->node, OP_CONSTANT));
    struct bench_stream stream = {{port->is_output ? STREAM_OUTPUT
                                   : is_stored     ? STREAM_WEIGHTS
                                                   : STREAM_INPUT},
                                  .name = str_format(b->arena, "'%s'", port->name),
                                  .states_last = pins.of[PIN_LAST].is_stated,
                                  .states_user = pins.of[PIN_USER].is_stated};
    if (pins.of[PIN_VALID].state != PIN_FOUND)
        return is_stored || !port_is_tensor(port);
    for (enum pin_role role = 0; role < PIN_CLOCK; role++) {
        struct stream_pin pin = pins.of[role];
        if (pin.state == PIN_ABSENT && pin_is_sideband(role) && !port_lacks(port, role))
            pin = sideband_beside(b, &pins.of[PIN_VALID], role);
        if (pin.state != PIN_FOUND || settings_find(&b->node->hardware.facts.tied, pin.port))
            continue;
        map_add(&b->claimed, pin.port, b);
        if (role <= PIN_EXPONENT)
            wires_add(b->arena, &stream.data, b->view.netlist, name_in_wrapper(b, &pin),
                      pin.part.type, pin_bits(&pin));
        else
            stream.pins[role] =
                (struct wire){name_in_wrapper(b, &pin), pin_bits(&pin), pin.is_active_low};
    }
    if (pins.of[PIN_CLOCK].state == PIN_FOUND &&
        !map_add(&b->claimed, pins.of[PIN_CLOCK].text, b)) {
        struct side_pin clock = {SIDE_CLOCK};
        PUSH(b->arena, clock.wires, (struct wire){name_in_wrapper(b, &pins.of[PIN_CLOCK]), 1});
        PUSH(b->arena, b->trial->design.side_pins, clock);
    }
    stream_take_frames(&stream, port);
    stream.planned.is_endless = port->is_output && !count_streams(b->trial, STREAM_INPUT);
    stream.planned.bits = pins.pads_to_bytes ? port_width(port) : 0;
    b->trial->design.knows_frames &= is_stored || port_beats(port) != UNKNOWN;
    if (!port->is_output && !stream.pins[PIN_READY].name)
        b->trial->caveat = "has an input with no ready, which may need gaps between its beats";
    PUSH(b->arena, b->trial->design.streams, stream);
    return true;
}

static void add_side_pins(struct builder *b, const struct side_facts *facts)
{
    EACH_CHILD (variable, b->view.module) {
        const char *name = element_name(variable);
        const struct setting *tied = settings_find(&b->node->hardware.facts.tied, name);
        bool has_default = variable->first;
        if (!str_equal(variable->fields[FIELD_ROLE], "input") || map_get(&b->claimed, name) ||
            has_default || layout_bits(layout_of(b->view.netlist, variable)) == UNKNOWN)
            continue;
        struct wires wires = {0};
        wires_add(
            b->arena, &wires, b->view.netlist,
            str_format(b->arena, "n%zu.%s", b->instance->number, verilog_spelling(b->arena, name)),
            type_of(b->view.netlist, variable), 0);
        if (!tied && is_switched_off(b->node, name))
            PUSH(b->arena, b->trial->design.side_pins, (struct side_pin){SIDE_TIED, wires, 0});
        else
            trial_add_side_pin(b->arena, b->trial, facts, name, wires);
    }
}

static bool ends_in_partial_beat(const struct port *port)
{
    int64_t elements = shape_count_from(&port->shape, 0), lanes = stream_lanes(&port->stream);
    return port_beats(port) == UNKNOWN && elements > 0 && lanes > 0 && elements % lanes;
}

/* NULL if generic frames are a fair test of it. */
static const char *obstacle_to_driving(const struct builder *b)
{
    const struct trial *trial = b->trial;
    size_t inputs = count_streams(trial, STREAM_INPUT);
    if (node_routes_frames(b->node))
        return "sends each frame one way of several";
    EACH (stream, trial->design.streams)
        if (ends_in_partial_beat(stream->port))
            return "has frames whose last beat is only partly filled";
    if (!inputs && !count_streams(trial, STREAM_OUTPUT))
        return "has no stream";
    if (!trial->design.knows_frames && inputs != 1)
        return "has frames whose length is not known, and not just one input";
    return NULL;
}

struct trial *trial_of_node(struct comparison *c, const struct node *node)
{
    struct arena *arena = c->arena;
    struct probe_instance *instance = c->instances[node->id];
    struct trial *trial = NEW(arena, struct trial);
    *trial =
        (struct trial){{.knows_frames = true, .seconds = MODULE_SECONDS},
                       node->label,
                       str_format(arena, "'%s' (%s)", node->label, node->hardware.module.text),
                       .loc = node->hardware.module.loc,
                       .place = netlist_place(instance->netlist, instance->module),
                       .caveat = instance->box_may_set_timing ? "has a black box inside" : NULL};
    PUSH(arena, trial->nodes, node);
    struct builder b = {arena, trial, node, instance, probe_view(instance), {.arena = arena}};
    const char *obstacle = NULL;
    EACH_PORT (port, node)
        if (!add_stream(&b, port))
            obstacle = str_format(arena, "has no valid for '%s'", port->name);
    obstacle = obstacle ? obstacle : obstacle_to_driving(&b);
    if (obstacle) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE, obstacle);
        return NULL;
    }
    struct side_facts facts = side_facts_of(c, &node->hardware.facts.tied, instance->module,
                                            c->top ? c->top->instances[node->id] : NULL);
    add_side_pins(&b, &facts);

    struct text statements = {.arena = arena};
    probe_open_instance(&statements, instance);
    text_add(&statements, "  );\n");
    struct bench_design *design = &trial->design;
    design->instance = statements.data;
    bool copies = node_is(node, OP_FORK) || node_is_fifo(node) ||
                  node_is(node, OP_WIDTH_CONVERTER) || module_has(node, MODULE_COPIES);
    design->subject = copies && !instance->has_black_box ? SUBJECT_COPIER : SUBJECT_MODULE;
    design->stated_cycles = node->hardware.stream ? larger_of(node->hardware.stream->cycles, 0) : 0;
    struct map *chosen = arena_copy(arena, &(struct map){.arena = arena}, 1, sizeof *chosen);
    rtl_choices_merge(chosen, instance->choices);
    design->job = (struct bench_job){
        {.chosen = chosen}, instance->sources_digest, path_folder(arena, instance->file->path)};
    return trial;
}
