/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Runs tests and prints TAP. Each test has a process of its own, so it need not clean up, and one
 * that crashes or sticks in an ioctl costs only its own result. fatal() fails it and ends it.
 */
#ifndef USER_TAP_H
#define USER_TAP_H

#include "lib/base.h"

#include <sys/types.h>

void tap_plan(size_t count);

/* Returns false if the test failed. */
bool tap_run(const char *group, const char *name, void (*test)(const void *), const void *data);

/* The rest is for tests, and for the processes that they start. */

/* A comment, printed after the test's result. */
void tap_note(const char *format, ...) PRINTF_LIKE(1);

/* Unless `holds`, fails the test with this comment; the test goes on. Returns `holds`. */
bool tap_check(bool holds, const char *format, ...) PRINTF_LIKE(2);

_Noreturn void tap_skip(const char *reason);

/* Restarts the test's time limit. */
void tap_progress(void);

/* fork(), with a child that dies with its parent. */
pid_t tap_fork(void);

/* Waits for a child of tap_fork(), and fails the test unless it exited with status 0. */
void tap_join(pid_t child);

/* The same for one that must die of this signal, unless it has skipped the test. */
void tap_join_killed(pid_t child, int signal_number);

#endif
