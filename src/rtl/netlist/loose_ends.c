#include "rtl/netlist/loose_ends.h"

#include "rtl/netlist/clocking.h"
#include "rtl/netlist/links.h"
#include "rtl/netlist/trace.h"

/* Bits of a pin that are wired to a pin that drives. */
struct reading {
    struct slice reader, source;
    struct reading *next;
};

struct finder {
    struct hierarchy *hierarchy;
    const bool *may_have;
    struct map readings; /* by the pin that drives */
};

static struct map_entry *readings_of(struct finder *finder, const struct net *source)
{
    return map_entry(&finder->readings, (const char *)&source, sizeof(void *));
}

static void index_readings(struct finder *finder, struct net *pin)
{
    for (int64_t bit = 0; !pin_drives(pin) && bit < pin->bits;) {
        struct source_bit source = trace(finder->hierarchy, net_bit(pin, bit));
        int64_t bits = smaller_of(source.length, pin->bits - bit);
        if (source.kind == SOURCE_PIN) {
            struct map_entry *entry = readings_of(finder, source.at.net);
            struct reading reading = {
                {pin, bit, bits}, {source.at.net, source.at.bit, bits}, entry->value};
            entry->value = arena_copy(finder->hierarchy->arena, &reading, 1, sizeof reading);
        }
        bit += bits;
    }
}

static bool is_loose(const struct finder *finder, struct slice pin)
{
    if (!pin.net || !finder->may_have[pin.net->owner->id] || is_named_like_clock(pin.net->name) ||
        is_named_like_reset(pin.net->name))
        return false;
    EACH (end, pin.net->ends)
        for (enum wire_role role = 0; role < WIRE_COUNT; role++)
            if (slices_overlap((*end)->wires[role], pin))
                return false;
    return true;
}

static struct slice spanning(struct slice a, struct slice b)
{
    if (!a.net || a.net != b.net)
        return a.net ? a : b;
    int64_t low = smaller_of(a.low, b.low);
    return (struct slice){a.net, low, larger_of(a.low + a.bits, b.low + b.bits) - low};
}

/* The loose bits of one pin that the wire is connected to. The owner may be NULL for any. */
static struct slice far_side(struct finder *finder, struct slice wire, bool drives,
                             const struct instance *owner)
{
    struct slice found = {0};
    for (const struct reading *reading = drives && wire.net ? readings_of(finder, wire.net)->value
                                                            : NULL;
         reading; reading = reading->next) {
        int64_t low = larger_of(wire.low, reading->source.low);
        int64_t end = smaller_of(wire.low + wire.bits, reading->source.low + reading->source.bits);
        struct slice part = {reading->reader.net, reading->reader.low + low - reading->source.low,
                             end - low};
        if (end > low && (!owner || part.net->owner == owner) && is_loose(finder, part))
            found = spanning(found, part);
    }
    for (int64_t bit = 0; !drives && wire.net && bit < wire.bits;) {
        struct source_bit source = trace(finder->hierarchy, net_bit(wire.net, wire.low + bit));
        struct slice part = {source.at.net, source.at.bit,
                             smaller_of(source.length, wire.bits - bit)};
        if (source.kind == SOURCE_PIN && (!owner || part.net->owner == owner) &&
            is_loose(finder, part))
            found = spanning(found, part);
        bit += part.bits;
    }
    return found;
}

static struct stream_end *find_peer(struct finder *finder, struct stream_end *end)
{
    struct stream_end peer = {.writes = !end->writes, .is_inferred = true, .peer = end};
    struct slice *wires = peer.wires;
    wires[WIRE_VALID] = far_side(finder, end->wires[WIRE_VALID], end->writes, NULL);
    if (!wires[WIRE_VALID].net)
        return NULL;
    peer.owner = wires[WIRE_VALID].net->owner;
    wires[WIRE_DATA] = far_side(finder, end->wires[WIRE_DATA], end->writes, peer.owner);
    wires[WIRE_READY] = far_side(finder, end->wires[WIRE_READY], !end->writes, peer.owner);
    if (wires[WIRE_VALID].bits != 1 || slices_overlap(wires[WIRE_DATA], wires[WIRE_VALID]) ||
        (end->wires[WIRE_DATA].net ? !wires[WIRE_DATA].net : !wires[WIRE_READY].net))
        return NULL;
    peer.is_active_low[WIRE_VALID] = is_named_as_refusal(wires[WIRE_VALID]);
    peer.is_active_low[WIRE_READY] = is_named_as_refusal(wires[WIRE_READY]);
    /* A buffer's flags must keep their places from its input to its output. */
    struct net *data = wires[WIRE_DATA].net;
    if (data && peer.owner->parent && data != wires[WIRE_VALID].net)
        wires[WIRE_DATA] = (struct slice){data, 0, data->bits};
    return arena_copy(finder->hierarchy->arena, &peer, 1, sizeof peer);
}

/* Its valid is named like one, and its ready or its data otherwise. */
static void complete(struct finder *finder, struct stream_end *end, const struct stream_end *peer)
{
    struct slice *wires = end->wires;
    if (!wires[WIRE_READY].net) {
        wires[WIRE_READY] = far_side(finder, peer->wires[WIRE_READY], end->writes, end->owner);
        end->is_active_low[WIRE_READY] = is_named_as_refusal(wires[WIRE_READY]);
    }
    if (!wires[WIRE_DATA].net && end->owner->parent && wires[WIRE_VALID].net->bits == 1) {
        struct net *data = far_side(finder, peer->wires[WIRE_DATA], !end->writes, end->owner).net;
        if (data && data->bits >= peer->wires[WIRE_DATA].bits && !data->ends.count)
            wires[WIRE_DATA] = (struct slice){data, 0, data->bits};
    }
    index_stream(finder->hierarchy, end);
}

struct stream_ends find_loose_ends(struct hierarchy *hierarchy, struct stream_ends ends,
                                   const bool *may_have)
{
    struct finder finder = {hierarchy, may_have, {.arena = hierarchy->arena}};
    struct stream_ends found = {0};
    EACH (instance, hierarchy->instances)
        if (may_have[(*instance)->id])
            EACH (pin, (*instance)->pins)
                index_readings(&finder, *pin);

    EACH (each, ends) {
        struct stream_end *end = *each, *peer = end->peer;
        if (!peer && (end->peer = find_peer(&finder, end))) {
            end->votes = end->peer->votes = VOTES_OF_TWO_WIRES;
            index_stream(hierarchy, end->peer);
            PUSH(hierarchy->arena, found, end->peer);
        } else if (peer && peer->peer == end && may_have[peer->owner->id]) {
            complete(&finder, peer, end);
        }
    }
    return found;
}
