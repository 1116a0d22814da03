/* Steps of a FINN build that were skipped, or that left something out. */
#include "dialects/finn/rules/families.h"

#include "dialects/finn/neighbours.h"
#include "dialects/finn/release.h"

/* Where a rate is asked for, that alone says whether the design is too slow. */
static void check_folded(struct checker *c)
{
    const struct node *slowest = slowest_unfolded_unit(c->graph);
    if (!slowest || c->graph->stage == STAGE_BEFORE_FORKS || c->graph->is_unfolded ||
        c->graph->model->target.has_rate)
        return;
    finding_help(REPORT(c, RULE_UNFOLDED_DESIGN, slowest, layer_loc(slowest, "PE"),
                        "every matrix unit has PE = SIMD = 1, and '%s' takes %" PRId64
                        " cycles per frame",
                        slowest->label, unit_multiplications(slowest)),
                 "before synthesis, give FINN a folding file or a target_fps");
}

/* FINN names all its nodes at once, and again after each batch of converters or FIFOs. */
static void check_named(struct checker *c)
{
    bool has_name[LAYER_COUNT] = {0}, any_has_name = false;
    EACH_NODE (node, c->graph)
        if (layer_of(node) && *node->name.text)
            has_name[layer_of(node)->kind] = any_has_name = true;
    EACH_NODE (node, c->graph) {
        const struct finn_layer *layer = layer_of(node);
        bool is_reported = node->name.loc.line && !node->handle; /* as a missing field */
        if (!layer || *node->name.text || is_reported || !any_has_name)
            continue;
        bool is_inserted = layer_is_plumbing(node) || layer->kind == LAYER_DMA ||
                           layer->kind == LAYER_LAST_MARKER || layer->kind == LAYER_CHECKSUM;
        if (!is_inserted || has_name[layer->kind])
            finding_help(REPORT(c, RULE_ILLEGAL_NAME, node, node->name.loc,
                                "'%s' has no name, in a design that is otherwise finished",
                                node->label),
                         "its Verilog module is named after it; run GiveUniqueNodeNames");
    }
}

/* The modules of finn-rtllib that a layer's wrapper instantiates. They vary with the release. */
static const char *library_modules_of(const struct node *node)
{
    static const char *const modules[LAYER_COUNT] = {
        [LAYER_MVAU] = "mvu_vvu_axi mvu replay_buffer",
        [LAYER_VVAU] = "mvu_vvu_axi replay_buffer",
        [LAYER_THRESHOLDING] = "thresholding thresholding_axi",
        [LAYER_WINDOW] =
            "swg_controller swg_cyclic_buffer_addressable swg_reg_buffer swg_ram_buffer",
        [LAYER_PADDING] = "fmpadding fmpadding_axi axi2we",
        [LAYER_CONVERTER] = "dwc dwc_axi",
        [LAYER_FIFO] = "Q_srl"};
    const char *names = layer_form(node) == FORM_RTL ? modules[layer_of(node)->kind] : NULL;
    return names ? names : "";
}

static void check_module_name(struct checker *c, struct map *layers, const struct node *user,
                              const char *module, enum severity severity)
{
    struct map_entry *entry = map_find(layers, module, strlen(module));
    const struct node *namesake = entry ? entry->value : NULL;
    if (!namesake)
        return;
    entry->value = NULL;
    struct finding *finding =
        REPORT(c, RULE_NAME_COLLISION, namesake, namesake->name.loc,
               "the module of '%s' has the name of one that FINN uses inside '%s'", namesake->label,
               user->label);
    if (user != namesake)
        finding_add_node(finding, user);
    finding_help(finding, "rename it; GiveUniqueNodeNames gives names that cannot meet");
    finding->severity = severity;
}

/* All the modules of a stitched design share one name space. */
static void check_module_names(struct checker *c)
{
    struct map layers = {.arena = c->arena};
    EACH_NODE (node, c->graph)
        if (layer_of(node) && *node->name.text)
            map_add(&layers, node->name.text, node);
    EACH_NODE (node, c->graph) {
        if (!layer_of(node))
            continue;
        for (const char *at = library_modules_of(node); *at; at += strspn(at, " ")) {
            size_t size = strcspn(at, " ");
            check_module_name(c, &layers, node, str_copy(c->arena, at, size), SEVERITY_WARNING);
            at += size;
        }
        bool is_rtl = layer_form(node) == FORM_RTL;
        const char *suffix = is_rtl && layer_is(node, LAYER_WINDOW)         ? "impl"
                             : is_rtl && layer_is(node, LAYER_THRESHOLDING) ? "axi_wrapper"
                             : layer_has_memory(node)                       ? "memstream_wrapper"
                                                                            : NULL;
        if (suffix)
            check_module_name(c, &layers, node,
                              str_format(c->arena, "%s_%s", node->name.text, suffix),
                              SEVERITY_ERROR);
    }
}

/* FINN looks up a depth by the port's position, for each port with a stream on it. */
static void check_depth_list(struct checker *c, const struct node *node, const char *name,
                             const struct ports *ports, size_t usual)
{
    const struct port *last = NULL;
    EACH (port, *ports)
        if (port->derivation && !(port->producer && port_details(port->producer)->data))
            last = port;
    const struct setting *list = settings_find(&node->hardware.parameters, name);
    if (!last || (list ? list->rejected : !finn_release(c->graph)) ||
        (c->graph->stage == STAGE_FINISHED && !layer_was_folded(node, name)))
        return;
    size_t index = (size_t)(last - ports->items), count = list ? list->value.count : usual;
    if (index >= count)
        finding_help(REPORT(c, RULE_INVALID_PARAMETER, node, layer_loc(node, name),
                            "'%s' has no %s[%zu], for its %s", node->label, name, index,
                            last->name),
                     "FINN stops when it inserts FIFOs; give the list %zu depth%s", index + 1,
                     plural((int64_t)index + 1));
}

static void check_depth_lists(struct checker *c, const struct node *node)
{
    if (layer_is_plumbing(node) || layer_is(node, LAYER_LOOP))
        return;
    bool is_pair = layer_is(node, LAYER_ADD) || layer_is(node, LAYER_ELTWISE) ||
                   layer_is(node, LAYER_ELEMENTWISE);
    /* The layers of finn-plus fill in their own lists. */
    bool fills = layer_is(node, LAYER_ATTENTION) || layer_is(node, LAYER_SPLIT_HEADS) ||
                 layer_is(node, LAYER_MERGE_HEADS) || layer_is(node, LAYER_REPLICATE);
    check_depth_list(c, node, "inFIFODepths", &node->inputs, fills ? SIZE_MAX : 1U + is_pair);
    check_depth_list(c, node, "outFIFODepths", &node->outputs, fills ? SIZE_MAX : 1);
}

static void check_release(struct checker *c, const struct node *node)
{
    enum release release = finn_release(c->graph);
    if (release &&
        (layer_form(node) == FORM_OLD_HLS || release_lacks_operator(release, node->op_name.text)))
        finding_help(REPORT(c, RULE_IMPLEMENTATION_LIMIT, node, node->op_name.loc,
                            "'%s' is a %s, which %s does not have", node->label, node->op_name.text,
                            release_title(release)),
                     "build it with the release that made the model, or make its layers again");
}

void check_finn_readiness(struct checker *c)
{
    check_folded(c);
    /* The builder names every node again when it inserts FIFOs. */
    if (c->graph->stage == STAGE_FINISHED) {
        check_named(c);
        check_module_names(c);
    }
    EACH_NODE (node, c->graph) {
        if (!layer_of(node))
            continue;
        check_release(c, node);
        check_depth_lists(c, node);
    }
}
