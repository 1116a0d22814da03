#include "crosscheck/modules/assertions.h"

#include "crosscheck/modules/elaborate.h"
#include "crosscheck/modules/memories.h"
#include "crosscheck/modules/sources.h"

enum {
    FAILURES_NOTED = 4
};

static struct probe_instance **elaborate_for_simulation(struct comparison *c,
                                                        const struct probe *synthesised)
{
    struct probe probe = {.arena = c->arena};
    struct probe_instance **simulated =
        NEW_ARRAY(c->arena, struct probe_instance *, synthesised->instances.count);
    EACH (entry, synthesised->instances) {
        if (!(*entry)->depends_on_synthesis || (*entry)->error || (*entry)->effects.failed.count)
            continue;
        simulated[(*entry)->number] = probe_add_copy(&probe, *entry);
    }
    /* A build of its own, since code for simulation only may well be beyond Verilator. */
    if (probe.instances.count)
        elaborate_probe(rtl_build_new(c->build->verilator, c->build->sources, c->build->inputs),
                        &probe, true);
    EACH (entry, synthesised->instances) {
        const struct probe_instance *copy = simulated[(*entry)->number];
        (*entry)->fails_in_simulation =
            copy && (copy->effects.failed.count || (copy->error && message_is_users(copy->error)));
    }
    return simulated;
}

static struct probe_instance **elaborate_stubs(struct comparison *c)
{
    struct rtl_sources *none = rtl_sources_new(c->arena);
    struct probe probe = {
        .arena = c->arena, .doubts = c->doubts, .by_signature = {.arena = c->arena}};
    struct probe_instance **stubs =
        NEW_ARRAY(c->arena, struct probe_instance *, c->graph->nodes.count);
    EACH_NODE (node, c->graph) {
        const struct probe_instance *real = c->instances[node->id];
        if (real && real->module && !real->file->is_stub)
            stubs[node->id] = probe_stub(none, &probe, node);
    }
    elaborate_probe(rtl_build_new(c->build->verilator, none, c->build->inputs), &probe, false);
    return stubs;
}

struct other_forms elaborate_other_forms(struct comparison *c, const struct probe *probe)
{
    return (struct other_forms){elaborate_for_simulation(c, probe), elaborate_stubs(c)};
}

/* Returns whether that gives an error which stands. The instance may be NULL. */
static bool report_failed_checks(struct comparison *c, const struct node *node,
                                 const struct probe_instance *instance)
{
    if (!instance)
        return false;
    struct failed_checks failed = {0};
    if (instance->error && message_is_users(instance->error))
        PUSH(c->arena, failed,
             (struct failed_check){instance->error->place, instance->error->text});
    EACH (check, instance->effects.failed)
        PUSH(c->arena, failed, *check);
    if (failed.count == 0)
        return false;
    bool is_known_limit = instance->file->is_stub && c->build->sources->has_user_rtl;
    struct finding *finding =
        REPORT(c, RULE_RTL_ASSERTION, node, node->hardware.module.loc,
               is_known_limit ? "a known limit of '%s' is broken by '%s': %s"
                              : "a check in '%s' fails for '%s': %s",
               node->hardware.module.text, node->label, failed.items->message);
    note_rtl(c, finding, failed.items->place, "the check is here");
    for (size_t i = 1; i < failed.count && i < FAILURES_NOTED; i++)
        note_rtl(c, finding, failed.items[i].place,
                 str_format(c->arena, "this fails too: %s", failed.items[i].message));
    finding_help(finding, "the module does not work with these parameters");
    if (!instance->module)
        UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc, "'%s' does not elaborate",
                  node->hardware.module.text);
    return finding_stands(c->findings, finding);
}

void list_undecided_check(struct comparison *c, const struct node *node, struct loc loc,
                          const struct failed_check *check)
{
    UNCHECKED(c, CHECK_RTL, node, loc, "the parameters do not decide the check at %s:%u",
              check->place.file ? check->place.file : "?", check->place.line);
}

void check_assertions(struct comparison *c, const struct other_forms *forms,
                      const struct node *node, bool has_other_findings)
{
    const struct probe_instance *instance = c->instances[node->id];
    const struct probe_instance *simulated = forms->simulated[instance->number];
    const struct probe_instance *stub = instance->file->is_stub ? instance : forms->stubs[node->id];
    check_memory_files(c, node, node->hardware.module.loc, &instance->effects);
    const struct probe_instance *fullest = simulated && simulated->module ? simulated : instance;
    EACH (check, fullest->effects.undecided)
        list_undecided_check(c, node, node->hardware.module.loc, check);
    if (instance != stub)
        has_other_findings |=
            report_failed_checks(c, node, instance) || report_failed_checks(c, node, simulated);
    if (instance->depends_on_synthesis && !simulated)
        UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                  "the checks that '%s' has only for simulation wait until its others hold",
                  node->hardware.module.text);
    if (simulated && simulated->error && !message_is_users(simulated->error))
        UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                  "the checks that '%s' has only for simulation do not elaborate: %s",
                  node->hardware.module.text, simulated->error->text);
    if (stub && (has_other_findings || !tensors_are_trusted(c->doubts, node)))
        UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                  "the known limits of '%s' wait until the node's other findings are mended",
                  node->hardware.module.text);
    else
        report_failed_checks(c, node, stub);
}
