#include "dialects/finn/fold/estimates.h"

#include <stdlib.h>
#include <strings.h>

/* FINN's own shares. The rest goes to the shell and to routing. */
enum {
    USABLE_LUT_PERCENT = 70,
    USABLE_PERCENT = 80
};

const struct resources resource_prices = {{1, 369, 133, 2400}};
const char *const resource_names[] = {"lut", "bram18", "dsp", "uram", NULL};

/* Whole devices. */
static const struct board {
    const char *name;
    struct resources device;
} boards[] = {
    {"Pynq-Z1", {{53200, 280, 220, 0}}},   {"Pynq-Z2", {{53200, 280, 220, 0}}},
    {"Ultra96", {{70560, 432, 360, 0}}},   {"ZCU104", {{230400, 624, 1728, 96}}},
    {"ZCU102", {{274080, 1824, 2520, 0}}}, {"U250", {{1728000, 5376, 12288, 1280}}},
};

static struct resources usable_share(struct arena *arena, const char *name)
{
    const char *names[COUNT_OF(boards) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(boards); i++) {
        names[i] = boards[i].name;
        if (strcasecmp(name, names[i]) != 0)
            continue;
        struct resources share = boards[i].device;
        for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
            share.of[r] =
                share.of[r] * (r == HWGATE_LUT ? USABLE_LUT_PERCENT : USABLE_PERCENT) / 100;
        return share;
    }
    guard_fail(arena->guard, "--board: unknown board '%s'; use %s, or give --budget", name,
               str_alternatives(arena, names));
}

static void read_limit(struct arena *arena, const char *text, struct resources *budget)
{
    for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++) {
        const char *digits = str_after(str_after(text, resource_names[r]), "=");
        int count;
        if (str_equal(str_read_index(digits, &count), "")) {
            budget->of[r] = count;
            return;
        }
    }
    guard_fail(arena->guard, "--budget: '%s' is not NAME=COUNT, where the name is %s", text,
               str_alternatives(arena, resource_names));
}

struct resources budget_of(struct arena *arena, const struct folding_request *request)
{
    struct resources budget = {{UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}};
    if (request->board)
        budget = usable_share(arena, request->board);
    for (const char *at = request->budget; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL)
        read_limit(arena, str_copy(arena, at, strcspn(at, ",")), &budget);
    return budget;
}
