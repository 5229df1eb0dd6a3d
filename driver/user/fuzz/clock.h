/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fences that signal by themselves after a few milliseconds, whatever the sessions are doing. */
#ifndef FUZZ_CLOCK_H
#define FUZZ_CLOCK_H

#include <stdatomic.h>
#include <stdint.h>
#include <sys/types.h>

#define CLOCK_MAX_DELAY 4
#define CLOCK_FENCES (CLOCK_MAX_DELAY + 1)

/* In shared memory. */
struct clock {
    int timeline;
    pid_t process;
    int process_file;
    int fences[CLOCK_FENCES]; /* its files, by the tick at which they signal */
    atomic_uint ticks;
    atomic_bool stopping;
};

void clock_start(struct clock *clock);
void clock_stop(struct clock *clock);

/* A sync file that signals after `delay` more whole ticks, or -1 if the kernel has no sw_sync. */
int clock_fence(const struct clock *clock, uint32_t delay);

#endif
