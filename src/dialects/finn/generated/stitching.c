/* make_project.tcl, from which Vivado builds the stitched design: its cells and their streams. */
#include "dialects/finn/generated/code.h"
#include "dialects/finn/generated/generated.h"

#include "base/file.h"
#include "dialects/finn/neighbours.h"

#define SCRIPT "make_project.tcl"

struct script {
    struct arena *arena;
    struct findings *findings;
    const char *path;
    struct map cells;      /* the line that makes each, by its name */
    struct map producers;  /* the pin that drives each input pin */
    struct map properties; /* the line that sets CONFIG.<name>, by "<cell>/<name>" */
    LIST(const char *) cell_names;
};

/* The word after the first `before` in text, or NULL. */
static const char *word_after(struct arena *arena, const char *text, const char *before)
{
    const char *word = text ? str_after(strstr(text, before), before) : NULL;
    word = word ? word + strspn(word, " /") : NULL;
    return word ? str_copy(arena, word, strcspn(word, " ]}")) : NULL;
}

/* As fc/in0_V, and not one inside a layer's own hierarchy. */
static bool is_outer_pin(const char *pin)
{
    return pin && strchr(pin, '/') && strchr(pin, '/') == strrchr(pin, '/');
}

static void read_line(struct script *s, const char *line)
{
    static const char *const sizes[] = {"FIFO_DEPTH", "TDATA_NUM_BYTES", "DEPTH", "WIDTH"};
    static const char pins[] = "[get_bd_intf_pins ";
    if (str_after(line, "create_bd_cell ")) {
        const char *name = strrchr(line, ' ') + 1;
        if (!strchr(name, '/') && !map_add(&s->cells, name, line))
            PUSH(s->arena, s->cell_names, name);
    } else if (str_after(line, "connect_bd_intf_net ") && strstr(line, pins)) {
        const char *from = word_after(s->arena, line, pins);
        const char *to = word_after(s->arena, strstr(line, pins) + 1, pins);
        if (is_outer_pin(from) && is_outer_pin(to))
            map_add(&s->producers, to, from);
    } else if (str_after(line, "set_property ")) {
        const char *cell = word_after(s->arena, line, "[get_bd_cells ");
        for (size_t i = 0; cell && i < COUNT_OF(sizes); i++) {
            const char *value =
                word_after(s->arena, line, str_format(s->arena, "CONFIG.%s {", sizes[i]));
            if (value)
                map_add(&s->properties,
                        str_format(s->arena, "%.*s/%s", (int)strcspn(cell, "/"), cell, sizes[i]),
                        value);
        }
    }
}

static struct finding *report(const struct script *s, const struct node *node,
                              const char *difference)
{
    struct finding *finding =
        REPORT(s, RULE_STALE_GENERATED_CODE, node, node ? node->name.loc : (struct loc){0},
               SCRIPT " %s", difference);
    finding_help(finding, "%s was stitched from another model; run step_create_stitched_ip again",
                 s->path);
    return finding;
}

static void check_property(const struct script *s, const struct node *node, const char *name,
                           int64_t count)
{
    int64_t stated;
    if (!read_integer(map_get(&s->properties, str_format(s->arena, "%s/%s", node->label, name)),
                      &stated))
        return; /* the number is in a wrapper */
    if (count == UNKNOWN)
        UNCHECKED(s, CHECK_GENERATED, node, node->name.loc,
                  "an attribute that its code is made from is not known");
    else if (stated != count)
        report(s, node,
               str_format(s->arena, "gives '%s' %s = %" PRId64 ", but the model gives %" PRId64,
                          node->label, name, stated, count));
}

static void check_cell(const struct script *s, const struct node *node, const char *line)
{
    const char *module = word_after(s->arena, line, " -reference ");
    const char *own = layer_word(node, "gen_top_module", NULL);
    if (module && own && !str_equal(module, own))
        report(s, node,
               str_format(s->arena, "builds '%s' from the module %s, not %s", node->label, module,
                          own));
    if (layer_is(node, LAYER_FIFO) && !fifo_is_virtual(node)) {
        bool is_vivado = str_equal(layer_word(node, "impl_style", ""), "vivado");
        if (is_vivado == (module != NULL))
            report(s, node,
                   str_format(s->arena, "builds '%s' in another style than its impl_style",
                              node->label));
        check_property(s, node, "FIFO_DEPTH", fifo_built_depth(node));
        check_property(s, node, "TDATA_NUM_BYTES",
                       node_input(node) ? count_ceil_div(port_width(node_input(node)), 8)
                                        : UNKNOWN);
    } else if (layer_has_memory(node) && !node->incomplete) {
        struct memory_size size = memory_size_of(s->arena, node);
        check_property(s, node, "DEPTH", size.depth);
        check_property(s, node, "WIDTH", in_whole_bytes(size.bits));
    }
}

static void check_edge(const struct script *s, const struct port *to)
{
    const struct node *node = to->node, *producer = to->producer->node;
    size_t input = (size_t)(to - node->inputs.items);
    size_t output = (size_t)(to->producer - producer->outputs.items);
    const char *from =
        map_get(&s->producers, str_format(s->arena, "%s/in%zu_V", node->label, input));
    if (!from && input <= WEIGHTS)
        from = map_get(&s->producers,
                       str_format(s->arena, "%s/%s", node->label, input ? "weights_V" : "in_V"));
    const char *pin = str_after(str_after(from, producer->label), "/");
    if (str_equal(pin, str_format(s->arena, "out%zu_V", output)) ||
        (output == 0 && str_equal(pin, "out_V")))
        return;
    struct finding *finding = report(
        s, node,
        str_format(s->arena, "feeds %s of '%s' from %s, but the model from %s of '%s'", to->name,
                   node->label, from ? from : "nothing", to->producer->name, producer->label));
    finding_add_node(finding, producer);
    finding_mark_edge(finding, to);
}

/* These keep FINN's usual names for their pins. */
static bool has_usual_pins(const struct node *node)
{
    return layer_form(node) == FORM_HLS || layer_form(node) == FORM_RTL;
}

static void check_cells(struct script *s, const struct graph *graph)
{
    struct map nodes = {.arena = s->arena};
    EACH_NODE (node, graph) {
        if (!node_is_hardware(node))
            continue;
        map_add(&nodes, node->label, node);
        const char *line = map_get(&s->cells, node->label);
        if (!line) {
            report(s, node, str_format(s->arena, "has no cell for '%s'", node->label));
            continue;
        }
        check_cell(s, node, line);
        EACH_INPUT (input, node) {
            const struct node *producer = input->producer ? input->producer->node : NULL;
            if (!producer || !node_is_hardware(producer) || !map_get(&s->cells, producer->label))
                continue;
            if (has_usual_pins(node) && has_usual_pins(producer))
                check_edge(s, input);
            else
                finding_add_node(UNCHECKED(s, CHECK_WIRING, node, node->name.loc,
                                           "hwgate does not know this operator's pins"),
                                 producer);
        }
    }
    /* Vivado's own blocks, such as a signature, are no layers. */
    EACH (name, s->cell_names) {
        const char *count = strrchr(*name, '_');
        if (!map_get(&nodes, *name) && count &&
            finn_layer_named(str_copy(s->arena, *name, (size_t)(count - *name))))
            report(s, NULL, str_format(s->arena, "has a cell '%s', which the model lacks", *name));
    }
}

static const char *find_script(struct script *s, const char *project, const char *moved_to,
                               struct inputs *inputs)
{
    /* The builder copies the project to stitched_ip in its output folder. */
    const char *const places[] = {folder_name(s->arena, project), "stitched_ip"};
    const char *text = NULL;
    for (size_t i = 0; !text && *project && i < (moved_to ? COUNT_OF(places) : 1); i++) {
        s->path = path_join(s->arena, moved_to ? path_join(s->arena, moved_to, places[i]) : project,
                            SCRIPT);
        text = read_generated(s->arena, inputs, s->path);
    }
    return text;
}

/* v0.10 stitches the design to size its FIFOs, changes them, and goes on naming that project. */
static bool is_for_sizing(const char *text, const struct graph *graph)
{
    EACH_NODE (node, graph)
        if (layer_integer(node, "depth_monitor", 0))
            return false;
    return strstr(text, "/maxcount") != NULL;
}

bool check_stitching(const struct run *run, const struct graph *graph, const char *moved_to,
                     struct inputs *inputs)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, run->arena->guard);
    struct script s = {&scratch, run->findings, .cells = {.arena = &scratch},
                       .producers = {.arena = &scratch}, .properties = {.arena = &scratch}};
    const char *project = stitched_project(graph->model);
    const char *text = find_script(&s, project ? project : "", moved_to, inputs);
    if (!text || is_for_sizing(text, graph)) {
        UNCHECKED(run, CHECK_WIRING, NULL, (struct loc){0}, "%s",
                  text ? "the model's stitched project is the one that sized its FIFOs"
                  : !project || !*project ? "the model names no stitched project"
                                          : "the " SCRIPT
                                            " of the model's stitched project is not to be found");
    } else {
        for (const char *at = text; *at; at += strspn(at, " \t\r\n")) {
            size_t size = strcspn(at, "\r\n");
            read_line(&s, str_copy(&scratch, at, size));
            at += size;
        }
        check_cells(&s, graph);
    }
    run->findings->checks_run |= CHECK_BIT(CHECK_WIRING);
    bool is_found = text != NULL;
    guard_release(run->arena->guard);
    return is_found;
}
