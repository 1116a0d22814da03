#include "crosscheck/cross_check.h"

#include "crosscheck/modules/assertions.h"
#include "crosscheck/modules/elaborate.h"
#include "crosscheck/modules/insides.h"
#include "crosscheck/modules/sources.h"
#include "crosscheck/top/top.h"

static bool has_error_since(const struct findings *findings, size_t first)
{
    for (size_t i = first; i < findings->list.count; i++)
        if (finding_stands(findings, findings->list.items[i]))
            return true;
    return false;
}

/* Returns whether the node was held against its module. */
static bool compare_node(struct comparison *c, const struct other_forms *forms,
                         const struct node *node)
{
    const struct probe_instance *instance = c->instances[node->id];
    const struct message *error = instance->error;
    if (instance->is_untried) {
        UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                  "'%s' was not tried again after it had failed for other nodes: %s",
                  node->hardware.module.text, error->text);
        return false;
    }
    size_t reported = c->findings->list.count;
    bool sound = compare_parameters(c, node);
    bool has_rejected = false;
    EACH_PARAMETER (parameter, node)
        has_rejected |= !setting_is_trusted(c->doubts, parameter) &&
                        (parameter->port || !node->hardware.library);

    c->is_sized[node->id] = sound && !has_rejected;
    if (instance->module)
        compare_ports(c, node, c->is_sized[node->id]);
    if (!sound)
        UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                  "the widths and the checks of '%s' wait until its parameters are right",
                  node->hardware.module.text);
    bool explained = !sound || !parameters_are_trusted(c->doubts, node);
    if (!explained)
        check_assertions(c, forms, node, has_error_since(c->findings, reported));

    if (error && !message_is_users(error) && !report_open_interface(c, node)) {
        /* Parameters explain neither a missing module nor one that never compiles. */
        explained |= instance->file->is_stub && !tensors_are_trusted(c->doubts, node);
        if (!explained || message_missing_module(c->arena, error) ||
            rtl_build_fault(c->build, node->hardware.module.text, instance->file))
            report_elaboration_error(c, node, error);
        else
            UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                      "'%s' does not elaborate until the node's other findings are mended",
                      node->hardware.module.text);
    }
    return instance->module != NULL;
}

/* It says nothing that its instance does not, so the top level's own elaboration serves for it. */
static bool is_drafted(const struct cross_check_request *request, const struct graph *graph,
                       const struct node *node)
{
    EACH_PORT (port, node)
        if (port->stream.axes || port->format.kind != FORMAT_UNKNOWN)
            return false;
    return graph->model->is_draft && request->top_file;
}

struct comparison *cross_check(const struct run *run, const struct graph *graph,
                               const struct cross_check_request *request)
{
    struct arena *arena = run->arena;
    struct verilator *verilator = arena_copy(arena, &request->verilator, 1, sizeof *verilator);
    verilator->arena = arena;
    struct comparison c = {.arena = arena,
                           .findings = run->findings,
                           .doubts = run->doubts,
                           .measurements = run->measurements,
                           .graph = graph,
                           .build = rtl_build_new(verilator, request->sources, request->files_read),
                           .instances =
                               NEW_ARRAY(arena, struct probe_instance *, graph->nodes.count),
                           .is_sized = NEW_ARRAY(arena, bool, graph->nodes.count),
                           .has_top = request->top_file};

    /* A node that names no module has a finding for that, or a flow that generates its RTL. */
    struct probe probe = {.arena = arena,
                          .doubts = run->doubts,
                          .by_signature = {.arena = arena},
                          .headers.sources = request->sources};
    EACH_NODE (node, graph)
        if (node_is_hardware(node) && node->hardware.module.text &&
            module_is_trusted(run->doubts, node) && !is_drafted(request, graph, node))
            c.instances[node->id] = probe_node(&c, &probe, node);
    elaborate_probe(c.build, &probe, false);
    struct other_forms forms = elaborate_other_forms(&c, &probe);

    struct map duplicates = {.arena = arena};
    EACH_NODE (node, graph) {
        if (!c.instances[node->id])
            continue;
        bool is_whole = check_modules_below(&c, node, &duplicates);
        bool is_checked = compare_node(&c, &forms, node);
        c.nodes_checked += is_whole && is_checked && parameters_are_trusted(run->doubts, node);
    }
    compare_edges(&c);
    check_insides(&c, &probe);

    const struct top_level *top = c.top =
        request->top_file ? check_top(&c, request->top_file) : NULL;
    EACH_NODE (node, graph)
        c.nodes_checked += top && top->instances[node->id] &&
                           !top->instances[node->id]->is_black_box &&
                           is_drafted(request, graph, node);
    list_files_left_out(&c);
    return arena_copy(arena, &c, 1, sizeof c);
}
