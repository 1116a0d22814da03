/* The type of a stream's pins against what the graph states: width, lanes and sign. */
#include "crosscheck/modules/port_check.h"

/* Returns false, and lists the pin as unchecked, if its type is not made of bits. */
static bool has_known_size(const struct port_check *check, const struct port *port,
                           enum pin_role role)
{
    const struct stream_pin *pin = &pins_of(check, port)->of[role];
    if (pin_bits(pin) != UNKNOWN)
        return true;
    struct finding *entry = UNCHECKED(check->c, CHECK_RTL, check->node, pin_loc(port, role),
                                      "the type of the port '%s' of '%s' has no width in bits",
                                      pin->text, check->node->hardware.module.text);
    finding_help(unchecked_misleads(entry), "declare it with a packed type, or waive this error");
    return false;
}

void compare_pin_width(const struct port_check *check, const struct port *port, enum pin_role role,
                       int64_t width)
{
    const struct stream_pin *pin = &pins_of(check, port)->of[role];
    if (!has_known_size(check, port, role) || !counts_differ(pin_bits(pin), width))
        return;
    struct finding *finding =
        REPORT(check->c, RULE_RTL_PORT_WIDTH, check->node, pin_loc(port, role),
               "the port '%s' of '%s' has %" PRId64 " bits, but %s %s has %" PRId64, pin->text,
               check->node->label, pin_bits(pin), role == PIN_EXPONENT ? "its" : "a",
               pin_role_names[role], width);
    note_pin(check, finding, pin);
    finding_help(
        finding,
        "correct the port's declaration, or name another port or a slice in the interface");
}

/* A reported disagreement on one port may well size another. */
static bool is_disputed_width(const struct doubts *doubts, const struct node *node, int64_t width,
                              bool any_width)
{
    EACH_PORT (port, node)
        if (format_rival(doubts, port) && (any_width || width == port->format.width ||
                                           width == format_rival(doubts, port)->width))
            return true;
    return false;
}

static bool has_disputed_lanes(const struct doubts *doubts, const struct node *node)
{
    EACH_PORT (port, node)
        if (lanes_are_doubted(doubts, port))
            return true;
    return false;
}

/* A float with no lanes and no width parameter is only how the model was traced. */
static int64_t stated_width(const struct port *port)
{
    if (port->format.kind == FORMAT_UNKNOWN || module_has(port->node, MODULE_TAKES_BITS))
        return UNKNOWN;
    bool is_stated = port->format.kind != FORMAT_FLOAT || port->stream.axes;
    EACH_PARAMETER (parameter, port->node)
        is_stated |= parameter->port == port && parameter->meaning == MEANS_PRECISION;
    return is_stated ? port->format.width : UNKNOWN;
}

static struct finding *report_size(const struct port_check *check, enum rule rule,
                                   const struct port *port)
{
    struct comparison *c = check->c;
    const struct stream_pin *data = &pins_of(check, port)->of[PIN_DATA];
    struct layout stated = {
        .lanes = stream_lanes(&port->stream), .width = stated_width(port), .is_array = true};
    const char *expected = stated.width == UNKNOWN ? stream_text(c->arena, &port->stream)
                           : stated.lanes == UNKNOWN
                               ? str_format(c->arena, "elements of %" PRId64 " bits", stated.width)
                               : layout_text(c->arena, stated);
    struct finding *finding =
        REPORT(c, rule, check->node,
               rule == RULE_RTL_PORT_LANES ? stream_source(&port->stream)->loc
                                           : port_place(port, port->format.loc),
               "the port '%s' of '%s' is %s, but the graph gives it %s", data->text,
               check->node->label, layout_text(c->arena, data->part.layout), expected);
    note_pin(check, finding, data);
    if (data->member)
        finding_help(finding,
                     "set the parameters that size the interface under 'parameters' in "
                     "the entry of '%s'",
                     port->name);
    else
        finding_help(finding, "see which parameters size the port in '%s', and set them to match",
                     check->node->hardware.module.text);
    return finding;
}

/* A plain vector is compared by its total width. */
static struct finding *compare_vector(const struct port_check *check, const struct port *port,
                                      int64_t built)
{
    int64_t width = stated_width(port), lanes = stream_lanes(&port->stream);
    if (width == UNKNOWN || is_disputed_width(check->c->doubts, check->node, 0, true) ||
        has_disputed_lanes(check->c->doubts, check->node))
        return NULL;
    int64_t bits = count_mul(width, lanes == UNKNOWN ? larger_of(built / width, 1) : lanes);
    bool is_padded = bits != UNKNOWN && built == whole_bytes(bits);
    if (built == bits || (is_padded && pins_of(check, port)->pads_to_bytes))
        return NULL;
    struct finding *finding = report_size(check, RULE_RTL_PORT_WIDTH, port);
    if (is_padded && pins_of(check, port)->of[PIN_DATA].is_stated) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "that is right only if the module pads each beat to whole bytes, "
                              "which 'protocol: axis' says");
    }
    return finding;
}

/* The opposite is no fault, since plain vectors carry signed numbers everywhere. */
static void compare_sign(const struct port_check *check, const struct port *port)
{
    const struct stream_pin *data = &pins_of(check, port)->of[PIN_DATA];
    if (!data->part.layout.is_signed || data->part.layout.width != stated_width(port) ||
        port->format.kind != FORMAT_FIXED || port->format.is_signed ||
        !format_is_trusted(check->c->doubts, port))
        return;
    struct finding *finding =
        REPORT(check->c, RULE_RTL_PORT_SIGN, check->node, port_place(port, port->format.loc),
               "the port '%s' of '%s' is declared signed, but '%s' is %s", data->text,
               check->node->label, port->name, format_text(check->c->arena, &port->format));
    note_pin(check, finding, data);
    finding_help(finding, "drop 'signed' from the port, or give the stream a signed type");
}

struct finding *compare_data_type(const struct port_check *check, const struct port *port)
{
    struct layout built = pins_of(check, port)->of[PIN_DATA].part.layout;
    if (!has_known_size(check, port, PIN_DATA))
        return NULL;
    if (stated_width(port) == UNKNOWN && !module_has(check->node, MODULE_TAKES_BITS))
        UNCHECKED(check->c, CHECK_RTL, check->node, port->loc,
                  "the graph gives no width to hold the port of '%s' against", port->name);

    struct finding *misfit = NULL;
    /* A packed array of bits, or of AXI-Stream's bytes, says nothing about lanes either. */
    bool is_vector =
        !built.is_array ||
        (!built.is_unpacked && stated_width(port) != UNKNOWN && built.width != stated_width(port) &&
         built.width == (pins_of(check, port)->pads_to_bytes && built.width > 1 ? 8 : 1));
    if (is_vector)
        misfit = compare_vector(check, port, layout_bits(built));
    else if (counts_differ(built.width, stated_width(port)) &&
             !is_disputed_width(check->c->doubts, check->node, built.width, false))
        misfit = report_size(check, RULE_RTL_PORT_WIDTH, port);
    else if (counts_differ(built.lanes, stream_lanes(&port->stream)) &&
             !has_disputed_lanes(check->c->doubts, check->node))
        misfit = report_size(check, RULE_RTL_PORT_LANES, port);
    compare_sign(check, port);
    return misfit;
}
