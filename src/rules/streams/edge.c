/* What the comparisons of an edge's two ends share. */
#include "rules/checker.h"

bool feedback_of(const struct node *node, struct edge *edge)
{
    const struct loop_body *body = node->hardware.body;
    if (!body || body->iterations <= 1 || !body->entry || !body->exit)
        return false;
    *edge = (struct edge){body->exit, body->entry, node};
    return true;
}

struct finding *report_edge(struct checker *c, enum rule rule, struct edge edge, struct loc loc,
                            const char *read, const char *written)
{
    const struct node *reader = edge.to->node, *writer = edge.from->node;
    struct finding *finding =
        edge.loop ? REPORT(c, rule, edge.loop, loc,
                           "in the body of '%s', '%s' reads %s but '%s' feeds back %s",
                           edge.loop->label, reader->label, read, writer->label, written)
                  : REPORT(c, rule, NULL, loc, "'%s' reads %s but '%s' writes %s", reader->label,
                           read, writer->label, written);
    finding_add_node(finding, reader);
    finding_add_node(finding, writer);
    if (!edge.loop)
        finding_mark_edge(finding, edge.to);
    return finding;
}

struct finding *report_element_count(struct checker *c, struct edge edge)
{
    int64_t read = shape_count_from(&edge.to->shape, 0),
            written = shape_count_from(&edge.from->shape, 0);
    if (!counts_differ(read, written))
        return NULL;
    return report_edge(c, RULE_ELEMENT_COUNT, edge, edge.to->shape.loc,
                       str_format(c->arena, "%" PRId64 " elements per frame", read),
                       str_format(c->arena, "%" PRId64, written));
}
