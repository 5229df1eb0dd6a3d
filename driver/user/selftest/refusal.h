/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Submits that must be refused whole. Each begins with a sound job and names two output syncs,
 * so a driver that acts before it has checked everything leaves a trace.
 */
#ifndef SELFTEST_REFUSAL_H
#define SELFTEST_REFUSAL_H

#include "selftest/expect.h"
#include "selftest/job.h"

struct refusal {
    struct fixture *fixture;
    struct job job;
    struct drm_asahi_sync empty;
    struct drm_asahi_sync timeline;
    struct submit sound; /* to copy and add to */
};

void refusal_begin(struct refusal *refusal, struct fixture *fixture);

/* These return 0 or an errno. The last two send `sound` with one more command. */
int refusal_try(const struct refusal *refusal, const struct submit *submit);
int refusal_try_command(const struct refusal *refusal, struct drm_asahi_cmd_header header,
                        const void *payload);
int refusal_try_compute(const struct refusal *refusal, const struct drm_asahi_cmd_compute *command);

/* Checks that the job has not run, that the syncs are as they were, and that `sound` works. */
void refusal_end(struct refusal *refusal);

#define EXPECT_COMPUTE_REFUSED(refusal, valid, change, error)                                  \
    EXPECT_CHANGED("a compute command", valid, change, refusal_try_compute(refusal, &changed), \
                   error)

#endif
