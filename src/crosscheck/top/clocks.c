#include "crosscheck/top/clocks.h"

enum use_kind {
    USE_CLOCK,
    USE_RESET_HIGH, /* as seen from the source */
    USE_RESET_LOW,
    USE_COUNT
};

/* A pin of a block that takes its clock or its reset from some source. */
struct pin_use {
    struct clocking_pin pin;
    struct source_bit source;
    enum use_kind kind;
    struct tally *tally;
};

/* Of one source. */
struct tally {
    size_t counts[USE_COUNT];
    struct net *example[USE_COUNT];
    struct finding *finding;
    int state; /* of a synchroniser while its own reset is active; else UNKNOWN */
    bool is_listed;
};

/* The input of a black box with two pins, such as BUFG; or NULL. */
static struct net *buffered_clock(struct source_bit source)
{
    const struct instance *owner = source.kind == SOURCE_PIN ? source.at.net->owner : NULL;
    if (!owner || !owner->is_opaque || owner->pins.count != 2 ||
        !strcasestr(owner->module_name, "buf"))
        return NULL;
    return owner->pins.items[owner->pins.items[0] == source.at.net];
}

static struct net *gated_clock(struct top_context *top, struct source_bit source)
{
    struct net *clock = NULL;
    if (source.kind != SOURCE_LOGIC)
        return NULL;
    struct cone cone = cone_of(top->hierarchy, source.at, 1, CONE_THROUGH_BLOCKS);
    EACH (pin, cone.pins) {
        if (clock && clock != pin->net && is_named_like_clock(pin->net->name))
            return NULL;
        clock = is_named_like_clock(pin->net->name) ? pin->net : clock;
    }
    return clock;
}

struct source_bit clock_source(struct top_context *top, struct net *pin)
{
    enum {
        MOST_BUFFERS = 8
    };
    struct source_bit source = trace_deep(top->hierarchy, net_bit(pin, 0));
    if (source.kind == SOURCE_NONE && pin->direction == DIRECTION_UNKNOWN)
        return (struct source_bit){SOURCE_PIN, net_bit(pin, 0)}; /* the black box makes it */
    for (int i = 0; i < MOST_BUFFERS; i++) {
        struct net *before = buffered_clock(source);
        before = before ? before : gated_clock(top, source);
        struct source_bit next = before ? trace_deep(top->hierarchy, net_bit(before, 0)) : source;
        if (!before || next.kind == SOURCE_NONE || same_bit(next.at, source.at))
            break;
        source = next;
    }
    return source;
}

static struct finding *report_use(struct top_context *top, const struct pin_use *use,
                                  enum rule rule, const char *message)
{
    struct net *pin = use->pin.pin;
    return top_report(top, rule, block_of(top, pin->owner)->node, pin->connection, "%s %s",
                      net_text(top->arena, pin), message);
}

static void check_constant(struct top_context *top, const struct pin_use *use)
{
    const struct block *block = block_of(top, use->pin.pin->owner);
    size_t clocks = 0;
    EACH (pin, block->clocking)
        clocks += !pin->is_reset;
    struct finding *finding = NULL;
    if (use->kind == USE_CLOCK && (use->pin.is_evident || clocks == 1))
        finding =
            report_use(top, use, RULE_TOP_DEAD_CLOCK, "is a clock, but is tied to a constant");
    else if (use->kind != USE_CLOCK && use->source.value == !use->pin.is_active_low)
        finding = report_use(top, use, RULE_TOP_STUCK_RESET,
                             use->pin.is_active_low ? "resets while it is low, and is tied to 0"
                                                    : "resets while it is high, and is tied to 1");
    /* Only its name says that a second reset resets the whole block. */
    if (finding && !use->pin.is_evident && block->clocking.count - clocks > 1)
        finding->severity = SEVERITY_WARNING;
}

static const char *source_name(const struct pin_use *use)
{
    return use->source.at.net ? use->source.at.net->name : "";
}

static bool is_misnamed(const struct pin_use *use)
{
    return use->kind == USE_CLOCK ? is_named_like_reset(source_name(use))
                                  : is_named_like_clock(source_name(use));
}

/* A net that is both a clock and a reset is what its name says, or else what most pins say. */
static bool is_swapped(const struct pin_use *use, size_t misnamed_in_block)
{
    const size_t *counts = use->tally->counts;
    size_t clocks = counts[USE_CLOCK], resets = counts[USE_RESET_HIGH] + counts[USE_RESET_LOW];
    if (is_misnamed(use))
        return (clocks && resets) || misnamed_in_block > 1;
    if (is_named_like_clock(source_name(use)) || is_named_like_reset(source_name(use)))
        return false;
    return use->kind == USE_CLOCK ? clocks < resets : resets <= clocks;
}

static const char *source_text(struct top_context *top, const struct pin_use *use)
{
    return use->source.at.net ? net_text(top->arena, use->source.at.net) : "logic";
}

static enum use_kind polarity_of(const struct pin_use *use)
{
    const size_t *counts = use->tally->counts;
    if (use->tally->state != UNKNOWN && counts[USE_RESET_HIGH] && counts[USE_RESET_LOW])
        return use->tally->state ? USE_RESET_HIGH : USE_RESET_LOW;
    if (counts[USE_RESET_HIGH] && counts[USE_RESET_LOW] && is_named_like_reset(source_name(use)))
        return is_named_active_low(source_name(use)) ? USE_RESET_LOW : USE_RESET_HIGH;
    return counts[USE_RESET_LOW] > counts[USE_RESET_HIGH] ? USE_RESET_LOW : USE_RESET_HIGH;
}

static void check_polarity(struct top_context *top, const struct pin_use *use)
{
    struct tally *tally = use->tally;
    enum use_kind right = polarity_of(use);
    const struct node *node = block_of(top, use->pin.pin->owner)->node;
    const char *level = use->kind == USE_RESET_LOW ? "low" : "high";
    bool is_high = right == USE_RESET_HIGH;
    const char *doubt = NULL; /* why the level that all agree on may be the wrong one */
    if (use->source.kind == SOURCE_PIN && !use->source.at.net->owner->parent && is_high &&
        is_named_active_low(source_name(use)))
        doubt = "that name says low";
    if (tally->state == !is_high)
        doubt = "that register has the other level during its own reset";
    if (use->kind == right && !doubt)
        return;
    if (tally->finding) {
        if (node)
            finding_add_node(tally->finding, node);
        return;
    }
    tally->finding = report_use(
        top, use, RULE_TOP_RESET_POLARITY,
        use->kind == right
            ? str_format(top->arena, "is in reset while %s is %s, though %s", source_text(top, use),
                         level, doubt)
            : str_format(top->arena, "is in reset while %s is %s, and %s while it is %s",
                         source_text(top, use), level, net_text(top->arena, tally->example[right]),
                         right == USE_RESET_LOW ? "low" : "high"));
    finding_help(tally->finding, "invert the reset for the blocks that need it");
    if (use->kind == right)
        tally->finding->severity = SEVERITY_WARNING;
}

/* For those who run the top level, and for gates that take the reset. */
static void publish(struct top_context *top, const struct pin_use *use)
{
    struct net *net = use->source.at.net;
    bool is_low = use->kind != USE_CLOCK && polarity_of(use) == USE_RESET_LOW;
    if (!net || use->tally->is_listed)
        return;
    use->tally->is_listed = true;
    if (use->kind != USE_CLOCK)
        entry_for(&top->resets, net, use->source.at.bit)->mark = is_low ? 1 : 2;
    if (use->source.kind == SOURCE_PIN && !net->owner->parent)
        PUSH(top->arena, top->level->clocking,
             (struct clocking_pin){net, use->kind != USE_CLOCK, is_low, use->pin.is_evident});
}

/* The inputs that reach the blocks only by way of a synchroniser or a gate. */
static void publish_other_inputs(struct top_context *top)
{
    struct clocking *known = &top->level->clocking;
    EACH (each, top->hierarchy->top->pins) {
        struct net *pin = *each;
        bool is_reset = is_named_like_reset(pin->name);
        bool is_new = pin->direction == DIRECTION_IN && pin->bits == 1 &&
                      (is_reset || is_named_like_clock(pin->name));
        for (size_t i = 0; is_new && i < known->count; i++)
            is_new = known->items[i].pin != pin;
        if (is_new)
            PUSH(top->arena, *known,
                 (struct clocking_pin){pin, is_reset, is_named_active_low(pin->name)});
    }
}

struct uses {
    struct pin_use *items;
    size_t count, capacity;
};

static void add_uses(struct top_context *top, const struct block *block, struct map *tallies,
                     struct uses *uses)
{
    EACH (pin, block->clocking) {
        struct pin_use use = {*pin, pin->is_reset ? trace_deep(top->hierarchy, net_bit(pin->pin, 0))
                                                  : clock_source(top, pin->pin)};
        use.kind = !pin->is_reset                                 ? USE_CLOCK
                   : pin->is_active_low != use.source.is_inverted ? USE_RESET_LOW
                                                                  : USE_RESET_HIGH;
        if (use.source.kind == SOURCE_CONSTANT)
            check_constant(top, &use);
        /* One that nothing drives is reported as any other pin is. */
        if (use.source.kind != SOURCE_PIN && !source_is_logic(use.source))
            continue;
        struct operand at = use.source.at;
        struct map_entry *entry = at.net ? entry_for(tallies, at.net, at.bit)
                                         : entry_for(tallies, at.expression, (int64_t)at.scope->id);
        use.tally = entry->value = entry->value ? entry->value : NEW(top->arena, struct tally);
        use.tally->state =
            use.source.kind == SOURCE_REGISTER ? state_in_reset(top->hierarchy, at) : (int)UNKNOWN;
        if (use.tally->counts[use.kind]++ == 0)
            use.tally->example[use.kind] = pin->pin;
        PUSH(top->arena, *uses, use);
    }
}

void check_clocks_and_resets(struct top_context *top)
{
    struct map tallies = {.arena = top->arena};
    struct uses uses = {0};
    EACH (instance, top->hierarchy->instances) {
        struct block *block = block_of(top, *instance);
        if (block->is_on_a_stream) {
            block->clocking = clocking_of(top->hierarchy, *instance);
            add_uses(top, block, &tallies, &uses);
        }
    }

    size_t *misnamed = NEW_ARRAY(top->arena, size_t, top->hierarchy->instances.count);
    EACH (use, uses)
        misnamed[use->pin.pin->owner->id] += is_misnamed(use);
    EACH (use, uses) {
        struct block *block = block_of(top, use->pin.pin->owner);
        if (!is_swapped(use, misnamed[use->pin.pin->owner->id])) {
            if (use->kind != USE_CLOCK)
                check_polarity(top, use);
            publish(top, use);
        } else if (!block->has_wrong_clock) {
            block->has_wrong_clock = holds_off(
                top->c->doubts,
                report_use(
                    top, use, use->kind == USE_CLOCK ? RULE_TOP_DEAD_CLOCK : RULE_TOP_STUCK_RESET,
                    str_format(top->arena,
                               use->kind == USE_CLOCK ? "is a clock, but is wired to a reset, %s"
                                                      : "is a reset, but is wired to a clock, %s",
                               source_text(top, use))),
                CHECK_CLOCKS, block->node);
        }
    }
    publish_other_inputs(top);
}
