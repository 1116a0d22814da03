/* Which nodes use a module of MASE's library, and whether that is the one for their operator. */
#include "base/file.h"
#include "dialects/mase/dialect.h"
#include "dialects/mase/library.h"

static bool lists_file_of(const struct node *node, const char *module)
{
    EACH (file, node->hardware.files) {
        const char *extension = str_after(path_name(file->text), module);
        if (extension && extension[0] == '.')
            return true;
    }
    return false;
}

/* A module of the user's own is fine, unless the node looks meant for one of the library's. */
static void check_own_module(const struct run *run, const struct node *node, bool is_own_flow)
{
    struct word module = node->hardware.module;
    bool says_internal = str_after(node->hardware.toolchain.text, "INTERNAL");
    if ((!says_internal && node->hardware.files.count == 0) || lists_file_of(node, module.text))
        return;
    const struct mase_module *meant = mase_module_meant(module.text);
    const struct mase_module *usual = meant ? meant : mase_module_for(node->op_name.text);
    if (usual && lists_file_of(node, usual->module.name)) {
        struct finding *finding =
            REPORT(run, RULE_WRONG_MODULE, node, module.loc,
                   "'%s' uses the module '%s', but its dependence_files are those of '%s'",
                   node->label, module.text, usual->module.name);
        finding_help(finding, "use '%s', or list the file that defines '%s'", usual->module.name,
                     module.text);
        /* Elsewhere, one of the listed files may well hold it. */
        if (!is_own_flow)
            finding->severity = SEVERITY_WARNING;
        doubt_node(run->doubts, finding, DOUBT_MODULE, node);
    } else if (meant && str_in_words(node->op_name.text, meant->ops)) {
        struct finding *finding = REPORT(
            run, RULE_WRONG_MODULE, node, module.loc,
            "'%s' uses the module '%s', which is not in MASE's library", node->label, module.text);
        finding_help(finding, "did you mean '%s'? If not, list its file in dependence_files",
                     meant->module.name);
        finding->severity = SEVERITY_WARNING;
    }
}

static void report_other_operator(const struct run *run, const struct node *node)
{
    struct word module = node->hardware.module;
    struct finding *finding =
        REPORT(run, RULE_WRONG_MODULE, node, module.loc,
               "the operator of '%s' is %s, which the module '%s' does not implement", node->label,
               node->op_name.text, module.text);
    const struct mase_module *usual = mase_module_for(node->op_name.text);
    if (usual)
        finding_help(finding, "use '%s'", usual->module.name);
    else
        finding_help(finding, "name a module that implements %s", node->op_name.text);
    doubt_node(run->doubts, finding, DOUBT_MODULE, node);
}

/* A name alone is no claim: users have their own 'buffer' and 'norm'. */
void mase_claim_library(const struct run *run, struct node *node, bool is_own_flow)
{
    const char *toolchain = node->hardware.toolchain.text;
    if (!node->hardware.module.text || str_after(toolchain, "EXTERNAL"))
        return;
    const struct mase_module *named = mase_module_named(node->hardware.module.text);
    if (!named && node->op)
        check_own_module(run, node, is_own_flow);
    if (!named || !(is_own_flow || str_after(toolchain, "INTERNAL")) ||
        (str_equal(node->op_name.text, "custom") && *named->ops))
        return;
    if (!node->op || node_is(node, OP_CUSTOM) || str_in_words(node->op_name.text, named->ops))
        node->hardware.library = &named->module;
    else
        report_other_operator(run, node);
}
