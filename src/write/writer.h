/* What the parts of the native writer share. */
#ifndef HWGATE_WRITE_WRITER_H
#define HWGATE_WRITE_WRITER_H

#include "ir/report.h"
#include "write/yaml_out.h"

typedef LIST(const struct finding *) defect_list;

struct writer {
    struct arena *arena;
    struct yaml_out out;
    const struct model *model;
    defect_list *defects; /* by the position of their first node; last, those with none */
    const char **handles; /* by position: what edges call the node; may be NULL */
};

/* defects.c */

/* Takes the findings from the first onwards, which the written graph could not give of itself. */
void collect_defects(struct writer *w, const struct findings *findings, size_t first);

/* Those of a node, or for NULL of the main graph. */
const defect_list *defects_of(const struct writer *w, const struct node *node);

/* Writes them as items of a list. */
void write_defects(struct writer *w, const defect_list *defects);

/* tensors.c */

/* The entries of a port's mapping, but for its producer. */
void write_tensor(struct yaml_out *out, const struct port *port);

/* Whether all of those would say "?". */
bool tensor_is_unknown(const struct port *port);

/* Writes the entries whose keys are not yet in `keys`, and adds them there. */
void write_settings(struct yaml_out *out, const struct settings *settings, struct map *keys);

/* model.c */

/* Writes a model that came from another format. */
void write_model(struct writer *w);

/* copy.c */

/* Writes a native file again, so that keys which hwgate has no use for are kept. With is_folded,
 * the layers' parameters are taken from the model. */
void write_copy(struct writer *w, struct sources *sources, bool is_folded);

#endif
