/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/tap.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT_SECONDS 60
#define MAX_NOTES 64
#define MAX_LINE 256

/* Shared by all the processes of one test. */
struct outcome {
    atomic_bool failed;
    _Atomic int64_t deadline_ns;
    atomic_uint note_count;
    char skip_reason[MAX_LINE];
    char notes[MAX_NOTES][MAX_LINE];
};

static struct outcome *outcome;
static size_t tests_run;

static __attribute__((format(printf, 1, 0))) void add_note(const char *format, va_list arguments)
{
    unsigned index = atomic_fetch_add(&outcome->note_count, 1);
    if (index < MAX_NOTES) {
        vsnprintf(outcome->notes[index], MAX_LINE, format, arguments);
    }
}

void tap_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(format, arguments);
    va_end(arguments);
}

bool tap_check(bool holds, const char *format, ...)
{
    if (!holds) {
        outcome->failed = true;
        va_list arguments;
        va_start(arguments, format);
        add_note(format, arguments);
        va_end(arguments);
    }
    return holds;
}

static void report_fatal(const char *message)
{
    tap_check(false, "%s", message);
}

void tap_skip(const char *reason)
{
    snprintf(outcome->skip_reason, MAX_LINE, "%s", reason);
    exit(EXIT_SUCCESS);
}

void tap_progress(void)
{
    outcome->deadline_ns = monotonic_ns() + TIME_LIMIT_SECONDS * NS_PER_SECOND;
}

pid_t tap_fork(void)
{
    fflush(stdout);
    pid_t child = require("fork", fork());
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    return child;
}

static void check_exit(int status)
{
    if (WIFSIGNALED(status)) {
        tap_check(false, "a process of the test died: %s", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != EXIT_SUCCESS) {
        outcome->failed = true;
    }
}

static int wait_status(pid_t child)
{
    int status;
    require("waitpid", waitpid(child, &status, 0));
    return status;
}

void tap_join(pid_t child)
{
    check_exit(wait_status(child));
}

void tap_join_killed(pid_t child, int signal_number)
{
    const int status = wait_status(child);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != signal_number) {
        check_exit(status);
        tap_check(outcome->skip_reason[0], "a process of the test ended before it was killed");
    }
}

static void join_within_limit(pid_t child, const sigset_t *child_signal)
{
    int status;
    while (waitpid(child, &status, WNOHANG) != child) {
        int64_t left = outcome->deadline_ns - monotonic_ns();
        if (left <= 0) {
            /* Not reaped: a process that is stuck in the driver may never die. */
            kill(child, SIGKILL);
            tap_check(false, "no progress for %d s", TIME_LIMIT_SECONDS);
            return;
        }
        struct timespec timeout = {left / NS_PER_SECOND, left % NS_PER_SECOND};
        sigtimedwait(child_signal, NULL, &timeout);
    }
    check_exit(status);
}

static void run_in_child(void (*test)(const void *), const void *data)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    /* If our parent ignores it, so would we, and get no exit statuses. */
    signal(SIGCHLD, SIG_DFL);

    tap_progress();
    pid_t child = tap_fork();
    if (child == 0) {
        fatal_redirect(report_fatal);
        test(data);
        exit(EXIT_SUCCESS);
    }
    join_within_limit(child, &child_signal);
}

static void print_outcome(const char *group, const char *name)
{
    printf("%s %zu - %s: %s", outcome->failed ? "not ok" : "ok", ++tests_run, group, name);
    if (!outcome->failed && outcome->skip_reason[0]) {
        printf(" # SKIP %s", outcome->skip_reason);
    }
    putchar('\n');
    unsigned count = outcome->note_count;
    for (unsigned i = 0; i < count && i < MAX_NOTES; i++) {
        printf("# %s\n", outcome->notes[i]);
    }
    if (count > MAX_NOTES) {
        printf("# and %u more\n", count - MAX_NOTES);
    }
}

void tap_plan(size_t count)
{
    printf("1..%zu\n", count);
}

bool tap_run(const char *group, const char *name, void (*test)(const void *), const void *data)
{
    outcome = allocate_shared(sizeof(*outcome));
    run_in_child(test, data);
    print_outcome(group, name);
    bool passed = !outcome->failed;
    munmap(outcome, sizeof(*outcome));
    return passed;
}
