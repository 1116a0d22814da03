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

bool can_be_escaped(const char *name)
{
    /* Preprocessors differ on whether quotes, macros and comments count inside one. */
    size_t size = 0;
    for (; name[size]; size++)
        if (name[size] <= ' ' || name[size] > '~' || strchr("\"`\\", name[size]))
            return false;
    return size > 0 && size <= LONGEST_IDENTIFIER && !strstr(name, "//") && !strstr(name, "/*");
}

const char *verilog_spelling(struct arena *arena, const char *name)
{
    bool is_plain = is_verilog_identifier(name) && !is_verilog_keyword(name);
    return is_plain ? name : str_format(arena, "\\%s ", name);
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

const char *port_rtl_name(const struct port *port)
{
    const struct node *node = port->node;
    const char *conventional =
        node->hardware.naming ? node->hardware.naming->port_name(port) : NULL;
    /* Only one input of a selecting node is live, and that is its module's first. */
    bool is_selected = !port->is_output && port->role == PORT_DATA && node_has(node, OP_SELECTS);
    return conventional ? conventional : is_selected ? "data_in_0" : port->name;
}

void bind_parameter(const struct node *node, struct setting *parameter)
{
    if (node->hardware.naming)
        node->hardware.naming->bind(node, parameter);
}
