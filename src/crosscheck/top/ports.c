#include "crosscheck/top/ports.h"

#include <stdlib.h>

#include "ir/verilog_names.h"

#define DIGITS "0123456789"

/* The length of the node's name if the port's has it between underscores, and else 0. */
static size_t mention_of(const struct crossing *named, const struct pin *port)
{
    const char *name = mangled_name(named->edge.top->arena, named->outer->name.text);
    size_t size = strlen(name);
    for (const char *at = port->name; size && (at = strstr(at, name)); at++)
        if ((at == port->name || at[-1] == '_') && (!at[size] || at[size] == '_'))
            return size;
    return 0;
}

static void report_swap(const struct crossing *a, const struct crossing *b)
{
    struct finding *finding = edge_report(
        &a->edge, RULE_TOP_MISWIRED, a->port->place,
        str_format(a->edge.top->arena,
                   "the top level's '%s' and '%s' are swapped on the edges from '%s' to '%s' and "
                   "from '%s' to '%s'",
                   a->port->name, b->port->name, a->edge.producer->label,
                   a->edge.input->node->label, b->edge.producer->label,
                   b->edge.input->node->label));
    finding_add_node(finding, b->edge.input->node);
    finding_add_node(finding, b->edge.producer);
}

/* Returns whether the graph's names had a say. */
static bool check_names(const struct crossings *crossings)
{
    bool any_named = false;
    EACH (own, *crossings) {
        if (mention_of(own, own->port)) {
            any_named |= crossings->items[0].outer != crossings->items[1].outer;
            continue;
        }
        EACH (other, *crossings) {
            if (mention_of(own, other->port) > mention_of(other, other->port)) {
                report_swap(own, other);
                return true;
            }
        }
    }
    return any_named;
}

/* Whether two names differ only in one number, and a's is the greater. */
static bool is_numbered_after(const char *a, const char *b)
{
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    while (same && strchr(DIGITS, a[same - 1]))
        same--;
    size_t a_digits = strspn(a + same, DIGITS), b_digits = strspn(b + same, DIGITS);
    return a_digits && b_digits && str_equal(a + same + a_digits, b + same + b_digits) &&
           strtoull(a + same, NULL, 10) > strtoull(b + same, NULL, 10);
}

/* Emitters number their ports in the order of the producers, or in that of the consumers. */
static void check_numbers(const struct crossings *crossings)
{
    const struct crossing *first = NULL, *second = NULL;
    bool follows_producers = true;
    EACH (a, *crossings) {
        EACH (b, *crossings) {
            if (!is_numbered_after(a->port->name, b->port->name))
                continue;
            const struct port *a_origin = a->edge.input->origin, *b_origin = b->edge.input->origin;
            if (a->edge.producer == b->edge.producer ? a_origin < b_origin
                                                     : a->edge.producer->id < b->edge.producer->id)
                follows_producers = false;
            if (a < b && !first) {
                first = a;
                second = b;
            }
        }
    }
    if (first && !follows_producers)
        report_swap(first, second);
}

/* Returns whether two of the graph's streams come from the same bits of one port. */
static bool check_distinct(const struct crossings *crossings)
{
    EACH (own, *crossings) {
        for (const struct crossing *other = crossings->items; other < own; other++) {
            if (other->port != own->port || other->edge.outer_bit != own->edge.outer_bit ||
                other->edge.input->origin == own->edge.input->origin)
                continue;
            struct finding *finding = edge_report(
                &own->edge, RULE_TOP_MISWIRED, own->port->place,
                str_format(own->edge.top->arena,
                           "the top level's '%s' stands for both '%s' and '%s'", own->port->name,
                           other->edge.producer->label, own->edge.producer->label));
            finding_add_node(finding, other->edge.input->node);
            return true;
        }
    }
    return false;
}

void check_port_choice(const struct crossings *crossings)
{
    if (crossings->count > 1 && !check_distinct(crossings) && !check_names(crossings))
        check_numbers(crossings);
}
