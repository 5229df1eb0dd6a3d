/* SPDX-License-Identifier: GPL-2.0-or-later */
/* No job's inputs depend on another client, so a recording replays in any interleaving. */
#include "selftest/expect.h"
#include "selftest/gate.h"

#include <signal.h>
#include <unistd.h>

#define PROCESSES 4
#define EVENT_GROUPS 32

static void one_after_the_other(struct fixture *fixture)
{
    struct fixture peers[2];
    for (uint32_t number = 0; number < 2; number++) {
        fixture_open_peer(&peers[number], fixture, number);
    }
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t number = fixture->options->reverse ? 1 - turn : turn;
        tap_note("client %u submits", number + 1);
        for (int round = 0; round < 3; round++) {
            expect_queue_works(&peers[number], peers[number].client.queue);
        }
    }
}

static void run_jobs_in_flight(struct fixture *fixture)
{
    struct job jobs[16];
    struct drm_asahi_sync done[ARRAY_SIZE(jobs)];
    for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
        jobs[i] = i == 0 ? job_slow(fixture) : job_small(fixture);
        done[i] = job_start(fixture, &jobs[i], fixture->client.queue);
    }
    for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
        job_finish(fixture, &jobs[i], done[i]);
    }
}

static void run_as_process(struct fixture *peer, uint32_t number)
{
    (void)number;
    run_jobs_in_flight(peer);
}

static void processes_at_once(struct fixture *fixture)
{
    fixture_in_processes(fixture, PROCESSES, run_as_process);
}

/* Returns in a child that has work in flight, with 0, and in the parent, with the child's ID. */
static pid_t fork_busy_client(const struct fixture *fixture)
{
    pid_t child = tap_fork();
    if (child == 0) {
        struct fixture peer;
        fixture_open_peer(&peer, fixture, 0);
        struct job job = job_slow(&peer);
        /* The driver may cancel any of the repeats. This way a recording has the job even so. */
        job_run(&peer, &job);
        for (int repeat = 0; repeat < 4; repeat++) {
            job_put_in_flight(&peer, &job);
        }
    }
    return child;
}

/* A newcomer may be given the context slot and the memory of the client that left. */
static void check_newcomer(const struct fixture *fixture)
{
    struct fixture peer;
    fixture_open_peer(&peer, fixture, 1);
    run_jobs_in_flight(&peer);
}

static void exit_with_work_in_flight(struct fixture *fixture)
{
    pid_t child = fork_busy_client(fixture);
    if (child == 0) {
        _exit(0);
    }
    run_jobs_in_flight(fixture);
    tap_join(child);
    check_newcomer(fixture);
}

static void killed_with_work_in_flight(struct fixture *fixture)
{
    pid_t child = fork_busy_client(fixture);
    if (child == 0) {
        raise(SIGKILL);
    }
    run_jobs_in_flight(fixture);
    tap_join_killed(child, SIGKILL);
    check_newcomer(fixture);
}

static void more_queues_than_event_groups(struct fixture *fixture)
{
    enum {
        QUEUES = EVENT_GROUPS + 8,
        FILLERS = 4
    };
    struct job jobs[QUEUES];
    struct drm_asahi_sync done[QUEUES];
    /* Released one by one, the first would be idle again long before the last was busy. */
    struct gate gate = gate_create(&fixture->device);
    for (size_t i = 0; i < QUEUES; i++) {
        jobs[i] = job_slow(fixture);
        jobs[i].filler_count = FILLERS;
        done[i] = job_start_after(fixture, &jobs[i], another_queue(fixture), gate.sync);
    }
    gate_open(&gate);
    for (size_t i = 0; i < QUEUES; i++) {
        job_finish(fixture, &jobs[i], done[i]);
    }
}

static void objects_are_private(struct fixture *fixture)
{
    struct device other;
    device_open(&other);
    struct buffer buffer = buffer_create(&fixture->device, GPU_PAGE, 0, 0);
    struct drm_asahi_vm_destroy vm = {.vm_id = fixture->client.vm};
    struct drm_asahi_queue_destroy queue = {.queue_id = fixture->client.queue};
    struct drm_asahi_gem_mmap_offset map = {.handle = buffer.handle};
    struct drm_asahi_gem_bind_object object = {
        .op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND,
        .object_handle = timestamps_bind(&fixture->device, &buffer, 0, GPU_PAGE),
    };
    expect_errno("another client's VM", device_ioctl(&other, DRM_IOCTL_ASAHI_VM_DESTROY, &vm),
                 ENOENT);
    expect_errno("another client's queue",
                 device_ioctl(&other, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &queue), ENOENT);
    expect_errno("another client's buffer",
                 device_ioctl(&other, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &map), ENOENT);
    expect_errno("another client's timestamp object",
                 device_ioctl(&other, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &object), ENOENT);
    expect_queue_works(fixture, fixture->client.queue);
}

const struct group clients_group = {
    .name = "clients",
    .summary = "Several clients, with equal GPU addresses and different data",
    .tests =
        (const struct test[]){
            {"two clients, one after the other", one_after_the_other},
            {"four processes at once", processes_at_once},
            {"a client exits with work in flight", exit_with_work_in_flight},
            {"a client is killed with work in flight", killed_with_work_in_flight},
            {"more busy queues than event groups", more_queues_than_event_groups},
            {"one client cannot name another's objects", objects_are_private},
            {0},
        },
};
