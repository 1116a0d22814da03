/* Each hardware node has its instance, of the right module, and each instance has a source. */
#ifndef HWGATE_CROSSCHECK_TOP_INSTANCES_H
#define HWGATE_CROSSCHECK_TOP_INSTANCES_H

#include "crosscheck/top/context.h"

/* Finds the nodes' instances, which become blocks, and checks their modules and parameters. */
void find_instances(struct top_context *top);

/* These two need to know which blocks are on streams. */
void check_spare_instances(struct top_context *top);
void check_black_boxes(struct top_context *top);

#endif
