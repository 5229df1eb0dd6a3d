/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fuzz/clock.h"

#include "lib/tap.h"
#include "selftest/sw_sync.h"

#include <stdlib.h>
#include <unistd.h>

#define TICK_US 2000

/*
 * It leaves no fence pending. Linux 7.3 signals those under the timeline's lock as it closes, and
 * deadlocks if a callback drops the last reference.
 */
static void run(struct clock *clock)
{
    for (uint32_t left = CLOCK_MAX_DELAY + 1; left > 0; left -= clock->stopping) {
        usleep(TICK_US);
        sw_sync_advance(clock->timeline);
        clock->ticks++;
    }
}

void clock_start(struct clock *clock)
{
    clock->timeline = sw_sync_open();
    if (clock->timeline < 0) {
        return;
    }
    const pid_t child = tap_fork();
    if (child == 0) {
        run(clock);
        exit(EXIT_SUCCESS);
    }
    clock->process = child;
}

void clock_stop(struct clock *clock)
{
    clock->stopping = true;
    if (clock->process) {
        tap_join(clock->process);
    }
}

int clock_fence(const struct clock *clock, uint32_t delay)
{
    return clock->timeline < 0 ? -1 : sw_sync_fence(clock->timeline, clock->ticks + 1 + delay);
}
