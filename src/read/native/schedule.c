#include "read/native/schedule.h"

#include "read/native/port_names.h"

/* A figure that the mapping lacks is that of `outer`, which may be NULL. */
static struct stream_schedule *read_figures(struct native_reader *r, const struct tree *fields,
                                            const struct stream_schedule *outer)
{
    static const char beats[] = "a count of beats, 0 or more";
    struct stream_schedule *stream = NEW(r->arena, struct stream_schedule);
    stream->lookahead = field_count(r, field_find(r, fields, "lookahead", NULL), 0, beats);
    stream->holds = field_count(r, field_find(r, fields, "holds", NULL), 0, beats);
    stream->cycles =
        outer ? outer->cycles
              : field_count(r, field_find(r, fields, "cycles", NULL), 1, "a count, 1 or more");
    if (outer && stream->lookahead == UNKNOWN)
        stream->lookahead = outer->lookahead;
    if (outer && stream->holds == UNKNOWN)
        stream->holds = outer->holds;
    stream->loc = fields->loc;
    return stream;
}

static void read_each_input(struct native_reader *r, struct stream_schedule *stream,
                            const struct tree *inputs)
{
    static const char *const keys[] = {"lookahead", "holds", NULL};
    const struct node *node = r->node;
    stream->by_input = NEW_ARRAY(r->arena, const struct stream_schedule *, node->inputs.count);
    EACH_PAIR (pair, inputs) {
        const struct port *input = native_find_port(&node->inputs, pair->key.text);
        const struct tree *fields = field_mapping(r, pair);
        if (input && fields) {
            fields_allow_only(r, fields, keys);
            stream->by_input[input - node->inputs.items] = read_figures(r, fields, stream);
        } else if (!input && !node->incomplete) {
            struct nearest nearest = {.word = pair->key.text};
            native_offer_ports(&nearest, &node->inputs);
            struct finding *finding =
                REPORT(r, RULE_UNKNOWN_KEY, node, pair->key.loc,
                       "the schedule of '%s' describes '%s', which is not one of its args",
                       node->label, pair->key.text);
            if (nearest_typo(&nearest))
                finding_offer_key(finding, nearest.best);
            else if (nearest.best)
                finding_help(finding, "did you mean '%s'?", nearest.best);
        }
    }
}

void native_read_schedule(struct native_reader *r, const struct tree *fields)
{
    static const char *const keys[] = {"lookahead", "holds", "cycles", "inputs", "outputs", NULL};
    static const char *const one_of[] = {"one_of", NULL};
    fields_allow_only(r, fields, keys);
    struct stream_schedule *stream = read_figures(r, fields, NULL);
    const struct tree_pair *inputs = field_find(r, fields, "inputs", NULL);
    if (inputs && inputs->value.kind == TREE_MAPPING)
        read_each_input(r, stream, &inputs->value);
    else if (inputs && inputs->value.kind == TREE_SCALAR && str_in(inputs->value.text, one_of))
        stream->selects = true;
    else if (inputs)
        field_report_invalid(r, inputs, "one_of, or a mapping from args to their own figures");
    stream->routes = field_choice(r, field_find(r, fields, "outputs", NULL), one_of) == 0;
    r->node->hardware.stream = stream;
}
