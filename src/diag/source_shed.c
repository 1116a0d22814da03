/* A large graph's text is needed again only to show the lines of findings. So its memory is given
 * back as it is parsed, and the file is read a second time if there are any. */
#include "diag/source.h"

#include <sys/mman.h>

#include <xxhash.h>

#include "base/file.h"

enum {
    SHED_AT_ONCE = 2 * 1024 * 1024 /* a multiple of any page size in use */
};

void source_shed(struct source *source, size_t unneeded)
{
    size_t start = -(uintptr_t)source->text.data % SHED_AT_ONCE + source->shed;
    if (!source->is_on_disk || start + SHED_AT_ONCE > unneeded)
        return;
    if (!source->shed)
        source->hash = XXH3_64bits(source->text.data, source->text.size);
    source->shed += SHED_AT_ONCE;
    madvise((char *)source->text.data + start, SHED_AT_ONCE, MADV_DONTNEED);
}

bool source_restore(struct source *source)
{
    if (!source->shed)
        return true;
    char *text = (char *)source->text.data;
    bool is_unchanged = file_try_reread(source->name, text, source->text.size) &&
                        XXH3_64bits(text, source->text.size) == source->hash;
    source->shed = 0;
    source->is_on_disk = false;
    if (!is_unchanged)
        source->text.size = 0;
    return is_unchanged;
}
