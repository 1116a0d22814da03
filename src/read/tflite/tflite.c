/* The tables of a model that its subgraphs share. */
#include "read/tflite/tflite.h"

#include "read/tflite/reader.h"

enum model_field {
    MODEL_OPCODES = 1,
    MODEL_SUBGRAPHS,
    MODEL_DESCRIPTION,
    MODEL_BUFFERS,
    MODEL_METADATA_BUFFERS,
    MODEL_METADATA,
    MODEL_SIGNATURES
};

enum opcode_field {
    OPCODE_OLD_BUILTIN,
    OPCODE_CUSTOM,
    OPCODE_BUILTIN = 3
};

enum buffer_field {
    BUFFER_DATA,
    BUFFER_OFFSET,
    BUFFER_SIZE
};

enum signature_field {
    SIGNATURE_INPUTS,
    SIGNATURE_OUTPUTS,
    SIGNATURE_KEY,
    SIGNATURE_SUBGRAPH = 4
};

/* Of Metadata and TensorMap alike. */
enum entry_field {
    ENTRY_NAME,
    ENTRY_INDEX
};

enum {
    SUBGRAPH_NAME = 4,
    LONGEST_CUSTOM_NAME = 256
};

bool tflite_is_model(struct bytes content)
{
    /* Text may hold the identifier by chance, but no zero byte. */
    return (flat_has_identifier(content, "TFL3") || flat_has_identifier(content, "CIR0")) &&
           memchr(content.data, '\0', content.size);
}

static struct tflite_opcode read_opcode(struct tflite_reader *r, struct flat_table table)
{
    int64_t old = flat_integer(table, OPCODE_OLD_BUILTIN, 1, 0);
    int64_t code = flat_integer(table, OPCODE_BUILTIN, 4, 0);
    code = old < 0 ? old : code < 0 ? code : larger_of(old, code);
    const char *custom = flat_string(table, OPCODE_CUSTOM, "a custom operator's name");
    const char *name = tflite_builtin_name(r, code);
    if (!name)
        return (struct tflite_opcode){str_format(r->arena, "tflite.BUILTIN_%" PRId64, code)};

    bool is_custom = str_equal(name, "CUSTOM");
    const char *prefix = "";
    if (is_custom && custom && *custom) {
        name = custom;
        prefix = tflite_is_builtin_name(custom) ? "CUSTOM." : "";
    }
    return (struct tflite_opcode){
        str_format(r->arena, "tflite.%s%.*s", prefix, LONGEST_CUSTOM_NAME, name), is_custom,
        *prefix ? NULL : tflite_options_of(name)};
}

static struct bytes read_buffer(struct flat_table table)
{
    struct bytes data = flat_blob(table, BUFFER_DATA, "a buffer's data");
    /* An offset of 1 only keeps the place for one. */
    uint64_t offset = flat_unsigned(table, BUFFER_OFFSET, 8);
    if (offset <= 1)
        return data;
    return flat_span(table, offset, flat_unsigned(table, BUFFER_SIZE, 8), "a buffer's data");
}

static void check_index(struct tflite_reader *r, const char *owner, const char *name,
                        const char *noun, uint64_t index, size_t count)
{
    if (index >= count)
        finding_help(findings_add(r->findings, RULE_INVALID_FIELD, (struct loc){0},
                                  "the %s '%.200s' refers to %s %" PRIu64 ", which does not exist",
                                  owner, name ? name : "", noun, index),
                     "there are %zu, numbered from 0", count);
}

static void read_metadata(struct tflite_reader *r, struct flat_table model)
{
    flat_string(model, MODEL_DESCRIPTION, "the description");
    flat_vector(model, MODEL_METADATA_BUFFERS, 4, "the list of metadata buffers");
    struct flat_vector entries = flat_vector(model, MODEL_METADATA, FLAT_OFFSET_SIZE, "metadata");
    for (size_t i = 0; i < entries.count; i++) {
        struct flat_table entry = flat_table_at(entries, i);
        const char *name = flat_string(entry, ENTRY_NAME, "the name of metadata");
        r->is_compressed |= str_equal(name, "COMPRESSION_METADATA");
        check_index(r, "metadata", name, "buffer", flat_unsigned(entry, ENTRY_INDEX, 4),
                    r->buffers.count);
    }
}

static void check_signature(struct tflite_reader *r, struct flat_table signature,
                            const size_t *tensor_counts, size_t subgraph_count)
{
    const char *key = flat_string(signature, SIGNATURE_KEY, "a signature's key");
    uint64_t subgraph = flat_unsigned(signature, SIGNATURE_SUBGRAPH, 4);
    check_index(r, "signature", key, "subgraph", subgraph, subgraph_count);
    for (unsigned side = SIGNATURE_INPUTS; side <= SIGNATURE_OUTPUTS; side++) {
        struct flat_vector entries =
            flat_vector(signature, side, FLAT_OFFSET_SIZE, "a signature's tensors");
        for (size_t i = 0; i < entries.count; i++) {
            struct flat_table entry = flat_table_at(entries, i);
            const char *name = flat_string(entry, ENTRY_NAME, "a name in a signature");
            if (subgraph < subgraph_count)
                check_index(r, side == SIGNATURE_INPUTS ? "signature input" : "signature output",
                            name, "tensor", flat_unsigned(entry, ENTRY_INDEX, 4),
                            tensor_counts[subgraph]);
        }
    }
}

static void read_subgraphs(struct tflite_reader *r, struct graph *main, struct flat_table model)
{
    struct flat_vector subgraphs =
        flat_vector(model, MODEL_SUBGRAPHS, FLAT_OFFSET_SIZE, "a subgraph");
    if (subgraphs.count == 0) {
        finding_help(findings_add(r->findings, RULE_MISSING_FIELD, (struct loc){0},
                                  "the model has no subgraph"),
                     "the first subgraph is the one that is run");
        main->unlinked = true;
    }
    size_t *tensor_counts = NEW_ARRAY(r->arena, size_t, subgraphs.count);
    for (size_t i = 0; i < subgraphs.count; i++) {
        struct flat_table table = flat_table_at(subgraphs, i);
        struct word name = {flat_string(table, SUBGRAPH_NAME, "a subgraph's name")};
        /* Operators refer to subgraphs by index, so nothing keeps their names apart. */
        if (name.text && (!*name.text || map_get(&main->model->by_name, name.text)))
            name.text = NULL;
        if (i == 0)
            main->name = name;
        tensor_counts[i] =
            tflite_read_subgraph(r, i ? graph_add_subgraph(r->arena, main, name) : main, table);
    }
    struct flat_vector signatures =
        flat_vector(model, MODEL_SIGNATURES, FLAT_OFFSET_SIZE, "a signature");
    for (size_t i = 0; i < signatures.count; i++)
        check_signature(r, flat_table_at(signatures, i), tensor_counts, subgraphs.count);
}

void tflite_read(struct findings *findings, struct graph *graph, struct bytes content)
{
    struct arena *arena = findings->arena;
    struct tflite_reader r = {.arena = arena,
                              .findings = findings,
                              .ops = {.arena = arena},
                              .is_circle = flat_has_identifier(content, "CIR0")};
    struct flat_file file = {arena, sources_file(&findings->sources, 0)->name,
                             r.is_circle ? "Circle" : "TFLite", content};
    struct flat_table model = flat_root(&file);
    ops_index(&r.ops);

    struct flat_vector opcodes =
        flat_vector(model, MODEL_OPCODES, FLAT_OFFSET_SIZE, "an operator code");
    for (size_t i = 0; i < opcodes.count; i++)
        PUSH(arena, r.opcodes, read_opcode(&r, flat_table_at(opcodes, i)));
    struct flat_vector buffers = flat_vector(model, MODEL_BUFFERS, FLAT_OFFSET_SIZE, "a buffer");
    for (size_t i = 0; i < buffers.count; i++)
        PUSH(arena, r.buffers, read_buffer(flat_table_at(buffers, i)));
    read_metadata(&r, model);
    read_subgraphs(&r, graph, model);
}
