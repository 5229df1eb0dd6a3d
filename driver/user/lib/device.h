/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Asahi UAPI's objects, an ioctl at a time. */
#ifndef USER_DEVICE_H
#define USER_DEVICE_H

#include "lib/base.h"

#include <drm/asahi_drm.h>

#define GPU_PAGE UINT64_C(0x4000)

/* The M4 fetches shaders from a fixed 4 GiB window. */
#define USC_BASE UINT64_C(0x10000000000)

/* A render's stream and state lie in the 4 GiB from here. */
#define CONTEXT_BASE UINT64_C(0x1000000000)

/* Renders need the kernel's range to start in the same 4 GiB. */
#define KERNEL_RANGE_START UINT64_C(0x1080000000)

#define BIND_READ_WRITE (DRM_ASAHI_BIND_READ | DRM_ASAHI_BIND_WRITE)

struct device {
    int fd;
    struct drm_asahi_params_global params;
};

/* A GEM object and its CPU mapping. */
struct buffer {
    uint32_t handle;
    size_t size;
    uint8_t *cpu;
};

/* Opens the first render node whose driver is named "asahi". */
void device_open(struct device *device);

/* Returns 0 or an errno. */
int device_ioctl(const struct device *device, uint32_t request, void *argument);

/* An ioctl that must succeed. */
#define DEVICE_CALL(device, request, argument) device_call(device, request, #request, argument)
void device_call(const struct device *device, uint32_t request, const char *name, void *argument);

/* The GPU's clock, in nanoseconds. */
uint64_t device_time(const struct device *device);

/* With the smallest kernel range, at KERNEL_RANGE_START. */
uint32_t vm_create(const struct device *device);
uint32_t vm_create_with_range(const struct device *device, uint64_t kernel_start, uint64_t size);
void vm_destroy(const struct device *device, uint32_t vm);

/* Returns 0 or an errno. */
int vm_try_bind(const struct device *device, uint32_t vm, struct drm_asahi_gem_bind_op operation);
void vm_bind(const struct device *device, uint32_t vm, struct drm_asahi_gem_bind_op operation);

/* The operations that bind all of a buffer, and that unbind a range. */
struct drm_asahi_gem_bind_op bind_whole(const struct buffer *buffer, uint64_t address,
                                        uint32_t flags);
struct drm_asahi_gem_bind_op unbind_range(uint64_t address, uint64_t size);

/* `vm` counts only with DRM_ASAHI_GEM_VM_PRIVATE. */
struct buffer buffer_create(const struct device *device, size_t size, uint32_t flags, uint32_t vm);
struct buffer buffer_map(const struct device *device, uint32_t handle, size_t size);
void buffer_destroy(const struct device *device, const struct buffer *buffer);

/* Between a handle and a dma-buf, which stays open. */
int buffer_export(const struct device *device, uint32_t handle);
uint32_t buffer_import(const struct device *device, int file);

uint32_t queue_create(const struct device *device, uint32_t vm, enum drm_asahi_priority priority);
void queue_destroy(const struct device *device, uint32_t queue);

/* Makes part of a buffer a destination for timestamps, and returns the object's handle. */
uint32_t timestamps_bind(const struct device *device, const struct buffer *buffer, uint64_t offset,
                         uint64_t size);
void timestamps_unbind(const struct device *device, uint32_t object);

#endif
