/* An entry is a checksum and then NUL-terminated strings: its own name, Verilator's output, and the
 * netlist. There an element is "(", each field after its letter, its children, and ")". */
#include "rtl/verilator/cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <xxhash.h>

#include "base/file.h"

/* Changes whenever the entries, or what the netlist keeps, do. */
#define ENTRY_FORMAT "hwgate netlist 4"

enum {
    DIGEST_SIZE = 32
};

static const char *digest(struct arena *arena, const char *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return str_format(arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static void add_string(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string) + 1);
}

static void add_program(struct text *key, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    add_string(key, path);
    text_addf(key, "%jd %jd.%ld;", (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
              status.st_mtim.tv_nsec);
}

const char *cache_entry_for(const struct verilator *verilator, const struct design *design,
                            const char *const *options, size_t option_count)
{
    static const char *const variables[] = {"VERILATOR_ROOT", "VERILATOR_BIN"};
    struct arena *arena = verilator->arena;
    struct text key = {.arena = arena};
    add_string(&key, ENTRY_FORMAT);
    add_program(&key, verilator->path);
    /* The executable is usually a wrapper, which these steer to the real program. */
    add_program(&key, path_join(arena, path_folder(arena, verilator->path), VERILATOR_PROGRAM));
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        add_string(&key, value ? value : "");
    }

    for (size_t i = 0; i < option_count; i++)
        add_string(&key, options[i]);
    EACH (option, design->options)
        add_string(&key, *option);
    add_string(&key, design->top);
    EACH (file, design->files)
        text_addf(&key, "%s %d %s;", file->name, file->is_header,
                  digest(arena, file->text.data, file->text.size));
    return path_join(arena, verilator->cache_folder, digest(arena, key.data, key.size));
}

static bool read_tree(struct netlist *netlist, const char *at, const char *end)
{
    static const struct element blank;
    struct element *current = &netlist->root;
    for (; at < end && current; at += strlen(at) + 1) {
        if (*at == '(')
            current = netlist_append(netlist, current, &blank);
        else if (*at == ')')
            current = current->parent;
        else if (*at >= 'a' && *at < 'a' + FIELD_COUNT)
            current->fields[*at - 'a'] = at + 1;
    }
    return current == &netlist->root;
}

bool cache_load_bytes(struct arena *arena, const char *entry, struct bytes *content)
{
    struct bytes file;
    if (file_try_read(arena, entry, &file) != 0 || file.size <= 2 * (size_t)DIGEST_SIZE + 1)
        return false;
    const char *body = file.data + DIGEST_SIZE, *end = file.data + file.size;
    if (memcmp(file.data, digest(arena, body, (size_t)(end - body)), DIGEST_SIZE) != 0 ||
        !str_equal(body, path_name(entry)))
        return false;
    content->data = body + strlen(body) + 1;
    content->size = (size_t)(end - content->data);
    return true;
}

bool cache_load(struct arena *arena, const char *entry, const char *top,
                struct elaboration *elaboration)
{
    struct bytes content;
    if (!cache_load_bytes(arena, entry, &content))
        return false;
    const char *output = content.data, *end = content.data + content.size;
    const char *tree = output + strlen(output) + 1;
    *elaboration = (struct elaboration){.output = {output, strlen(output)}};
    if (tree >= end)
        return true;
    elaboration->netlist = netlist_new(arena);
    return read_tree(elaboration->netlist, tree, end) && netlist_index(elaboration->netlist, top);
}

static void write_tree(struct text *text, const struct element *root)
{
    for (const struct element *element = root->first; element;) {
        add_string(text, "(");
        for (int field = 0; field < FIELD_COUNT; field++) {
            if (element->fields[field]) {
                text_add_bytes(text, &(char){(char)('a' + field)}, 1);
                add_string(text, element->fields[field]);
            }
        }
        const struct element *next = element_after(element, root, true);
        for (; element != (next ? next->parent : root); element = element->parent)
            add_string(text, ")");
        element = next;
    }
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

void cache_store_bytes(struct arena *arena, const char *entry, struct bytes content)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    struct text text = {.arena = &scratch};
    text_addf(&text, "%*s", DIGEST_SIZE, "");
    add_string(&text, path_name(entry));
    text_add_bytes(&text, content.data, content.size);
    memcpy(text.data, digest(&scratch, text.data + DIGEST_SIZE, text.size - DIGEST_SIZE),
           DIGEST_SIZE);

    /* Renamed into place, so that a parallel run sees all of it or none. */
    char *partial = str_format(&scratch, "%s.XXXXXX", entry);
    make_folders(partial);
    int descriptor = mkostemp(partial, O_CLOEXEC);
    if (descriptor >= 0) {
        close(descriptor);
        if (file_try_write(partial, (struct bytes){text.data, text.size}) != 0 ||
            rename(partial, entry) != 0)
            unlink(partial);
    }
    guard_release(arena->guard);
}

void cache_store(struct arena *arena, const char *entry, const struct elaboration *elaboration)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    struct text text = {.arena = &scratch};
    add_string(&text, elaboration->output.data);
    if (elaboration->netlist)
        write_tree(&text, &elaboration->netlist->root);
    cache_store_bytes(&scratch, entry, (struct bytes){text.data, text.size});
    guard_release(arena->guard);
}
