#include "rtl/netlist/slice.h"

#include <inttypes.h>

const char *slice_select(struct arena *arena, struct slice slice)
{
    const struct net *net = slice.net;
    int64_t left = net->bits - 1, right = 0;
    if (slice.bits >= net->bits)
        return "";
    if (!net->owner->is_black_box)
        type_bounds(net->type, &left, &right);
    int64_t least = smaller_of(left, right), most = larger_of(left, right);
    int64_t item = larger_of(net->bits / (most - least + 1), 1);
    int64_t first = slice.low / item, last = (slice.low + slice.bits - 1) / item;
    /* A packed range has its right end lowest, and an unpacked one its least index. */
    int64_t low = net->layout.ascends ? most - last : least + first;
    int64_t high = net->layout.ascends ? most - first : least + last;
    if (low == high)
        return str_format(arena, "[%" PRId64 "]", low);
    return str_format(arena, "[%" PRId64 ":%" PRId64 "]", left < right ? low : high,
                      left < right ? high : low);
}
