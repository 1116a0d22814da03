#include "rtl/netlist/dump.h"

#include <expat.h>
#include <stdlib.h>

enum {
    CHUNK_SIZE = 1 << 18
};

struct xml_reader {
    struct netlist_builder builder;
    XML_Parser parser;
    const char *kind;
    const char **attributes;
    bool failed;
};

static const struct {
    const char *attribute;
    enum field field;
} attribute_fields[] = {
    {"name", FIELD_NAME},
    {"filename", FIELD_NAME},
    {"id", FIELD_ID},
    {"dtype_id", FIELD_TYPE},
    {"sub_dtype_id", FIELD_TARGET},
    {"defName", FIELD_TARGET},
    {"origName", FIELD_ORIGINAL},
    {"dir", FIELD_ROLE},
    {"loc", FIELD_PLACE},
    {"dotted", FIELD_SCOPE},
    {"edgeType", FIELD_ROLE},
    {"vartype", FIELD_TYPE_NAME},
    {"signed", FIELD_SIGNED},
    {"modportname", FIELD_MODPORT},
};

/* Each byte of a string was written as a character of its own, so UTF-8 arrives encoded twice. */
static const char *intern_bytes(struct netlist *netlist, const char *text)
{
    if (!strpbrk(text, "\xC2\xC3"))
        return netlist_intern(netlist, text, strlen(text));
    struct text bytes = {.arena = netlist->arena};
    for (; *text; text++) {
        char byte = *text;
        if ((byte == '\xC2' || byte == '\xC3') && text[1])
            byte = (char)((byte & 3) << 6 | (*++text & 0x3F));
        text_add_bytes(&bytes, &byte, 1);
    }
    return text_string(&bytes);
}

static void open_element(void *context)
{
    struct xml_reader *reader = context;
    struct netlist *netlist = reader->builder.netlist;
    struct element model = {.fields = {[FIELD_KIND] = intern_bytes(netlist, reader->kind)}};
    const char *left = NULL, *right = NULL;

    for (const char **pair = reader->attributes; *pair; pair += 2) {
        for (size_t i = 0; i < COUNT_OF(attribute_fields); i++)
            if (str_equal(pair[0], attribute_fields[i].attribute))
                model.fields[attribute_fields[i].field] = intern_bytes(netlist, pair[1]);
        if (str_equal(pair[0], "param"))
            model.fields[FIELD_ROLE] = "parameter";
        else if (str_equal(pair[0], "localparam"))
            model.fields[FIELD_ROLE] = "localparam";
        else if (str_equal(pair[0], "vartype") && str_equal(pair[1], "ifaceref"))
            model.fields[FIELD_ROLE] = "interface";
        else if (str_equal(pair[0], "direction") && element_is(&model, "modportvarref"))
            model.fields[FIELD_ROLE] = str_equal(pair[1], "in")    ? "input"
                                       : str_equal(pair[1], "out") ? "output"
                                                                   : "inout";
        else if (str_equal(pair[0], "left"))
            left = pair[1];
        else if (str_equal(pair[0], "right"))
            right = pair[1];
    }
    if (left && right)
        model.fields[FIELD_RANGE] = str_format(netlist->arena, "%s:%s", left, right);
    if (element_is(&model, "module") || element_is(&model, "iface"))
        model.fields[FIELD_ID] = model.fields[FIELD_NAME];
    if (element_is(&model, "instance"))
        model.fields[FIELD_TARGET] = name_decoded(netlist, model.fields[FIELD_TARGET]);
    builder_open(&reader->builder, &model);
}

static void on_start(void *context, const XML_Char *kind, const XML_Char **attributes)
{
    struct xml_reader *reader = context;
    if (reader->failed)
        return;
    if (!builder_may_keep(&reader->builder, kind)) {
        builder_open(&reader->builder, NULL);
        return;
    }
    reader->kind = kind;
    reader->attributes = attributes;
    /* A failure must not jump over expat's frames. */
    reader->failed = !guard_try(reader->builder.netlist->arena->guard, open_element, reader);
    if (reader->failed)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void on_end(void *context, const XML_Char *kind)
{
    struct xml_reader *reader = context;
    (void)kind;
    if (!reader->failed)
        builder_close(&reader->builder);
}

/* Verilator writes control characters of the RTL's strings as &#27;, which XML forbids. */
static void defuse_control_characters(char *dump)
{
    for (char *at = dump; (at = strstr(at, "&#")); at++) {
        long code = strtol(at + 2, NULL, 10);
        if (code < ' ' && code != '\t' && code != '\n' && code != '\r')
            *at = '\\';
    }
}

const char *netlist_read_xml(struct netlist *netlist, const char *top, struct bytes dump)
{
    struct xml_reader reader = {.builder = {netlist, top, &netlist->root},
                                .parser = XML_ParserCreate("ISO-8859-1")};
    if (!reader.parser)
        guard_out_of_memory(netlist->arena->guard);
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    defuse_control_characters((char *)dump.data);

    enum XML_Status status;
    size_t done = 0;
    do {
        size_t size = dump.size - done < CHUNK_SIZE ? dump.size - done : CHUNK_SIZE;
        status = XML_Parse(reader.parser, dump.data + done, (int)size, done + size == dump.size);
        done += size;
    } while (status == XML_STATUS_OK && done < dump.size);

    enum XML_Error error = XML_GetErrorCode(reader.parser);
    XML_ParserFree(reader.parser);
    if (reader.failed)
        guard_rethrow(netlist->arena->guard);
    return status == XML_STATUS_OK ? NULL : XML_ErrorString(error);
}
