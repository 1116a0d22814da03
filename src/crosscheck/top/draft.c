#include "crosscheck/top/draft.h"

#include <ctype.h>

#include "crosscheck/modules/header.h"
#include "crosscheck/top/context.h"
#include "crosscheck/top/elaboration.h"
#include "ir/verilog_names.h"
#include "rtl/netlist/blocks.h"
#include "rtl/netlist/links.h"
#include "rtl/netlist/loose_ends.h"

struct drafter {
    struct arena *arena;
    struct hierarchy *hierarchy;
    struct stream_ends *ends;       /* by instance */
    struct stream_end **buffer_ins; /* by instance; NULL unless it is a buffer */
    struct map nodes;               /* by instance, or by end for the top level's ports */
    struct map names, states;
    const struct rtl_file *file; /* of the top level */
    struct headers headers;
    struct draft draft;
};

static void link_all(struct drafter *d)
{
    struct hierarchy *hierarchy = d->hierarchy;
    struct stream_ends all = {0};
    bool *may_have = NEW_ARRAY(d->arena, bool, hierarchy->instances.count);
    d->ends = find_blocks(hierarchy);
    EACH (instance, hierarchy->instances) {
        may_have[(*instance)->id] = (*instance)->is_block || !(*instance)->parent;
        EACH (end, d->ends[(*instance)->id]) {
            index_stream(hierarchy, *end);
            PUSH(d->arena, all, *end);
        }
    }
    link_streams(hierarchy, all);
    struct stream_ends loose = find_loose_ends(hierarchy, all, may_have);
    /* With no ready to confirm them, two wires to one block may as well be a setting. */
    EACH (end, loose) {
        if ((*end)->wires[WIRE_READY].net || is_outer(*end))
            PUSH(d->arena, d->ends[(*end)->owner->id], *end);
        else
            (*end)->peer->peer = NULL;
    }
}

/* The two ends have chosen each other, and by more than the data alone if they have no ready. */
static bool is_linked(const struct stream_end *end)
{
    const struct stream_end *peer = end->peer;
    return peer && peer->peer == end && end->votes >= VOTES_OF_ONE_WIRE &&
           (end->votes > VOTES_OF_ONE_WIRE ||
            (end->wires[WIRE_READY].net && peer->wires[WIRE_READY].net));
}

static void find_buffers(struct drafter *d)
{
    d->buffer_ins = NEW_ARRAY(d->arena, struct stream_end *, d->hierarchy->instances.count);
    EACH (instance, d->hierarchy->instances) {
        struct stream_ends ends = d->ends[(*instance)->id];
        struct stream_end *sides[2] = {NULL, NULL};
        size_t count = 0;
        EACH (end, ends) {
            if ((*end)->wires[WIRE_READY].net || is_linked(*end)) {
                sides[(*end)->writes] = *end;
                count++;
            }
        }
        if (count == 2 && sides[0] && sides[1] && is_linked(sides[0]) && is_linked(sides[1]) &&
            sides[0]->votes >= VOTES_OF_TWO_WIRES && sides[1]->votes >= VOTES_OF_TWO_WIRES &&
            (*instance)->parent && is_named_like_buffer(*instance) && !(*instance)->is_opaque &&
            passes_data_on(d->hierarchy, sides[0], sides[1]))
            d->buffer_ins[(*instance)->id] = sides[0];
    }
}

/* Goes back through the buffers. Each has one writer, so this ends. */
static struct draft_arg arg_for(struct drafter *d, const struct stream_end *reader)
{
    struct draft_arg arg = {reader, .from_end = reader->peer};
    struct slice ready = reader->wires[WIRE_READY];
    struct source_bit source = ready.net && !reader->peer->wires[WIRE_READY].net
                                   ? trace(d->hierarchy, net_bit(ready.net, ready.low))
                                   : (struct source_bit){0};
    if (source.kind == SOURCE_CONSTANT && source.value == !reader->is_active_low[WIRE_READY]) {
        /* It is always ready, and its writer cannot wait, which is sound. */
        struct stream_end *end = arena_copy(d->arena, reader, 1, sizeof *reader);
        end->wires[WIRE_READY] = (struct slice){0};
        arg.end = end;
    }
    for (const struct stream_end *in; (in = d->buffer_ins[arg.from_end->owner->id]);
         arg.from_end = in->peer) {
        struct buffer_depth depth = buffer_depth_of(d->hierarchy, in, arg.from_end);
        arg.depth += depth.likely == UNKNOWN ? depth.words : depth.likely;
    }
    return arg;
}

/* An identifier that no other node has. */
static const char *unique_name(struct drafter *d, const char *text, size_t size)
{
    struct text name = {.arena = d->arena};
    for (size_t i = 0; i < size; i++) {
        bool is_plain = isalnum((unsigned char)text[i]);
        if (!name.size && isdigit((unsigned char)text[i]))
            text_add(&name, "n");
        if (is_plain || (name.size && name.data[name.size - 1] != '_'))
            text_add_bytes(&name, is_plain ? text + i : "_", 1);
    }
    size = name.size - (name.size && name.data[name.size - 1] == '_');
    const char *stem = size ? str_copy(d->arena, name.data, size) : "stream", *chosen = stem;
    size_t *tried = &map_entry(&d->names, stem, strlen(stem))->mark;
    while (is_verilog_keyword(chosen) || map_entry(&d->names, chosen, strlen(chosen))->mark++)
        chosen = str_format(d->arena, "%s_%zu", stem, ++*tried - 1);
    return chosen;
}

/* s_axis for s_axis_tvalid, and x for x_valid_i. */
static const char *stream_name(struct drafter *d, const struct stream_end *end)
{
    const char *valid = end->wires[WIRE_VALID].net->name, *word = strcasestr(valid, "valid");
    const char *gap = strrchr(valid, '_');
    size_t size = word ? (size_t)(word - valid) : gap ? (size_t)(gap - valid) : 0;
    if (word && size && tolower((unsigned char)word[-1]) == 't' && (size == 1 || word[-2] == '_'))
        size--;
    const char *side = end->writes ? "in" : "out";
    return size ? unique_name(d, valid, size) : unique_name(d, side, strlen(side));
}

static void add_types(struct drafter *d, struct draft_node *node)
{
    const char *module = node->instance->module_name;
    const struct rtl_file *file =
        rtl_sources_find_module(d->headers.sources, module, (struct strings){0});
    const struct header *header = header_of(d->arena, &d->headers, file ? file : d->file, module);
    struct map added = {.arena = d->arena};
    EACH (pin, node->instance->pins) {
        const char *name = (*pin)->declaration->fields[FIELD_TYPE_NAME];
        const struct declared_parameter *declared =
            name ? map_get(&header->parameters, name) : NULL;
        if (declared && declared->is_type && (*pin)->bits > 0 && !(*pin)->layout.is_unpacked &&
            !map_add(&added, name, declared))
            PUSH(d->arena, node->types, (struct draft_type){name, (*pin)->bits});
    }
}

static struct draft_node *node_for(struct drafter *d, const struct stream_end *end)
{
    const struct instance *instance = is_outer(end) ? NULL : end->owner;
    struct map_entry *entry = entry_for(&d->nodes, instance ? (const void *)instance : end, 0);
    if (entry->value)
        return entry->value;
    struct draft_node *node = entry->value = NEW(d->arena, struct draft_node);
    node->instance = instance;
    if (!instance) {
        node->name = stream_name(d, end);
        if (!end->writes)
            PUSH(d->arena, node->args, arg_for(d, end));
        return node;
    }
    size_t size = strlen(instance->path);
    node->name = unique_name(d, instance->path,
                             size - (str_ends_with(instance->path, "_inst") ? strlen("_inst") : 0));
    add_types(d, node);
    EACH (each, d->ends[instance->id])
        if (!(*each)->writes && is_linked(*each))
            PUSH(d->arena, node->args, arg_for(d, *each));
    return node;
}

enum state {
    UNSEEN,
    ON_PATH,
    LISTED
};

/* Lists the node after all that feed it. */
static void list_from(struct drafter *d, struct draft_node *start)
{
    struct frame {
        struct draft_node *node;
        size_t next;
    };
    LIST(struct frame) path = {0};
    for (struct draft_node *node = start; node || path.count;) {
        if (node && entry_for(&d->states, node, 0)->mark == UNSEEN) {
            entry_for(&d->states, node, 0)->mark = ON_PATH;
            PUSH(d->arena, path, (struct frame){node, 0});
        }
        node = NULL;
        struct frame *frame = path.count ? &path.items[path.count - 1] : NULL;
        if (frame && frame->next == frame->node->args.count) {
            entry_for(&d->states, frame->node, 0)->mark = LISTED;
            PUSH(d->arena, d->draft.nodes, frame->node);
            path.count--;
        } else if (frame) {
            struct draft_arg *arg = &frame->node->args.items[frame->next++];
            node = node_for(d, arg->from_end);
            arg->from = entry_for(&d->states, node, 0)->mark == ON_PATH ? NULL : node;
            entry_for(&d->states, arg->from_end, 0)->value = arg->from ? arg : NULL;
        }
    }
}

/* A node's results are those of its streams that an edge starts at, in the order of its pins. */
static void number_results(struct drafter *d)
{
    EACH (instance, d->hierarchy->instances) {
        EACH (end, d->ends[(*instance)->id]) {
            struct draft_arg *arg = entry_for(&d->states, *end, 0)->value;
            if (arg) {
                arg->from_result = arg->from->results.count;
                PUSH(d->arena, arg->from->results, *end);
            }
        }
    }
}

static void list_nodes(struct drafter *d)
{
    /* A stream that passes only buffers needs one of them for a node. */
    EACH (end, d->ends[0])
        if (!(*end)->writes && is_linked(*end) && is_outer(arg_for(d, *end).from_end))
            d->buffer_ins[(*end)->peer->owner->id] = NULL;
    EACH (instance, d->hierarchy->instances) {
        EACH (end, d->ends[(*instance)->id]) {
            bool is_output =
                is_outer(*end) && !(*end)->writes && is_linked(*end) && !is_outer((*end)->peer);
            if (is_output || (!is_outer(*end) && !d->buffer_ins[(*instance)->id]))
                list_from(d, node_for(d, *end));
        }
    }
    number_results(d);
}

static struct draft fault_in(const struct comparison *c, const struct top_elaboration *top,
                             const struct message *error)
{
    fail_if_top_is_beyond_verilator(c, top, error);
    return (struct draft){str_format(c->arena, "%s:%u: the top level does not elaborate: %s",
                                     error->place.file ? error->place.file : top->target.file->path,
                                     error->place.line, error->text)};
}

struct draft draft_top(struct rtl_build *build, const char *path)
{
    struct arena *arena = build->arena;
    const struct comparison c = {.arena = arena, .build = build};
    struct top_elaboration top = elaborate_top(&c, path);
    if (!top.hierarchy)
        return fault_in(&c, &top, top.errors.items);

    const struct map empty = {.arena = arena};
    struct drafter d = {arena,
                        top.hierarchy,
                        .nodes = empty,
                        .names = empty,
                        .states = empty,
                        .file = top.target.file,
                        .headers = {build->sources, empty},
                        .draft.hierarchy = top.hierarchy};
    link_all(&d);
    find_buffers(&d);
    list_nodes(&d);
    EACH (statement, top.source.statements)
        if (statement->error && !d.draft.nodes.count)
            return fault_in(&c, &top, statement->error);
    /* A module that is rejected has no pins to connect with .* or by position. */
    EACH (instance, top.hierarchy->instances) {
        const char *module = d.draft.nodes.count ? NULL : (*instance)->module_name;
        const struct message *fault = module ? rtl_build_fault(build, module, NULL) : NULL;
        if (fault)
            return fault_in(&c, &top, fault);
    }
    if (!d.draft.nodes.count)
        guard_fail(arena->guard,
                   "%s: no instance in '%s' has pins that are named like a stream's; write a graph "
                   "that names them",
                   path, top.target.top);
    return d.draft;
}
