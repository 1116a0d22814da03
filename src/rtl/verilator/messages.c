#include "rtl/verilator/messages.h"

#include <stdlib.h>

enum {
    LONGEST_COMPLAINT = 300
};

#define DIGITS "0123456789"

/* Reads "my rtl/a.sv:12:5: ", where the column may be missing. Returns what follows, or NULL. */
static const char *read_place(struct arena *arena, const char *text, struct rtl_place *place)
{
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        const char *column = colon + 1 + strspn(colon + 1, DIGITS);
        if (column == colon + 1 || *column++ != ':')
            continue;
        size_t size = strspn(column, DIGITS);
        const char *rest = str_after(column + size, size ? ": " : " ");
        if (!rest)
            continue;
        *place = (struct rtl_place){str_copy(arena, text, (size_t)(colon - text)),
                                    (uint32_t)strtoul(colon + 1, NULL, 10),
                                    size ? (uint32_t)strtoul(column, NULL, 10) : 1};
        return rest;
    }
    return NULL;
}

/* "%Error-CODE: place: text" */
static struct message read_heading(struct arena *arena, const char *line)
{
    const char *code = line + strcspn(line, "-:");
    code += *code == '-';
    size_t size = strcspn(code, ":");
    struct message message = {.code = str_copy(arena, code, size)};
    const char *rest = code + size + strspn(code + size, ": ");
    const char *internal = str_after(rest, "Internal Error: ");
    message.text = read_place(arena, internal ? internal : rest, &message.place);
    if (!message.text)
        message.text = rest;
    else if (internal)
        message.text = str_format(arena, "Internal Error: %s", message.text);
    message.includer = message.place;
    return message;
}

/* ": ... In instance top.a.b", or in later releases ": ... note: In instance 'top.a.b'". */
static const char *read_instance(struct arena *arena, const char *line)
{
    line = str_after(line + strspn(line, " "), ": ... ");
    const char *path = line ? strstr(line, "In instance ") : NULL;
    path = path ? strchr(path, '.') : NULL;
    return path ? str_copy(arena, path + 1, strcspn(path + 1, "'")) : NULL;
}

static void read_detail(struct arena *arena, const char *line, struct message *message)
{
    struct rtl_place place;
    if (!message->instance)
        message->instance = read_instance(arena, line);
    if (message_is_users(message) && strstr(line, ": ... Location of non-constant"))
        read_place(arena, line + strspn(line, " "), &message->place);
    if (strstr(line, ": ... note: In file included from") &&
        read_place(arena, line + strspn(line, " "), &place) &&
        !str_equal(place.file, message->includer.file))
        message->includer = place;
}

void messages_parse(struct arena *arena, struct bytes output, struct messages *errors,
                    struct messages *warnings)
{
    struct message *last = NULL;
    for (const char *at = output.data; at < output.data + output.size;) {
        size_t size = strcspn(at, "\n");
        const char *line = str_copy(arena, at, size);
        at += size + 1;

        bool is_error = str_after(line, "%Error") || str_after(line, "%Warning-USERERROR") ||
                        str_after(line, "%Warning-USERFATAL");
        if (str_after(line, "%Error: Exiting due to") || str_after(line, "-Info")) {
            last = NULL;
        } else if (is_error || str_after(line, "%Warning")) {
            struct messages *list = is_error ? errors : warnings;
            struct message message = read_heading(arena, line);
            /* A $fatal in a constant function has no place. The error that it causes has. */
            if (is_error && last && message_is_users(last) && !last->place.file &&
                strstr(message.text, "constant"))
                last->place = last->includer = message.place;
            else
                PUSH(arena, *list, message);
            last = &list->items[list->count - 1];
        } else if (last) {
            read_detail(arena, line, last);
        }
    }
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

const char *message_subject(struct arena *arena, const struct message *message)
{
    const char *quote = strchr(message->text, '\'');
    return quote ? str_copy(arena, quote + 1, strcspn(quote + 1, "'")) : NULL;
}

const char *message_missing_module(struct arena *arena, const struct message *message)
{
    return str_after(message->text, "Cannot find file containing module: ") ||
                   str_after(message->text, "Dotted reference to instance that refers to missing ")
               ? message_subject(arena, message)
               : NULL;
}

const char *message_missing_interface(struct arena *arena, const struct message *message)
{
    return str_after(message->text, "Cannot find file containing interface: ")
               ? message_subject(arena, message)
               : NULL;
}

const char *message_missing_name(struct arena *arena, const struct message *message)
{
    const char *name = str_after(message->text, "Cannot find ") ? strchr(message->text, ':') : NULL;
    if (!name || name[1] != ' ')
        return NULL;
    return name[2] == '\'' ? message_subject(arena, message) : name + 2;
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
