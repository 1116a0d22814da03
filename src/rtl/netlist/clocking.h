/* Which pins of a block are clocks and resets. What the block does with a pin beats its name. */
#ifndef HWGATE_RTL_NETLIST_CLOCKING_H
#define HWGATE_RTL_NETLIST_CLOCKING_H

#include "rtl/netlist/hierarchy.h"

struct clocking_pin {
    struct net *pin;
    bool is_reset;
    bool is_active_low;
    bool is_evident; /* from the block's registers, and not only from the name */
};

struct clocking {
    struct clocking_pin *items;
    size_t count, capacity;
};

/* Call mark_live_nets first. */
struct clocking clocking_of(struct hierarchy *hierarchy, struct instance *block);

/* The pin of the block that clocks a register within it, or NULL. */
struct net *clock_of_register(struct hierarchy *hierarchy, const struct drive *assignment);

/* What an asynchronous reset sets this bit of a register to: 0, 1, or UNKNOWN if there is none. */
int state_in_reset(struct hierarchy *hierarchy, struct operand bit);

/* clk, s_axis_aclk or clk_i, but not clk_en. */
bool is_named_like_clock(const char *name);

/* rst, aresetn or rst_ni, but not reset_done. */
bool is_named_like_reset(const char *name);
bool is_named_active_low(const char *name);

/* The same, but clk_sys or rst_pixel_n counts too, if it is one bit and no other input of the
 * module has such a plain name. */
bool seems_clock(const struct element *module, const char *input, int64_t bits);
bool seems_reset(const struct element *module, const char *input, int64_t bits);

#endif
