/* The faults that a reader found, which the graph that it made no longer shows. */
#include "write/writer.h"

static void collect(struct writer *w, const struct finding *finding)
{
    defect_list *list =
        &w->defects[finding->subjects.count ? finding->subjects.items[0].id : w->model->node_count];
    PUSH(w->arena, *list, finding);
}

void collect_defects(struct writer *w, const struct findings *findings, size_t first)
{
    w->defects = NEW_ARRAY(w->arena, defect_list, (size_t)w->model->node_count + 1);
    for (size_t i = first; i < findings->list.count; i++)
        collect(w, findings->list.items[i]);
    EACH (entry, findings->unchecked)
        if ((*entry)->severity == SEVERITY_ERROR)
            collect(w, *entry);
}

const defect_list *defects_of(const struct writer *w, const struct node *node)
{
    static const defect_list none;
    if (!node)
        return &w->defects[w->model->node_count];
    return node->position == NO_POSITION ? &none : &w->defects[node->position];
}

static void write_defect(struct writer *w, const struct finding *finding)
{
    struct yaml_out *out = &w->out;
    out_begin_mapping(out, OVER_LINES);
    out_text_entry(out, "rule", rule_info(finding->rule)->name);
    out_text_entry(out, "message", finding->message);
    out_text_entry(out, "help", finding->help);
    if (finding->subjects.count > 1) {
        out_text(out, "with");
        out_begin_list(out, ON_ONE_LINE);
        for (size_t i = 1; i < finding->subjects.count; i++) {
            const struct subject *other = &finding->subjects.items[i];
            out_text(out, w->handles ? w->handles[other->id] : other->name);
        }
        out_end_list(out);
    }
    out_end_mapping(out);
}

void write_defects(struct writer *w, const defect_list *defects)
{
    EACH (finding, *defects)
        write_defect(w, *finding);
}
