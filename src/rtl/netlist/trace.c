#include "rtl/netlist/trace.h"

#include "rtl/netlist/bit_runs.h"
#include "rtl/netlist/drives.h"

bool same_bit(struct operand a, struct operand b)
{
    return a.net == b.net && a.bit == b.bit &&
           (a.net || (a.expression == b.expression && a.scope == b.scope && a.turn == b.turn));
}

/* A drive counts only where there is none of a higher rank. */
enum rank {
    RANK_NONE,
    RANK_DEFAULT,
    RANK_UNREADABLE,
    RANK_POSSIBLE,
    RANK_LIKELY,
    RANK_CERTAIN
};

static enum rank rank_of(const struct drive *drive, const struct net *start)
{
    const struct net *pin = drive->from.net;
    switch (drive->kind) {
    case DRIVE_UNDIRECTED:
        return pin == start || pin->direction == DIRECTION_IN ? RANK_NONE
               : pin->direction != DIRECTION_OUT              ? RANK_POSSIBLE
               : pin->is_guess                                ? RANK_LIKELY
                                                              : RANK_CERTAIN;
    case DRIVE_UNREADABLE:
        return RANK_UNREADABLE;
    case DRIVE_DEFAULT:
        return RANK_DEFAULT;
    default:
        return RANK_CERTAIN;
    }
}

/* The one drive that makes the bit a wire. Otherwise NULL, and the source says what it is. */
static const struct drive *wire_into(struct source_bit *source, const struct net *start)
{
    const struct net *net = source->at.net;
    const int64_t bit = source->at.bit;
    const struct drive *best = NULL;
    size_t below = drives_below(net, bit + 1);
    bool has_rival = false, conflicts = false;
    if (below < net->drives.count)
        source->length = smaller_of(source->length, net->drives.items[below].low - bit);
    EACH_DRIVE(drive, net, bit, 1)
    {
        enum rank rank = rank_of(drive, start), best_rank = best ? rank_of(best, start) : RANK_NONE;
        source->length = smaller_of(source->length, drive->low + drive->length - bit);
        if (rank > best_rank) {
            best = drive;
            has_rival = conflicts = false;
        } else if (best && rank == RANK_CERTAIN) {
            has_rival = true;
            conflicts |= !drive->word && !best->word &&
                         (!drive->procedure || drive->procedure != best->procedure);
        }
    }
    if (!best)
        return NULL;
    if (conflicts || (!source->place && !element_is(best->place, "port")))
        source->place = best->place;
    source->kind = conflicts                                              ? SOURCE_SEVERAL
                   : best->kind == DRIVE_REGISTER                         ? SOURCE_REGISTER
                   : best->kind == DRIVE_MISFIT                           ? SOURCE_MISFIT
                   : best->kind == DRIVE_UNREADABLE                       ? SOURCE_UNREADABLE
                   : has_rival || best->word || best->kind == DRIVE_LOGIC ? SOURCE_LOGIC
                                                                          : SOURCE_NONE;
    return source->kind == SOURCE_NONE ? best : NULL;
}

static bool ends_trace(const struct net *net, bool at_blocks)
{
    const struct instance *owner = net->owner;
    if (!net->direction || owner->is_interface)
        return false;
    if (!owner->parent)
        return net->direction != DIRECTION_OUT;
    return (owner->is_block && at_blocks) || (owner->is_opaque && net->direction != DIRECTION_IN);
}

static struct source_bit trace_from(struct hierarchy *hierarchy, struct operand operand,
                                    bool at_blocks)
{
    const struct net *start = operand.net;
    struct source_bit source = {.at = operand, .length = ALL_BITS};
    struct operand landmark = {0}; /* Brent's way to find a loop of assignments */
    for (size_t steps = 1;; steps++) {
        struct bit_run part = select_bits(hierarchy, source.at);
        source.at = part.from;
        source.length = smaller_of(source.length, part.length);
        source.is_inverted ^= part.is_inverted;
        source.is_resized |= part.is_resized;
        if (part.kind != SELECTS_NET) {
            source.kind = part.kind == SELECTS_CONSTANT ? SOURCE_CONSTANT
                          : part.kind == SELECTS_MISFIT ? SOURCE_MISFIT
                                                        : SOURCE_LOGIC;
            source.value = part.value == UNKNOWN ? part.value : part.value ^ source.is_inverted;
            return source;
        }
        const struct net *net = source.at.net;
        source.length = smaller_of(source.length, larger_of(net->bits - source.at.bit, 1));
        bool is_start = steps == 1 && start && !(pin_drives(net) && ends_trace(net, false));
        if (net->bits == UNKNOWN || (!is_start && ends_trace(net, at_blocks))) {
            source.kind = net->bits == UNKNOWN ? SOURCE_LOGIC : SOURCE_PIN;
            return source;
        }
        if (same_bit(source.at, landmark))
            return source;
        if ((steps & (steps - 1)) == 0)
            landmark = source.at;

        const struct drive *wire = wire_into(&source, start);
        if (!wire)
            return source;
        source.is_reversed |= net->layout.is_unpacked && wire->length < net->bits &&
                              wire->from.bit == net->bits - wire->low - wire->length &&
                              wire->from.bit != wire->low;
        source.is_resized |=
            wire->from.net && wire->from.net->direction == DIRECTION_OUT &&
            !wire->from.net->is_member &&
            expression_bits(hierarchy, wire->from.net->wires) < wire->from.net->bits;
        int64_t offset = source.at.bit - wire->low;
        source.at = wire->from;
        source.at.bit += offset;
    }
}

struct source_bit trace(struct hierarchy *hierarchy, struct operand operand)
{
    return trace_from(hierarchy, operand, true);
}

struct source_bit trace_deep(struct hierarchy *hierarchy, struct operand operand)
{
    return trace_from(hierarchy, operand, false);
}
