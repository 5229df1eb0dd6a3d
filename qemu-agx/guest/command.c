/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs the user's command and forwards its output
 */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include "init.h"

#define TERMINAL "/dev/ttyAMA1"

enum source {
    SOURCE_STDOUT,
    SOURCE_STDERR,
    SOURCE_CHILDREN,
    SOURCE_COUNT,
};

static char **read_arguments(void)
{
    size_t size, count = 0;
    char *text = read_file(GUEST_COMMAND_PATH, &size);
    char **arguments = text ? calloc(size + 1, sizeof(char *)) : NULL;

    if (!arguments || size == 0) {
        die(GUEST_COMMAND_PATH);
    }
    for (size_t at = 0; at < size; at += strlen(text + at) + 1) {
        arguments[count++] = text + at;
    }
    return arguments;
}

static void connect_streams(int out, int err)
{
    int in;

    if (exists(GUEST_TERMINAL_PATH)) {
        in = out = err = open(TERMINAL, O_RDWR | O_CLOEXEC);
        ioctl(in, TIOCSCTTY, 0);
    } else {
        in = open(exists(GUEST_INPUT_PATH) ? GUEST_INPUT_PATH : "/dev/null",
                  O_RDONLY | O_CLOEXEC);
    }
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
}

/* Returns only if it fails. */
static void become_command(int out, int err)
{
    char **arguments = read_arguments();
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    connect_streams(out, err);
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", true);
    setenv("HOME", "/root", true);
    execvp(arguments[0], arguments);
}

static int open_pipe(int *read_end)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0) {
        die("pipe");
    }
    *read_end = ends[0];
    return ends[1];
}

/* Returns the child, or -1 with errno. */
static pid_t start(struct pollfd *sources)
{
    int out = open_pipe(&sources[SOURCE_STDOUT].fd);
    int err = open_pipe(&sources[SOURCE_STDERR].fd);
    int failures, cause;
    int failure = open_pipe(&failures);
    pid_t child = fork();

    if (child == 0) {
        become_command(out, err);
        cause = errno;
        write(failure, &cause, sizeof(cause));
        _exit(EXIT_FAILURE);
    }
    close(out);
    close(err);
    close(failure);
    if (read(failures, &cause, sizeof(cause)) == sizeof(cause)) {
        errno = cause;
        return -1;
    }
    return child;
}

static int watch_children(void)
{
    sigset_t signals;
    int fd;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    fd = signalfd(-1, &signals, SFD_CLOEXEC);
    if (fd < 0) {
        die("signalfd");
    }
    return fd;
}

/* Returns whether there was any. */
static bool forward_output(struct pollfd *sources)
{
    bool any = false;

    for (int i = SOURCE_STDOUT; i <= SOURCE_STDERR; i++) {
        if (!sources[i].revents) {
            continue;
        }
        any = true;
        if (link_forward(i == SOURCE_STDOUT ? FRAME_STDOUT : FRAME_STDERR,
                         sources[i].fd) <= 0) {
            sources[i].fd = -1;
        }
    }
    return any;
}

/* Reaps orphans too. */
static bool has_ended(pid_t child, int children, int *status)
{
    struct signalfd_siginfo info;
    pid_t ended;

    read(children, &info, sizeof(info));
    do {
        ended = waitpid(-1, status, WNOHANG);
    } while (ended > 0 && ended != child);
    return ended == child;
}

struct guest_end run_command(void)
{
    struct pollfd sources[SOURCE_COUNT] = {
        [SOURCE_STDOUT] = { .events = POLLIN },
        [SOURCE_STDERR] = { .events = POLLIN },
        [SOURCE_CHILDREN] = { .fd = watch_children(), .events = POLLIN },
    };
    pid_t child = start(sources);
    int status = 0;

    if (child < 0) {
        return (struct guest_end) { .outcome = GUEST_NOT_STARTED,
                                    .detail = errno };
    }
    do {
        poll(sources, SOURCE_COUNT, -1);
        forward_output(sources);
    } while (!sources[SOURCE_CHILDREN].revents ||
             !has_ended(child, sources[SOURCE_CHILDREN].fd, &status));

    /* What it left running may hold the pipes open, and may never die. */
    kill(-1, SIGKILL);
    do {
        poll(sources, SOURCE_COUNT, 0);
    } while (forward_output(sources));

    if (WIFSIGNALED(status)) {
        return (struct guest_end) { .outcome = GUEST_KILLED,
                                    .detail = WTERMSIG(status) };
    }
    return (struct guest_end) { .outcome = GUEST_EXITED,
                                .detail = WEXITSTATUS(status) };
}
