/* Changes to a model that has been read and not yet derived. */
#ifndef HWGATE_FIX_SETTINGS_H
#define HWGATE_FIX_SETTINGS_H

#include "ir/report.h"

/* Applies a file of the model's own flow that sets many parameters at once. It is read
 * unless `text` gives it. */
void edit_by_folding(struct findings *findings, struct model *model, const char *path,
                     const struct bytes *text);

struct input_range {
    const char *name;
    struct stated_range range;
    bool may_be_absent; /* it is from a configuration file, which governs other graphs too */
};

/* Reads "NAME=LOW,HIGH", or fails through the arena's guard. */
struct input_range input_range_read(struct arena *arena, const char *text);

/* Gives an input of the main graph its real range, in place of any that it has. */
void edit_input_range(struct findings *findings, struct model *model,
                      const struct input_range *stated);

/* Sets a hardware parameter of the node with that name, to a value in YAML. Fails the check, and
 * changes nothing, if there is no one such node or the value cannot be parsed. */
void set_parameter(struct arena *arena, struct model *model, const char *node,
                   const char *parameter, const char *value);

#endif
