#include "flow/model/pace.h"

static real higher(real a, real b)
{
    return a > b ? a : b;
}

static real lower(real a, real b)
{
    return a < b ? a : b;
}

static struct stray even_stray(const struct pace *pace)
{
    real ratio = (real)pace->in / pace->out;
    real rounding = 1 - (real)common_divisor(pace->in, pace->out) / pace->out;
    real ahead = smaller_of(pace->first, pace->in) - ratio;
    /* The cap at a whole frame is left out: it only ever concerns the next frame's beats. */
    return (struct stray){ahead, ahead - rounding, divide_up(pace->in, pace->out)};
}

struct stray pace_stray(const struct pace *pace)
{
    if (!pace->loop_count)
        return even_stray(pace);
    real ratio = (real)pace->in / pace->out;
    struct stray stray = {pace->first - ratio, pace->first - ratio, 0};
    int64_t outputs = 1, first = pace->first, last = pace->first;
    for (size_t level = pace->loop_count; level-- > 0;) {
        const struct loop *loop = &pace->loops[level];
        real step = ratio * outputs, drift = (loop->stride - step) * (loop->count - 1);
        stray.ahead += higher(drift, 0) - step * loop->before;
        stray.behind += lower(drift, 0) - step * loop->before;
        if (loop->count > 1)
            stray.jump = larger_of(stray.jump, loop->stride - (last - first));
        last += (loop->count - 1) * loop->stride;
        if (loop->before) {
            stray.ahead = higher(stray.ahead, -ratio);
            stray.behind = lower(stray.behind, -step * loop->before);
            stray.jump = larger_of(stray.jump, first);
            first = 0;
        }
        if (loop->after) {
            stray.ahead =
                higher(stray.ahead, loop->end - step * (loop->before + loop->count) - ratio);
            stray.behind = lower(stray.behind, loop->end - step * loop_steps(loop));
            stray.jump = larger_of(stray.jump, loop->end - last);
            last = loop->end;
        }
        outputs *= loop_steps(loop);
    }
    stray.jump = larger_of(stray.jump, pace->in - (last - first));
    return stray;
}

bool pace_is_sound(const struct pace *pace)
{
    if (pace->in < 1 || pace->in > MAX_BEATS || pace->out < 1 || pace->out > MAX_BEATS ||
        pace->first < 0)
        return false;
    int64_t outputs = 1, first = pace->first, last = pace->first;
    for (size_t level = pace->loop_count; level-- > 0;) {
        const struct loop *loop = &pace->loops[level];
        if (loop->count < 1 || (loop->count > 1 && loop->stride < last - first))
            return false;
        last = count_add(last, count_mul(loop->count - 1, loop->stride));
        if (last == UNKNOWN || (loop->after && loop->end < last))
            return false;
        first = loop->before ? 0 : first;
        last = loop->after ? loop->end : last;
        outputs = count_mul(outputs, loop_steps(loop));
    }
    return !pace->loop_count || (outputs == pace->out && last <= pace->in);
}
