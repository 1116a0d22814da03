#include "ir/verilog_names.h"

#include <stdlib.h>

/* IEEE 1800-2017 Annex B, sorted. */
/* clang-format off */
static const char *const keywords[] = {
    "accept_on", "alias", "always", "always_comb", "always_ff", "always_latch", "and", "assert",
    "assign", "assume", "automatic", "before", "begin", "bind", "bins", "binsof", "bit", "break",
    "buf", "bufif0", "bufif1", "byte", "case", "casex", "casez", "cell", "chandle", "checker",
    "class", "clocking", "cmos", "config", "const", "constraint", "context", "continue", "cover",
    "covergroup", "coverpoint", "cross", "deassign", "default", "defparam", "design", "disable",
    "dist", "do", "edge", "else", "end", "endcase", "endchecker", "endclass", "endclocking",
    "endconfig", "endfunction", "endgenerate", "endgroup", "endinterface", "endmodule",
    "endpackage", "endprimitive", "endprogram", "endproperty", "endsequence", "endspecify",
    "endtable", "endtask", "enum", "event", "eventually", "expect", "export", "extends", "extern",
    "final", "first_match", "for", "force", "foreach", "forever", "fork", "forkjoin", "function",
    "generate", "genvar", "global", "highz0", "highz1", "if", "iff", "ifnone", "ignore_bins",
    "illegal_bins", "implements", "implies", "import", "incdir", "include", "initial", "inout",
    "input", "inside", "instance", "int", "integer", "interconnect", "interface", "intersect",
    "join", "join_any", "join_none", "large", "let", "liblist", "library", "local", "localparam",
    "logic", "longint", "macromodule", "matches", "medium", "modport", "module", "nand", "negedge",
    "nettype", "new", "nexttime", "nmos", "nor", "noshowcancelled", "not", "notif0", "notif1",
    "null", "or", "output", "package", "packed", "parameter", "pmos", "posedge", "primitive",
    "priority", "program", "property", "protected", "pull0", "pull1", "pulldown", "pullup",
    "pulsestyle_ondetect", "pulsestyle_onevent", "pure", "rand", "randc", "randcase",
    "randsequence", "rcmos", "real", "realtime", "ref", "reg", "reject_on", "release", "repeat",
    "restrict", "return", "rnmos", "rpmos", "rtran", "rtranif0", "rtranif1", "s_always",
    "s_eventually", "s_nexttime", "s_until", "s_until_with", "scalared", "sequence", "shortint",
    "shortreal", "showcancelled", "signed", "small", "soft", "solve", "specify", "specparam",
    "static", "string", "strong", "strong0", "strong1", "struct", "super", "supply0", "supply1",
    "sync_accept_on", "sync_reject_on", "table", "tagged", "task", "this", "throughout", "time",
    "timeprecision", "timeunit", "tran", "tranif0", "tranif1", "tri", "tri0", "tri1", "triand",
    "trior", "trireg", "type", "typedef", "union", "unique", "unique0", "unsigned", "until",
    "until_with", "untyped", "use", "uwire", "var", "vectored", "virtual", "void", "wait",
    "wait_order", "wand", "weak", "weak0", "weak1", "while", "wildcard", "wire", "with", "within",
    "wor", "xnor", "xor"
};
/* clang-format on */

bool is_verilog_identifier(const char *name)
{
    size_t size = 0;
    for (; name[size]; size++) {
        char c = name[size];
        bool starts = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
        if (!starts && (size == 0 || !((c >= '0' && c <= '9') || c == '$')))
            return false;
    }
    return size > 0 && size <= LONGEST_IDENTIFIER;
}

static int compare_keyword(const void *name, const void *keyword)
{
    return strcmp(name, *(const char *const *)keyword);
}

bool is_verilog_keyword(const char *name)
{
    return name[0] >= 'a' &&
           bsearch(name, keywords, COUNT_OF(keywords), sizeof keywords[0], compare_keyword);
}

const char *mangled_name(struct arena *arena, const char *name)
{
    if (!strpbrk(name, ". "))
        return name;
    char *mangled = str_copy(arena, name, strlen(name));
    for (char *at = mangled; (at = strpbrk(at, ". "));)
        *at = '_';
    return mangled;
}

const char *instance_name(struct arena *arena, const struct node *node)
{
    if (node->hardware.instance.text)
        return node->hardware.instance.text;
    return str_format(arena, "%s_inst", mangled_name(arena, node->name.text));
}

static bool is_sole_data_port(const struct port *port)
{
    const struct ports *side = port->is_output ? &port->node->outputs : &port->node->inputs;
    if (port->index != 0)
        return false;
    EACH (other, *side)
        if (other->index > 0 && port_is_tensor(other))
            return false;
    return true;
}

const char *port_rtl_name(const struct port *port)
{
    const struct node *node = port->node;
    if (node->hardware.naming == NAMING_2023 && is_sole_data_port(port))
        return port->is_output ? "data_out" : "data_in";
    /* MASE wires whichever element a getitem selects to the one input of its buffer. */
    if (!port->is_output && port->role == PORT_DATA && node_has(node, OP_SELECTS))
        return "data_in_0";
    if (node->hardware.naming == NAMING_2024 && port->index == 0 && port->role == PORT_DATA)
        return port->is_output ? "data_out_0" : "data_in_0";
    return port->name;
}

struct ending {
    const char *text;
    enum meaning meaning;
    int index; /* -1: a number follows */
};

static const struct ending endings_2024[] = {
    {"_PRECISION_", MEANS_PRECISION, -1},
    {"_TENSOR_SIZE_DIM_", MEANS_SIZE, -1},
    {"_PARALLELISM_DIM_", MEANS_LANES, -1},
    {NULL, MEANS_NOTHING, 0},
};

static const struct ending endings_2023[] = {
    {"_WIDTH", MEANS_PRECISION, 0}, {"_FRAC_WIDTH", MEANS_PRECISION, 1},
    {"_SIZE", MEANS_ALL_LANES, 0},  {"_DEPTH", MEANS_DEPTH, 0},
    {NULL, MEANS_NOTHING, 0},
};

static bool match_ending(const char *rest, const struct ending *endings, struct port *port,
                         struct setting *parameter)
{
    for (; rest && port && endings->text; endings++) {
        int index = endings->index;
        const char *end = str_after(rest, endings->text);
        if (index < 0)
            end = str_read_index(end, &index);
        if (end && !*end && index < MAX_RANK) {
            parameter->port = port;
            parameter->meaning = (uint8_t)endings->meaning;
            parameter->index = (uint16_t)index;
            return true;
        }
    }
    return false;
}

/* What follows the upper-cased name at the start of a parameter's. */
static const char *after_upper(const char *parameter, const char *name)
{
    for (; *name; name++, parameter++)
        if (*parameter != (*name >= 'a' && *name <= 'z' ? *name - 'a' + 'A' : *name))
            return NULL;
    return parameter;
}

/* Matches IN_1 or DATA_OUT_0 and an ending. In 2023 a missing number means 0. */
static bool bind_data_port(const struct ports *side, const char *rest, enum naming naming,
                           struct setting *parameter)
{
    const struct ending *endings = naming == NAMING_2023 ? endings_2023 : endings_2024;
    int index = 0;
    const char *after_index = str_read_index(str_after(rest, "_"), &index);
    if (!rest || (!after_index && naming != NAMING_2023))
        return false;
    return match_ending(after_index ? after_index : rest, endings, ports_at(side, index),
                        parameter);
}

static bool bind_as(const struct node *node, enum naming naming, struct setting *parameter)
{
    const char *name = parameter->name;
    const char *unprefixed = naming == NAMING_2023 ? name : str_after(name, "DATA_");
    if (bind_data_port(&node->inputs, str_after(unprefixed, "IN"), naming, parameter) ||
        bind_data_port(&node->outputs, str_after(unprefixed, "OUT"), naming, parameter))
        return true;

    const struct ending *endings = naming == NAMING_2023 ? endings_2023 : endings_2024;
    EACH_PORT (port, node)
        if (port->index < 0 &&
            match_ending(after_upper(name, port->name), endings, port, parameter))
            return true;
    return false;
}

enum naming naming_of(const struct node *node)
{
    enum naming naming = NAMING_OWN;
    EACH (parameter, node->hardware.parameters) {
        struct setting trial = *parameter;
        if (bind_as(node, NAMING_2024, &trial))
            return NAMING_2024;
        /* IN_WIDTH alone is too common a name to tell. */
        if (bind_as(node, NAMING_2023, &trial) &&
            (trial.meaning == MEANS_ALL_LANES || node->hardware.library))
            naming = NAMING_2023;
        if (node->hardware.library && str_equal(parameter->name, "PARALLELISM"))
            naming = NAMING_2023;
    }
    return naming;
}

void bind_parameter(const struct node *node, struct setting *parameter)
{
    if (node->hardware.naming != NAMING_OWN)
        bind_as(node, node->hardware.naming, parameter);
}

const char *precision_parameter_2023(struct arena *arena, const struct port *port, int entry)
{
    const char *stem = port_rtl_name(port), *suffix = entry == 0 ? "WIDTH" : "FRAC_WIDTH";
    const char *without_data = str_after(stem, "data_");
    return str_format(arena, "%s_%s", str_upper(arena, without_data ? without_data : stem), suffix);
}
