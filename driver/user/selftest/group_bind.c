/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/expect.h"
#include "selftest/memory.h"

#include <stdio.h>

/* A last-level page table covers 2048 pages. */
#define TABLE_SPAN (2048 * GPU_PAGE)

/* The blocks of a VM's first tiler heap. */
#define HEAP_START UINT64_C(0x1000088000)
#define HEAP_BLOCKS 11
#define HEAP_BLOCK_SIZE 0x20000
#define HEAP_BLOCK_STRIDE 0x28000

struct range {
    uint64_t start;
    uint64_t end;
};

static uint64_t free_page(size_t index)
{
    return FREE_ADDRESS + index * GPU_PAGE;
}

static uint8_t *page_of(const struct buffer *buffer, size_t index)
{
    return buffer->cpu + index * GPU_PAGE;
}

static struct buffer bound_buffer(struct fixture *fixture, size_t pages, uint64_t address)
{
    struct buffer buffer = random_buffer(fixture, pages);
    fixture_bind(fixture, bind_whole(&buffer, address, BIND_READ_WRITE));
    return buffer;
}

static struct drm_asahi_gem_bind_op bind_pages(const struct buffer *buffer, size_t first,
                                               size_t count, uint64_t address)
{
    struct drm_asahi_gem_bind_op operation = bind_whole(buffer, address, BIND_READ_WRITE);
    operation.offset = first * GPU_PAGE;
    operation.range = count * GPU_PAGE;
    return operation;
}

static void at_an_offset(struct fixture *fixture)
{
    struct buffer buffer = random_buffer(fixture, 4);
    fixture_bind(fixture, bind_pages(&buffer, 2, 2, FREE_ADDRESS));
    expect_gpu_reads(fixture, "first page", free_page(0), page_of(&buffer, 2));
    expect_gpu_writes(fixture, "second page", free_page(1), page_of(&buffer, 3));
}

static void edges(struct fixture *fixture)
{
    const struct drm_asahi_params_global *params = &fixture->device.params;
    const uint64_t addresses[] = {params->vm_start, FREE_ADDRESS + TABLE_SPAN - GPU_PAGE,
                                  params->vm_end - 2 * GPU_PAGE};
    for (size_t i = 0; i < ARRAY_SIZE(addresses); i++) {
        struct buffer buffer = bound_buffer(fixture, 2, addresses[i]);
        expect_gpu_reads(fixture, "two half pages", addresses[i] + GPU_PAGE / 2,
                         buffer.cpu + GPU_PAGE / 2);
    }
}

static void single_page(struct fixture *fixture)
{
    struct buffer buffer = random_buffer(fixture, 2);
    struct drm_asahi_gem_bind_op operation = bind_pages(&buffer, 1, 8, FREE_ADDRESS);
    operation.flags |= DRM_ASAHI_BIND_SINGLE_PAGE;
    fixture_bind(fixture, operation);
    expect_gpu_reads(fixture, "first copy", free_page(0), page_of(&buffer, 1));
    expect_gpu_writes(fixture, "last copy", free_page(7), page_of(&buffer, 1));

    /* What is left of a split must still repeat the one page. */
    fixture_bind(fixture, unbind_range(free_page(2), GPU_PAGE));
    expect_gpu_reads(fixture, "copy before a hole", free_page(1), page_of(&buffer, 1));
    expect_gpu_reads(fixture, "copy after a hole", free_page(4), page_of(&buffer, 1));
}

static void over_a_binding(struct fixture *fixture)
{
    struct buffer old = bound_buffer(fixture, 3, FREE_ADDRESS);
    /* This leaves the old translation in the GPU's TLB. */
    expect_gpu_reads(fixture, "page before the change", free_page(1), page_of(&old, 1));
    struct buffer new = bound_buffer(fixture, 1, free_page(1));
    expect_gpu_reads(fixture, "replaced page", free_page(1), new.cpu);
    expect_gpu_reads(fixture, "page below", free_page(0), page_of(&old, 0));
    expect_gpu_reads(fixture, "page above", free_page(2), page_of(&old, 2));
}

static void partial_unbind(struct fixture *fixture)
{
    require_soft_faults(fixture);
    struct buffer buffer = bound_buffer(fixture, 4, FREE_ADDRESS);
    expect_gpu_reads(fixture, "page before the unbind", free_page(1), page_of(&buffer, 1));
    fixture_bind(fixture, unbind_range(free_page(1), GPU_PAGE));
    expect_unmapped(fixture, "hole", free_page(1));
    expect_store_dropped(fixture, "buffer after a store to the hole", free_page(1), &buffer);
    expect_gpu_reads(fixture, "page below", free_page(0), page_of(&buffer, 0));
    expect_gpu_reads(fixture, "page above", free_page(2), page_of(&buffer, 2));

    fixture_bind(fixture, unbind_range(free_page(0), 3 * GPU_PAGE));
    expect_unmapped(fixture, "page below, after an unbind across the hole", free_page(0));
    expect_unmapped(fixture, "page above, after an unbind across the hole", free_page(2));
    expect_gpu_reads(fixture, "last page", free_page(3), page_of(&buffer, 3));
}

static void unbind_behind_work(struct fixture *fixture)
{
    struct job job = job_slow(fixture);
    struct drm_asahi_sync done = job_put_in_flight(fixture, &job);
    const struct span *heap = &fixture->client.data.span;
    fixture_bind(fixture, unbind_range(heap->address, heap->size));
    job_finish(fixture, &job, done);
}

static void read_only(struct fixture *fixture)
{
    require_soft_faults(fixture);
    struct buffer buffer = bound_buffer(fixture, 1, free_page(0));
    fixture_bind(fixture, bind_whole(&buffer, free_page(1), DRM_ASAHI_BIND_READ));
    expect_gpu_writes(fixture, "writable alias", free_page(0), buffer.cpu);
    expect_gpu_reads(fixture, "read-only alias", free_page(1), buffer.cpu);
    expect_store_dropped(fixture, "buffer after a store to it", free_page(1), &buffer);
}

static void soft_faults(struct fixture *fixture)
{
    require_soft_faults(fixture);
    struct buffer buffer = bound_buffer(fixture, 1, free_page(0));
    expect_store_dropped(fixture, "buffer after a store past it", free_page(1), &buffer);
    expect_unmapped(fixture, "page past a buffer", free_page(1));
    expect_unmapped(fixture, "page far from any buffer", USC_BASE * 2);
    expect_unmapped(fixture, "page at address 0", 0);
}

static void several_operations(struct fixture *fixture)
{
    struct buffer buffer = random_buffer(fixture, 3);
    /* As from a newer user space, whose operations have grown. */
    const struct {
        struct drm_asahi_gem_bind_op operation;
        uint64_t extension;
    } list[] = {
        {.operation = bind_pages(&buffer, 0, 2, free_page(0))},
        {.operation = unbind_range(free_page(0), GPU_PAGE)},
        {.operation = bind_pages(&buffer, 2, 1, free_page(0))},
    };
    struct drm_asahi_vm_bind bind = {.vm_id = fixture->client.vm,
                                     .num_binds = ARRAY_SIZE(list),
                                     .stride = sizeof(list[0]),
                                     .userptr = (uintptr_t)list};
    DEVICE_CALL(&fixture->device, DRM_IOCTL_ASAHI_VM_BIND, &bind);
    expect_gpu_reads(fixture, "page bound last", free_page(0), page_of(&buffer, 2));
    expect_gpu_reads(fixture, "page bound first", free_page(1), page_of(&buffer, 1));
}

static void expect_bind(struct fixture *fixture, struct drm_asahi_gem_bind_op operation, int error)
{
    char what[80];
    snprintf(what, sizeof(what), "%s of %#llx bytes at %#llx",
             operation.flags & DRM_ASAHI_BIND_UNBIND ? "unbind" : "bind", operation.range,
             operation.addr);
    expect_errno(what, vm_try_bind(&fixture->device, fixture->client.vm, operation), error);
}

static void check_closed(struct fixture *fixture, const struct buffer *buffer, struct range range)
{
    expect_bind(fixture, bind_pages(buffer, 0, 2, range.start - GPU_PAGE), EINVAL);
    expect_bind(fixture, bind_pages(buffer, 0, 1, range.start), EINVAL);
    expect_bind(fixture, bind_pages(buffer, 0, 1, range.end - GPU_PAGE), EINVAL);
    expect_bind(fixture, unbind_range(range.start, GPU_PAGE), EINVAL);
    /* The bounds are exact. */
    expect_bind(fixture, bind_pages(buffer, 0, 1, range.start - GPU_PAGE), 0);
    expect_bind(fixture, bind_pages(buffer, 0, 1, range.end), 0);
}

/* GET_PARAMS does not report these; they are what the Gravity Linux driver keeps for itself. */
static void closed_ranges(struct fixture *fixture)
{
    static const struct range fixed[] = {
        {0x1000080000, 0x1000084000}, /* render */
        {0x1000240000, 0x1000244000}, /* render */
        {0x1000258000, 0x1000274000}, /* render */
        {0x1000c60000, 0x1000c64000}, /* a status page */
        {0x7000000000, 0x7000400000}, /* the start-up pool's directory */
        {0x7000408000, 0x7000418000}, /* its buffer table */
        {0x7000420000, 0x7002cb8000}, /* its buffers */
        {0x7002cc0000, 0x7002cd8000}, /* the compute pool's directory */
        {0x70030e0000, 0x7003100000}, /* scratch */
        {0x7003108000, 0x7005180000}, /* the compute pool's buffers */
        {0x7100000000, 0x7300000000}, /* aliases of compute and render Works */
    };
    struct buffer buffer = random_buffer(fixture, 2);
    for (size_t i = 0; i < ARRAY_SIZE(fixed); i++) {
        check_closed(fixture, &buffer, fixed[i]);
    }
    for (uint64_t block = 0; block < HEAP_BLOCKS; block++) {
        uint64_t start = HEAP_START + block * HEAP_BLOCK_STRIDE;
        check_closed(fixture, &buffer, (struct range){start, start + HEAP_BLOCK_SIZE});
    }
    uint64_t kernel_end = KERNEL_RANGE_START + fixture->device.params.vm_kernel_min_size;
    check_closed(fixture, &buffer, (struct range){KERNEL_RANGE_START, kernel_end});
    expect_queue_works(fixture, fixture->client.queue);
}

static void operation_refusals(struct fixture *fixture)
{
    const struct drm_asahi_params_global *params = &fixture->device.params;
    struct buffer bound = bound_buffer(fixture, 2, FREE_ADDRESS);
    struct buffer other = random_buffer(fixture, 2);
    struct drm_asahi_gem_bind_op bind = bind_whole(&other, FREE_ADDRESS, BIND_READ_WRITE);
    struct drm_asahi_gem_bind_op unbind = unbind_range(FREE_ADDRESS, bound.size);
#define REFUSED(valid, change, error)     \
    EXPECT_CHANGED(#valid, valid, change, \
                   vm_try_bind(&fixture->device, fixture->client.vm, changed), error)
    REFUSED(bind, flags |= DRM_ASAHI_BIND_SINGLE_PAGE << 1, EINVAL);
    REFUSED(bind, flags = 0, EINVAL);
    REFUSED(bind, handle = UNKNOWN_ID, ENOENT);
    REFUSED(bind, addr += GPU_PAGE / 4, EINVAL);
    REFUSED(bind, addr = params->vm_start - GPU_PAGE, EINVAL);
    REFUSED(bind, addr = params->vm_end - GPU_PAGE, EINVAL);
    REFUSED(bind, addr = -GPU_PAGE, EINVAL);
    REFUSED(bind, range = 0, EINVAL);
    REFUSED(bind, range -= GPU_PAGE / 4, EINVAL);
    REFUSED(bind, range += GPU_PAGE, EINVAL);
    REFUSED(bind, offset = GPU_PAGE, EINVAL);
    REFUSED(bind, offset = -GPU_PAGE, EINVAL);
    struct drm_asahi_gem_bind_op single = bind;
    single.flags |= DRM_ASAHI_BIND_SINGLE_PAGE;
    REFUSED(single, offset = GPU_PAGE / 4, EINVAL);
    REFUSED(single, offset = other.size, EINVAL);
    REFUSED(unbind, addr += GPU_PAGE / 4, EINVAL);
    REFUSED(unbind, range -= GPU_PAGE / 4, EINVAL);
    REFUSED(unbind, range = 0, EINVAL);
    REFUSED(unbind, range = -GPU_PAGE, EINVAL);
#undef REFUSED
    expect_gpu_reads(fixture, "binding after the refusals", FREE_ADDRESS + GPU_PAGE / 2,
                     bound.cpu + GPU_PAGE / 2);
    fixture_bind(fixture, unbind);
    fixture_bind(fixture, single);
    fixture_bind(fixture, bind);
}

static void ioctl_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct buffer buffer = random_buffer(fixture, 1);
    const struct {
        struct drm_asahi_gem_bind_op operation;
        uint64_t unknown_field;
    } list = {bind_whole(&buffer, FREE_ADDRESS, BIND_READ_WRITE), 1};
    struct drm_asahi_vm_bind bind = {.vm_id = fixture->client.vm,
                                     .num_binds = 1,
                                     .stride = sizeof(list.operation),
                                     .userptr = (uintptr_t)&list};
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_BIND, bind, pad = 1, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_BIND, bind, stride = 0, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_BIND, bind, stride = sizeof(list), EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_BIND, bind, vm_id = UNKNOWN_ID, ENOENT);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_VM_BIND, bind, userptr = BAD_POINTER, EFAULT);
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_VM_BIND, &bind);
}

const struct group bind_group = {
    .name = "bind",
    .summary = "Bindings, judged by what kernels then read and write",
    .tests =
        (const struct test[]){
            {"part of a buffer, from an offset", at_an_offset},
            {"the ends of the window, and across page tables", edges},
            {"a single page repeated", single_page},
            {"a bind replaces what was there", over_a_binding},
            {"partial unbinds", partial_unbind},
            {"an unbind lets submitted work finish", unbind_behind_work},
            {"several operations in one call", several_operations},
            {"soft faults", soft_faults},
            {"read-only", read_only},
            {"the closed ranges", closed_ranges},
            {"refusals of an operation", operation_refusals},
            {"VM_BIND refusals", ioctl_refusals},
            {0},
        },
};
