#include "write/convert.h"

#include "write/writer.h"

const char *convert_to_native(struct findings *findings, const struct model *model,
                              size_t first_defect, bool is_folded)
{
    struct writer w = {findings->arena, .model = model};
    collect_defects(&w, findings, first_defect);
    out_start(&w.out, findings->arena);
    if (model->is_native)
        write_copy(&w, &findings->sources, is_folded);
    else
        write_model(&w);
    return out_finish(&w.out);
}
