#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

enum {
    POLL_MILLISECONDS = 50,
    OUTPUT_LIMIT = 64 << 20
};

struct child {
    pid_t pid; /* also its process group */
    int output;
};

static bool is_program(const char *path)
{
    return file_is_regular(path) && access(path, X_OK) == 0;
}

/* Links stay as they are: a wrapper may look for its neighbours by the name it was called by. */
const char *process_locate(struct arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? path_absolute(arena, name) : NULL;
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        size_t size = strcspn(rest, ":");
        const char *path = path_join(arena, size ? str_copy(arena, rest, size) : ".", name);
        if (is_program(path))
            return path_absolute(arena, path);
        rest += size + (rest[size] == ':');
    }
    return NULL;
}

/* Before glibc 2.29 posix_spawn cannot change folders, so the shell does. Its script is fixed, and
 * the folder and the command are only its arguments. */
static const char *const *command_in_folder(struct arena *arena, const struct process *process)
{
    if (str_equal(process->folder, "."))
        return process->argv;
    const char *shell[] = {"/bin/sh", "-c", "cd -P \"$0\" && exec \"$@\"",
                           path_absolute(arena, process->folder)};
    size_t count = 0;
    while (process->argv[count])
        count++;
    const char **argv = NEW_ARRAY(arena, const char *, COUNT_OF(shell) + count + 1);
    memcpy(mempcpy(argv, shell, sizeof shell), process->argv, count * sizeof *argv);
    return argv;
}

static int spawn(const char *const *argv, int output, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    if (posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0))
        error = ENOMEM;
    else
        error = posix_spawn(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void end_child(void *resource)
{
    const struct child *child = resource;
    if (child->pid > 0) {
        kill(-child->pid, SIGKILL);
        while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close(child->output);
}

static time_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

static void check_patience(struct guard *guard, const struct process *process, time_t started)
{
    if (process->progress.tell)
        process->progress.tell(process->progress.context, process->activity);
    if (process->cancelled && *process->cancelled)
        guard_fail(guard, "interrupted");
    if (seconds_now() - started > process->seconds_allowed)
        guard_fail(guard, "%s did not finish within %d s", process->argv[0],
                   process->seconds_allowed);
}

/* Returns false at the end of the output. */
static bool collect_output(const struct child *child, struct text *output)
{
    struct pollfd waiting = {.fd = child->output, .events = POLLIN};
    if (poll(&waiting, 1, POLL_MILLISECONDS) <= 0)
        return true;
    char chunk[8192];
    ssize_t got = read(child->output, chunk, sizeof chunk);
    if (got > 0 && output->size < OUTPUT_LIMIT)
        text_add_bytes(output, chunk, (size_t)got);
    return got > 0 || (got < 0 && errno == EINTR);
}

struct process_result process_run(struct arena *arena, const struct process *process)
{
    struct guard *guard = arena->guard;
    struct child child = {0};
    const char *const *argv = command_in_folder(arena, process);
    int ends[2];
    int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!error) {
        child.output = ends[0];
        guard_defer(guard, end_child, &child);
        error = spawn(argv, ends[1], &child.pid);
        close(ends[1]);
    }
    if (error)
        guard_fail(guard, "%s: cannot be started: %s", process->argv[0], error_text(arena, error));

    time_t started = seconds_now();
    struct text output = {.arena = arena};
    while (collect_output(&child, &output))
        check_patience(guard, process, started);

    /* Left unreaped until end_child, so that its group's number cannot have been reused. */
    siginfo_t end = {0};
    while (waitid(P_PID, (id_t)child.pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && !end.si_pid) {
        check_patience(guard, process, started);
        poll(NULL, 0, 1);
    }
    if (!end.si_pid) {
        child.pid = 0;
        guard_fail(guard, "%s: its exit status is lost; SIGCHLD is ignored, or a handler reaped it",
                   process->argv[0]);
    }
    guard_release(guard);

    struct process_result result = {.output = {text_string(&output), output.size}};
    if (end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED)
        result.signal = end.si_status;
    else
        result.status = end.si_status;
    return result;
}
