#include "infer/derive.h"

#include "infer/deriver.h"

static void for_each_graph(struct deriver *d, const struct model *model,
                           void (*step)(struct deriver *))
{
    EACH (graph, model->graphs) {
        d->graph = *graph;
        step(d);
    }
}

const struct model *derive_model(const struct run *run, dialect_table dialects, struct model *model)
{
    struct deriver d = {run->arena,
                        run->findings,
                        run->doubts,
                        run->profiles,
                        .signatures = {.arena = run->arena},
                        .memo = run->memo};
    for_each_graph(&d, model, copy_bare_inputs);

    unsigned section = run->findings->section;
    run->findings->section = PASS_HARDWARE;
    /* In a draft, a parameter's name says nothing about a port. */
    for (; *dialects && !model->is_draft; dialects++)
        EACH (graph, model->graphs)
            if ((*dialects)->derive_modules && (*graph)->has_hardware)
                (*dialects)->derive_modules(run, *graph);
    for_each_graph(&d, model, derive_lanes);
    run->findings->section = section;

    if (model->dialect->derive)
        model->dialect->derive(run, model);
    graph_finish(run->arena, model->graphs.items[0]);

    run->findings->section = PASS_COMMON;
    for_each_graph(&d, model, cut_cycles);
    for_each_graph(&d, model, count_operands);
    infer_results(&d);
    if (run->findings->passes & PASS_HARDWARE)
        for_each_graph(&d, model, derive_ranges);
    run->findings->section = section;
    return model;
}
