/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A fence that stays pending until the test opens it, and jobs that wait for one. */
#ifndef SELFTEST_GATE_H
#define SELFTEST_GATE_H

#include "selftest/job.h"

struct gate {
    int timeline;
    struct drm_asahi_sync sync;
};

/* Skips the test if there is no sw_sync. */
struct gate gate_create(const struct device *device);
void gate_open(const struct gate *gate);

/* Submits the job behind an input sync, and returns its fence. */
struct drm_asahi_sync job_start_after(struct fixture *fixture, const struct job *job,
                                      uint32_t queue, struct drm_asahi_sync input);

/* Gives the job ample time, and checks that it has neither run nor signalled. */
void job_check_held(struct fixture *fixture, const struct job *job, struct drm_asahi_sync done);

#endif
