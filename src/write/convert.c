#include "write/convert.h"

#include "dialects/finn/folding.h"
#include "read/read.h"
#include "write/writer.h"

const char *convert_to_native(struct arena *arena, const char *name, struct bytes content,
                              const char *folding)
{
    struct findings findings;
    findings_init(&findings, arena, PASS_ALL);
    struct graph *graph = graph_new(arena);
    bool is_native = read_as_stated(&findings, graph, name, content);
    /* A copy keeps the faults of its original as they are. */
    size_t first_defect = is_native ? findings.list.count : 0;
    if (folding)
        finn_apply_folding(&findings, graph, folding);

    struct writer w = {arena, .model = graph->model};
    collect_defects(&w, &findings, first_defect);
    out_start(&w.out, arena);
    if (is_native)
        write_copy(&w, &findings.sources, folding != NULL);
    else
        write_model(&w);
    return out_finish(&w.out);
}
