#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

enum {
    POLL_MILLISECONDS = 50,
    OUTPUT_LIMIT = 64 << 20,
    MOST_AT_ONCE = 32
};

struct child {
    const struct process *process; /* NULL while the slot is free */
    struct process_result *result;
    pid_t pid;  /* also its process group */
    int output; /* -1 once it has ended */
    struct text text;
    time_t started;
};

struct pool {
    struct arena *arena;
    struct child children[MOST_AT_ONCE];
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

static void end_child(struct child *child)
{
    if (child->pid > 0) {
        kill(-child->pid, SIGKILL);
        while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (child->process && child->output >= 0)
        close(child->output);
    *child = (struct child){0};
}

static void end_pool(void *resource)
{
    struct pool *pool = resource;
    for (size_t i = 0; i < MOST_AT_ONCE; i++)
        end_child(&pool->children[i]);
}

static time_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

static void start_child(struct arena *arena, struct child *child, const struct process *process,
                        struct process_result *result)
{
    const char *const *argv = command_in_folder(arena, process);
    int ends[2];
    int error = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
    if (!error) {
        *child = (struct child){process, result, 0, ends[0], {.arena = arena}, seconds_now()};
        error = spawn(argv, ends[1], &child->pid);
        close(ends[1]);
    }
    if (error)
        guard_fail(arena->guard, "%s: cannot be started: %s", process->argv[0],
                   error_text(arena, error));
}

static void collect_output(struct child *child)
{
    char chunk[8192];
    ssize_t got = read(child->output, chunk, sizeof chunk);
    if (got > 0 && child->text.size < OUTPUT_LIMIT)
        text_add_bytes(&child->text, chunk, (size_t)got);
    if (got == 0 || (got < 0 && errno != EINTR)) {
        close(child->output);
        child->output = -1;
    }
}

/* Returns whether it has ended, or run out of time. */
static bool look_after(struct guard *guard, struct child *child)
{
    const struct process *process = child->process;
    if (process->progress.tell)
        process->progress.tell(process->progress.context, process->activity);
    if (process->cancelled && *process->cancelled)
        guard_fail(guard, "interrupted");

    /* Left unreaped until end_child, so that its group's number cannot have been reused. */
    siginfo_t end = {0};
    if (child->output < 0 &&
        waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0) {
        child->pid = 0;
        guard_fail(guard, "%s: its exit status is lost; SIGCHLD is ignored, or a handler reaped it",
                   process->argv[0]);
    }
    bool is_late = !end.si_pid && seconds_now() - child->started > process->seconds_allowed;
    if (!end.si_pid && !is_late)
        return false;
    bool is_killed = end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED;
    *child->result = (struct process_result){is_killed ? 0 : end.si_status,
                                             is_late     ? SIGKILL
                                             : is_killed ? end.si_status
                                                         : 0,
                                             {text_string(&child->text), child->text.size},
                                             is_late};
    end_child(child);
    return true;
}

/* Returns how many children have ended. */
static size_t wait_a_moment(struct pool *pool, size_t slots)
{
    struct pollfd waiting[MOST_AT_ONCE];
    int milliseconds = POLL_MILLISECONDS;
    for (size_t i = 0; i < slots; i++) {
        const struct child *child = &pool->children[i];
        waiting[i] = (struct pollfd){child->process ? child->output : -1, POLLIN};
        milliseconds = child->process && child->output < 0 ? 1 : milliseconds;
    }
    poll(waiting, slots, milliseconds);
    size_t ended = 0;
    for (size_t i = 0; i < slots; i++) {
        if (waiting[i].revents)
            collect_output(&pool->children[i]);
        ended += pool->children[i].process && look_after(pool->arena->guard, &pool->children[i]);
    }
    return ended;
}

size_t processor_count(void)
{
    cpu_set_t usable;
    size_t count =
        sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : 1;
    return count < MOST_AT_ONCE ? count : MOST_AT_ONCE;
}

void process_run_all(struct arena *arena, const struct process *processes, size_t count,
                     struct process_result *results)
{
    struct pool pool = {arena};
    size_t slots = count > 1 ? processor_count() : 1, started = 0;
    guard_defer(arena->guard, end_pool, &pool);
    for (size_t ended = 0; ended < count; ended += wait_a_moment(&pool, slots)) {
        for (size_t i = 0; i < slots && started < count; i++) {
            if (pool.children[i].process)
                continue;
            start_child(arena, &pool.children[i], &processes[started], &results[started]);
            started++;
        }
    }
    guard_release(arena->guard);
}

struct process_result process_run(struct arena *arena, const struct process *process)
{
    struct process_result result = {0};
    process_run_all(arena, process, 1, &result);
    if (result.is_late)
        guard_fail(arena->guard, "%s did not finish within %d s", process->argv[0],
                   process->seconds_allowed);
    return result;
}
