/* What a hardware node is built from: its module, toolchain and storage. */
#include "rules/checker.h"

#include "read/native/hardware.h"

static const char *const toolchains[] = {"INTERNAL_RTL", "EXTERNAL_RTL", "INTERNAL_HLS",
                                         "EXTERNAL_HLS", "MLIR_HLS",     "INTERNAL",
                                         "EXTERNAL",     "HLS",          NULL};
static const char *const storages[] = {"BRAM", "URAM", "LUTRAM", "OFF_CHIP",
                                       "DRAM", "DDR",  "HBM",    NULL};

static void check_toolchain(struct checker *c, const struct node *node)
{
    const struct hardware *hardware = &node->hardware;
    struct word toolchain = hardware->toolchain;
    if (toolchain.text && !str_in(toolchain.text, toolchains))
        finding_offer_names(REPORT(c, RULE_UNKNOWN_TOOLCHAIN, node, toolchain.loc,
                                   "'%s' has the unknown toolchain '%s'", node->label,
                                   toolchain.text),
                            toolchain.text, toolchains);
    if (!toolchain.text && hardware->module.text && module_is_trusted(c->doubts, node) &&
        emitter_of(c->graph)->needs_toolchain)
        finding_help(REPORT(c, RULE_MISSING_FIELD, node, hardware->loc, "'%s' has no 'toolchain'",
                            node->label),
                     "use %s", str_alternatives(c->arena, toolchains));
}

static void check_storage(struct checker *c, const struct port *port)
{
    struct word storage = port->interface ? port->interface->storage : (struct word){0};
    if (storage.text && !str_in(storage.text, storages) &&
        !str_in_words(storage.text, "OFFCHIP OFF-CHIP off_chip off-chip offchip"))
        finding_offer_names(REPORT(c, RULE_UNKNOWN_STORAGE, port->node, storage.loc,
                                   "'%s' of '%s' has the unknown storage '%s'", port->name,
                                   port->node->label, storage.text),
                            storage.text, storages);
}

static void check_other_key(struct checker *c, const struct node *node, struct word key)
{
    const char *const *flow_keys = c->graph->model->dialect->hardware_keys;
    if (flow_keys && str_in(key.text, flow_keys))
        return;
    struct nearest nearest = {.word = key.text};
    for (const char *const *known = native_hardware_keys; *known; known++)
        nearest_offer(&nearest, *known);
    for (; flow_keys && *flow_keys; flow_keys++)
        nearest_offer(&nearest, *flow_keys);
    struct finding *finding = REPORT(c, RULE_UNKNOWN_KEY, node, key.loc,
                                     "unknown key '%s' in '%s' is ignored", key.text, node->label);
    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "the nearest key of 'hardware' is '%s'", nearest.best);
}

void check_modules(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        const struct hardware *hardware = &node->hardware;
        EACH (key, hardware->other_keys)
            check_other_key(c, node, *key);
        if (!node_is_hardware(node) || hardware->is_generated)
            continue;
        if (!hardware->module.text && !hardware->incomplete)
            finding_help(REPORT(c, RULE_MISSING_MODULE, node, hardware->loc,
                                "'%s' is not implicit and has no module", node->label),
                         "name its 'module', or set 'is_implicit: true' if it is only wires");
        check_toolchain(c, node);
        EACH_PORT (port, node)
            check_storage(c, port);
    }
}
