#include "crosscheck/top/ends.h"

#include "crosscheck/modules/pins.h"
#include "rtl/netlist/blocks.h"
#include "rtl/netlist/links.h"
#include "rtl/netlist/loose_ends.h"

_Static_assert((int)WIRE_DEST == (int)PIN_DEST && (int)WIRE_READY == (int)PIN_READY,
               "a wire has the role of its pin");

struct viewed {
    const struct hierarchy *hierarchy;
    const struct instance *instance;
};

static bool has_port(const void *context, const char *port)
{
    const struct viewed *viewed = context;
    return instance_pin(viewed->hierarchy, viewed->instance, port) ||
           instance_interface(viewed->hierarchy, viewed->instance, port);
}

static const struct element *interface_at(const void *context, const char *port)
{
    const struct viewed *viewed = context;
    return instance_interface(viewed->hierarchy, viewed->instance, port);
}

static struct module_view view_of(const struct viewed *viewed)
{
    return (struct module_view){viewed->hierarchy->netlist,
                                viewed->instance->is_black_box ? NULL : viewed->instance->module,
                                .interface_at = interface_at, .has_port = has_port,
                                .context = viewed};
}

/* A black box has a pin only if it is connected, so one that the graph needs is made up as open. */
static struct slice slice_of(struct top_context *top, struct instance *instance,
                             const struct stream_pin *pin, bool is_needed)
{
    struct net *net =
        pin->state == PIN_FOUND ? instance_pin(top->hierarchy, instance, pin->signal) : NULL;
    if (!net && is_needed && pin->state == PIN_NO_PORT && instance->is_black_box) {
        net = NEW(top->arena, struct net);
        *net = (struct net){pin->port,
                            instance,
                            instance->element,
                            .bits = 1,
                            .is_live = true,
                            .direction = DIRECTION_UNKNOWN,
                            .connection = instance->element};
    }
    if (!net || net->bits < 1)
        return (struct slice){0};
    return pin->is_slice && pin_bits(pin) > 0 ? (struct slice){net, pin->part.offset, pin_bits(pin)}
                                              : (struct slice){net, 0, net->bits};
}

/* NULL if a pin that it needs is not there. */
static struct stream_end *end_from_pins(struct top_context *top, struct instance *instance,
                                        const struct stream_pins *pins, bool writes)
{
    struct stream_end *end = NEW(top->arena, struct stream_end);
    *end = (struct stream_end){instance, writes, .is_certain = !top->is_draft};
    for (enum wire_role role = 0; role < WIRE_COUNT; role++) {
        const struct stream_pin *pin = &pins->of[role];
        end->wires[role] = slice_of(top, instance, pin, role <= WIRE_READY || pin->is_stated);
        if (role <= WIRE_READY && !end->wires[role].net && pin->state != PIN_ABSENT)
            return NULL;
        entry_for(&top->stated_wires, end, role)->mark = pin->is_stated;
    }
    if (!end->wires[WIRE_VALID].net)
        return NULL;
    /* A black box's widths show only now, so its stream number i is still bit i of each vector. */
    struct slice valid = end->wires[WIRE_VALID];
    for (enum wire_role role = 0; instance->is_black_box && pins->pads_to_bytes &&
                                  valid.bits < valid.net->bits && role < WIRE_COUNT;
         role++) {
        struct slice *wire = &end->wires[role];
        if (wire->net && wire->bits == 1 && wire->net->bits % valid.net->bits == 0) {
            wire->bits = wire->net->bits / valid.net->bits;
            wire->low = valid.low * wire->bits;
        }
    }
    end->wires[WIRE_VALID].bits = 1;
    end->wires[WIRE_READY].bits = end->wires[WIRE_READY].net != NULL;
    for (enum wire_role role = WIRE_VALID; role <= WIRE_READY; role++)
        end->is_active_low[role] =
            pins->of[role].is_active_low || is_named_as_refusal(end->wires[role]);
    if (pins->of[PIN_CLOCK].is_stated)
        end->clock = slice_of(top, instance, &pins->of[PIN_CLOCK], false).net;
    return end;
}

/* The stated end takes the place of the one that the names suggest, and adopts its sidebands. */
static void add_stated_end(struct top_context *top, struct stream_end *end,
                           const struct interface *stated)
{
    struct stream_ends *ends = &block_of(top, end->owner)->ends;
    EACH (named, *ends) {
        if (!slices_overlap((*named)->wires[WIRE_VALID], end->wires[WIRE_VALID]) ||
            entry_for(&top->stated_wires, *named, WIRE_COUNT)->mark)
            continue;
        for (enum wire_role role = WIRE_LAST; role < WIRE_COUNT; role++) {
            if (!end->wires[role].net && !(stated && stated->lacks[role]) &&
                (*named)->writes == end->writes)
                end->wires[role] = (*named)->wires[role];
        }
        *named = end;
        entry_for(&top->stated_wires, end, WIRE_COUNT)->mark = true;
        return;
    }
    PUSH(top->arena, *ends, end);
    entry_for(&top->stated_wires, end, WIRE_COUNT)->mark = true;
}

/* For a black box's port that turns out to be an interface: the stream among its members. */
static struct stream_end *end_in_interface(struct top_context *top, struct instance *box,
                                           const struct port *port)
{
    const char *name = port->interface ? port->interface->pins[PIN_DATA].text : NULL;
    EACH (end, block_of(top, box)->ends) {
        const struct net *valid = (*end)->wires[WIRE_VALID].net;
        if (box->is_black_box && valid->is_member &&
            str_after(str_after(valid->name, name ? name : port->name), ".")) {
            (*end)->writes = port->is_output;
            return *end;
        }
    }
    return NULL;
}

static void add_node_ends(struct top_context *top, const struct node *node,
                          struct instance *instance)
{
    struct viewed viewed = {top->hierarchy, instance};
    struct module_view view = view_of(&viewed);
    EACH_PORT (port, node) {
        if (!port_is_tensor(port) || doubt_on(top->c->doubts, DOUBT_PINS, port))
            continue;
        struct stream_end *end = end_in_interface(top, instance, port);
        struct stream_pins pins = stream_pins_of(top->arena, &view, port);
        /* A black box need not have a port for a stored tensor, unless the flow streams those. */
        if (!end && pins.of[PIN_DATA].state == PIN_NO_PORT && !port->is_output && !port->origin &&
            !emitter_of(top->c->graph)->memory_instance)
            continue;
        end = end ? end : end_from_pins(top, instance, &pins, port->is_output);
        entry_for(&top->port_ends, port, 0)->value = end;
        if (end)
            add_stated_end(top, end, port->interface);
    }
}

static void add_described_ends(struct top_context *top, struct instance *instance)
{
    const struct module_description *described =
        map_get(&top->c->graph->model->modules, instance->module_name);
    struct viewed viewed = {top->hierarchy, instance};
    struct module_view view = view_of(&viewed);
    for (int writes = 0; described && writes < 2; writes++) {
        const struct interface *stated = writes ? described->output : described->input;
        if (!stated)
            continue;
        struct stream_pins pins = buffer_pins_of(top->arena, &view, stated, writes);
        struct stream_end *end = end_from_pins(top, instance, &pins, writes);
        if (end)
            add_stated_end(top, end, stated);
    }
}

void find_ends(struct top_context *top)
{
    struct hierarchy *hierarchy = top->hierarchy;
    const struct stream_ends *named = find_blocks(hierarchy);
    bool *is_no_node = NEW_ARRAY(top->arena, bool, hierarchy->instances.count);
    struct stream_ends all = {0};
    EACH (each, hierarchy->instances) {
        struct instance *instance = *each;
        struct block *block = block_of(top, instance);
        block->ends = named[instance->id];
        if (block->node && top->level->instances[block->node->id])
            add_node_ends(top, block->node, instance);
        else if (instance->is_block)
            add_described_ends(top, instance);
        is_no_node[instance->id] = !block->node && (instance->is_block || !instance->parent);
        EACH (end, block->ends) {
            index_stream(hierarchy, *end);
            PUSH(top->arena, all, *end);
        }
    }
    link_streams(hierarchy, all);
    struct stream_ends loose = find_loose_ends(hierarchy, all, is_no_node);
    EACH (end, loose)
        PUSH(top->arena, block_of(top, (*end)->owner)->ends, *end);

    /* An instance with no stream is logic like any other, which traces and cones go through. */
    EACH (instance, hierarchy->instances)
        if (is_no_node[(*instance)->id] && !block_of(top, *instance)->ends.count)
            (*instance)->is_block = false;
}

struct stream_end *end_of_port(struct top_context *top, const struct port *port)
{
    return entry_for(&top->port_ends, port, 0)->value;
}

bool wire_is_stated(struct top_context *top, const struct stream_end *end, enum wire_role role)
{
    return !top->is_draft && entry_for(&top->stated_wires, end, role)->mark;
}
