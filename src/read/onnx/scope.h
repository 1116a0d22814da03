/* The tensor names of each ONNX graph, and those that a subgraph takes from the graphs around it.
 */
#ifndef HWGATE_READ_ONNX_SCOPE_H
#define HWGATE_READ_ONNX_SCOPE_H

#include "ir/report.h"
#include "read/onnx/model.h"

/* All that one graph says about a name. */
struct onnx_name {
    const struct onnx_value_info *info;
    struct onnx_tensor *initializer;
    const char *datatype;
    bool is_defined; /* by the graph itself, or as a capture */
    struct port *producer;
};

/* The outer tensors that a node hands to its subgraphs, as its args capture_0 and so on. */
struct onnx_caller {
    struct onnx_scope *scope; /* the one that it is in */
    onnx_strings captures;
    struct map indices; /* of those, by name */
};

struct onnx_capture {
    const char *name;
    size_t index; /* among its caller's */
};

struct onnx_scope {
    const struct onnx_graph *source;
    struct map names;
    struct onnx_caller *caller;   /* may be NULL */
    struct onnx_caller **callers; /* by node; NULL for one with no subgraph */
    LIST(struct onnx_capture) captures;
};

/* One for each graph of the model. */
struct onnx_scope *onnx_scopes(struct arena *arena, const struct onnx_model *model);

/* Adds the name if it is new. */
struct onnx_name *onnx_name_in(struct onnx_scope *scope, const char *name);

#endif
