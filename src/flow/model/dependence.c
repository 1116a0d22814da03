#include "flow/model/dependence.h"

struct dependence dependence_even(int64_t in, int64_t out)
{
    return (struct dependence){in, out, divide_up(in, out)};
}

struct dependence dependence_in_rows(int64_t in, int64_t out, int64_t rows)
{
    /* A row that ends within a beat is finished together with the next. */
    rows = common_divisor(larger_of(rows, 1), common_divisor(in, out));
    if (rows == out)
        return dependence_even(in, out);
    return (struct dependence){in, out, in / rows, 2, {{rows, in / rows}, {out / rows, 0}}};
}

static int64_t need_in_loops(const struct dependence *need, int64_t k)
{
    int64_t beats = 0, outputs = need->out;
    for (const struct loop *loop = need->loops; loop < need->loops + need->loop_count; loop++) {
        outputs /= loop_steps(loop);
        int64_t step = k / outputs - loop->before;
        if (step < 0 || step >= loop->count)
            return step < 0 ? beats : beats + loop->end;
        beats += step * loop->stride;
        k %= outputs;
    }
    return beats + need->first;
}

int64_t dependence_at(const struct dependence *need, int64_t k, bool is_capped)
{
    __extension__ typedef __int128 wide;
    int64_t earlier = k / need->out * need->in;
    k %= need->out;
    if (need->table || need->loop_count)
        return earlier + (need->table ? need->table[k] : need_in_loops(need, k));
    int64_t beats = need->first + (int64_t)((wide)k * need->in / need->out);
    return earlier + (is_capped ? smaller_of(beats, need->in) : beats);
}

static struct run_of_beats run_in_loops(const struct dependence *need, int64_t k)
{
    struct run_of_beats run = {0};
    int64_t outputs = need->out;
    for (const struct loop *loop = need->loops; loop < need->loops + need->loop_count; loop++) {
        outputs /= loop_steps(loop);
        int64_t step = k / outputs - loop->before;
        k %= outputs;
        if (step < 0 || step >= loop->count)
            return (struct run_of_beats){outputs - 1 - k, 0};
        if (outputs == 1 && loop_steps(loop) > 1)
            run = (struct run_of_beats){loop->count - 1 - step, loop->stride};
    }
    return run;
}

struct run_of_beats dependence_run(const struct dependence *need, int64_t k, bool is_capped)
{
    k %= need->out;
    if (need->table)
        return (struct run_of_beats){0};
    if (need->loop_count)
        return run_in_loops(need, k);
    if (need->out % need->in == 0 && need->out > need->in)
        return (struct run_of_beats){need->out / need->in - 1 - k % (need->out / need->in), 0};
    if (need->in % need->out)
        return (struct run_of_beats){0};
    int64_t stride = need->in / need->out;
    if (!is_capped || need->first <= stride)
        return (struct run_of_beats){INT64_MAX, stride};
    return (struct run_of_beats){larger_of((need->in - need->first) / stride - k, 0), stride};
}

static real higher(real a, real b)
{
    return a > b ? a : b;
}

static real lower(real a, real b)
{
    return a < b ? a : b;
}

static struct deviation even_deviation(const struct dependence *need)
{
    real ratio = (real)need->in / need->out;
    real rounding = 1 - (real)common_divisor(need->in, need->out) / need->out;
    real ahead = smaller_of(need->first, need->in) - ratio;
    /* The cap at a whole frame is left out: it only ever concerns the next frame's beats. */
    return (struct deviation){ahead, ahead - rounding, divide_up(need->in, need->out)};
}

static struct deviation table_deviation(const struct dependence *need)
{
    real ratio = (real)need->in / need->out;
    struct deviation deviation = {need->table[0] - ratio, need->table[0] - ratio};
    for (int64_t k = 0; k < need->out; k++) {
        deviation.ahead = higher(deviation.ahead, need->table[k] - ratio * (k + 1));
        deviation.behind = lower(deviation.behind, need->table[k] - ratio * (k + 1));
        deviation.jump =
            larger_of(deviation.jump, dependence_at(need, k + 1, true) - need->table[k]);
    }
    return deviation;
}

struct deviation dependence_deviation(const struct dependence *need)
{
    if (need->table)
        return table_deviation(need);
    if (!need->loop_count)
        return even_deviation(need);
    real ratio = (real)need->in / need->out;
    struct deviation deviation = {need->first - ratio, need->first - ratio, 0};
    int64_t outputs = 1, first = need->first, last = need->first;
    for (size_t level = need->loop_count; level-- > 0;) {
        const struct loop *loop = &need->loops[level];
        real step = ratio * outputs, drift = (loop->stride - step) * (loop->count - 1);
        deviation.ahead += higher(drift, 0) - step * loop->before;
        deviation.behind += lower(drift, 0) - step * loop->before;
        if (loop->count > 1)
            deviation.jump = larger_of(deviation.jump, loop->stride - (last - first));
        last += (loop->count - 1) * loop->stride;
        if (loop->before) {
            deviation.ahead = higher(deviation.ahead, -ratio);
            deviation.behind = lower(deviation.behind, -step * loop->before);
            deviation.jump = larger_of(deviation.jump, first);
            first = 0;
        }
        if (loop->after) {
            deviation.ahead =
                higher(deviation.ahead, loop->end - step * (loop->before + loop->count) - ratio);
            deviation.behind = lower(deviation.behind, loop->end - step * loop_steps(loop));
            deviation.jump = larger_of(deviation.jump, loop->end - last);
            last = loop->end;
        }
        outputs *= loop_steps(loop);
    }
    deviation.jump = larger_of(deviation.jump, need->in - (last - first));
    return deviation;
}

bool dependence_is_sound(const struct dependence *need)
{
    if (need->in < 1 || need->in > MAX_BEATS || need->out < 1 || need->out > MAX_BEATS ||
        need->first < 0)
        return false;
    for (int64_t k = 0; need->table && k < need->out; k++)
        if (need->table[k] < (k ? need->table[k - 1] : 0) || need->table[k] > need->in)
            return false;
    int64_t outputs = 1, first = need->first, last = need->first;
    for (size_t level = need->loop_count; level-- > 0;) {
        const struct loop *loop = &need->loops[level];
        if (loop->count < 1 || (loop->count > 1 && loop->stride < last - first))
            return false;
        last = count_add(last, count_mul(loop->count - 1, loop->stride));
        if (last == UNKNOWN || (loop->after && loop->end < last))
            return false;
        first = loop->before ? 0 : first;
        last = loop->after ? loop->end : last;
        outputs = count_mul(outputs, loop_steps(loop));
    }
    return !need->loop_count || (outputs == need->out && last <= need->in);
}
