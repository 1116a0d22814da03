/* The data types of the netlist: their sizes, and the parts that a select picks. */
#ifndef HWGATE_RTL_NETLIST_TYPES_H
#define HWGATE_RTL_NETLIST_TYPES_H

#include "base/arith.h"
#include "rtl/netlist/netlist.h"

/* The type of a variable or an expression, past typedefs and enumerations. May be NULL. */
const struct element *type_of(const struct netlist *netlist, const struct element *typed);

bool type_is_array(const struct element *type);
const struct element *array_item_type(const struct netlist *netlist, const struct element *array);

/* The bounds of an array or a vector, as declared. */
bool type_bounds(const struct element *type, int64_t *left, int64_t *right);

/* How many indices lie between those bounds, or UNKNOWN. */
int64_t type_length(const struct element *type);

/* A port or a wire: lanes of so many bits. Both are UNKNOWN for a type that is not bits. */
struct layout {
    int64_t lanes, width;
    bool is_array; /* false for a plain vector, whose bits say nothing about lanes */
    bool is_unpacked;
    bool ascends;      /* a packed range such as [0:3], whose lowest bit has the highest index */
    bool lanes_ascend; /* an array of either kind, declared as [0:3] or [4] */
    bool is_signed;    /* each lane is */
    const struct element *lane_type; /* NULL for a part of a vector */
};

struct layout type_layout(const struct netlist *netlist, const struct element *type);

static inline struct layout layout_of(const struct netlist *netlist, const struct element *typed)
{
    return type_layout(netlist, type_of(netlist, typed));
}

static inline int64_t layout_bits(struct layout layout)
{
    return count_mul(layout.lanes, layout.width);
}

/* "4 x 8 bits", or "32 bits". */
const char *layout_text(struct arena *arena, struct layout layout);

/* A part of a variable. Bits count from the least significant, and in an unpacked array from the
 * lowest index. */
struct part {
    const struct element *type; /* NULL once it is a range, from which nothing more is selected */
    int64_t offset;
    struct layout layout;
};

struct part part_of_whole(const struct netlist *netlist, const struct element *variable);

/* Each narrows the part, or returns false if it has no such index, range or member. */
bool part_select_index(const struct netlist *netlist, struct part *part, int64_t index);
bool part_select_range(const struct netlist *netlist, struct part *part, int64_t left,
                       int64_t right);
bool part_select_member(const struct netlist *netlist, struct part *part, const char *name);

struct struct_field {
    const char *name; /* "header.length" for one of an inner structure */
    int64_t bits;
};

struct struct_fields {
    struct struct_field *items;
    size_t count, capacity;
};

/* The fields of a structure from the most significant, with inner structures opened. Empty for any
 * other type. */
struct struct_fields type_fields(struct arena *arena, const struct netlist *netlist,
                                 const struct element *type);

#endif
