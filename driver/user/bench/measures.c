/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "bench/measures.h"

#include "bench/small_job.h"
#include "bench/storm.h"
#include "demo/cube.h"
#include "lib/sync.h"

#include <string.h>

#define NS_PER_US 1000.0
#define BOUND_BYTES (1 << 20)
#define BIND_ADDRESS UINT64_C(0x2000000000)
#define GAP_SIDE 256
#define FRAME_WIDTH 1280
#define FRAME_HEIGHT 720

static void time_submits(const struct sampling *sampling, bool to_fence)
{
    const struct device *device = sampling->device;
    const struct drm_asahi_sync done = sync_create(device);
    struct submit submit = {0};
    struct client client;

    client_create(&client, device, 0);
    const struct small_job job = small_job_create(&client);
    submit_compute(&submit, &job.command, DRM_ASAHI_BARRIER_NONE);
    submit_signals(&submit, done);
    for (size_t i = 0; i < sampling->count; i++) {
        const int64_t start = monotonic_ns();
        submit_send(&submit, device, client.queue);
        const int64_t sent = monotonic_ns();
        /* Unlike sync_wait(), this is one call. */
        const int error = sync_try_wait(device, done, SYNC_TIMEOUT_SECONDS * NS_PER_SECOND);
        sampling->samples[i] = ((to_fence ? monotonic_ns() : sent) - start) / NS_PER_US;
        if (error) {
            fatal("waiting for a job gave %s", errno_name(error));
        }
        small_job_check(&job);
    }
    client_destroy(&client);
}

static void submit_call(const struct sampling *sampling)
{
    time_submits(sampling, false);
}

static void submit_latency(const struct sampling *sampling)
{
    time_submits(sampling, true);
}

static void render_to_compute(const struct sampling *sampling)
{
    const struct device *device = sampling->device;
    const struct buffer times = buffer_create(device, GPU_PAGE, DRM_ASAHI_GEM_WRITEBACK, 0);
    const uint32_t object = timestamps_bind(device, &times, 0, GPU_PAGE);
    const struct drm_asahi_sync done = sync_create(device);
    struct {
        uint64_t render_end;
        uint64_t compute_start;
    } ticks;
    struct submit submit = {0};
    struct cube cube;

    cube_create(&cube, device, GAP_SIDE, GAP_SIDE);
    cube_draw(&cube, 0);
    struct small_job job = small_job_create(&cube.client);
    cube.command.ts_frag.end = (struct drm_asahi_timestamp){object, 0};
    job.command.ts.start = (struct drm_asahi_timestamp){object, sizeof(ticks.render_end)};
    submit_render(&submit, &cube.command, 0, DRM_ASAHI_BARRIER_NONE);
    submit_compute_after(&submit, &job.command, 1, DRM_ASAHI_BARRIER_NONE);
    submit_signals(&submit, done);

    for (size_t i = 0; i < sampling->count; i++) {
        memset(times.cpu, 0, sizeof(ticks));
        submit_send(&submit, device, cube.client.queue);
        sync_wait(device, done);
        small_job_check(&job);
        memcpy(&ticks, times.cpu, sizeof(ticks));
        if (!ticks.render_end || ticks.compute_start < ticks.render_end) {
            fatal("the timestamps of a render and the job behind it are missing or out of order");
        }
        sampling->samples[i] = (double)(ticks.compute_start - ticks.render_end) * NS_PER_SECOND /
                               device->params.command_timestamp_frequency_hz / NS_PER_US;
    }
    timestamps_unbind(device, object);
    client_destroy(&cube.client);
}

static void time_binds(const struct sampling *sampling, bool of_unbind)
{
    const struct device *device = sampling->device;
    const struct buffer buffer = buffer_create(device, BOUND_BYTES, DRM_ASAHI_GEM_WRITEBACK, 0);
    struct submit submit = {0};
    struct client client;

    /* A VM that has run a job has a context, and so pays for invalidations too. */
    client_create(&client, device, 0);
    const struct small_job job = small_job_create(&client);
    submit_compute(&submit, &job.command, DRM_ASAHI_BARRIER_NONE);
    submit_run(&submit, device, client.queue);

    for (size_t i = 0; i < sampling->count; i++) {
        const int64_t start = monotonic_ns();
        vm_bind(device, client.vm, bind_whole(&buffer, BIND_ADDRESS, BIND_READ_WRITE));
        const int64_t bound = monotonic_ns();
        vm_bind(device, client.vm, unbind_range(BIND_ADDRESS, BOUND_BYTES));
        sampling->samples[i] = (of_unbind ? monotonic_ns() - bound : bound - start) / NS_PER_US;
    }
    buffer_destroy(device, &buffer);
    client_destroy(&client);
}

static void bind_cost(const struct sampling *sampling)
{
    time_binds(sampling, false);
}

static void unbind_cost(const struct sampling *sampling)
{
    time_binds(sampling, true);
}

static void frame_rate(const struct sampling *sampling)
{
    const struct device *device = sampling->device;
    struct cube cube;

    cube_create(&cube, device, FRAME_WIDTH, FRAME_HEIGHT);
    for (size_t i = 0; i < sampling->count; i++) {
        const int64_t start = monotonic_ns();
        cube_draw(&cube, i);
        sampling->samples[i] = (double)NS_PER_SECOND / (monotonic_ns() - start);
    }
    client_destroy(&cube.client);
}

const struct measure measures[MEASURE_COUNT] = {
    {"submit-call", "us", "cpu", "The submit ioctl, for one small compute job", submit_call},
    {"submit-latency", "us", "cpu", "From that ioctl to the end of the wait for its fence",
     submit_latency},
    {"job-rate", "jobs/s", "cpu", "A storm of small compute jobs", storm_of_small_jobs},
    {"empty-job-rate", "jobs/s", "cpu", "A storm of compute jobs that launch nothing",
     storm_of_empty_jobs},
    {"render-to-compute", "us", "gpu",
     "From the end of a 256x256 render to the start of a job that waits for it", render_to_compute},
    {"bind", "us", "cpu", "Binding a buffer of 1 MiB", bind_cost},
    {"unbind", "us", "cpu", "Unbinding it", unbind_cost},
    {"frame-rate", "frames/s", "cpu", "The cube at 1280x720, one frame at a time", frame_rate},
};
