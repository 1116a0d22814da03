/* A copy of an instance of the top level, or the top level itself, for the test bench. */
#include "base/file.h"
#include "crosscheck/modules/header.h"
#include "flow/model/schedule.h"
#include "ir/verilog_names.h"
#include "rtl/netlist/overrides.h"
#include "sim/measure/trial.h"

#define COPY "dut"

/* An instance's name has those of the generate blocks around it in front. */
static const char *spelt_path(struct arena *arena, const struct instance *instance,
                              const struct instance *root)
{
    const char *path = "";
    for (; instance != root; instance = instance->parent) {
        const char *own = element_name(instance->element), *name = instance->name;
        if (str_ends_with(name, own) && !strchr(own, '['))
            name = str_format(arena, "%.*s%s", (int)(strlen(name) - strlen(own)), name,
                              verilog_spelling(arena, own));
        path = str_format(arena, ".%s%s", name, path);
    }
    return path;
}

static struct net *outermost(const struct hierarchy *hierarchy, struct net *net)
{
    for (struct net *outer; net->is_member && (outer = hierarchy_outer_member(hierarchy, net));)
        net = outer;
    return net;
}

static const char *name_in_wrapper(const struct instance_builder *b, struct net *net)
{
    struct arena *arena = b->c->arena;
    if (net->is_member)
        net = outermost(b->c->top->hierarchy, net);
    const char *own = verilog_spelling(arena, net->name);
    if (b->instance->parent && net->owner->is_interface)
        return str_format(arena, "interface%zu.%s", net->owner->id, own);
    return str_format(arena, COPY "%s.%s", spelt_path(arena, net->owner, b->instance), own);
}

static struct wires whole_net(const struct instance_builder *b, struct net *net)
{
    const struct netlist *netlist = b->c->top->hierarchy->netlist;
    struct wires wires = {0};
    wires_add(b->c->arena, &wires, netlist, name_in_wrapper(b, net),
              type_of(netlist, net->declaration), net->bits);
    return wires;
}

/* A part of a net is a part of a plain vector that stands for it. */
static struct wire part_of_net(struct instance_builder *b, struct slice slice, bool is_driven)
{
    struct arena *arena = b->c->arena;
    const char *name = name_in_wrapper(b, slice.net), *vector = map_get(&b->flattened, name);
    if (!vector) {
        vector = str_format(arena, "flat%zu", b->flattened.count);
        map_add(&b->flattened, name, vector);
        text_addf(&b->statements, "  wire [%" PRId64 ":0] %s;\n", slice.net->bits - 1, vector);
        struct wires parts = slice.net->layout.is_unpacked
                                 ? whole_net(b, slice.net)
                                 : (struct wires){&(struct wire){name, slice.net->bits}, 1};
        int64_t low = 0;
        EACH (part, parts) {
            const char *bits =
                str_format(arena, "%s[%" PRId64 "+:%" PRId64 "]", vector, low, part->bits);
            text_addf(&b->statements, "  assign %s = %s;\n", is_driven ? part->name : bits,
                      is_driven ? bits : part->name);
            low += part->bits;
        }
    }
    return (struct wire){
        str_format(arena, "%s[%" PRId64 "+:%" PRId64 "]", vector, slice.low, slice.bits),
        slice.bits};
}

size_t instance_add_stream(struct instance_builder *b, const struct stream_end *end,
                           enum stream_kind kind, const struct port *port)
{
    static const enum pin_role roles[WIRE_COUNT] = {
        [WIRE_DATA] = PIN_DATA,   [WIRE_EXPONENT] = PIN_EXPONENT,
        [WIRE_VALID] = PIN_VALID, [WIRE_READY] = PIN_READY,
        [WIRE_LAST] = PIN_LAST,   [WIRE_KEEP] = PIN_KEEP,
        [WIRE_USER] = PIN_USER,   [WIRE_ID] = PIN_ID,
        [WIRE_DEST] = PIN_DEST};
    struct arena *arena = b->c->arena;
    struct bench_stream stream = {{kind}};
    for (enum wire_role role = 0; role < WIRE_COUNT; role++) {
        struct slice slice = end->wires[role];
        bool is_watched = role == WIRE_VALID || role == WIRE_READY || (role == WIRE_DATA && port);
        if (!slice.net || (kind == STREAM_WATCHED && !is_watched))
            continue;
        const char *name = name_in_wrapper(b, slice.net);
        bool is_whole = slice.bits == slice.net->bits,
             is_driven = kind != STREAM_WATCHED && (kind == STREAM_OUTPUT) == (role == WIRE_READY);
        struct wires wires = is_whole ? whole_net(b, slice.net) : (struct wires){0};
        if (!is_whole || (role > WIRE_EXPONENT && wires.count > 1))
            wires =
                (struct wires){arena_copy(arena, (struct wire[]){part_of_net(b, slice, is_driven)},
                                          1, sizeof(struct wire)),
                               1};
        /* A copy that has come out differently says nothing of the original. */
        if (!map_add(&b->claimed, name, b) && b->instance->parent)
            text_addf(&b->statements, "  initial if ($bits(%s) != %" PRId64 ") $finish;\n", name,
                      slice.net->bits);
        if (role > WIRE_EXPONENT)
            stream.pins[roles[role]] =
                (struct wire){wires.items->name, slice.bits, end->is_active_low[role]};
        else
            EACH (wire, wires)
                PUSH(arena, stream.data, *wire);
    }
    const struct net *named = end->wires[end->wires[WIRE_DATA].net ? WIRE_DATA : WIRE_VALID].net;
    stream.name = str_format(arena, "'%s'", named->name);
    stream_take_frames(&stream, port);
    PUSH(arena, b->trial->design.streams, stream);
    return b->trial->design.streams.count - 1;
}

static void add_override(struct text *overrides, const char *name, const char *value)
{
    text_addf(overrides, "%s.%s(%s)", overrides->size ? ",\n    " : "", name, value);
}

/* The netlist does not say what a type parameter was set to, but a pin of that type has its bits.
 */
static void add_type_overrides(const struct instance_builder *b, const struct instance *instance,
                               struct text *overrides)
{
    struct arena *arena = b->c->arena;
    const struct rtl_file *file =
        rtl_build_file(b->c->build, netlist_place(b->c->top->hierarchy->netlist, instance->module));
    const struct header *header =
        header_of(arena, &(struct headers){0}, file, instance->module_name);
    struct map overridden = {.arena = arena};
    EACH (net, instance->nets) {
        const char *type = map_get(&header->sizers, (*net)->name);
        const struct declared_parameter *parameter =
            type ? map_get(&header->parameters, type) : NULL;
        if (parameter && parameter->is_type && (*net)->bits > 0 &&
            !map_add(&overridden, type, type))
            add_override(overrides, verilog_spelling(arena, type),
                         str_format(arena, "logic [%" PRId64 ":0]", (*net)->bits - 1));
    }
}

static void write_copy(struct instance_builder *b, const struct instance *instance,
                       const char *name, const char *connections)
{
    struct arena *arena = b->c->arena;
    struct text overrides = {.arena = arena};
    const struct netlist *netlist = b->c->top->hierarchy->netlist;
    struct overrides values =
        instance->parent ? overrides_of(netlist, instance->module) : (struct overrides){0};
    EACH (value, values)
        add_override(&overrides, verilog_spelling(arena, value->name),
                     override_literal(arena, value->value));
    if (instance->parent)
        add_type_overrides(b, instance, &overrides);
    EACH (option, b->c->build->sources->top_parameters) {
        const char *setting = str_after(*option, "-G"),
                   *value = setting ? strchr(setting, '=') : NULL;
        if (!instance->parent && value)
            add_override(&overrides, str_copy(arena, setting, (size_t)(value - setting)),
                         value + 1);
    }
    text_addf(&b->statements, "  %s %s%s%s %s (%s);\n",
              verilog_spelling(arena, instance->module_name), overrides.size ? "#(" : "",
              text_string(&overrides), overrides.size ? ")" : "", name, connections);
}

/* Copies the interfaces at the instance's ports, and returns the connections to them. */
static const char *copy_interfaces(struct instance_builder *b)
{
    struct arena *arena = b->c->arena;
    struct text connections = {.arena = arena};
    struct map copied = {.arena = arena};
    EACH (pin, b->instance->pins) {
        const struct instance *interface = outermost(b->c->top->hierarchy, *pin)->owner;
        const char *name = str_format(arena, "interface%zu", interface->id);
        if (!(*pin)->is_member || !interface->is_interface || map_add(&copied, name, name))
            continue;
        write_copy(b, interface, name, "");
        text_addf(&connections, "%s.%.*s(%s)", connections.size ? ", " : "",
                  (int)strcspn((*pin)->name, ".["), (*pin)->name, name);
    }
    return text_string(&connections);
}

struct instance_builder instance_builder_begin(struct comparison *c, struct instance *instance)
{
    struct arena *arena = c->arena;
    const struct top_level *top = c->top;
    struct trial *trial = NEW(arena, struct trial);
    struct rtl_place place = netlist_place(top->hierarchy->netlist, instance->module);
    const char *path = place.file ? place.file : top->target.file->path;
    *trial = (struct trial){
        {.beside =
             !instance->parent || str_equal(path, top->target.file->path) ? top->target.file : NULL,
         .seconds = MODULE_SECONDS,
         .job = {{.chosen = top->target.chosen}, top->digest, path_folder(arena, path)}},
        .place = place};
    struct instance_builder b = {
        c, trial, instance, {.arena = arena}, {.arena = arena}, {.arena = arena}};
    write_copy(&b, instance, COPY, copy_interfaces(&b));
    return b;
}

static bool has_opaque_part(struct arena *arena, const struct instance *root)
{
    LIST(const struct instance *) waiting = {0};
    PUSH(arena, waiting, root);
    while (waiting.count) {
        const struct instance *instance = waiting.items[--waiting.count];
        if (instance->is_opaque && !instance->is_interface)
            return true;
        EACH (child, instance->children)
            PUSH(arena, waiting, *child);
    }
    return false;
}

struct trial *instance_builder_end(struct instance_builder *b)
{
    struct trial *trial = b->trial;
    const struct module_description *described =
        map_get(&b->c->graph->model->modules, b->instance->module_name);
    struct side_facts facts = side_facts_of(b->c, described ? &described->facts.tied : NULL,
                                            b->instance->module, b->instance);
    if (has_opaque_part(b->c->arena, b->instance))
        trial->caveat = "has a black box, or a module with only ports";
    EACH (each, b->instance->pins) {
        struct net *pin = *each;
        bool is_own_default = pin->declaration->first && !pin->wires;
        if (pin->direction == DIRECTION_IN && !pin->is_member && pin->bits != UNKNOWN &&
            !is_own_default && !map_get(&b->claimed, name_in_wrapper(b, pin)))
            trial_add_side_pin(b->c->arena, trial, &facts, pin->name, whole_net(b, pin));
    }
    trial->design.instance = b->statements.data;
    return trial;
}

const struct port *link_port(const struct top_link *link)
{
    const struct port *input = link->input;
    return port_beats(input) == UNKNOWN && input->origin ? input->origin : input;
}

struct trial *trial_of_buffer(struct comparison *c, const struct top_link *link,
                              const struct top_buffer *buffer)
{
    struct instance *instance = buffer->in->owner;
    struct instance_builder b = instance_builder_begin(c, instance);
    struct trial *trial = b.trial;
    trial->name = instance->path;
    trial->title =
        str_format(c->arena, "the buffer '%s' (%s)", instance->path, instance->module_name);
    trial->loc = link->input->from.loc;
    PUSH(c->arena, trial->nodes, link->input->node);
    /* Its frames are the edge's only where it is as wide. */
    int64_t bits = buffer->in->wires[WIRE_DATA].bits, read = link->reader->wires[WIRE_DATA].bits;
    bool is_as_wide = buffer->out->wires[WIRE_DATA].bits == bits && (!read || read == bits);
    const struct port *port = link_port(link);
    instance_add_stream(&b, buffer->in, STREAM_INPUT, is_as_wide ? port : NULL);
    instance_add_stream(&b, buffer->out, STREAM_OUTPUT, is_as_wide ? port : NULL);
    struct planned_stream *in = &trial->design.streams.items[0].planned,
                          *out = &trial->design.streams.items[1].planned;
    if (is_as_wide)
        out->beats = in->beats;
    trial->design.knows_frames = is_as_wide;
    if (port_beats(port) == UNKNOWN)
        trial->caveat = "may not take frames as long as the bench's, whose length is a guess";
    trial->design.subject = SUBJECT_COPIER;
    return instance_builder_end(&b);
}
