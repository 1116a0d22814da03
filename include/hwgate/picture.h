/* libhwgate: a picture of a checked graph. The conventions are those of hwgate.h. */
#ifndef HWGATE_PICTURE_H
#define HWGATE_PICTURE_H

#include "hwgate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* SVG and HTML are laid out by Graphviz's dot, which must be on PATH. */
enum hwgate_picture_format {
    HWGATE_PICTURE_DOT,
    HWGATE_PICTURE_SVG,
    HWGATE_PICTURE_HTML /* one page, with the findings, that needs no other file */
};

/* Draws the graph with its findings, its bottleneck and its FIFO depths. Graphviz has the time
 * limit and the cancel flag that the options give Verilator; they may be NULL.
 *
 * Returns a string to free(), or NULL. Then *trouble, unless that is NULL, says why: a string to
 * free(), or NULL if memory ran out. */
HWGATE_API char *hwgate_draw(const hwgate_result *result, enum hwgate_picture_format format,
                             const hwgate_options *options, char **trouble);

#ifdef __cplusplus
}
#endif

#endif
