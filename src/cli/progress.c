/* One line on standard error, kept up to date while Verilator takes its time. */
#include "cli/cli.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static long seconds_since(struct timespec start)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec - start.tv_sec - (now.tv_nsec < start.tv_nsec);
}

static void show(void *context, const char *activity)
{
    struct progress_line *progress = context;
    long seconds = seconds_since(progress->start);
    if (seconds == progress->seconds_shown)
        return;
    progress->seconds_shown = seconds;
    fprintf(stderr, ERASE_LINE "hwgate: %ld s, %s", seconds, activity);
}

void progress_begin(struct progress_line *progress, hwgate_options *options)
{
    *progress = (struct progress_line){0};
    clock_gettime(CLOCK_MONOTONIC, &progress->start);
    if (takes_escapes(STDERR_FILENO))
        hwgate_options_on_progress(options, show, progress);
}

void progress_end(const struct progress_line *progress, hwgate_options *options)
{
    hwgate_options_on_progress(options, NULL, NULL);
    if (progress->seconds_shown)
        fputs(ERASE_LINE, stderr);
}
