/* MASE sizes a node's wire by multiplying every top-level parameter whose name contains
 * <node>_<PORT>_PARALLELISM_DIM. That takes in those of any node whose name ends with this one's.
 */
#include "dialects/mase/dialect.h"
#include "dialects/mase/naming.h"

#include <stdlib.h>

#include "ir/verilog_names.h"

struct named {
    const char *name; /* mangled */
    size_t size;
    const struct node *node;
    bool reported;
};

/* Compares from the last character, so a name sorts just before those that end with it. */
static int compare_backwards(const void *left, const void *right)
{
    const struct named *a = left, *b = right;
    for (size_t back = 1; back <= a->size && back <= b->size; back++)
        if (a->name[a->size - back] != b->name[b->size - back])
            return a->name[a->size - back] - b->name[b->size - back];
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->node->id < b->node->id ? -1 : 1;
}

/* The product of the port's own parameters, leaving out what its module would default. */
static int64_t emitted_lanes(const struct port *port)
{
    int64_t lanes = UNKNOWN;
    EACH_PARAMETER (parameter, port->node)
        if (parameter->port == port && parameter->meaning == MEANS_LANES)
            lanes = count_mul(lanes == UNKNOWN ? 1 : lanes, setting_integer(parameter, 1));
    return lanes;
}

static bool report_if_hit(struct checker *c, const struct node *victim, const struct node *longer)
{
    EACH_PORT (port, victim) {
        const struct port *twin =
            ports_find(port->is_output ? &longer->outputs : &longer->inputs, port->name);
        int64_t lanes = emitted_lanes(port), factor = twin ? emitted_lanes(twin) : UNKNOWN;
        if (lanes == UNKNOWN || factor <= 1)
            continue;
        struct finding *finding =
            REPORT(c, RULE_MASE_NAME_SUFFIX, victim, victim->name.loc,
                   "'%s' is the end of the name '%s', so MASE gives its '%s' %" PRId64
                   " lanes instead of %" PRId64,
                   victim->label, longer->label, port->name, count_mul(lanes, factor), lanes);
        finding_add_node(finding, longer);
        finding_note(finding, longer->name.loc, "the lanes of '%s' are multiplied in",
                     longer->label);
        finding_help(finding, "rename one, so that neither name ends with the other");
        return true;
    }
    return false;
}

void check_mase_name_suffixes(struct checker *c)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct named *names = NEW_ARRAY(&scratch, struct named, c->graph->nodes.count);
    size_t count = 0;
    EACH_NODE (node, c->graph) {
        const char *name = mangled_name(&scratch, node->name.text);
        if (node_is_hardware(node) && node->hardware.naming == &naming_2024 &&
            is_verilog_identifier(name))
            names[count++] = (struct named){name, strlen(name), node, false};
    }
    qsort(names, count, sizeof names[0], compare_backwards);

    LIST(struct named *) suffixes = {0}; /* of the name at hand, shortest first */
    for (struct named *named = names; named < names + count; named++) {
        while (suffixes.count &&
               !str_ends_with(named->name, suffixes.items[suffixes.count - 1]->name))
            suffixes.count--;
        if (suffixes.count && suffixes.items[suffixes.count - 1]->size == named->size)
            continue; /* the same name twice is reported as that */
        EACH (suffix, suffixes)
            if (!(*suffix)->reported)
                (*suffix)->reported = report_if_hit(c, (*suffix)->node, named->node);
        PUSH(&scratch, suffixes, named);
    }
    guard_release(c->arena->guard);
}
