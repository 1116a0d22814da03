/* Clocks, resets and control pins. What a top level does with one beats what its name suggests. */
#include "rtl/netlist/trace.h"
#include "sim/measure/trial.h"

enum {
    WIDEST_TIED = 63
};

struct side_facts side_facts_of(const struct comparison *c, const struct settings *tied,
                                const struct element *module, struct instance *instance)
{
    struct side_facts facts = {tied, module, instance ? c->top->hierarchy : NULL, instance};
    if (instance)
        facts.clocking =
            instance->parent ? clocking_of(facts.hierarchy, instance) : c->top->clocking;
    return facts;
}

static int64_t constant_on(const struct side_facts *facts, struct net *pin)
{
    int64_t value =
        pin && pin->owner->parent && pin->bits > 0 && pin->bits <= WIDEST_TIED ? 0 : UNKNOWN;
    for (int64_t bit = 0; value != UNKNOWN && bit < pin->bits; bit++) {
        struct source_bit source = trace(facts->hierarchy, net_bit(pin, bit));
        value = source.kind == SOURCE_CONSTANT && source.value != UNKNOWN
                    ? value | (int64_t)source.value << bit
                    : UNKNOWN;
    }
    return value;
}

static struct side_pin role_of(const struct side_facts *facts, const char *name, int64_t bits,
                               bool *is_active_low)
{
    struct net *net =
        facts->instance ? instance_pin(facts->hierarchy, facts->instance, name) : NULL;
    int64_t clocks = 0;
    EACH (known, facts->clocking) {
        *is_active_low = known->is_reset && known->is_active_low;
        /* Alone, a module's clocks are tied together. */
        if (net && known->pin == net)
            return (struct side_pin){known->is_reset ? SIDE_RESET : SIDE_CLOCK,
                                     .value = facts->instance->parent ? 0 : clocks % MOST_CLOCKS};
        clocks += !known->is_reset;
    }
    *is_active_low = false;
    const struct setting *tied = facts->tied ? settings_find(facts->tied, name) : NULL;
    int64_t constant = constant_on(facts, net);
    if (constant != UNKNOWN || (tied && value_is_number(&tied->value)))
        return (struct side_pin){SIDE_TIED,
                                 .value = constant != UNKNOWN ? constant : tied->value.integer};
    if (seems_clock(facts->module, name, bits))
        return (struct side_pin){SIDE_CLOCK};
    if (str_ends_with(name, "strb") || str_ends_with(name, "STRB"))
        return (struct side_pin){SIDE_TIED, .value = -1};
    bool is_reset = seems_reset(facts->module, name, bits);
    *is_active_low = is_reset && is_named_active_low(name);
    return (struct side_pin){is_reset ? SIDE_RESET : SIDE_CONTROL};
}

void trial_add_side_pin(struct arena *arena, struct trial *trial, const struct side_facts *facts,
                        const char *name, struct wires wires)
{
    bool is_active_low;
    struct side_pin pin =
        role_of(facts, name, wires.count == 1 ? wires.items->bits : UNKNOWN, &is_active_low);
    pin.wires = wires;
    EACH (wire, wires)
        wire->is_active_low = is_active_low;
    if (pin.kind == SIDE_CONTROL && !trial->control_pin)
        trial->control_pin = name;
    if (pin.kind == SIDE_CONTROL && !trial->caveat)
        trial->caveat = str_format(arena, "may wait for its control pin '%s'; %s", name,
                                   trial_tie_advice(trial));
    PUSH(arena, trial->design.side_pins, pin);
}
