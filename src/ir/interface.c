#include "ir/interface.h"

#include "base/arith.h"

const struct interface usual_interface = {.pins = (const struct word[PIN_ROLE_COUNT]){{0}}};

const char *const pin_role_names[PIN_ROLE_COUNT] = {"data", "exponent", "valid", "ready", "last",
                                                    "keep", "user",     "id",    "dest",  "clock"};

int64_t depth_in_beats(enum depth_unit unit, int64_t value, int64_t beat_bits)
{
    if (value < 0)
        return UNKNOWN;
    if (unit == DEPTH_ADDRESS_BITS)
        return value < 62 ? INT64_C(1) << value : UNKNOWN;
    if (unit == DEPTH_BYTES)
        return beat_bits > 0 ? value / ((beat_bits - 1) / 8 + 1) : UNKNOWN;
    return value;
}
