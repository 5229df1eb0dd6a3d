/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fuzz/clock.h"

#include "lib/tap.h"
#include "selftest/sw_sync.h"

#include <stdlib.h>
#include <sys/pidfd.h>
#include <unistd.h>

#define TICK_US 2000

/*
 * It holds each fence until it has signalled it. Linux 7.3 frees a pending fence twice if its last
 * reference goes just as the timeline moves, and can deadlock if the timeline closes first.
 */
static void run(struct clock *clock)
{
    for (uint32_t last = CLOCK_FENCES; clock->ticks < last; clock->ticks++) {
        usleep(TICK_US);
        sw_sync_advance(clock->timeline);
        if (!clock->stopping) {
            const int fence = sw_sync_fence(clock->timeline, ++last);
            require("keeping a fence", dup2(fence, clock->fences[last % CLOCK_FENCES]));
            close(fence);
        }
    }
}

void clock_start(struct clock *clock)
{
    clock->timeline = sw_sync_open();
    if (clock->timeline < 0) {
        return;
    }
    for (uint32_t tick = 1; tick <= CLOCK_FENCES; tick++) {
        clock->fences[tick % CLOCK_FENCES] = sw_sync_fence(clock->timeline, tick);
    }
    const pid_t child = tap_fork();
    if (child == 0) {
        run(clock);
        exit(EXIT_SUCCESS);
    }
    clock->process = child;
    clock->process_file = require("pidfd_open", pidfd_open(child, 0));
}

void clock_stop(struct clock *clock)
{
    clock->stopping = true;
    if (!clock->process) {
        return;
    }
    tap_join(clock->process);
    for (size_t i = 0; i < CLOCK_FENCES; i++) {
        close(clock->fences[i]);
    }
    close(clock->process_file);
    close(clock->timeline);
}

int clock_fence(const struct clock *clock, uint32_t delay)
{
    if (clock->timeline < 0) {
        return -1;
    }
    const int held = clock->fences[(clock->ticks + 1 + delay) % CLOCK_FENCES];

    return require("pidfd_getfd", pidfd_getfd(clock->process_file, held, 0));
}
