/* A depth-first search over the pins of blocks, each of which depends on the pins in its cone. */
#include "crosscheck/top/loops.h"

enum {
    PINS_SHOWN = 8
};

enum state {
    UNSEEN,
    ON_PATH,
    DONE
};

struct frame {
    struct slice pin;
    struct cone cone;
    size_t next;
};

struct search {
    struct top_context *top;
    struct map states;
    LIST(struct frame) path;
    bool *is_in_a_loop; /* by instance */
};

static size_t *state_of(struct search *search, struct slice pin)
{
    const int64_t key[] = {(int64_t)(intptr_t)pin.net, pin.low, pin.bits};
    return &map_entry(&search->states, (const char *)key, sizeof key)->mark;
}

static void enter(struct search *search, struct slice pin)
{
    struct frame frame = {pin};
    const struct instance *owner = pin.net->owner;
    if (pin_reads(pin.net) || (owner->parent && !owner->is_opaque))
        frame.cone = cone_of(search->top->hierarchy, net_bit(pin.net, pin.low), pin.bits, 0);
    *state_of(search, pin) = ON_PATH;
    PUSH(search->top->arena, search->path, frame);
}

static bool is_handshake(struct slice pin)
{
    EACH (end, pin.net->ends)
        if (slices_overlap((*end)->wires[WIRE_VALID], pin) ||
            slices_overlap((*end)->wires[WIRE_READY], pin))
            return true;
    return false;
}

/* The loop is the path from this pin on. Its blocks' other loops are the same mistake. */
static void report_loop(struct search *search, struct slice pin)
{
    struct top_context *top = search->top;
    const struct frame *last = &search->path.items[search->path.count - 1], *first = last;
    bool is_new = !search->is_in_a_loop[last->pin.net->owner->id],
         has_handshake = is_handshake(last->pin);
    while (is_new && (first->pin.net != pin.net || first->pin.low != pin.low ||
                      first->pin.bits != pin.bits)) {
        first--;
        is_new = !search->is_in_a_loop[first->pin.net->owner->id];
        has_handshake |= is_handshake(first->pin);
    }
    if (!is_new || !has_handshake)
        return;

    struct text pins = {.arena = top->arena};
    for (const struct frame *at = last; at > first && last - at < PINS_SHOWN; at--)
        text_addf(&pins, "%s%s", at == last ? "" : ", ", pin_text(top->arena, at->pin));
    struct finding *finding = top_report(
        top, RULE_TOP_COMBINATIONAL_LOOP, NULL, pin.net->connection,
        "%s depends on itself with no register, by way of %s%s", pin_text(top->arena, pin),
        text_string(&pins), last - first > PINS_SHOWN ? " and more" : "");
    finding_help(finding, "a valid must not wait for its ready; correct that block, or put a "
                          "register slice on the stream");
    for (const struct frame *at = first; at <= last; at++) {
        const struct instance *owner = at->pin.net->owner;
        search->is_in_a_loop[owner->id] = true;
        if (block_of(top, owner)->node)
            finding_add_node(finding, block_of(top, owner)->node);
    }
}

static void search_from(struct search *search, struct slice start)
{
    if (!start.net || *state_of(search, start) != UNSEEN)
        return;
    for (enter(search, start); search->path.count;) {
        struct frame *frame = &search->path.items[search->path.count - 1];
        if (frame->next == frame->cone.pins.count) {
            *state_of(search, frame->pin) = DONE;
            search->path.count--;
            continue;
        }
        struct slice pin = frame->cone.pins.items[frame->next++];
        if (*state_of(search, pin) == UNSEEN)
            enter(search, pin);
        else if (*state_of(search, pin) == ON_PATH)
            report_loop(search, pin);
    }
}

void check_combinational_loops(struct top_context *top)
{
    struct search search = {top,
                            {.arena = top->arena},
                            .is_in_a_loop =
                                NEW_ARRAY(top->arena, bool, top->hierarchy->instances.count)};
    /* A loop by way of a wrong wire is that wire's doing. */
    EACH (instance, top->hierarchy->instances) {
        const struct node *node = block_of(top, *instance)->node;
        search.is_in_a_loop[(*instance)->id] = node && top->is_reported[node->id];
    }
    EACH (hop, top->hops) {
        search_from(&search, hop->reader->wires[WIRE_VALID]);
        search_from(&search, hop->writer->wires[WIRE_READY]);
    }
}
