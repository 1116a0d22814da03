#include "unit.h"

#include "dialects/mase/naming.h"
#include "ir/verilog_names.h"

static void identifiers_follow_the_standard(void **state)
{
    const char *const legal[] = {"a", "_0", "A$1", "Wire"};
    const char *const illegal[] = {"", "0a", "$a", "a-b", "a.b", "a b", "\xC3\xA9"};
    for (size_t i = 0; i < COUNT_OF(legal); i++)
        assert_true(is_verilog_identifier(legal[i]));
    for (size_t i = 0; i < COUNT_OF(illegal); i++)
        assert_false(is_verilog_identifier(illegal[i]));

    const char *too_long = str_format(*state, "aa%0*d", LONGEST_IDENTIFIER - 1, 0);
    assert_false(is_verilog_identifier(too_long));
    assert_true(is_verilog_identifier(too_long + 1));
}

static void keywords_are_found_all_through_the_table(void **state)
{
    (void)state;
    const char *const keywords[] = {"accept_on", "always_ff", "buf",  "bufif0",   "input",
                                    "logic",     "output",    "reg",  "s_always", "small",
                                    "tri0",      "triand",    "wire", "xor"};
    const char *const others[] = {"", "Wire", "wires", "relu", "add", "_reg"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        assert_true(is_verilog_keyword(keywords[i]));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(is_verilog_keyword(others[i]));
}

static void an_instance_is_named_after_its_node(void **state)
{
    struct node node = {.name.text = "block.0 conv"};
    assert_string_equal(instance_name(*state, &node), "block_0_conv_inst");
    node.hardware.instance.text = "u0";
    assert_string_equal(instance_name(*state, &node), "u0");
}

enum {
    INPUT,
    WEIGHT,
    OUTPUT,
    UNBOUND
};

static struct node *make_layer(struct arena *arena)
{
    const char *const names[] = {"data_in_0", "weight", "data_out_0"};
    struct node *node = NEW(arena, struct node);
    node_make_ports(arena, node, 2, 1);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        node->inputs.items[i].name = names[i];
        node->inputs.items[i].index = i == WEIGHT ? -1 : 0;
        node->inputs.items[i].role = i == WEIGHT ? PORT_PARAMETER : PORT_DATA;
    }
    return node;
}

static void a_parameter_name_gives_generation_port_and_meaning(void **state)
{
    static const struct {
        const char *name;
        const struct naming *naming;
        int port;
        enum meaning meaning;
        int index;
    } rows[] = {
        {"IN_SIZE", &naming_2023, INPUT, MEANS_ALL_LANES, 0},
        {"OUT_0_SIZE", &naming_2023, OUTPUT, MEANS_ALL_LANES, 0},
        {"WEIGHT_SIZE", &naming_2023, WEIGHT, MEANS_ALL_LANES, 0},
        {"DATA_IN_0_PARALLELISM_DIM_1", &naming_2024, INPUT, MEANS_LANES, 1},
        {"DATA_OUT_0_PRECISION_1", &naming_2024, OUTPUT, MEANS_PRECISION, 1},
        {"WEIGHT_TENSOR_SIZE_DIM_0", &naming_2024, WEIGHT, MEANS_SIZE, 0},
        {"IN_WIDTH", NULL, UNBOUND, MEANS_NOTHING, 0},
        {"IN_1_SIZE", NULL, UNBOUND, MEANS_NOTHING, 0},
        {"DATA_IN_0_PARALLELISM_DIM_01", NULL, UNBOUND, MEANS_NOTHING, 0},
        {"DATA_IN_0_PARALLELISM_DIM_32", NULL, UNBOUND, MEANS_NOTHING, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct node *node = make_layer(*state);
        struct setting parameter = {.name = rows[i].name};
        node->hardware.parameters = (struct settings){&parameter, 1};
        node->hardware.naming = naming_of(node);
        bind_parameter(node, &parameter);
        assert_int_equal(node->hardware.naming, rows[i].naming);
        assert_int_equal(parameter.port ? parameter.port - node->inputs.items : UNBOUND,
                         rows[i].port);
        assert_int_equal(parameter.meaning, rows[i].meaning);
        assert_int_equal(parameter.index, rows[i].index);
    }
}

static void a_sole_port_has_no_number_in_2023(void **state)
{
    struct node *node = make_layer(*state);
    const struct port *ports = node->inputs.items;
    node->hardware.naming = &naming_2024;
    assert_string_equal(port_rtl_name(&ports[INPUT]), "data_in_0");
    node->hardware.naming = &naming_2023;
    assert_string_equal(port_rtl_name(&ports[INPUT]), "data_in");
    assert_string_equal(naming_2023.implied_parameter(*state, &ports[OUTPUT], 1), "OUT_FRAC_WIDTH");
    assert_string_equal(naming_2023.implied_parameter(*state, &ports[WEIGHT], 0), "WEIGHT_WIDTH");
}

static void only_a_slip_of_the_finger_is_a_typo(void **state)
{
    (void)state;
    const char *const known[] = {"type", "shape", "precision", NULL};
    assert_string_equal(str_typo_of("shpae", known), "shape");
    assert_string_equal(str_typo_of("TYPE", known), "type");
    assert_string_equal(str_typo_of("percison", known), "precision");
    assert_null(str_typo_of("scale", known));
    assert_null(str_typo_of("", known));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(identifiers_follow_the_standard),
        ARENA_TEST(keywords_are_found_all_through_the_table),
        ARENA_TEST(an_instance_is_named_after_its_node),
        ARENA_TEST(a_parameter_name_gives_generation_port_and_meaning),
        ARENA_TEST(a_sole_port_has_no_number_in_2023),
        ARENA_TEST(only_a_slip_of_the_finger_is_a_typo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
