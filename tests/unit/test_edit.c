/* A graph that is loaded once and edited gets the findings of the edited file. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <hwgate/edit.h>

#include "base/text.h"

enum {
    EDITS = 300,
    PARAMETERS = 6
};

/* In the text, each @ stands for the next of the parameters' values. */
struct design {
    const char *text;
    struct {
        const char *node, *name, *value;
    } parameters[PARAMETERS];
};

static const struct design library_chain = {
    "version: 1\n"
    "nodes:\n"
    "- {name: x, common: {op: placeholder, results: {data_out_0:\n"
    "    &t {type: fixed, precision: [8, 3], shape: [1, 16], singed: true}}}}\n"
    "- name: a\n"
    "  common: {op: linear, args: {data_in_0: {from: x},\n"
    "    weight: {type: fixed, precision: [8, 3], shape: [16, 16]}}, results: {data_out_0: *t}}\n"
    "  hardware: {toolchain: INTERNAL, module: fixed_linear,\n"
    "    verilog_parameters: {HAS_BIAS: @, IN_SIZE: @, IN_DEPTH: @, PARALLELISM: @}}\n"
    "- name: b\n"
    "  common: {op: relu, args: {data_in_0: {from: a}}, results: {data_out_0: *t}}\n"
    "  hardware: {toolchain: INTERNAL, module: fixed_relu, interface: {data_out_0: {lanes: 4}},\n"
    "    verilog_parameters: {IN_SIZE: @, IN_WIDTH: @}}\n"
    "- {name: y, common: {op: output, args: {data_in_0: {from: b}}}}\n",
    {{"a", "HAS_BIAS", "0"},
     {"a", "IN_SIZE", "4"},
     {"a", "IN_DEPTH", "4"},
     {"a", "PARALLELISM", "4"},
     {"b", "IN_SIZE", "4"},
     {"b", "IN_WIDTH", "8"}}};

static const struct design layers = {
    "version: 1\n"
    "flow: finn\n"
    "nodes:\n"
    "- {name: x, common: {op: placeholder, results: {data_out_0: {type: float32, shape: [1, "
    "16]}}}}\n"
    "- name: fc\n"
    "  common: {op: MVAU_hls, results: {data_out_0: '?'}, args: {data_in_0: {from: x},\n"
    "    weight: {type: float32, shape: [16, 16], data: {range: [-1, 0], sums: [[-16, 0]]}}}}\n"
    "  hardware: {verilog_parameters: {MW: 16, MH: @, PE: @, SIMD: @, accDataType: @,\n"
    "    inputDataType: UINT4, weightDataType: INT4, outputDataType: INT16, noActivation: 1}}\n"
    "- name: fifo\n"
    "  common: {op: StreamingFIFO_rtl, args: {data_in_0: {from: fc}}, results: {data_out_0: '?'}}\n"
    "  hardware: {verilog_parameters: {depth: 2, folded_shape: @, dataType: @}}\n"
    "- {name: y, common: {op: output, args: {data_in_0: {from: fifo}}}}\n",
    {{"fc", "MH", "16"},
     {"fc", "PE", "4"},
     {"fc", "SIMD", "4"},
     {"fc", "accDataType", "INT16"},
     {"fifo", "folded_shape", "[1, 4, 4]"},
     {"fifo", "dataType", "INT16"}}};

static const char *text_of(struct arena *arena, const struct design *design)
{
    struct text text = {.arena = arena};
    size_t next = 0;
    for (const char *at = design->text; *at; at++) {
        if (*at == '@')
            text_add(&text, design->parameters[next++].value);
        else
            text_add_bytes(&text, at, 1);
    }
    return text_string(&text);
}

/* All of a result but its columns, which an edit of another length moves, and so its order. */
static size_t count_like(const hwgate_result *result, const struct hwgate_finding *model)
{
    size_t count = 0;
    const struct hwgate_finding *finding;
    for (size_t i = 0; (finding = hwgate_result_finding(result, i)); i++)
        count += str_equal(finding->message, model->message) &&
                 str_equal(finding->help, model->help) && finding->severity == model->severity &&
                 finding->place->line == model->place->line;
    return count;
}

static void assert_alike(const hwgate_result *edited, const hwgate_result *fresh)
{
    assert_null(hwgate_result_trouble(edited));
    size_t i = 0;
    for (; hwgate_result_finding(fresh, i); i++)
        assert_int_equal(count_like(edited, hwgate_result_finding(fresh, i)),
                         count_like(fresh, hwgate_result_finding(fresh, i)));
    assert_null(hwgate_result_finding(edited, i));
    for (i = 0; hwgate_result_unchecked(fresh, i); i++)
        assert_string_equal(hwgate_result_unchecked(edited, i)->reason,
                            hwgate_result_unchecked(fresh, i)->reason);
    assert_null(hwgate_result_unchecked(edited, i));
}

static void edit_at_random(struct arena *arena, const struct design *original)
{
    static const char *const values[] = {"1",  "2", "3",    "4",         "8",
                                         "16", "0", "INT8", "[1, 2, 8]", "{}"};
    hwgate_options *options = hwgate_options_new();
    hwgate_options_cross_check(options, false);
    struct design design = *original;
    const char *text = text_of(arena, &design);
    hwgate_graph *graph = hwgate_load_memory("g", text, strlen(text), NULL);
    size_t passes = 0;
    unsigned seed = 1;
    for (int edit = 0; edit < EDITS; edit++) {
        size_t chosen = (size_t)rand_r(&seed) % PARAMETERS;
        const char *value = rand_r(&seed) % 4 ? original->parameters[chosen].value
                                              : values[(size_t)rand_r(&seed) % COUNT_OF(values)];
        design.parameters[chosen].value = value;
        assert_true(hwgate_graph_set(graph, design.parameters[chosen].node,
                                     design.parameters[chosen].name, value, NULL));

        text = text_of(arena, &design);
        hwgate_result *edited = hwgate_check_graph(graph, options);
        hwgate_result *fresh = hwgate_check_memory("g", text, strlen(text), options);
        assert_alike(edited, fresh);
        passes += hwgate_result_status(edited) == HWGATE_PASSED;
        hwgate_result_free(edited);
        hwgate_result_free(fresh);
    }
    assert_in_range(passes, EDITS / 10, EDITS - EDITS / 10);
    hwgate_graph_free(graph);
    hwgate_options_free(options);
}

static void edits_of_a_modules_parameters(void **state)
{
    edit_at_random(*state, &library_chain);
}

static void edits_of_a_layers_attributes(void **state)
{
    edit_at_random(*state, &layers);
}

static void a_refused_edit_says_why_and_changes_nothing(void **state)
{
    static const char *const refused[][3] = {
        {"nowhere", "2", "no hardware node is named 'nowhere'"},
        {"x", "2", "no hardware node"},
        {"fc", "[2,", "PE:"}};
    const char *text = text_of(*state, &layers);
    hwgate_graph *graph = hwgate_load_memory("g", text, strlen(text), NULL);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        char *trouble;
        assert_false(hwgate_graph_set(graph, refused[i][0], "PE", refused[i][1], &trouble));
        assert_non_null(strstr(trouble, refused[i][2]));
        free(trouble);
    }
    hwgate_result *result = hwgate_check_graph(graph, NULL);
    assert_int_equal(hwgate_result_status(result), HWGATE_PASSED);
    hwgate_result_free(result);
    hwgate_graph_free(graph);
}

static void a_file_that_cannot_be_read_is_not_loaded(void **state)
{
    (void)state;
    char *trouble;
    assert_null(hwgate_load_file("absent.yaml", &trouble));
    assert_non_null(strstr(trouble, "absent.yaml"));
    free(trouble);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(edits_of_a_modules_parameters),
        ARENA_TEST(edits_of_a_layers_attributes),
        ARENA_TEST(a_refused_edit_says_why_and_changes_nothing),
        cmocka_unit_test(a_file_that_cannot_be_read_is_not_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
