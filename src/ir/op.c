#include "ir/op.h"

#include "base/text.h"

#define ANY SIZE_MAX

static const struct op ops[OP_COUNT] = {
#define OP(id, names, fewest_in, most_in, fewest_out, most_out, shape, traits)                     \
    {OP_##id, names, {fewest_in, most_in}, {fewest_out, most_out}, SHAPE_##shape, traits},
#include "ir/ops.def"
#undef OP
};

void ops_index(struct map *by_name)
{
    for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
        for (const char *name = op->names; *name;) {
            size_t size = strcspn(name, " ");
            map_entry(by_name, name, size)->value = (void *)op;
            name += size + (name[size] == ' ');
        }
    }
}

const char *op_name_meant(struct arena *arena, const char *name)
{
    struct nearest nearest = {.word = name};
    for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
        for (const char *known = op->names; *known;) {
            char candidate[64] = "";
            size_t size = strcspn(known, " ");
            memcpy(candidate, known, size < sizeof candidate ? size : sizeof candidate - 1);
            if (nearest_offer(&nearest, candidate))
                nearest.best = str_copy(arena, known, size);
            known += size + (known[size] == ' ');
        }
    }
    return nearest_typo(&nearest);
}
