/* The files that the library writes for its caller. */
#include "api/guarded.h"
#include "base/file_replace.h"
#include "hwgate/hwgate.h"

struct writing {
    const char *path;
    struct bytes content;
};

static void write_content(struct arena *arena, void *context)
{
    const struct writing *writing = context;
    file_replace(arena, writing->path, writing->content);
}

bool hwgate_write_file(const char *path, const void *data, size_t size, char **trouble)
{
    return run_guarded(write_content, &(struct writing){path, {data, size}}, trouble);
}
