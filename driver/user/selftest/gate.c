/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/gate.h"

#include "selftest/expect.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define SW_SYNC_PATH "/sys/kernel/debug/sync/sw_sync"
#define AMPLE_TIME_NS (20 * NS_PER_MS)

/* The kernel exports no header for sw_sync. */
struct sw_sync_create_fence {
    uint32_t value;
    char name[32];
    int32_t file;
};
#define SW_SYNC_IOC_CREATE_FENCE _IOWR('W', 0, struct sw_sync_create_fence)
#define SW_SYNC_IOC_INC _IOW('W', 1, uint32_t)

int sw_sync_open(void)
{
    return open(SW_SYNC_PATH, O_RDWR | O_CLOEXEC);
}

int sw_sync_fence(int timeline, uint32_t value)
{
    struct sw_sync_create_fence fence = {.value = value, .name = "gate"};
    if (ioctl(timeline, SW_SYNC_IOC_CREATE_FENCE, &fence) < 0) {
        fatal("creating a sw_sync fence failed with %s", errno_name(errno));
    }
    return fence.file;
}

void sw_sync_advance(int timeline)
{
    if (ioctl(timeline, SW_SYNC_IOC_INC, &(uint32_t){1}) < 0) {
        fatal("signalling a sw_sync fence failed with %s", errno_name(errno));
    }
}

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
