#ifndef HWGATE_API_OPTIONS_H
#define HWGATE_API_OPTIONS_H

#include "hwgate/hwgate.h"
#include "verilator/cross_check.h"

struct hwgate_options {
    struct guard guard;
    struct arena arena;
    unsigned passes; /* 0 for all */
    unsigned profiles;
    bool skips_cross_check;
    struct verilator verilator; /* zero where the default applies */
    LIST(struct rtl_input) rtl;
    const char *top_file, *folding_file;
    bool skips_deadlocks, sizes_fifos, simulates;
    uint32_t frames;
};

/* How to run Verilator, with the defaults filled in. */
struct verilator options_verilator(const hwgate_options *options);

#endif
