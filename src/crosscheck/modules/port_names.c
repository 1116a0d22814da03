#include "crosscheck/modules/port_names.h"

#include "ir/verilog_names.h"
#include "rtl/netlist/netlist.h"

static const char *first_present(const char *const *names, size_t count, port_test *has,
                                 const void *module)
{
    for (size_t i = 0; i < count; i++)
        if (has(module, names[i]))
            return names[i];
    return names[0];
}

static const char *handshake_beside(struct arena *arena, const char *data, const char *role,
                                    port_test *has, const void *module)
{
    const char *usual = str_format(arena, "%s_%s", data, role), *sibling = usual;
    if (str_ends_with(data, "data") || str_ends_with(data, "DATA"))
        sibling = str_format(arena, "%.*s%s", (int)strlen(data) - 4, data,
                             str_ends_with(data, "DATA") ? str_upper(arena, role) : role);
    const char *const names[] = {sibling, usual};
    return first_present(names, COUNT_OF(names), has, module);
}

static const char *handshake_name(struct arena *arena, const struct port *port, const char *data,
                                  const char *role, port_test *has, const void *module)
{
    const char *const names[] = {handshake_beside(arena, data, role, has, module),
                                 str_format(arena, "%s_%s", port_rtl_name(port), role)};
    return first_present(names, COUNT_OF(names), has, module);
}

struct stream_names stream_names_of(struct arena *arena, const struct port *port, port_test *has,
                                    const void *module)
{
    static const struct interface usual;
    const struct interface *stated = port->interface ? port->interface : &usual;
    const char *const plain[] = {port_rtl_name(port), port->name};
    struct stream_names names = {.data = stated->pins[PIN_DATA].text};
    if (!names.data)
        names.data = first_present(plain, COUNT_OF(plain), has, module);

    const char *stem = names.data;
    if (port->format.kind == FORMAT_BLOCK && !stated->pins[PIN_DATA].text && !has(module, stem)) {
        names.data = str_format(arena, "m%s", stem);
        names.exponent = str_format(arena, "e%s", stem);
    }
    names.valid = stated->pins[PIN_VALID].text
                      ? stated->pins[PIN_VALID].text
                      : handshake_name(arena, port, stem, "valid", has, module);
    names.ready = stated->pins[PIN_READY].text
                      ? stated->pins[PIN_READY].text
                      : handshake_name(arena, port, stem, "ready", has, module);
    return names;
}

bool module_has_port(const void *module, const char *name)
{
    return variable_is_port(module_variable(module, name));
}

bool is_clock_name(const char *name)
{
    /* Not clk_en or clken, nor the reset in clk_rst. */
    return (strcasestr(name, "clk") || strcasestr(name, "clock")) && !strcasestr(name, "clk_en") &&
           !strcasestr(name, "clken") && !strcasestr(name, "clock_en") &&
           !strcasestr(name, "_rst") && !strcasestr(name, "reset");
}

bool is_clock_or_reset(const char *name)
{
    bool says_reset = strcasestr(name, "rst") && !strcasestr(name, "first") &&
                      !strcasestr(name, "burst") && !strcasestr(name, "worst");
    return says_reset || strcasestr(name, "reset") || strcasestr(name, "clk") ||
           strcasestr(name, "clock");
}

bool is_switched_off(const struct node *node, const char *name)
{
    if (module_has(node, MODULE_IGNORES_WEIGHT))
        return str_after(name, "weight");
    return strstr(name, "bias") && !node_operand(node, "bias", 2);
}
