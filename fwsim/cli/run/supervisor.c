/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The deadline and the user's signals are handled in signal handlers, so that they also work while
 * this process is blocked on a slow reader. Once stopping, a tick each second interrupts any write.
 */
#include "cli/run/supervisor.h"

#include "cli/run/qemu-command.h"
#include "cli/signals.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_SECONDS = 10, /* for QEMU to finish a recording */
    READ_SIZE = 0x10000,
    FEED_PIPE_SIZE = 1 << 20,
};

static volatile sig_atomic_t qemu_pid;
static volatile sig_atomic_t stopping;
static volatile sig_atomic_t ticks;
static volatile sig_atomic_t timed_out;
static volatile sig_atomic_t caught_signal;

static void signal_qemu(int number)
{
    if (qemu_pid > 0) {
        const int saved = errno;
        kill(qemu_pid, number);
        errno = saved;
    }
}

void supervisor_stop(void)
{
    if (!stopping) {
        stopping = true;
        signal_qemu(SIGTERM);
        alarm(1);
    }
}

static void on_signal(int number)
{
    if (number != SIGALRM) {
        caught_signal = number;
        supervisor_stop();
    } else if (!stopping) {
        timed_out = true;
        supervisor_stop();
    } else {
        ticks = ticks + 1;
        if (ticks >= GRACE_SECONDS) {
            signal_qemu(SIGKILL);
        }
        alarm(1);
    }
}

static void catch_signals(double timeout)
{
    struct sigaction action = {.sa_handler = on_signal};
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    if (!signal_is_ignored(SIGHUP)) {
        sigaction(SIGHUP, &action, NULL);
    }
    if (timeout > 0) {
        const int64_t microseconds = MAX((int64_t)(timeout * G_USEC_PER_SEC), 1);
        const struct itimerval deadline = {
            .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
        setitimer(ITIMER_REAL, &deadline, NULL);
    }
}

void supervisor_init(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY); /* writing to it still fails */
        }
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    /* QEMU inherits this, and then reports a recording that outgrows `ulimit -f`. */
    signal(SIGXFSZ, SIG_IGN);
}

bool supervisor_write(int fd, const char *data, size_t size)
{
    while (size > 0) {
        const ssize_t written = write(fd, data, size);
        if (written >= 0) {
            data += written;
            size -= written;
            continue;
        }
        struct pollfd room = {.fd = fd, .events = POLLOUT};
        const bool retry = errno == EAGAIN && poll(&room, 1, -1) >= 0;
        if (!retry && (errno != EINTR || stopping)) {
            return false;
        }
    }
    return true;
}

struct child_setup {
    pid_t parent;
    bool on_terminal;
};

static void set_up_child(void *context)
{
    const struct child_setup *setup = context;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != setup->parent) {
        _exit(EXIT_FAILURE);
    }
    /* The terminal's signals are for the supervisor, which passes them on. */
    if (!setup->on_terminal) {
        setpgid(0, 0);
    }
}

static bool spawn(const struct supervision *supervision, const int *outputs, GPid *pid,
                  GError **error)
{
    const int sources[] = {outputs[CHANNEL_CONSOLE], outputs[CHANNEL_LINK], outputs[CHANNEL_REPORT],
                           supervision->initramfs,   outputs[CHANNEL_FEED], supervision->kernel};
    const int targets[] = {QEMU_FD_CONSOLE,   QEMU_FD_LINK, QEMU_FD_REPORT,
                           QEMU_FD_INITRAMFS, QEMU_FD_FEED, QEMU_FD_KERNEL};
    const size_t count = G_N_ELEMENTS(sources) - (supervision->kernel < 0);
    struct child_setup setup = {getpid(), supervision->on_terminal};
    const GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | (setup.on_terminal ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    return g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)supervision->command, NULL, flags, set_up_child, &setup, -1,
        setup.on_terminal ? -1 : outputs[CHANNEL_MESSAGES], outputs[CHANNEL_MESSAGES], sources,
        targets, count, pid, NULL, NULL, NULL, error);
}

static void receive_all(const struct supervision *supervision, struct pollfd *inputs)
{
    g_autofree char *buffer = g_malloc(READ_SIZE);
    for (int remaining = CHANNEL_COUNT; remaining > 0;) {
        if (poll(inputs, CHANNEL_COUNT, -1) < 0) {
            continue;
        }
        for (enum channel channel = 0; channel < CHANNEL_COUNT; channel++) {
            if (!inputs[channel].revents) {
                continue;
            }
            const ssize_t size = read(inputs[channel].fd, buffer, READ_SIZE);
            if (size > 0) {
                supervision->receive(supervision->context, channel, buffer, size);
            } else if (size == 0 || errno != EINTR) {
                close(inputs[channel].fd);
                inputs[channel].fd = -1;
                remaining--;
            }
        }
    }
}

/* The handlers forget the id before it is free for another process. */
static int reap(pid_t pid)
{
    siginfo_t info;
    int status = 0;
    while (waitid(P_PID, pid, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
    qemu_pid = 0;
    waitpid(pid, &status, 0);
    return status;
}

bool supervisor_run(const struct supervision *supervision, struct qemu_end *end, GError **error)
{
    struct pollfd inputs[CHANNEL_COUNT];
    int outputs[CHANNEL_COUNT];
    int opened = 0;
    for (int ends[2]; opened < CHANNEL_COUNT && g_unix_open_pipe(ends, FD_CLOEXEC, error);
         opened++) {
        inputs[opened] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        outputs[opened] = ends[1];
    }

    GPid pid = 0;
    const bool started = opened == CHANNEL_COUNT && spawn(supervision, outputs, &pid, error);
    for (int i = 0; i < opened; i++) {
        close(outputs[i]);
        if (!started) {
            close(inputs[i].fd);
        }
    }
    if (!started) {
        return false;
    }

    /* QEMU sleeps whenever a pipe is full, and a frame is far more than the usual size. */
    fcntl(inputs[CHANNEL_FEED].fd, F_SETPIPE_SZ, FEED_PIPE_SIZE);
    qemu_pid = pid;
    catch_signals(supervision->timeout);
    receive_all(supervision, inputs);
    end->wait_status = reap(pid);
    if (!stopping) {
        alarm(0);
    }
    end->timed_out = timed_out;
    end->signal = caught_signal;
    return true;
}
