/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/expect.h"
#include "selftest/job.h"

static void priorities(struct fixture *fixture)
{
    uint32_t low = queue_create(&fixture->device, fixture->client.vm, DRM_ASAHI_PRIORITY_LOW);
    struct job low_job = job_slow(fixture);
    struct job medium_job = job_slow(fixture);
    struct drm_asahi_sync low_done = job_start(fixture, &low_job, low);
    job_run(fixture, &medium_job);
    job_finish(fixture, &low_job, low_done);
}

static void submits_run_in_order(struct fixture *fixture)
{
    struct job jobs[8];
    struct drm_asahi_sync done = sync_create(&fixture->device);
    for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
        jobs[i] = i == 0 ? job_slow(fixture) : job_after(fixture, &jobs[i - 1]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
        struct submit submit = {0};
        submit_job(&submit, &jobs[i]);
        submit_signals(&submit, done);
        submit_send(&submit, &fixture->device, fixture->client.queue);
    }
    job_finish(fixture, &jobs[ARRAY_SIZE(jobs) - 1], done);
}

static void recreate(struct fixture *fixture)
{
    for (int round = 0; round < 6; round++) {
        uint32_t queue = another_queue(fixture);
        /* Some are destroyed before the firmware has heard of them. */
        if (round % 3 != 1) {
            expect_queue_works(fixture, queue);
        }
        queue_destroy(&fixture->device, queue);
    }
}

static void destroy_with_work_in_flight(struct fixture *fixture)
{
    struct job job = job_slow(fixture);
    struct drm_asahi_sync done = job_put_in_flight(fixture, &job);
    queue_destroy(&fixture->device, fixture->client.queue);
    expect_queue_works(fixture, another_queue(fixture));
    job_finish(fixture, &job, done);
}

static void create_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_queue_create create = {.vm_id = fixture->client.vm, .usc_exec_base = USC_BASE};
#define REFUSED(change, error) \
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_QUEUE_CREATE, create, change, error)
    REFUSED(flags = 1, EINVAL);
    REFUSED(priority = DRM_ASAHI_PRIORITY_HIGH, EINVAL);
    REFUSED(priority = DRM_ASAHI_PRIORITY_REALTIME, EINVAL);
    REFUSED(priority = UINT32_MAX, EINVAL);
    REFUSED(usc_exec_base = 0, EINVAL);
    REFUSED(usc_exec_base *= 2, EINVAL);
    REFUSED(vm_id = UNKNOWN_ID, ENOENT);
#undef REFUSED
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_QUEUE_CREATE, &create);
}

static void destroy_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_queue_destroy destroy = {.queue_id = fixture->client.queue};
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_QUEUE_DESTROY, destroy, pad = 1, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_QUEUE_DESTROY, destroy, queue_id = UNKNOWN_ID, ENOENT);
    expect_destroyed_once(device, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &destroy);

    struct job job = job_small(fixture);
    struct submit submit = {0};
    submit_job(&submit, &job);
    expect_errno("a submit to a destroyed queue", submit_try(&submit, device, destroy.queue_id),
                 ENOENT);
}

const struct group queue_group = {
    .name = "queue",
    .summary = "Priorities, order and the life of a queue",
    .tests =
        (const struct test[]){
            {"both priorities at once", priorities},
            {"submits run in order", submits_run_in_order},
            {"queues are destroyed and created again", recreate},
            {"work in flight outlives its queue", destroy_with_work_in_flight},
            {"QUEUE_CREATE refusals", create_refusals},
            {"QUEUE_DESTROY refusals", destroy_refusals},
            {0},
        },
};
