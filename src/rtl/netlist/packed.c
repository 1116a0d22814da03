/* NUL-terminated strings. An element is "(", each field after its letter, its children, and ")". */
#include "rtl/netlist/packed.h"

void netlist_pack(const struct netlist *netlist, struct text *text)
{
    const struct element *root = &netlist->root;
    for (const struct element *element = root->first; element;) {
        text_add_bytes(text, "(", 2);
        for (int field = 0; field < FIELD_COUNT; field++) {
            if (element->fields[field]) {
                text_add_bytes(text, &(char){(char)('a' + field)}, 1);
                text_add_bytes(text, element->fields[field], strlen(element->fields[field]) + 1);
            }
        }
        const struct element *next = element_after(element, root, true);
        for (; element != (next ? next->parent : root); element = element->parent)
            text_add_bytes(text, ")", 2);
        element = next;
    }
}

struct netlist *netlist_unpack(struct arena *arena, const char *top, struct bytes packed)
{
    static const struct element blank;
    struct netlist *netlist = netlist_new(arena);
    struct element *current = &netlist->root;
    for (const char *at = packed.data; at < packed.data + packed.size && current;
         at += strlen(at) + 1) {
        if (*at == '(')
            current = netlist_append(netlist, current, &blank);
        else if (*at == ')')
            current = current->parent;
        else if (*at >= 'a' && *at < 'a' + FIELD_COUNT)
            current->fields[*at - 'a'] = at + 1;
    }
    return current == &netlist->root && netlist_index(netlist, top) ? netlist : NULL;
}
