#include "fix/lane_groups.h"

#include "ir/edits.h"

/* A setting that gives lanes. The root of a group keeps what holds for all of it. */
struct member {
    const struct setting *setting;
    const struct node *node;
    const struct port *port; /* NULL if only a tie tells that it gives lanes */
    int64_t offered;         /* a value that a rule has offered, or 0 */
    struct member *parent;

    int64_t size;  /* that the lanes must divide; 0 if there is none */
    int64_t fixed; /* the lanes of an end that cannot change, or 0 */
    const struct finding *error;
    LIST(struct member *) members;
};

struct grouping {
    struct arena *arena;
    struct map by_setting;
    LIST(struct member *) members;
    const struct finding **errors; /* about lanes, by position */
    const bool *is_pinned;
};

bool rule_is_about_lanes(enum rule rule)
{
    return rule == RULE_LANE_MISMATCH || rule == RULE_INDIVISIBLE_LANES ||
           rule == RULE_PARAMETER_RELATION || rule == RULE_PARAMETER_MISMATCH ||
           rule == RULE_TILE_ORDER || rule == RULE_INVALID_PARAMETER || rule == RULE_MASE_TOP_PORT;
}

static struct member *member_for(struct grouping *g, const struct setting *setting)
{
    struct map_entry *entry = map_entry(&g->by_setting, (const char *)&setting, sizeof(void *));
    if (!entry->value) {
        entry->value = arena_copy(g->arena, &(struct member){setting}, 1, sizeof(struct member));
        PUSH(g->arena, g->members, entry->value);
    }
    return entry->value;
}

static struct member *root_of(struct member *member)
{
    for (; member->parent; member = member->parent)
        if (member->parent->parent)
            member->parent = member->parent->parent;
    return member;
}

static void unite(struct grouping *g, const struct setting *a, const struct setting *b)
{
    struct member *first = root_of(member_for(g, a)), *second = root_of(member_for(g, b));
    if (first != second)
        second->parent = first;
}

static const struct finding *error_on(const struct grouping *g, const struct node *node)
{
    return node && node->position != NO_POSITION ? g->errors[node->position] : NULL;
}

static bool gives_lanes(const struct setting *parameter, const struct port *port)
{
    return parameter->port == port &&
           (parameter->meaning == MEANS_LANES || parameter->meaning == MEANS_ALL_LANES);
}

/* An unusable value leaves the port with no stream, but still is what should give it one. */
static struct stream stream_of(struct grouping *g, const struct port *port)
{
    if (port->stream.axes || !error_on(g, port->node))
        return port->stream;
    struct stream stream = {NEW_ARRAY(g->arena, struct lanes, MAX_RANK)};
    for (size_t axis = 0; axis < MAX_RANK; axis++)
        stream.axes[axis].count = 1;
    EACH_PARAMETER (parameter, port->node) {
        if (!gives_lanes(parameter, port))
            continue;
        stream.axes[parameter->index] =
            (struct lanes){setting_integer(parameter, UNKNOWN), parameter};
        stream.axis_count = (uint32_t)larger_of(stream.axis_count, parameter->index + 1);
        stream.flat = parameter->meaning == MEANS_ALL_LANES;
    }
    return stream;
}

static bool is_one_row(const struct stream *stream)
{
    for (uint32_t axis = 1; axis < stream->axis_count; axis++)
        if (stream->axes[axis].count != 1)
            return false;
    return true;
}

static void add_port(struct grouping *g, const struct port *port)
{
    struct port as_stated = *port;
    as_stated.stream = stream_of(g, port);
    const struct stream *stream = &as_stated.stream;
    const struct node *node = port->node;
    bool is_linear = node_is(node, OP_LINEAR);
    /* A weight's flat lanes follow from the others. */
    if (stream->flat && is_linear && port != node_input(node) && !port->is_output)
        return;
    for (uint32_t axis = 0; axis < stream->axis_count; axis++) {
        if (!stream->axes[axis].source)
            continue;
        struct member *member = member_for(g, stream->axes[axis].source);
        int64_t size = stream->flat && !is_linear ? shape_count_from(&port->shape, 0)
                                                  : shape_axis(&port->shape, axis);
        member->node = node;
        member->port = port;
        member->size = size > 0 ? common_divisor(member->size, size) : member->size;
    }
    const struct setting *stated = port->interface ? port->interface->lanes : NULL;
    if (stated && stream->axis_count && stream->axes->source && is_one_row(stream)) {
        member_for(g, stated)->node = node;
        member_for(g, stated)->port = port;
        unite(g, stated, stream->axes->source);
    }
}

static bool disputes_order(const struct finding *error)
{
    return error && error->rule == RULE_TILE_ORDER;
}

static void add_edge(struct grouping *g, const struct port *from, const struct port *to)
{
    struct stream ends[] = {stream_of(g, from), stream_of(g, to)};
    const struct finding *errors[] = {error_on(g, from->node), error_on(g, to->node)};
    uint32_t axes = (uint32_t)larger_of(ends[0].axis_count, ends[1].axis_count);
    if (!ends[0].axis_count || !ends[1].axis_count ||
        (ends[0].flat != ends[1].flat && !(is_one_row(&ends[0]) && is_one_row(&ends[1]))))
        return;
    bool are_alike = true;
    for (uint32_t axis = 0; axis < axes; axis++)
        are_alike &= stream_lanes_on(&ends[0], axis) == stream_lanes_on(&ends[1], axis);
    /* Two tilings of one width are sound unless order matters, and a mismatch may be waived. */
    bool is_disputed = stream_lanes(&ends[0]) == stream_lanes(&ends[1])
                           ? disputes_order(errors[0]) || disputes_order(errors[1])
                           : errors[0] || errors[1];
    for (uint32_t axis = 0; axis < axes && (are_alike || is_disputed); axis++) {
        const struct setting *a = axis < ends[0].axis_count ? ends[0].axes[axis].source : NULL;
        const struct setting *b = axis < ends[1].axis_count ? ends[1].axes[axis].source : NULL;
        if (a && b)
            unite(g, a, b);
        else if (a || b)
            member_for(g, a ? a : b)->fixed = 1;
    }
}

static void add_node(struct grouping *g, const struct node *node)
{
    EACH_PORT (port, node)
        add_port(g, port);
    EACH_INPUT (input, node)
        if (input->origin && node_is_hardware(input->origin->node) &&
            !input->origin->node->hardware.layer)
            add_edge(g, input->origin, input);
    EACH_PARAMETER (parameter, node)
        if (map_find(&g->by_setting, (const char *)&parameter, sizeof(void *)))
            member_for(g, parameter)->node = node;
}

static int64_t stated_lanes(const struct member *member)
{
    const struct value *value = &member->setting->value;
    return value_is_count(value) ? value->integer : UNKNOWN;
}

static void gather(struct grouping *g)
{
    EACH (each, g->members) {
        struct member *member = *each, *root = root_of(member);
        if (!member->node || member->node->position == NO_POSITION)
            continue;
        PUSH(g->arena, root->members, member);
        root->size = common_divisor(root->size, member->size);
        if (g->is_pinned[member->node->position] && stated_lanes(member) != UNKNOWN)
            member->fixed = stated_lanes(member);
        root->fixed = root->fixed ? root->fixed : member->fixed;
        root->error = root->error ? root->error : error_on(g, member->node);
    }
}

struct ballot {
    int64_t lanes, votes;
};

struct ballots {
    struct ballot *items;
    size_t count, capacity;
};

static void vote(struct arena *arena, struct ballots *ballots, const struct member *root,
                 int64_t lanes, int64_t votes)
{
    enum {
        MOST_BALLOTS = 64
    };
    if (lanes < 1 || root->size % lanes || (root->fixed && lanes != root->fixed))
        return;
    EACH (ballot, *ballots) {
        if (ballot->lanes == lanes) {
            ballot->votes += votes;
            return;
        }
    }
    if (ballots->count < MOST_BALLOTS)
        PUSH(arena, *ballots, (struct ballot){lanes, votes});
}

/* A value that its node states again elsewhere is less likely to be the slip. */
static bool is_seconded(const struct member *member)
{
    EACH_PARAMETER (parameter, member->node)
        if (parameter != member->setting && !parameter->port &&
            setting_integer(parameter, 0) == stated_lanes(member))
            return true;
    EACH_PORT (port, member->node)
        if (port != member->port && port->role == PORT_DATA &&
            stream_lanes(&port->stream) == stated_lanes(member))
            return true;
    return false;
}

static struct ballots count_votes(struct arena *arena, const struct member *root)
{
    struct ballots ballots = {0};
    vote(arena, &ballots, root, root->fixed, 0);
    EACH (member, root->members) {
        vote(arena, &ballots, root, stated_lanes(*member), 2 + is_seconded(*member));
        vote(arena, &ballots, root, (*member)->offered, 3);
    }
    for (size_t i = 0, stated = ballots.count; !stated && i < root->members.count; i++) {
        int64_t lanes = stated_lanes(root->members.items[i]);
        struct divisors nearest = lanes == UNKNOWN || !root->size
                                      ? (struct divisors){1}
                                      : nearest_divisors(root->size, lanes);
        vote(arena, &ballots, root, nearest.below, 2);
        vote(arena, &ballots, root, nearest.above, 1);
    }
    return ballots;
}

static struct edits edits_for(struct arena *arena, const struct member *root, int64_t lanes)
{
    struct finding holder = {.arena = arena};
    EACH (each, root->members) {
        const struct member *member = *each;
        if (stated_lanes(member) == lanes)
            continue;
        if (member->port)
            edit_lanes(&holder, member->port, member->setting, lanes);
        else
            edit_count(&holder, member->node, member->setting->name, lanes);
    }
    return holder.edits;
}

static struct lane_group candidates_of(struct arena *arena, const struct member *root)
{
    struct lane_group group = {root->error->rule};
    struct ballots ballots = count_votes(arena, root);
    for (; ballots.count && group.count < MOST_CANDIDATES; ballots.count--) {
        struct ballot *best = ballots.items;
        EACH (ballot, ballots)
            if (ballot->votes != best->votes ? ballot->votes > best->votes
                                             : ballot->lanes > best->lanes)
                best = ballot;
        group.candidates[group.count++] = edits_for(arena, root, best->lanes);
        *best = ballots.items[ballots.count - 1];
    }
    return group;
}

struct lane_groups disputed_lane_groups(struct arena *arena, const hwgate_result *result,
                                        const bool *is_pinned)
{
    const struct model *model = result->graph->model;
    struct grouping g = {arena, {.arena = arena}, .is_pinned = is_pinned};
    g.errors = NEW_ARRAY(arena, const struct finding *, model->node_count);
    for (size_t i = 0; i < result->findings.count; i++) {
        const struct finding *finding = result->findings.originals[i];
        if (finding->severity == SEVERITY_ERROR && rule_is_about_lanes(finding->rule))
            EACH (subject, finding->subjects)
                if (subject->id < model->node_count && !disputes_order(g.errors[subject->id]))
                    g.errors[subject->id] = finding;
    }
    EACH (tie, result->ties) {
        if (tie->other)
            unite(&g, tie->setting, tie->other);
        else
            member_for(&g, tie->setting)->offered = tie->value;
    }
    EACH (graph, model->graphs)
        EACH_NODE (node, (const struct graph *)*graph)
            if (node_is_hardware(node) && !node->hardware.layer)
                add_node(&g, node);
    gather(&g);

    struct lane_groups groups = {0};
    EACH (member, g.members) {
        if ((*member)->parent || !(*member)->error)
            continue;
        struct lane_group group = candidates_of(arena, *member);
        if (group.count > 1 || (group.count && group.candidates[0].count))
            PUSH(arena, groups, group);
    }
    return groups;
}
