/* The targets, each of which changes its own files of an input in its own way. */
#include "mutation.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "bundle.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);

enum {
    MAX_WORDS = 8192,
    WORD_SIZE = 64
};

static const struct target {
    const char *name;
    const char *parts; /* an extended glob */
    void (*mutate)(struct mutation *);
} targets[] = {
    {"native", GRAPH_PART, mutate_text},
    {"fx", GRAPH_PART, mutate_text},
    {"onnx", GRAPH_PART, mutate_protobuf},
    {"tflite", GRAPH_PART, mutate_flatbuffer},
    {"folding", "!(graph|flags)", mutate_text},
    {"project", "!(graph|flags)", mutate_text},
    {"hls4ml", "*", mutate_text},
    {"netlist", "run/*", mutate_text},
    {"rtl", "!(run/*|flags)", mutate_text},
};

static const struct target *target = targets;
static char words[MAX_WORDS][WORD_SIZE];
static size_t word_count;

static void read_words(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return; /* libFuzzer reads it too, and says so */
    while (word_count < MAX_WORDS && fscanf(file, " \"%63[^\"]\"", words[word_count]) == 1)
        word_count++;
    fclose(file);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    for (int i = 1; i < *argc; i++) {
        const char *dictionary = str_after((*argv)[i], "-dict=");
        if (dictionary)
            read_words(dictionary);
        for (size_t t = 0; t < COUNT_OF(targets); t++)
            if (str_equal(str_after((*argv)[i], "--target="), targets[t].name))
                target = &targets[t];
    }
    return 0;
}

size_t pick(struct mutation *m, size_t count)
{
    return count ? (size_t)rand_r(&m->seed) % count : 0;
}

int64_t pick_number(struct mutation *m)
{
    static const unsigned edges[] = {7, 8, 15, 16, 20, 24, 30, 31, 31, 32, 32, 53, 62, 63, 63, 63};
    if (pick(m, 2))
        return (int64_t)pick(m, 12) - 2;
    uint64_t power = UINT64_C(1) << (pick(m, 2) ? edges[pick(m, COUNT_OF(edges))] : pick(m, 64));
    uint64_t near = power - pick(m, 2);
    return (int64_t)(pick(m, 6) ? near : -near);
}

struct bytes pick_word(struct mutation *m)
{
    const char *word = words[pick(m, word_count)];
    return (struct bytes){word, strlen(word)};
}

bool replace(struct mutation *m, size_t at, size_t size, struct bytes replacement)
{
    if (m->size - size + replacement.size > m->capacity)
        return false;
    char *copy = memcpy(malloc(replacement.size + 1), replacement.data, replacement.size);
    memmove(m->input + at + replacement.size, m->input + at + size, m->size - at - size);
    memcpy(m->input + at, copy, replacement.size);
    free(copy);
    m->size = m->size - size + replacement.size;
    m->end = m->end - size + replacement.size;
    return true;
}

static struct bytes pick_part(struct mutation *m, struct bytes input)
{
    struct bundle bundle;
    bundle_split(&bundle, input);
    struct bytes picked = input;
    size_t seen = 0;
    EACH (part, bundle)
        if (fnmatch(target->parts, part->name, FNM_EXTMATCH) == 0 && pick(m, ++seen) == 0)
            picked = part->content;
    return picked;
}

static struct mutation begin(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    struct mutation m = {(char *)data, size, capacity, .seed = seed};
    m.donor = pick_part(&m, (struct bytes){m.input, size});
    m.start = (size_t)(m.donor.data - m.input);
    m.end = m.start + m.donor.size;
    return m;
}

static void mutate_bytes(struct mutation *m)
{
    size_t size = m->end - m->start, capacity = size + WORD_SIZE;
    uint8_t *copy = memcpy(malloc(capacity), m->input + m->start, size);
    replace(m, m->start, size,
            (struct bytes){(char *)copy, LLVMFuzzerMutate(copy, size, capacity)});
    free(copy);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    struct mutation m = begin(data, size, capacity, seed);
    (m.start < m.end && pick(&m, 8) ? target->mutate : mutate_bytes)(&m);
    return m.size;
}

/* libFuzzer calls this as often as the above, though the input itself is the better donor. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed)
{
    if (size > capacity)
        return 0;
    struct mutation m = begin(memcpy(out, data, size), size, capacity, seed);
    if (pick(&m, 2))
        m.donor = pick_part(&m, (struct bytes){(const char *)other, other_size});
    if (m.start < m.end && m.donor.size)
        target->mutate(&m);
    return m.size;
}
