/* Where findings about a port point. */
#include "rules/checker.h"

struct loc port_place(const struct port *port, struct loc loc)
{
    return port->bare || port->role == PORT_LISTED ? port->from.loc : loc;
}

void note_port(struct finding *finding, const struct port *port, struct loc loc)
{
    if (loc.line)
        finding_note(finding, loc, "'%s' is described here", port->name);
}
