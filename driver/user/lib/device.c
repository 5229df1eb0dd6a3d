/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/device.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define DRIVER_NAME "asahi"

int device_ioctl(const struct device *device, uint32_t request, void *argument)
{
    return TEMP_FAILURE_RETRY(ioctl(device->fd, request, argument)) < 0 ? errno : 0;
}

void device_call(const struct device *device, uint32_t request, const char *name, void *argument)
{
    int error = device_ioctl(device, request, argument);
    if (error) {
        fatal("%s failed with %s", name, errno_name(error));
    }
}

static bool has_our_driver(const struct device *device)
{
    char name[sizeof(DRIVER_NAME) + 1] = "";
    struct drm_version version = {.name = name, .name_len = sizeof(name) - 1};
    return device_ioctl(device, DRM_IOCTL_VERSION, &version) == 0 && strcmp(name, DRIVER_NAME) == 0;
}

static void find_render_node(struct device *device)
{
    glob_t nodes = {0};
    int open_error = 0;
    glob("/dev/dri/renderD*", 0, NULL, &nodes);
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        device->fd = open(nodes.gl_pathv[i], O_RDWR | O_CLOEXEC);
        if (device->fd < 0) {
            open_error = errno;
        } else if (has_our_driver(device)) {
            globfree(&nodes);
            return;
        } else {
            close(device->fd);
        }
    }
    if (open_error) {
        fatal("cannot open a render node in /dev/dri: %s", strerror(open_error));
    }
    fatal("no render node in /dev/dri has the driver '" DRIVER_NAME "'; is agx.ko loaded?");
}

void device_open(struct device *device)
{
    *device = (struct device){0};
    find_render_node(device);
    struct drm_asahi_get_params get = {.pointer = (uintptr_t)&device->params,
                                       .size = sizeof(device->params)};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GET_PARAMS, &get);
}

uint64_t device_time(const struct device *device)
{
    struct drm_asahi_get_time get = {0};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GET_TIME, &get);
    return get.gpu_timestamp;
}

uint32_t vm_create(const struct device *device)
{
    return vm_create_with_range(device, KERNEL_RANGE_START, device->params.vm_kernel_min_size);
}

uint32_t vm_create_with_range(const struct device *device, uint64_t kernel_start, uint64_t size)
{
    struct drm_asahi_vm_create create = {.kernel_start = kernel_start,
                                         .kernel_end = kernel_start + size};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_VM_CREATE, &create);
    return create.vm_id;
}

void vm_destroy(const struct device *device, uint32_t vm)
{
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_VM_DESTROY, &(struct drm_asahi_vm_destroy){.vm_id = vm});
}

int vm_try_bind(const struct device *device, uint32_t vm, struct drm_asahi_gem_bind_op operation)
{
    struct drm_asahi_vm_bind bind = {
        .vm_id = vm, .num_binds = 1, .stride = sizeof(operation), .userptr = (uintptr_t)&operation};
    return device_ioctl(device, DRM_IOCTL_ASAHI_VM_BIND, &bind);
}

void vm_bind(const struct device *device, uint32_t vm, struct drm_asahi_gem_bind_op operation)
{
    int error = vm_try_bind(device, vm, operation);
    if (error) {
        fatal("DRM_IOCTL_ASAHI_VM_BIND of %#llx bytes at %#llx with flags %#x failed with %s",
              operation.range, operation.addr, operation.flags, errno_name(error));
    }
}

struct drm_asahi_gem_bind_op bind_whole(const struct buffer *buffer, uint64_t address,
                                        uint32_t flags)
{
    return (struct drm_asahi_gem_bind_op){
        .flags = flags, .handle = buffer->handle, .range = buffer->size, .addr = address};
}

struct drm_asahi_gem_bind_op unbind_range(uint64_t address, uint64_t size)
{
    return (struct drm_asahi_gem_bind_op){
        .flags = DRM_ASAHI_BIND_UNBIND, .range = size, .addr = address};
}

struct buffer buffer_create(const struct device *device, size_t size, uint32_t flags, uint32_t vm)
{
    struct drm_asahi_gem_create create = {.size = size, .flags = flags, .vm_id = vm};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_CREATE, &create);
    return buffer_map(device, create.handle, align_up(size, GPU_PAGE));
}

struct buffer buffer_map(const struct device *device, uint32_t handle, size_t size)
{
    struct drm_asahi_gem_mmap_offset map = {.handle = handle};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &map);
    void *cpu = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, device->fd, map.offset);
    if (cpu == MAP_FAILED) {
        fatal("mmap of a buffer of %zu bytes failed with %s", size, errno_name(errno));
    }
    return (struct buffer){.handle = handle, .size = size, .cpu = cpu};
}

void buffer_destroy(const struct device *device, const struct buffer *buffer)
{
    munmap(buffer->cpu, buffer->size);
    DEVICE_CALL(device, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){.handle = buffer->handle});
}

int buffer_export(const struct device *device, uint32_t handle)
{
    struct drm_prime_handle prime = {.handle = handle, .flags = DRM_CLOEXEC | DRM_RDWR};
    DEVICE_CALL(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime);
    return prime.fd;
}

uint32_t buffer_import(const struct device *device, int file)
{
    struct drm_prime_handle prime = {.fd = file};
    DEVICE_CALL(device, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime);
    return prime.handle;
}

uint32_t queue_create(const struct device *device, uint32_t vm, enum drm_asahi_priority priority)
{
    struct drm_asahi_queue_create create = {
        .vm_id = vm, .priority = priority, .usc_exec_base = USC_BASE};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_QUEUE_CREATE, &create);
    return create.queue_id;
}

void queue_destroy(const struct device *device, uint32_t queue)
{
    struct drm_asahi_queue_destroy destroy = {.queue_id = queue};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &destroy);
}

uint32_t timestamps_bind(const struct device *device, const struct buffer *buffer, uint64_t offset,
                         uint64_t size)
{
    struct drm_asahi_gem_bind_object bind = {
        .op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
        .flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
        .handle = buffer->handle,
        .offset = offset,
        .range = size,
    };
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &bind);
    return bind.object_handle;
}

void timestamps_unbind(const struct device *device, uint32_t object)
{
    struct drm_asahi_gem_bind_object unbind = {.op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND,
                                               .object_handle = object};
    DEVICE_CALL(device, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &unbind);
}
