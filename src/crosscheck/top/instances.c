#include "crosscheck/top/instances.h"

#include "crosscheck/top/elaboration.h"
#include "crosscheck/top/parameters.h"
#include "ir/verilog_names.h"
#include "rtl/netlist/stand_in.h"

enum {
    MOST_GUESSES = 64 /* at the instance that a node meant; each looks at all of them */
};

static void claim(struct top_context *top, struct instance *instance, const struct node *node)
{
    top->level->instances[node->id] = instance;
    *block_of(top, instance) = (struct block){node, .is_on_a_stream = true};
    instance->is_block = true;
}

/* A node gives its instance's path, or the end of it. The instance nearest the top is taken. */
static void match_instances(struct top_context *top)
{
    struct map nodes = {.arena = top->arena};
    bool *is_within_node = NEW_ARRAY(top->arena, bool, top->hierarchy->instances.count);
    EACH_NODE (node, top->c->graph)
        if (node_is_hardware(node))
            map_add(&nodes, instance_name(top->arena, node), node);
    EACH (instance, top->hierarchy->instances) {
        const struct node *node = (*instance)->parent ? map_get(&nodes, (*instance)->path) : NULL;
        if (node && !top->level->instances[node->id])
            claim(top, *instance, node);
    }
    EACH (each, top->hierarchy->instances) {
        struct instance *instance = *each, *parent = instance->parent;
        is_within_node[instance->id] = parent && (parent->is_block || is_within_node[parent->id]);
        for (const char *dot = instance->path;
             !instance->is_block && !is_within_node[instance->id] && (dot = strchr(dot, '.'));) {
            const struct node *node = map_get(&nodes, ++dot);
            if (node && !top->level->instances[node->id])
                claim(top, instance, node);
        }
    }
}

static void report_missing(struct top_context *top, const struct node *node, size_t *reported)
{
    const char *name = instance_name(top->arena, node);
    struct finding *finding =
        top_report(top, RULE_TOP_MISSING_INSTANCE, node, top->hierarchy->top->module,
                   "the top level has no instance '%s' for '%s'", name, node->label);
    finding_note(finding, node->name.loc, "the node is here");
    finding_help(finding,
                 "emit the top level again, or name the instance in the node's 'instance'");
    holds_off(top->c->doubts, finding, CHECK_WIRING, node);

    if (++*reported > MOST_GUESSES)
        return;
    struct nearest nearest = {.word = name};
    const struct instance *renamed = NULL;
    EACH (instance, top->hierarchy->instances)
        if (str_equal((*instance)->module_name, node->hardware.module.text) &&
            !(*instance)->is_block && !block_of(top, *instance)->finding &&
            nearest_offer(&nearest, (*instance)->path))
            renamed = *instance;
    if (renamed) {
        block_of(top, renamed)->finding = finding;
        finding_note(finding, top_loc(top, renamed->element), "'%s' is of the right module",
                     renamed->path);
    }
}

/* Returns whether its pins can be told. */
static bool check_instance(struct top_context *top, struct instance *instance)
{
    struct block *block = block_of(top, instance);
    const struct node *node = block->node;
    struct word module = node->hardware.module;
    if (!str_equal(instance->module_name, module.text)) {
        block->finding =
            top_report(top, RULE_TOP_WRONG_MODULE, node, instance->element,
                       "'%s' is an instance of '%s', but '%s' uses '%s'", instance->path,
                       instance->module_name, node->label, module.text);
        finding_note(block->finding, module.loc, "the module is named here");
        finding_help(block->finding, "emit the top level again from this graph");
        return !holds_off(top->c->doubts, block->finding, CHECK_WIRING, node);
    }
    check_instance_parameters(top, instance);
    if (instance->pins.count && str_after(instance->pins.items[0]->name, POSITIONAL_PIN)) {
        struct finding *entry =
            UNCHECKED(top->c, CHECK_WIRING, node, top_loc(top, instance->element),
                      "'%s' is connected by position or by a macro, and its module is not at hand",
                      instance->path);
        finding_help(unchecked_misleads(entry), "add the module with --rtl, or waive this error");
        block->finding = entry;
        return false;
    }
    return true;
}

/* A port that is not as the graph says will not fit wires that are. */
static void doubt_faulty_ports(struct top_context *top)
{
    /* A finding knows its nodes by position, which an implied node sets apart from the id. */
    const struct graph *graph = top->c->graph;
    struct block **by_position = NEW_ARRAY(top->arena, struct block *, graph->model->node_count);
    EACH_NODE (node, graph)
        if (node->position != NO_POSITION && top->level->instances[node->id])
            by_position[node->position] = block_of(top, top->level->instances[node->id]);

    EACH (entry, top->c->findings->list) {
        struct finding *finding = *entry;
        if (!finding->subjects.count ||
            (finding->rule != RULE_RTL_PORT_WIDTH && finding->rule != RULE_RTL_PORT_LANES &&
             finding->rule != RULE_RTL_MISSING_PORT) ||
            !finding_stands(top->c->findings, finding))
            continue;
        struct block *block = by_position[finding->subjects.items->id];
        if (block && !block->finding)
            block->finding = finding;
    }
}

void find_instances(struct top_context *top)
{
    size_t missing = 0;
    match_instances(top);
    EACH_NODE (node, top->c->graph) {
        struct instance **instance = &top->level->instances[node->id];
        if (node->hardware.module.text && !node_is(node, OP_IDENTITY))
            map_add(&top->stages, node->hardware.module.text, node);
        bool needs_instance = node_is_hardware(node) && node->hardware.module.text;
        if (needs_instance && !*instance)
            report_missing(top, node, &missing);
        else if (!needs_instance || !check_instance(top, *instance))
            *instance = NULL;
    }
    doubt_faulty_ports(top);
}

static bool has_effect(const struct instance *instance)
{
    EACH (pin, instance->pins)
        if (pin_drives(*pin) && (*pin)->is_used)
            return true;
    return false;
}

/* A counter or a debug core is no concern of the graph's. A stage that leads nowhere is left over
 * from an older one. */
void check_spare_instances(struct top_context *top)
{
    EACH (each, top->hierarchy->instances) {
        const struct instance *instance = *each;
        struct block *block = block_of(top, instance);
        bool is_within_block = false;
        for (const struct instance *above = instance->parent; above; above = above->parent)
            is_within_block |= above->is_block;
        if (!instance->parent || is_within_block || block->node || block->finding ||
            block->is_on_a_stream || top->is_draft ||
            !map_get(&top->stages, instance->module_name) || has_effect(instance))
            continue;
        block->finding = top_report(top, RULE_TOP_EXTRA_INSTANCE, NULL, instance->element,
                                    "the instance '%s' of '%s' belongs to no node", instance->path,
                                    instance->module_name);
        finding_help(block->finding,
                     "emit the top level again, or add the block to the graph with 'op: custom'");
        EACH (end, block->ends)
            if ((*end)->peer && block_of(top, (*end)->peer->owner)->node)
                finding_add_node(block->finding, block_of(top, (*end)->peer->owner)->node);
    }
}

static void report_black_box(struct top_context *top, const struct instance *instance,
                             const struct instance *outermost, struct map *reported)
{
    struct comparison *c = top->c;
    const char *module = instance->module_name;
    const struct message *fault = rtl_build_fault(c->build, module, NULL);
    if (fault && message_is_beyond_verilator(fault)) {
        /* That is no fault of the design, and no reason to pass it. */
        finding_help(unchecked_misleads(
                         UNCHECKED(c, CHECK_RTL, block_of(top, outermost)->node,
                                   loc_in_top(c, top->level->target.file, fault->place),
                                   "Verilator cannot elaborate '%s': %s", module, fault->text)),
                     "avoid that construct, or waive this error%s",
                     verilator_upgrade_advice(c->build->verilator));
        return;
    }
    if (fault && !map_add(reported, module, fault)) {
        struct finding *finding =
            node_report(c->findings, RULE_TOP_ELABORATION, NULL,
                        loc_in_top(c, top->level->target.file, fault->place),
                        "'%s', which the top level uses as '%s', does not elaborate: %s", module,
                        instance->path, fault->text);
        finding_note(finding, top_loc(top, instance->element), "it is instantiated here");
        const char *help = elaboration_help(c, fault);
        finding_help(finding, "%s%s", help ? help : "correct the RTL",
                     help ? "" : verilator_upgrade_advice(c->build->verilator));
    }
    bool has_source =
        fault || rtl_sources_find_module(c->build->sources, module, (struct strings){0});
    const struct module_description *described = map_get(&c->graph->model->modules, module);
    struct finding *entry =
        UNCHECKED(c, CHECK_RTL, block_of(top, outermost)->node, top_loc(top, instance->element),
                  has_source ? "'%s' does not elaborate" : "'%s' is not among the RTL", module);
    if (!has_source && instance == outermost && block_of(top, instance)->is_on_a_stream &&
        c->build->sources->has_user_rtl && !(described && described->is_black_box) &&
        !block_of(top, instance)->finding)
        finding_help(unchecked_misleads(entry),
                     "add it with --rtl, give it 'black_box: true' under 'modules', or waive this "
                     "error");
}

void check_black_boxes(struct top_context *top)
{
    struct map reported = {.arena = top->arena};
    EACH (instance, top->hierarchy->instances) {
        const struct instance *outermost = (*instance)->is_black_box ? *instance : NULL;
        while (outermost && outermost->parent && !outermost->is_block)
            outermost = outermost->parent;
        /* What a node's module lacks has been reported with the module, unless it is drafted. */
        const struct node *node = outermost ? block_of(top, outermost)->node : NULL;
        if (outermost && (!node || (top->is_draft && !top->c->instances[node->id])))
            report_black_box(top, *instance, outermost, &reported);
    }
}
