/* The model stays within the limits that it sets itself, or that --profile oxfuse sets. */
#include "rules/checker.h"

static const int64_t oxfuse_limits[LIMIT_COUNT] = {[LIMIT_VALUES] = 100000,
                                                   [LIMIT_RANK] = 8,
                                                   [LIMIT_TENSOR_ELEMENTS] = INT64_C(1) << 28,
                                                   [LIMIT_TOTAL_ELEMENTS] = INT64_C(1) << 29,
                                                   [LIMIT_FILE_BYTES] = INT64_C(64) << 20};

struct tally {
    struct checker *c;
    int64_t most[LIMIT_COUNT];
    int64_t values, elements;
};

/* The port is NULL for the file as a whole. */
static void report_excess(const struct tally *t, enum limit limit, const struct port *port,
                          const char *verb, int64_t amount, const char *noun)
{
    struct checker *c = t->c;
    const struct model *model = c->graph->model;
    const char *subject =
        port ? str_format(c->arena, "'%s' of '%s'", port->name, port->node->label) : "the file";
    struct finding *finding = REPORT(c, RULE_LIMIT_EXCEEDED, port ? port->node : NULL,
                                     port ? port->loc : model->limits[limit].loc,
                                     "%s %s %" PRId64 " %s, but the limit is %" PRId64, subject,
                                     verb, amount, noun, t->most[limit]);
    finding_help(finding, "%s sets it; '%s' under the graph's 'limits' changes it",
                 model->limits[limit].most ? "the graph" : "--profile oxfuse", limit_names[limit]);
}

static void count_value(struct tally *t, const struct port *port)
{
    if (t->values++ == t->most[LIMIT_VALUES])
        report_excess(t, LIMIT_VALUES, port, "brings the model to", t->values, "values");
    if (port->shape.dims && port->shape.rank > t->most[LIMIT_RANK])
        report_excess(t, LIMIT_RANK, port, "has", port->shape.rank, "dimensions");

    int64_t count = shape_count_from(&port->shape, 0), before = t->elements;
    if (count > t->most[LIMIT_TENSOR_ELEMENTS]) {
        report_excess(t, LIMIT_TENSOR_ELEMENTS, port, "has", count, "elements");
        return;
    }
    t->elements += smaller_of(larger_of(count, 0), INT64_MAX - before);
    if (before <= t->most[LIMIT_TOTAL_ELEMENTS] && t->elements > t->most[LIMIT_TOTAL_ELEMENTS])
        report_excess(t, LIMIT_TOTAL_ELEMENTS, port, "brings the model to", t->elements,
                      "elements");
}

void check_limits(struct checker *c)
{
    if (c->graph->index > 0)
        return; /* they are counted with the main graph */
    const struct model *model = c->graph->model;
    struct tally t = {c};
    bool has_limits = false;
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        t.most[i] = model->limits[i].most          ? model->limits[i].most
                    : c->profiles & PROFILE_OXFUSE ? oxfuse_limits[i]
                                                   : INT64_MAX;
        has_limits |= t.most[i] != INT64_MAX;
    }
    if (!has_limits)
        return;
    if ((int64_t)model->file_bytes > t.most[LIMIT_FILE_BYTES])
        report_excess(&t, LIMIT_FILE_BYTES, NULL, "has", (int64_t)model->file_bytes, "bytes");
    EACH (graph, model->graphs)
        EACH_NODE (node, *graph)
            EACH_PORT (port, node)
                if (port_is_tensor(port) && !port->from.text && !node_is(node, OP_OUTPUT))
                    count_value(&t, port);
}
