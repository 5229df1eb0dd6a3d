/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/expect.h"
#include "selftest/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void new_buffers_are_zero(struct fixture *fixture)
{
    /* Each round may be given the pages that the one before it soiled. */
    for (int round = 0; round < 4; round++) {
        struct buffer buffer = buffer_create(&fixture->device, 4 * GPU_PAGE, 0, 0);
        expect_filled("a new buffer", buffer.cpu, 0, buffer.size);
        memset(buffer.cpu, POISON, buffer.size);
        buffer_destroy(&fixture->device, &buffer);
    }
}

/* Passes data both ways through the buffer's last page. */
static void check_shared_with_gpu(struct fixture *fixture, const struct buffer *buffer)
{
    size_t offset = buffer->size - GPU_PAGE;
    struct buffer data = random_buffer(fixture, 1);
    memcpy(buffer->cpu + offset, data.cpu, GPU_PAGE);
    fixture_bind(fixture, bind_whole(buffer, FREE_ADDRESS, BIND_READ_WRITE));
    expect_gpu_reads(fixture, "the CPU's data", FREE_ADDRESS + offset, data.cpu);
    expect_gpu_writes(fixture, "the GPU's data", FREE_ADDRESS + offset, buffer->cpu + offset);
}

static void write_combined(struct fixture *fixture)
{
    struct buffer buffer = buffer_create(&fixture->device, GPU_PAGE, 0, 0);
    check_shared_with_gpu(fixture, &buffer);
}

static void odd_size(struct fixture *fixture)
{
    struct buffer buffer =
        buffer_create(&fixture->device, GPU_PAGE + 1, DRM_ASAHI_GEM_WRITEBACK, 0);
    check_shared_with_gpu(fixture, &buffer);
}

static void private_buffer(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct buffer buffer =
        buffer_create(device, GPU_PAGE, DRM_ASAHI_GEM_VM_PRIVATE, fixture->client.vm);
    check_shared_with_gpu(fixture, &buffer);
    expect_errno(
        "a bind in another VM",
        vm_try_bind(device, vm_create(device), bind_whole(&buffer, FREE_ADDRESS, BIND_READ_WRITE)),
        EINVAL);
    struct drm_prime_handle export = {.handle = buffer.handle};
    expect_errno("an export", device_ioctl(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, &export), EINVAL);
}

static void shared_between_clients(struct fixture *fixture)
{
    struct buffer buffer = random_buffer(fixture, 1);
    int file = buffer_export(&fixture->device, buffer.handle);

    struct fixture peer;
    fixture_open_peer(&peer, fixture, 0);
    /* The importer's handle, seen through the exporter's mapping. */
    buffer.handle = buffer_import(&peer.device, file);
    close(file);
    check_shared_with_gpu(&peer, &buffer);
}

static void binding_outlives_handle(struct fixture *fixture)
{
    static uint8_t contents[GPU_PAGE];
    struct buffer buffer = random_buffer(fixture, 1);
    memcpy(contents, buffer.cpu, GPU_PAGE);
    fixture_bind(fixture, bind_whole(&buffer, FREE_ADDRESS, DRM_ASAHI_BIND_READ));
    buffer_destroy(&fixture->device, &buffer);
    /* If the page was freed, this is likely to take it. */
    random_buffer(fixture, 8);
    expect_gpu_reads(fixture, "a closed buffer", FREE_ADDRESS, contents);
}

static void create_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_gem_create create = {
        .size = GPU_PAGE, .flags = DRM_ASAHI_GEM_VM_PRIVATE, .vm_id = fixture->client.vm};
#define REFUSED(change, error) \
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GEM_CREATE, create, change, error)
    REFUSED(pad = 1, EINVAL);
    REFUSED(flags |= DRM_ASAHI_GEM_VM_PRIVATE << 1, EINVAL);
    REFUSED(size = 0, EINVAL);
    REFUSED(size = UINT64_MAX, EINVAL);
    REFUSED(vm_id = UNKNOWN_ID, ENOENT);
#undef REFUSED
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_CREATE, &create);
}

static int try_mmap(const struct device *device, uint64_t offset, size_t size)
{
    return mmap(NULL, size, PROT_READ, MAP_SHARED, device->fd, offset) == MAP_FAILED ? errno : 0;
}

static void map_refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_gem_mmap_offset map = {.handle = random_buffer(fixture, 1).handle};
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, map, flags = 1, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, map, handle = UNKNOWN_ID, ENOENT);
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &map);
    expect_errno("mmap past the end", try_mmap(device, map.offset, 2 * GPU_PAGE), EINVAL);

    struct device other;
    device_open(&other);
    expect_errno("mmap by another client", try_mmap(&other, map.offset, GPU_PAGE), EACCES);
}

const struct group gem_group = {
    .name = "gem",
    .summary = "Creating, mapping and sharing buffers",
    .tests =
        (const struct test[]){
            {"new buffers are zero", new_buffers_are_zero},
            {"a write-combined buffer", write_combined},
            {"a size is rounded up to whole pages", odd_size},
            {"a private buffer stays in its VM", private_buffer},
            {"a buffer shared between clients", shared_between_clients},
            {"a binding outlives the buffer's handle", binding_outlives_handle},
            {"GEM_CREATE refusals", create_refusals},
            {"mapping refusals", map_refusals},
            {0},
        },
};
