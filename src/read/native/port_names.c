#include "read/native/port_names.h"

enum {
    PORTS_OFFERED = 16 /* or a wrong name for each of many would take quadratic time */
};

const struct port *native_find_port(const struct ports *ports, const char *name)
{
    const struct port *port = ports_find(ports, name);
    if (port || ports->count == 0)
        return port;
    const char *index = str_after(name, ports->items->is_output ? "data_out" : "data_in");
    return index && (!*index || str_equal(index, "_0")) ? ports_at(ports, 0) : NULL;
}

void native_offer_ports(struct nearest *nearest, const struct ports *ports)
{
    for (size_t i = 0; i < ports->count && i < PORTS_OFFERED; i++)
        nearest_offer(nearest, ports->items[i].name);
}
