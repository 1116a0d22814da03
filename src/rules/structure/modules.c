/* What a hardware node is built from: its module, toolchain and storage. */
#include "rules/checker.h"

#include "base/file.h"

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
    /* It means nothing to a flow with its own modules. */
    if (!toolchain.text && hardware->module.text && !hardware->incomplete &&
        (c->graph->flow == FLOW_MASE || hardware->library))
        finding_help(REPORT(c, RULE_MISSING_FIELD, node, hardware->loc, "'%s' has no 'toolchain'",
                            node->label),
                     "use %s", str_alternatives(c->arena, toolchains));
}

static void check_storage(struct checker *c, const struct port *port)
{
    const struct node *node = port->node;
    struct word storage = port->interface ? port->interface->storage : (struct word){0};
    if (storage.text && !str_in(storage.text, storages) &&
        !str_in_words(storage.text, "OFFCHIP OFF-CHIP off_chip off-chip offchip"))
        finding_offer_names(REPORT(c, RULE_UNKNOWN_STORAGE, node, storage.loc,
                                   "'%s' of '%s' has the unknown storage '%s'", port->name,
                                   node->label, storage.text),
                            storage.text, storages);
    if (!storage.text && port->role == PORT_PARAMETER && !port->from.text &&
        c->graph->flow == FLOW_MASE && node->hardware.naming == NAMING_2024 &&
        !node->hardware.incomplete)
        finding_help(REPORT(c, RULE_MISSING_FIELD, node, port->loc,
                            "'%s' of '%s' has no 'storage' in the interface", port->name,
                            node->label),
                     "add '%s: {storage: BRAM}' to the node's interface", port->name);
}

static bool lists_file_of(const struct node *node, const char *module)
{
    EACH (file, node->hardware.files) {
        const char *extension = str_after(path_name(file->text), module);
        if (extension && extension[0] == '.')
            return true;
    }
    return false;
}

/* What is reported cannot be held against the node's parameters, or against RTL. */
static void forget_module(struct hardware *hardware)
{
    hardware->module.text = NULL;
    hardware->library = NULL;
    hardware->incomplete = true;
}

/* A module of the user's own is fine, unless the node looks meant for one of the library's. */
static void check_own_module(struct checker *c, struct node *node)
{
    struct word module = node->hardware.module;
    if (!str_after(node->hardware.toolchain.text, "INTERNAL") && node->hardware.files.count == 0)
        return;
    if (lists_file_of(node, module.text))
        return;
    const struct library_module *meant = library_module_meant(module.text);
    const struct library_module *usual = meant ? meant : library_module_for(node->op_name.text);

    if (usual && lists_file_of(node, usual->name)) {
        struct finding *finding =
            REPORT(c, RULE_WRONG_MODULE, node, module.loc,
                   "'%s' uses the module '%s', but its dependence_files are those of '%s'",
                   node->label, module.text, usual->name);
        finding_help(finding, "use '%s', or list the file that defines '%s'", usual->name,
                     module.text);
        /* Elsewhere, one of the listed files may well hold it. */
        if (c->graph->flow == FLOW_MASE)
            forget_module(&node->hardware);
        else
            finding->severity = SEVERITY_WARNING;
    } else if (meant && str_in_words(node->op_name.text, meant->ops)) {
        struct finding *finding = REPORT(
            c, RULE_WRONG_MODULE, node, module.loc,
            "'%s' uses the module '%s', which is not in MASE's library", node->label, module.text);
        finding_help(finding, "did you mean '%s'? If not, list its file in dependence_files",
                     meant->name);
        finding->severity = SEVERITY_WARNING;
    }
}

static void check_module_fits_operator(struct checker *c, struct node *node)
{
    struct hardware *hardware = &node->hardware;
    if (node->op && !hardware->library)
        check_own_module(c, node);
    if (!node->op || !hardware->library || node_is(node, OP_CUSTOM))
        return;
    if (str_in_words(node->op_name.text, hardware->library->ops))
        return;
    struct finding *finding =
        REPORT(c, RULE_WRONG_MODULE, node, hardware->module.loc,
               "the operator of '%s' is %s, which the module '%s' does not implement", node->label,
               node->op_name.text, hardware->module.text);
    const struct library_module *usual = library_module_for(node->op_name.text);
    if (usual)
        finding_help(finding, "use '%s'", usual->name);
    else
        finding_help(finding, "name a module that implements %s", node->op_name.text);
    forget_module(hardware);
}

void check_modules(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        /* FINN generates a module for whatever has a backend. */
        if (!node_is_hardware(node) || node->hardware.layer ||
            (c->graph->flow == FLOW_FINN && settings_find(&node->hardware.parameters, "backend")))
            continue;
        if (node->hardware.module.text)
            check_module_fits_operator(c, node);
        else if (!node->hardware.incomplete)
            finding_help(REPORT(c, RULE_MISSING_MODULE, node, node->hardware.loc,
                                "'%s' is not implicit and has no module", node->label),
                         "name its 'module', or set 'is_implicit: true' if it is only wires");
        check_toolchain(c, node);
        EACH_PORT (port, node)
            check_storage(c, port);
    }
}
