#include "ir/report.h"

struct finding *node_report(struct findings *findings, enum rule rule, const struct node *node,
                            struct loc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *finding = findings_vadd(findings, rule, loc, format, args);
    va_end(args);
    if (node)
        finding_add_node(finding, node);
    return finding;
}

struct finding *node_unchecked(struct findings *findings, enum check_kind check,
                               const struct node *node, struct loc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *entry = unchecked_vadd(findings, check, loc, format, args);
    va_end(args);
    if (node)
        finding_add_node(entry, node);
    return entry;
}

void finding_add_node(struct finding *finding, const struct node *node)
{
    if (node->position != NO_POSITION)
        finding_involve(finding, (struct subject){node->position, node->name.text});
}

struct loc port_place(const struct port *port, struct loc loc)
{
    return port->bare || port->role == PORT_LISTED ? port->from.loc : loc;
}

void note_port(struct finding *finding, const struct port *port, struct loc loc)
{
    if (loc.line)
        finding_note(finding, loc, "'%s' is described here", port->name);
}

const char *port_lanes_text(struct arena *arena, const struct port *port)
{
    if (!port->derivation)
        return stream_text(arena, &port->stream);
    const char *name = stream_source(&port->stream)->name;
    if (port_width(port) == UNKNOWN)
        return str_format(arena, "%s (%s)", stream_text(arena, &port->stream), name);
    return str_format(arena, "%" PRId64 " x %s = %" PRId64 " bit%s (%s)",
                      stream_lanes(&port->stream), port->format.name, port_width(port),
                      plural(port_width(port)), name);
}

static const struct restriction {
    unsigned profile;
    enum rule rule;
    const char *name;
} restrictions[] = {{PROFILE_OXFUSE, RULE_OXFUSE_RESTRICTION, "oxfuse"},
                    {PROFILE_ONERT, RULE_ONERT_RESTRICTION, "onert"},
                    {PROFILE_LUCI, RULE_LUCI_RESTRICTION, "luci"},
                    {PROFILE_GLOW, RULE_GLOW_RESTRICTION, "glow"}};

static const struct restriction *restriction_for(unsigned profile)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(restrictions) && restrictions[i].profile != profile)
        i++;
    return &restrictions[i];
}

enum rule restriction_of(unsigned profile)
{
    return restriction_for(profile)->rule;
}

void help_with_restriction(struct finding *finding, unsigned profile)
{
    const char *name = restriction_for(profile)->name;
    finding_help(finding,
                 "only %s asks for this; leave out --profile %s if the model is not for it", name,
                 name);
}
