#include "rtl/verilator/messages.h"

#include <stdlib.h>

enum {
    LONGEST_COMPLAINT = 300
};

/* Reads "f3.sv:12:5: ", where the column may be missing. Returns what follows, or NULL. */
static const char *read_place(struct arena *arena, const char *text, struct rtl_place *place)
{
    size_t size = strcspn(text, ": ");
    if (text[size] != ':')
        return NULL;
    char *end;
    *place = (struct rtl_place){.line = (uint32_t)strtoul(text + size + 1, &end, 10), .column = 1};
    if (place->line == 0 || *end != ':')
        return NULL;
    if (end[1] != ' ')
        place->column = (uint32_t)strtoul(end + 1, &end, 10);
    place->file = str_copy(arena, text, size);
    return str_after(end, ": ");
}

static bool read_heading(struct arena *arena, const char *line, struct message *message)
{
    const char *rest = str_after(line, "%Error");
    if (str_after(line, "%Warning-USERERROR") || str_after(line, "%Warning-USERFATAL"))
        rest = str_after(line, "%Warning");
    if (!rest)
        return false;
    rest += *rest == '-';
    size_t size = strcspn(rest, ":");
    *message = (struct message){.code = str_copy(arena, rest, size)};
    rest = str_after(rest + size, ": ");
    message->text = rest ? read_place(arena, rest, &message->place) : NULL;
    return message->text != NULL;
}

/* ": ... In instance top.a.b", or in later releases ": ... note: In instance 'top.a.b'". */
static const char *read_instance(struct arena *arena, const char *line)
{
    line = str_after(line + strspn(line, " "), ": ... ");
    const char *path = line ? strstr(line, "In instance ") : NULL;
    path = path ? strchr(path, '.') : NULL;
    return path ? str_copy(arena, path + 1, strcspn(path + 1, "'")) : NULL;
}

struct messages messages_parse(struct arena *arena, struct bytes output)
{
    struct messages messages = {0};
    bool in_message = false;
    for (const char *at = output.data; at < output.data + output.size;) {
        size_t size = strcspn(at, "\n");
        const char *line = str_copy(arena, at, size);
        at += size + 1;

        struct message message;
        if (*line == '%') {
            in_message = read_heading(arena, line, &message);
            if (in_message)
                PUSH(arena, messages, message);
        } else if (in_message && !messages.items[messages.count - 1].instance) {
            messages.items[messages.count - 1].instance = read_instance(arena, line);
        }
    }
    return messages;
}

bool message_is_within(const struct message *message, const char *instance)
{
    const char *below = instance ? str_after(message->instance, instance) : NULL;
    return below && (!*below || *below == '.');
}

bool message_is_beyond_verilator(const struct message *message)
{
    /* It takes any comment that starts with its name for a directive. */
    return str_equal(message->code, "UNSUPPORTED") || strstr(message->text, "Internal Error") ||
           str_after(message->text, "Unknown verilator comment");
}

const char *message_missing_module(struct arena *arena, const struct message *message)
{
    const char *name = str_after(message->text, "Cannot find file containing module: '");
    if (!name)
        name = str_after(message->text, "Cannot find file containing interface: '");
    return name ? str_copy(arena, name, strcspn(name, "'")) : NULL;
}

const char *output_complaint(struct arena *arena, struct bytes output)
{
    const char *start = strstr(output.data, "%Error");
    if (!start)
        start = output.data + strspn(output.data, " \n");
    size_t size = strcspn(start, "\n");
    return size ? str_copy(arena, start, size < LONGEST_COMPLAINT ? size : LONGEST_COMPLAINT)
                : "it printed nothing";
}
