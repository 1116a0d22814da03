/* libhwgate: repairing a graph, and choosing a FINN model's folding. The conventions are those of
 * hwgate.h. Neither writes a file: hwgate_write_file does that. */
#ifndef HWGATE_FIX_H
#define HWGATE_FIX_H

#include <stdint.h>

#include "hwgate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Repairing */

/* Gives the check of the repaired graph, so its findings are those that are left. */
HWGATE_API hwgate_result *hwgate_fix_file(const char *path, const hwgate_options *options);

struct hwgate_change {
    const struct hwgate_edit *edit;
    const char *old_value; /* NULL if the key is new */
    const char *rule;      /* of the finding that it answers */
};

struct hwgate_repair {
    const char *file; /* that the text replaces: the graph's, or the folding's. NULL if it is new */
    const char *text; /* of `size` bytes */
    size_t size;
    const char *diff; /* in the unified format; empty if nothing changes */
    size_t change_count;
    const struct hwgate_change *const *changes;
};

/* NULL unless the result is of hwgate_fix_file, and that had no trouble. */
HWGATE_API const struct hwgate_repair *hwgate_result_repair(const hwgate_result *result);

/* Folding */

/* The options must set a target rate, or HWGATE_BOARD or HWGATE_BUDGET. Gives the check of the
 * model with the folding that it chose. If none meets the request, the status is HWGATE_FAILED. */
HWGATE_API hwgate_result *hwgate_fold_file(const char *path, const hwgate_options *options);

enum hwgate_resource {
    HWGATE_LUT,
    HWGATE_BRAM18,
    HWGATE_DSP,
    HWGATE_URAM,
    HWGATE_RESOURCE_COUNT
};

struct hwgate_folded_layer {
    const char *node;
    int64_t pe, simd, parallel_window; /* each -1 if the layer has none to choose */
    int64_t cycles;                    /* per frame; -1 if they are not known */
    int64_t estimate[HWGATE_RESOURCE_COUNT];
    int64_t fifo_bits; /* on its ports */
};

struct hwgate_folding {
    const char *refusal; /* why no folding meets the request, and then all else is zero; or NULL */
    const char *text;    /* of the folding file */
    int64_t cycles_per_frame;
    int64_t cost; /* the estimate, weighed as LUTs */
    int64_t
        estimate[HWGATE_RESOURCE_COUNT]; /* by FINN's formulas: with converters, without FIFOs */
    int64_t converter_count, converter_luts, fifo_bits;
    size_t layer_count;
    const struct hwgate_folded_layer *const *layers;
};

/* NULL unless the result is of hwgate_fold_file, and that had no trouble. */
HWGATE_API const struct hwgate_folding *hwgate_result_folding(const hwgate_result *result);

#ifdef __cplusplus
}
#endif

#endif
