/* A model that Verilator made of the wrapper, as C sees it. */
#ifndef HWGATE_TESTBENCH_MODEL_H
#define HWGATE_TESTBENCH_MODEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct model {
    uint32_t *clocks, *driven;
    const uint32_t *seen;
    const void *state; /* every register and memory */
    size_t state_size;
    void (*eval)(struct model *model);
    void (*destroy)(struct model *model);
};

/* The generated code defines it. `trace` is the file for a waveform, or NULL. */
struct model *model_create(const char *job, const char *trace);

/* For $stop, $finish, $fatal and a model that does not settle. */
__attribute__((noreturn)) void bench_stop(const char *file, int line, const char *message);

/* For one at time 0, after which the run goes on: logic may fail a check before its reset. */
void bench_note_failed_check(const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
