#include "read/onnx/external_data.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

enum {
    SMALL_TENSOR = VALUES_KEPT * sizeof(double), /* bytes; shape inference may need its values */
    EXPANSION_LIMIT = 8 /* tensors may share bytes, but each gets its own copy */
};

struct data_file {
    const char *path;
    const char *fault; /* why it cannot be used, or NULL */
    int64_t size, bytes_read;
};

static bool is_below(const char *path, const char *folder)
{
    const char *rest = str_after(path, folder);
    return rest && (*rest == '/' || str_equal(folder, "/"));
}

/* A model may come from anyone, so neither '..' nor a link may lead out of its folder. */
static const char *locate(const struct graph_file *model, struct arena *arena, const char *location,
                          struct data_file *file)
{
    if (!model->is_on_disk)
        return "the model was not read from a file, so nothing lies beside it";
    const char *folder = path_folder(arena, model->name);
    char real_folder[PATH_MAX], real_path[PATH_MAX];
    struct stat status;
    file->path = path_join(arena, folder, location);
    if (*location == '/')
        return "it is not in the model's folder";
    if (!realpath(folder, real_folder) || !realpath(file->path, real_path) ||
        stat(real_path, &status) != 0) {
        const char *cause = error_text(arena, errno);
        if (model->inputs)
            inputs_note_absent(model->inputs, file->path);
        return cause;
    }
    if (!is_below(real_path, real_folder))
        return "it is not in the model's folder";
    if (!S_ISREG(status.st_mode))
        return "it is not a plain file";
    if (model->inputs)
        inputs_note(model->inputs, file->path);
    file->size = status.st_size;
    return NULL;
}

static const char *entry_of(const struct onnx_tensor *tensor, const char *key)
{
    EACH (entry, tensor->external_entries)
        if (str_equal(entry->key, key))
            return entry->value;
    return NULL;
}

/* UNKNOWN if the entry is no count. */
static int64_t count_in(const struct onnx_tensor *tensor, const char *key, int64_t fallback)
{
    const char *text = entry_of(tensor, key);
    if (!text)
        return fallback;
    char *end;
    long long count = strtoll(text, &end, 10);
    return end == text || *end || count < 0 ? UNKNOWN : count;
}

static void report_unusable(struct findings *findings, const char *location, const char *cause)
{
    struct finding *entry =
        node_unchecked(findings, CHECK_RANGES, NULL, (struct loc){0},
                       "the model's data file '%s' cannot be used: %s", location, cause);
    finding_help(unchecked_misleads(entry),
                 "put the file beside the model, or save the model with its weights inside");
}

void onnx_find_external_data(struct external_data *external, struct onnx_tensor *tensor)
{
    if (!tensor->is_external || tensor->is_sparse)
        return;
    struct arena *arena = external->findings->arena;
    const char *location = entry_of(tensor, "location") ? entry_of(tensor, "location") : "";
    struct data_file *file = map_get(&external->files, location);
    if (!file) {
        map_add(&external->files, location, file = NEW(arena, struct data_file));
        file->fault = locate(external->model, arena, location, file);
    }

    struct external_range range = {file, count_in(tensor, "offset", 0)};
    range.length =
        count_in(tensor, "length", range.offset == UNKNOWN ? UNKNOWN : file->size - range.offset);
    int64_t end = count_add(range.offset, range.length);
    tensor->raw = (struct bytes){0};
    if (file->fault || end == UNKNOWN || end > file->size) {
        report_unusable(external->findings, location,
                        file->fault ? file->fault
                                    : "a tensor's offset and length lead past its end");
        return;
    }
    tensor->external = arena_copy(arena, &range, 1, sizeof range);
    if (range.length <= SMALL_TENSOR)
        onnx_need_values(external, tensor);
}

void onnx_need_values(struct external_data *external, struct onnx_tensor *tensor)
{
    const struct external_range *range = tensor->external;
    if (!range || tensor->raw.data)
        return;
    struct arena *arena = external->findings->arena;
    struct data_file *file = range->file;
    size_t length = (size_t)range->length;
    file->bytes_read += range->length;
    if (length > FILE_SIZE_LIMIT)
        guard_fail(arena->guard, "%s: the tensor '%s' is over the limit of 2 GiB", file->path,
                   tensor->name);
    if (length > SMALL_TENSOR && file->bytes_read / EXPANSION_LIMIT > file->size)
        guard_fail(arena->guard, "%s: the model's tensors take more than %d times its size from it",
                   file->path, EXPANSION_LIMIT);

    char *bytes = NEW_ARRAY(arena, char, length + 1);
    FILE *stream = fopen(file->path, "rbe");
    bool is_read = stream && fseeko(stream, range->offset, SEEK_SET) == 0 &&
                   fread(bytes, 1, length, stream) == length;
    int error = stream && feof(stream) ? EIO : errno;
    if (stream)
        fclose(stream);
    if (!is_read)
        guard_fail(arena->guard, "%s: %s", file->path, error_text(arena, error));
    tensor->raw = (struct bytes){bytes, length};
}
