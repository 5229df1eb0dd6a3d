/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/expect.h"
#include "selftest/memory.h"

static void separate_address_spaces(struct fixture *fixture)
{
    struct job first = job_small(fixture);
    uint32_t first_queue = fixture->client.queue;
    client_create(&fixture->client, &fixture->device, fixture->layout);
    struct job second = job_small(fixture);
    expect_equal("the second VM's output address", second.out.address, first.out.address);

    job_finish(fixture, &first, job_start(fixture, &first, first_queue));
    vector_check_unwritten("the other VM's output", &second.out);
    job_run(fixture, &second);
    vector_check("the other VM's output", &first.out);
}

static void kernel_range_at_the_top(struct fixture *fixture)
{
    fixture_move_kernel_range(fixture);
    expect_queue_works(fixture, fixture->client.queue);
}

static void destroy_with_work_in_flight(struct fixture *fixture)
{
    struct job job = job_slow(fixture);
    struct drm_asahi_sync done = job_put_in_flight(fixture, &job);
    vm_destroy(&fixture->device, fixture->client.vm);
    job_finish(fixture, &job, done);
}

static void create_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    const struct drm_asahi_params_global *params = &device->params;
    struct drm_asahi_vm_create create = {
        .kernel_start = KERNEL_RANGE_START,
        .kernel_end = KERNEL_RANGE_START + params->vm_kernel_min_size,
    };
#define REFUSED(change) EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_CREATE, create, change, EINVAL)
    REFUSED(pad = 1);
    REFUSED(kernel_start -= GPU_PAGE / 4);
    REFUSED(kernel_end += GPU_PAGE / 4);
    REFUSED(kernel_end -= GPU_PAGE);
    REFUSED(kernel_end = KERNEL_RANGE_START - GPU_PAGE);
    REFUSED(kernel_start = params->vm_start - GPU_PAGE);
    REFUSED(kernel_end = params->vm_end + GPU_PAGE);
    REFUSED(kernel_start = -GPU_PAGE);
#undef REFUSED
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_VM_CREATE, &create);
}

static void destroy_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_vm_destroy destroy = {.vm_id = vm_create(device)};
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_DESTROY, destroy, pad = 1, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_DESTROY, destroy, vm_id = UNKNOWN_ID, ENOENT);
    expect_destroyed_once(device, DRM_IOCTL_ASAHI_VM_DESTROY, &destroy);

    struct buffer buffer = random_buffer(fixture, 1);
    expect_errno(
        "a bind in a destroyed VM",
        vm_try_bind(device, destroy.vm_id, bind_whole(&buffer, FREE_ADDRESS, BIND_READ_WRITE)),
        ENOENT);
}

const struct group vm_group = {
    .name = "vm",
    .summary = "Creating and destroying address spaces",
    .tests =
        (const struct test[]){
            {"two VMs keep equal addresses apart", separate_address_spaces},
            {"a kernel range at the top of the window", kernel_range_at_the_top},
            {"work in flight outlives its VM", destroy_with_work_in_flight},
            {"VM_CREATE refusals", create_refusals},
            {"VM_DESTROY refusals", destroy_refusals},
            {0},
        },
};
