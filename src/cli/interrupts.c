/* Putting off an interrupt until the library has cleaned up. */
#include "cli/cli.h"

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

bool was_interrupted(void)
{
    return caught_signal != 0;
}

void cancel_on_interrupt(hwgate_options *options)
{
    hwgate_options_cancel_on(options, &caught_signal);
}

static void handle_interrupts(void (*handler)(int))
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        struct sigaction action = {.sa_handler = handler}, old;
        if (sigaction(interrupts[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &action, NULL);
    }
}

void hold_interrupts(void)
{
    handle_interrupts(note_signal);
}

void release_interrupts(void)
{
    handle_interrupts(SIG_DFL);
    if (caught_signal)
        raise(caught_signal);
}
