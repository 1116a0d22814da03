#include "ir/pin_path.h"

#include "ir/verilog_names.h"

/* These return what follows, or NULL. */
static const char *read_name(struct arena *arena, const char *at, struct pin_step *step)
{
    if (*at == '\\') {
        size_t size = strcspn(++at, " ");
        step->name = str_copy(arena, at, size);
        return can_be_escaped(step->name) ? at + size + (at[size] == ' ') : NULL;
    }
    size_t size = strcspn(at, ".[");
    step->name = str_copy(arena, at, size);
    return is_verilog_identifier(step->name) ? at + size : NULL;
}

static const char *read_bound(const char *at, int64_t *bound)
{
    int64_t value = 0;
    at += strspn(at, " ");
    size_t digits = strspn(at, "0123456789");
    if (digits == 0 || digits > 9)
        return NULL;
    for (; digits; digits--)
        value = value * 10 + (*at++ - '0');
    *bound = value;
    return at + strspn(at, " ");
}

static const char *read_select(const char *at, struct pin_step *step)
{
    at = read_bound(at, &step->left);
    step->right = step->left;
    step->is_indexed = str_after(at, "+:");
    step->is_range = step->is_indexed || str_after(at, ":");
    if (step->is_range)
        at = read_bound(at + 1 + step->is_indexed, &step->right);
    if (step->is_indexed && step->right == 0)
        return NULL;
    if (step->is_indexed)
        step->right += step->left - 1;
    return str_after(at, "]");
}

bool pin_path_read(struct arena *arena, const char *text, struct pin_path *path)
{
    *path = (struct pin_path){.count = 1};
    const char *at = read_name(arena, text, path->steps);
    while (at && *at && path->count < MOST_PIN_STEPS && !path->steps[path->count - 1].is_range) {
        struct pin_step *step = &path->steps[path->count++];
        at = *at == '.'   ? read_name(arena, at + 1, step)
             : *at == '[' ? read_select(at + 1, step)
                          : NULL;
    }
    return at && !*at;
}
