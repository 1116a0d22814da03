/* The words on a picture. */
#include "base/characters.h"
#include "picture/scene.h"
#include "report/formats.h"

static const struct port *with_lanes(const struct port *port)
{
    return port && node_is_hardware(port->node) && stream_lanes(&port->stream) != UNKNOWN ? port
                                                                                          : NULL;
}

static const char *lanes_of(struct arena *arena, const struct port *port)
{
    return with_lanes(port) ? stream_text(arena, &port->stream) : NULL;
}

static const char *format_of(struct arena *arena, const struct port *port)
{
    return port && port->format.kind != FORMAT_UNKNOWN ? format_text(arena, &port->format) : NULL;
}

static const char *shape_of(struct arena *arena, const struct port *port)
{
    if (!port || !port->shape.dims)
        return NULL;
    return port->shape.rank ? shape_text(arena, &port->shape) : "scalar";
}

static const char *both_ends(struct arena *arena, const char *written, const char *read)
{
    if (!written || !read || str_equal(written, read))
        return written ? written : read;
    return str_format(arena, "%s → %s", written, read);
}

const char *link_lanes(struct arena *arena, const struct link *link)
{
    const struct port *driver = link->reader ? link->reader->origin : link->writer;
    return both_ends(arena, lanes_of(arena, driver), lanes_of(arena, link->reader));
}

const char *link_format(struct arena *arena, const struct link *link)
{
    const char *written = format_of(arena, link->writer), *read = format_of(arena, link->reader);
    if (written && read &&
        format_compare(&link->writer->format, &link->reader->format) == FORMATS_AGREE)
        return written;
    return both_ends(arena, written, read);
}

const char *link_shape(struct arena *arena, const struct link *link)
{
    const char *written = shape_of(arena, link->writer), *read = shape_of(arena, link->reader);
    /* Two ends may rightly fold the same elements differently. */
    if (written && read &&
        !(link->marks.count && shapes_differ(&link->writer->shape, &link->reader->shape)))
        return written;
    return both_ends(arena, written, read);
}

const char *link_buffer(struct arena *arena, const struct link *link)
{
    int64_t depth = link->depth;
    const char *has =
        depth ? str_format(arena, "FIFO of %s", count_caption(arena, depth, "beat")) : NULL;
    if (link->reader && port_closes_loop(link->reader))
        has = captions_joined(
            arena, has,
            count_caption(arena, link->reader->interface->initial_beats, "initial beat"));
    if (!link->sized || link->sized->min_depth <= depth)
        return has;
    bool has_fifo = depth || link->from->kind == BOX_FIFO;
    return captions_joined(arena, has,
                           str_format(arena, "needs %s%s %s", link->sized->is_exact ? "" : "up to ",
                                      count_caption(arena, link->sized->min_depth - depth, "beat"),
                                      has_fifo ? "more" : "of FIFO"));
}

const char *summary_caption(struct arena *arena, const hwgate_result *result)
{
    struct text summary = {.arena = arena}, file = {.arena = arena};
    text_add_summary(&summary, result);
    text_add_escaped(&file, result->summary.file);
    return text_string(&summary) + file.size + strlen(": ");
}

const char *port_caption(struct arena *arena, const struct port *port)
{
    return captions_joined(arena,
                           captions_joined(arena, lanes_of(arena, port), format_of(arena, port)),
                           shape_of(arena, port));
}

const char *graph_caption(struct arena *arena, const struct graph *graph)
{
    if (!graph->index)
        return NULL;
    return graph->name.text && *graph->name.text
               ? graph->name.text
               : str_format(arena, "subgraph %" PRIu32, graph->index);
}

const char *count_caption(struct arena *arena, int64_t count, const char *noun)
{
    if (count < 0)
        return NULL;
    const char *digits = str_format(arena, "%" PRId64, count);
    struct text text = {.arena = arena};
    for (size_t left = strlen(digits); left; left--)
        text_addf(&text, "%c%s", *digits++, left > 1 && left % 3 == 1 ? "," : "");
    text_addf(&text, " %s%s", noun, plural(count));
    return text_string(&text);
}

const char *captions_joined(struct arena *arena, const char *first, const char *second)
{
    if (!first || !second)
        return first ? first : second;
    return str_format(arena, "%s · %s", first, second);
}
