#include "rtl/netlist/links.h"

#include "rtl/netlist/trace.h"

/* Data weighs least, since forks and listeners share it. */
static const struct {
    enum wire_role role;
    int by_wire, by_logic;
} weights[] = {{WIRE_VALID, 6, 2}, {WIRE_READY, 5, 2}, {WIRE_DATA, 4, 1}};

void index_stream(struct hierarchy *hierarchy, struct stream_end *end)
{
    for (enum wire_role role = 0; role < WIRE_COUNT; role++) {
        struct net *pin = end->wires[role].net;
        if (pin && (!pin->ends.count || pin->ends.items[pin->ends.count - 1] != end))
            PUSH(hierarchy->arena, pin->ends, end);
        if (pin && pin->direction == DIRECTION_UNKNOWN && pin->owner->parent) {
            pin->direction = end->writes == wire_goes_forward(role) ? DIRECTION_OUT : DIRECTION_IN;
            pin->is_guess = pin->owner->is_black_box && !end->is_certain;
        }
    }
}

struct stream_end *stream_with(struct net *pin, int64_t bit, enum wire_role role)
{
    EACH (end, pin->ends)
        if (slices_overlap((*end)->wires[role], (struct slice){pin, bit, 1}))
            return *end;
    return NULL;
}

struct ballot {
    struct stream_end *reader, *writer;
    int votes;
    bool by_wire;   /* of the handshake */
    unsigned roles; /* that have voted */
};

struct election {
    struct hierarchy *hierarchy;
    struct map by_pair;
    LIST(struct ballot *) ballots;
};

static void vote_for(struct election *election, struct stream_end *voter, enum wire_role role,
                     struct slice source, int weight)
{
    EACH (each, source.net->ends) {
        struct stream_end *other = *each;
        if (other->writes == voter->writes || !slices_overlap(other->wires[role], source))
            continue;
        struct stream_end *pair[] = {voter->writes ? other : voter, voter->writes ? voter : other};
        struct map_entry *entry = map_entry(&election->by_pair, (const char *)pair, sizeof pair);
        struct ballot *ballot = entry->value;
        if (!ballot) {
            entry->value = ballot = NEW(election->hierarchy->arena, struct ballot);
            *ballot = (struct ballot){pair[0], pair[1]};
            PUSH(election->hierarchy->arena, election->ballots, ballot);
        }
        ballot->votes += ballot->roles & 1U << role ? 0 : weight;
        ballot->roles |= 1U << role;
        ballot->by_wire |= weight > VOTES_OF_ONE_WIRE;
    }
}

static void cast_votes(struct election *election, struct stream_end *end)
{
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        enum wire_role role = weights[i].role;
        struct slice wire = end->wires[role];
        if (!wire.net || end->writes == wire_goes_forward(role))
            continue;
        /* Flags travel at either end of the data. */
        struct operand middle = net_bit(wire.net, wire.low + (wire.bits - 1) / 2);
        struct source_bit source = trace(election->hierarchy, middle);
        if (source.kind == SOURCE_PIN) {
            vote_for(election, end, role, (struct slice){source.at.net, source.at.bit, 1},
                     weights[i].by_wire);
        } else if (source.kind != SOURCE_NONE && source.kind != SOURCE_CONSTANT) {
            /* A register may depend on any stream, so only what is moved into it counts. */
            struct cone cone =
                cone_of(election->hierarchy, middle, 1,
                        role == WIRE_DATA ? CONE_THROUGH_REGISTERS | CONE_OF_VALUES : 0);
            EACH (pin, cone.pins)
                vote_for(election, end, role, *pin, weights[i].by_logic);
        }
    }
}

/* Among the readers of one writer, one that can hold it up comes before any that only listens. */
static int claim_of(const struct stream_end *reader)
{
    return reader->votes +
           (reader->wires[WIRE_READY].net && reader->votes > VOTES_OF_ONE_WIRE ? 100 : 0);
}

void link_streams(struct hierarchy *hierarchy, struct stream_ends ends)
{
    struct election election = {hierarchy, {.arena = hierarchy->arena}};
    EACH (end, ends)
        cast_votes(&election, *end);
    EACH (ballot, election.ballots) {
        if ((*ballot)->votes > (*ballot)->reader->votes) {
            (*ballot)->reader->votes = (*ballot)->votes;
            (*ballot)->reader->peer = (*ballot)->writer;
        }
    }
    EACH (end, ends) {
        struct stream_end *writer = (*end)->writes ? NULL : (*end)->peer;
        if (writer && (!writer->peer || claim_of(*end) > claim_of(writer->peer))) {
            writer->votes = (*end)->votes;
            writer->peer = *end;
        }
    }
    /* A reader that has lost its writer to another goes to a free one that it has a wire to. */
    EACH (each, election.ballots) {
        const struct ballot *ballot = *each;
        if (ballot->votes > VOTES_OF_ONE_WIRE && !ballot->writer->peer &&
            ballot->reader->peer->peer != ballot->reader && ballot->by_wire) {
            ballot->reader->peer = ballot->writer;
            ballot->writer->peer = ballot->reader;
            ballot->reader->votes = ballot->writer->votes = ballot->votes;
        }
    }
}
