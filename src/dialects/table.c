#include "dialects/table.h"

#include "dialects/finn/dialect.h"
#include "dialects/hls4ml/dialect.h"
#include "dialects/mase/dialect.h"

static const struct dialect generic = {
    .name = "generic",
    .emitter = {.fork_advice = "put a node with 'op: fork' after it"},
};

const struct dialect *const all_dialects[] = {&generic, &mase_dialect, &finn_dialect,
                                              &hls4ml_dialect, NULL};
