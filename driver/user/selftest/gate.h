/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A fence that stays pending until the test opens it, from the kernel's sw_sync debug file. */
#ifndef SELFTEST_GATE_H
#define SELFTEST_GATE_H

#include "selftest/job.h"

/* A new timeline at 0, or -1; a sync file that signals when it reaches `value`; a step of 1. */
int sw_sync_open(void);
int sw_sync_fence(int timeline, uint32_t value);
void sw_sync_advance(int timeline);

struct gate {
    int timeline;
    struct drm_asahi_sync sync;
};

/* Skips the test without CONFIG_SW_SYNC, debugfs and root. */
struct gate gate_create(const struct device *device);
void gate_open(const struct gate *gate);

/* Submits the job behind an input sync, and returns its fence. */
struct drm_asahi_sync job_start_after(struct fixture *fixture, const struct job *job,
                                      uint32_t queue, struct drm_asahi_sync input);

/* Gives the job ample time, and checks that it has neither run nor signalled. */
void job_check_held(struct fixture *fixture, const struct job *job, struct drm_asahi_sync done);

#endif
