#include "crosscheck/top/outer_ports.h"

#include <stdlib.h>

#include "ir/verilog_names.h"

#define DIGITS "0123456789"

/* A sound edge between a node and a port of the top level. */
struct crossing {
    const struct top_link *link;
    const struct port *origin;
    const struct node *outer; /* the graph's input or output */
    const char *outer_name;
    const struct stream_end *end;
    const struct net *port;
};

struct crossings {
    struct crossing *items;
    size_t count, capacity;
};

/* The length of the node's name if the port's has it between underscores, and else 0. */
static size_t mention_of(const struct crossing *named, const struct net *port)
{
    size_t size = strlen(named->outer_name);
    for (const char *at = port->name; size && (at = strstr(at, named->outer_name)); at++)
        if ((at == port->name || at[-1] == '_') && (!at[size] || at[size] == '_'))
            return size;
    return 0;
}

static void report_swap(struct top_context *top, const struct crossing *a, const struct crossing *b)
{
    struct finding *finding = link_report(
        top, a->link, RULE_TOP_MISWIRED, a->port->connection,
        "the top level's '%s' and '%s' are swapped on the edges from '%s' to '%s' and "
        "from '%s' to '%s'",
        a->port->name, b->port->name, a->origin->node->label, a->link->input->node->label,
        b->origin->node->label, b->link->input->node->label);
    link_involve(top, b->link, finding);
}

/* Returns whether the graph's names had a say. */
static bool check_names(struct top_context *top, const struct crossings *crossings)
{
    bool any_named = false;
    EACH (own, *crossings) {
        if (mention_of(own, own->port)) {
            any_named |= crossings->items[0].outer != crossings->items[1].outer;
            continue;
        }
        EACH (other, *crossings) {
            if (mention_of(own, other->port) > mention_of(other, other->port)) {
                report_swap(top, own, other);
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
static void check_numbers(struct top_context *top, const struct crossings *crossings)
{
    const struct crossing *first = NULL, *second = NULL;
    bool follows_producers = true;
    EACH (a, *crossings) {
        EACH (b, *crossings) {
            if (!is_numbered_after(a->port->name, b->port->name))
                continue;
            if (a->origin->node == b->origin->node ? a->origin < b->origin
                                                   : a->origin->node->id < b->origin->node->id)
                follows_producers = false;
            if (a < b && !first) {
                first = a;
                second = b;
            }
        }
    }
    if (first && !follows_producers)
        report_swap(top, first, second);
}

/* Returns whether two of the graph's streams are one of the top level's. */
static bool check_distinct(struct top_context *top, const struct crossings *crossings)
{
    struct map by_end = {.arena = top->arena};
    EACH (own, *crossings) {
        struct map_entry *entry = entry_for(&by_end, own->end, 0);
        const struct crossing *other = entry->value;
        entry->value = own;
        if (!other || other->origin == own->origin)
            continue;
        link_involve(top, other->link,
                     link_report(top, own->link, RULE_TOP_MISWIRED, own->port->connection,
                                 "the top level's '%s' stands for both '%s' and '%s'",
                                 own->port->name, other->origin->node->label,
                                 own->origin->node->label));
        return true;
    }
    return false;
}

void check_outer_ports(struct top_context *top)
{
    for (int inward = 0; inward < 2; inward++) {
        struct crossings crossings = {0};
        EACH (each, top->level->links) {
            const struct top_link *link = *each;
            const struct stream_end *end = inward ? link->writer : link->reader;
            if (!link->is_sound || !link_is_stated(top, link) || !link->input->origin || !end ||
                !is_outer(end))
                continue;
            const struct node *outer = inward ? link->input->origin->node : link->input->node;
            const struct net *data = end->wires[WIRE_DATA].net;
            PUSH(top->arena, crossings,
                 (struct crossing){link, link->input->origin, outer,
                                   mangled_name(top->arena, outer->name.text), end,
                                   data ? data : end->wires[WIRE_VALID].net});
        }
        if (crossings.count > 1 && !check_distinct(top, &crossings) &&
            !check_names(top, &crossings))
            check_numbers(top, &crossings);
    }
}
