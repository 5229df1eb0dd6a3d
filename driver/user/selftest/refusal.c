/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/refusal.h"

void refusal_begin(struct refusal *refusal, struct fixture *fixture)
{
    *refusal = (struct refusal){.fixture = fixture, .job = job_small(fixture)};
    refusal->empty = sync_create(&fixture->device);
    refusal->timeline = sync_point(sync_create(&fixture->device), 1);
    submit_job(&refusal->sound, &refusal->job);
    submit_signals(&refusal->sound, refusal->empty);
    submit_signals(&refusal->sound, refusal->timeline);
}

int refusal_try(const struct refusal *refusal, const struct submit *submit)
{
    return submit_try(submit, &refusal->fixture->device, refusal->fixture->client.queue);
}

int refusal_try_command(const struct refusal *refusal, struct drm_asahi_cmd_header header,
                        const void *payload)
{
    struct submit submit = refusal->sound;
    submit_append(&submit, header, payload);
    return refusal_try(refusal, &submit);
}

int refusal_try_compute(const struct refusal *refusal, const struct drm_asahi_cmd_compute *command)
{
    return refusal_try_command(refusal, command_header(DRM_ASAHI_CMD_COMPUTE, sizeof(*command)),
                               command);
}

void refusal_end(struct refusal *refusal)
{
    struct fixture *fixture = refusal->fixture;
    /* Whatever was queued by mistake runs before this does. */
    expect_queue_works(fixture, fixture->client.queue);
    vector_check_unwritten("output of a refused submit", &refusal->job.out);
    expect_errno("waiting for a refused submit's sync, which should have no fence",
                 sync_try_wait(&fixture->device, refusal->empty, 0), EINVAL);
    expect_errno("waiting for a refused submit's point, which should have no fence",
                 sync_try_wait(&fixture->device, refusal->timeline, 0), EINVAL);

    submit_send(&refusal->sound, &fixture->device, fixture->client.queue);
    job_finish(fixture, &refusal->job, refusal->empty);
}
