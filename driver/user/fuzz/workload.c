/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fuzz/workload.h"

#include "selftest/expect.h"

#include <string.h>

#define SCRATCH_SIZE 256
#define FRAME_SIDE 32

static void create_cube(struct workload *workload, const struct device *device)
{
    const struct span *frame = &workload->cube.frame.span;
    cube_create(&workload->cube, device, FRAME_SIDE, FRAME_SIDE);
    cube_draw(&workload->cube, 0);
    workload->picture = memcpy(allocate(frame->size, 1), frame->cpu, frame->size);
    memset(frame->cpu, 0, frame->size);
}

void workload_create(struct workload *workload, struct fixture *fixture)
{
    fixture_seed(fixture, 0);
    create_cube(workload, &fixture->device);
    fixture->client = workload->cube.client;
    workload->owner = &fixture->client;
    workload->job = job_small(fixture);
    workload->scratch = client_allocate(&fixture->client, SCRATCH_SIZE);
    for (size_t i = 0; i < workload->owner->bind_count; i++) {
        workload->dma_bufs[i] = buffer_export(&fixture->device, workload->owner->binds[i].handle);
    }
}

void workload_bind(const struct workload *workload, const struct device *device, uint32_t vm)
{
    const size_t count = workload->owner->bind_count;
    struct drm_asahi_gem_bind_op binds[CLIENT_MAX_BINDS];
    for (size_t i = 0; i < count; i++) {
        binds[i] = workload->owner->binds[i];
        binds[i].handle = buffer_import(device, workload->dma_bufs[i]);
    }
    struct drm_asahi_vm_bind bind = {
        .vm_id = vm, .num_binds = count, .stride = sizeof(binds[0]), .userptr = (uintptr_t)binds};
    device_ioctl(device, DRM_IOCTL_ASAHI_VM_BIND, &bind);
    for (size_t i = 0; i < count; i++) {
        DEVICE_CALL(device, DRM_IOCTL_GEM_CLOSE,
                    &(struct drm_gem_close){.handle = binds[i].handle});
    }
}

/* A range that wraps around may pass, since the driver has to refuse it. */
bool workload_overlaps(const struct workload *workload, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < workload->owner->bind_count; i++) {
        const struct drm_asahi_gem_bind_op *bind = &workload->owner->binds[i];
        if (address < bind->addr + bind->range && address + size > bind->addr) {
            return true;
        }
    }
    return false;
}

void workload_check(const struct workload *workload, struct fixture *fixture)
{
    const struct span *frame = &workload->cube.frame.span;
    vector_check("output of the fuzzed compute jobs", &workload->job.out);
    expect_bytes("frame of the fuzzed renders", frame->cpu, workload->picture, frame->size);
    expect_queue_works(fixture, fixture->client.queue);
}
