/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/refusal.h"
#include "selftest/stopwatch.h"

#include <inttypes.h>
#include <time.h>

static void clock_counts_nanoseconds(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    int64_t outer_start = monotonic_ns();
    uint64_t start = device_time(device);
    int64_t inner_start = monotonic_ns();
    nanosleep(&(struct timespec){.tv_nsec = 10 * NS_PER_MS}, NULL);
    int64_t inner = monotonic_ns() - inner_start;
    int64_t elapsed = device_time(device) - start;
    int64_t outer = monotonic_ns() - outer_start;
    /* NTP may be slewing the CPU's clock, by up to a tenth. */
    tap_check(elapsed >= inner - inner / 8 && elapsed <= outer + outer / 8,
              "GET_TIME advanced by %" PRId64 " in %" PRId64 " to %" PRId64 " ns", elapsed, inner,
              outer);
}

static void chain_is_ordered(struct fixture *fixture)
{
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    struct job jobs[4];
    struct submit submit = {0};
    for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
        jobs[i] = i == 0 ? job_small(fixture) : job_after(fixture, &jobs[i - 1]);
        jobs[i].command.ts = stopwatch_slot(&stopwatch, i);
        submit_compute(&submit, &jobs[i].command, i);
    }
    submit_run(&submit, &fixture->device, fixture->client.queue);

    uint64_t earlier_end = 0;
    for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
        struct interval time = stopwatch_check_slot(&stopwatch, i);
        tap_check(time.start >= earlier_end,
                  "command %zu started %" PRIu64 " ns before its barrier", i + 1,
                  earlier_end - time.start);
        tap_check(time.end > time.start, "command %zu took no time", i + 1);
        earlier_end = time.end;
        vector_check("output", &jobs[i].out);
    }
    stopwatch_check_rest(&stopwatch, ARRAY_SIZE(jobs));
}

static void either_end_alone(struct fixture *fixture)
{
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    struct job job = job_small(fixture);
    job.command.ts = (struct drm_asahi_timestamps){.start = stopwatch_slot(&stopwatch, 0).start};
    job_run(fixture, &job);
    uint64_t start = stopwatch.slots[0].start;
    stopwatch_check_time(&stopwatch, "start", start);

    /* These are likely to reuse the first job's firmware memory, with its destinations in it. */
    job.command.ts = (struct drm_asahi_timestamps){.end = stopwatch_slot(&stopwatch, 1).end};
    job_run(fixture, &job);
    uint64_t end = stopwatch.slots[1].end;
    stopwatch_check_time(&stopwatch, "end", end);
    expect_queue_works(fixture, fixture->client.queue);

    const struct interval expected[] = {{start, STOPWATCH_UNWRITTEN}, {STOPWATCH_UNWRITTEN, end}};
    expect_bytes("timestamps", stopwatch.slots, expected, sizeof(expected));
    stopwatch_check_rest(&stopwatch, ARRAY_SIZE(expected));
}

static void two_objects(struct fixture *fixture)
{
    const size_t last = GPU_PAGE / sizeof(struct interval) - 1;
    struct stopwatch first = stopwatch_create(&fixture->device);
    struct stopwatch second = stopwatch_create(&fixture->device);
    struct job job = job_small(fixture);
    job.command.ts.start = stopwatch_slot(&first, 0).start;
    job.command.ts.end = stopwatch_slot(&second, last).end;
    job_run(fixture, &job);
    stopwatch_check_time(&first, "start", first.slots[0].start);
    stopwatch_check_time(&second, "end", second.slots[last].end);
    stopwatch_check_rest(&first, 1);
    stopwatch_check_rest(&second, last + 1);
}

static void unbind_with_work_in_flight(struct fixture *fixture)
{
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    struct job job = job_slow(fixture);
    job.command.ts = stopwatch_slot(&stopwatch, 0);
    struct drm_asahi_sync done = job_put_in_flight(fixture, &job);
    timestamps_unbind(&fixture->device, stopwatch.object);
    /* This must not be given the first one's place while the job still names it. */
    struct stopwatch next = stopwatch_create(&fixture->device);
    job_finish(fixture, &job, done);
    stopwatch_check_slot(&stopwatch, 0);
    stopwatch_check_rest(&next, 0);
}

static void object_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_get_time get = {0};
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GET_TIME, get, flags = 1, EINVAL);

    struct drm_asahi_gem_bind_object object = {
        .op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
        .flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
        .handle = buffer_create(device, 2 * GPU_PAGE, 0, 0).handle,
        .range = GPU_PAGE,
    };
#define REFUSED(change, error) \
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, object, change, error)
    REFUSED(op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND + 1, EINVAL);
    REFUSED(flags = 0, EINVAL);
    REFUSED(flags |= DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS << 1, EINVAL);
    REFUSED(pad = 1, EINVAL);
    REFUSED(vm_id = 1, EINVAL);
    REFUSED(handle = UNKNOWN_ID, ENOENT);
    REFUSED(offset = GPU_PAGE / 4, EINVAL);
    REFUSED(offset = 2 * GPU_PAGE, EINVAL);
    REFUSED(offset = -GPU_PAGE, EINVAL);
    REFUSED(range = 0, EINVAL);
    REFUSED(range = GPU_PAGE / 4, EINVAL);
    REFUSED(range = 3 * GPU_PAGE, EINVAL);
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &object);

    object = (struct drm_asahi_gem_bind_object){.op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND,
                                                .object_handle = object.object_handle};
    REFUSED(pad = 1, EINVAL);
    REFUSED(object_handle = UNKNOWN_ID, ENOENT);
#undef REFUSED
    expect_destroyed_once(device, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &object);
}

static void destination_refusals(struct fixture *fixture)
{
    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    uint32_t unbound = stopwatch_create(&fixture->device).object;
    timestamps_unbind(&fixture->device, unbound);
    struct drm_asahi_cmd_compute command = refusal.job.command;
    command.ts = stopwatch_slot(&stopwatch, 1);
#define REFUSED(change, error) EXPECT_COMPUTE_REFUSED(&refusal, command, change, error)
    REFUSED(ts.start.handle = 0, EINVAL);
    REFUSED(ts.start.handle = UNKNOWN_ID, ENOENT);
    REFUSED(ts.start.offset += 4, EINVAL);
    REFUSED(ts.start.offset = GPU_PAGE, EINVAL);
    REFUSED(ts.end.handle = 0, EINVAL);
    REFUSED(ts.end.handle = unbound, ENOENT);
    REFUSED(ts.end.offset += 4, EINVAL);
    REFUSED(ts.end.offset = UINT32_MAX - 7, EINVAL);
#undef REFUSED
    refusal_end(&refusal);
    stopwatch_check_rest(&stopwatch, 0);
    run_command(fixture, command);
    stopwatch_check_slot(&stopwatch, 1);
}

const struct group timestamps_group = {
    .name = "timestamps",
    .summary = "GET_TIME, and the times of commands",
    .tests =
        (const struct test[]){
            {"GET_TIME counts nanoseconds", clock_counts_nanoseconds},
            {"chained commands have ordered times", chain_is_ordered},
            {"a start or an end alone", either_end_alone},
            {"the first and last words of two objects", two_objects},
            {"work in flight outlives its object", unbind_with_work_in_flight},
            {"GET_TIME and GEM_BIND_OBJECT refusals", object_refusals},
            {"refusals of a destination", destination_refusals},
            {0},
        },
};
