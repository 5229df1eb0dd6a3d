/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/gate.h"

#include "selftest/expect.h"
#include "selftest/sw_sync.h"

#define AMPLE_TIME_NS (20 * NS_PER_MS)

struct gate gate_create(const struct device *device)
{
    const int timeline = sw_sync_open();
    if (timeline < 0) {
        tap_skip("needs " SW_SYNC_PATH);
    }
    return (struct gate){.timeline = timeline,
                         .sync = sync_import(device, sw_sync_fence(timeline, 1))};
}

void gate_open(const struct gate *gate)
{
    sw_sync_advance(gate->timeline);
}

struct drm_asahi_sync job_start_after(struct fixture *fixture, const struct job *job,
                                      uint32_t queue, struct drm_asahi_sync input)
{
    struct submit submit = {0};
    submit_job(&submit, job);
    submit_waits_for(&submit, input);
    return submit_start(&submit, &fixture->device, queue);
}

void job_check_held(struct fixture *fixture, const struct job *job, struct drm_asahi_sync done)
{
    expect_errno("waiting for a held job", sync_try_wait(&fixture->device, done, AMPLE_TIME_NS),
                 ETIME);
    vector_check_unwritten("output of a held job", &job->out);
}
