#include "crosscheck/top/top.h"

#include "crosscheck/top/clocks.h"
#include "crosscheck/top/control_pins.h"
#include "crosscheck/top/domains.h"
#include "crosscheck/top/edges.h"
#include "crosscheck/top/elaboration.h"
#include "crosscheck/top/ends.h"
#include "crosscheck/top/initial_effects.h"
#include "crosscheck/top/inner_streams.h"
#include "crosscheck/top/instances.h"
#include "crosscheck/top/loops.h"
#include "crosscheck/top/outer_ports.h"
#include "crosscheck/top/routes.h"
#include "ir/verilog_names.h"

/* The node whose wires a line mentions, as fc1 for fc1_data_out_0. */
static void add_mentioned_nodes(const struct comparison *c, struct finding *finding,
                                struct bytes text)
{
    const char *line = str_copy(c->arena, text.data, text.size);
    EACH_NODE (node, c->graph) {
        const char *stem = str_format(c->arena, "%s_", mangled_name(c->arena, node->name.text));
        const char *found = node_is_hardware(node) ? strstr(line, stem) : NULL;
        if (found && (found == line || strchr(" \t(={,", found[-1])))
            finding_add_node(finding, node);
    }
}

static struct finding *report_error(const struct comparison *c, const struct top_elaboration *top,
                                    const struct message *error, const struct statement *statement)
{
    fail_if_top_is_beyond_verilator(c, top, error);
    struct finding *finding =
        node_report(c->findings, RULE_TOP_ELABORATION, statement ? statement->node : NULL,
                    loc_in_top(c, top->target.file, error->place),
                    "the top level does not elaborate: %s", error->text);
    if (statement && !statement->name)
        add_mentioned_nodes(c, finding, statement->text);
    const char *help = elaboration_help(c, error);
    finding_help(finding, "%s", help ? help : CORRECT_THE_TOP);
    return finding;
}

static bool has_list_parameter(const struct node *node)
{
    EACH_PARAMETER (parameter, node)
        if (parameter->value.kind == VALUE_LIST)
            return true;
    return false;
}

/* Whether another finding has said why Verilator would not take the statement. */
static bool is_explained(const struct top_context *top, const struct statement *statement)
{
    const struct node *node = statement->node;
    if (!node)
        return top->has_stale_parameter && !statement->name;
    const struct instance *instance = top->level->instances[node->id];
    const struct finding *finding = instance ? block_of(top, instance)->finding : NULL;
    if (!instance || top->is_reported[node->id] || !parameters_are_trusted(top->c->doubts, node) ||
        (finding && finding_stands(top->c->findings, finding)))
        return true;
    if (top->c->instances[node->id])
        EACH (parameter, top->c->instances[node->id]->parameters)
            if (parameter->refusal && !parameter->is_derived)
                return true;
    /* Verilator cannot size a pattern by another parameter, which is no fault of the design. */
    return has_list_parameter(node) && strstr(statement->error->text, "Assignment pattern");
}

/* One error in a module stops each instance above it, and is reported once. */
static void report_statements(struct top_context *top, const struct top_elaboration *elaborated)
{
    struct map reported = {.arena = top->arena};
    EACH (statement, elaborated->source.statements) {
        const struct message *error = statement->error;
        if (!error || is_explained(top, statement))
            continue;
        const char *key =
            str_format(top->arena, "%s:%u:%u: %s", error->place.file ? error->place.file : "",
                       error->place.line, error->place.column, error->text);
        struct map_entry *entry = map_entry(&reported, key, strlen(key));
        if (!entry->value || !finding_stands(top->c->findings, entry->value))
            entry->value = report_error(top->c, elaborated, error, statement);
        else if (statement->node)
            finding_add_node(entry->value, statement->node);
    }
}

static void check_wiring(struct top_context *top)
{
    mark_live_nets(top->hierarchy);
    find_ends(top);
    check_spare_instances(top);
    find_routes(top);
    check_clocks_and_resets(top);
    check_links(top);
    check_outer_ports(top);
    check_clock_domains(top);
    check_combinational_loops(top);
    check_black_boxes(top);
    check_inner_streams(top);
    EACH (instance, top->hierarchy->instances) {
        const struct block *block = block_of(top, *instance);
        if (block->node ? top->level->instances[block->node->id] != NULL
                        : block->is_on_a_stream && !block->finding)
            check_control_pins(top, *instance);
    }
}

const struct top_level *check_top(struct comparison *c, const char *path)
{
    struct arena *arena = c->arena;
    if (emitter_of(c->graph)->generates_modules)
        guard_fail(arena->guard,
                   "%s: cannot be held against a graph whose flow generates its modules", path);
    struct top_elaboration elaborated = elaborate_top(c, path);
    if (!elaborated.hierarchy) {
        report_error(c, &elaborated, elaborated.errors.items, NULL);
        UNCHECKED(c, CHECK_WIRING, NULL, (struct loc){0}, "the top level does not elaborate");
        return NULL;
    }

    struct top_level *level = NEW(arena, struct top_level);
    *level =
        (struct top_level){elaborated.target, elaborated.hierarchy, elaborated.digest,
                           .instances = NEW_ARRAY(arena, struct instance *, c->graph->nodes.count)};
    const struct map empty = {.arena = arena};
    struct top_context top = {c,
                              arena,
                              level->hierarchy,
                              level,
                              c->graph->model->is_draft,
                              NEW_ARRAY(arena, struct block, level->hierarchy->instances.count),
                              NEW_ARRAY(arena, bool, c->graph->nodes.count),
                              .stages = empty,
                              .port_ends = empty,
                              .stated_wires = empty,
                              .checked_ends = empty,
                              .miswired = empty,
                              .resets = empty};
    find_instances(&top);
    check_wiring(&top);
    report_statements(&top, &elaborated);
    check_initial_effects(&top, &elaborated);
    return level;
}
