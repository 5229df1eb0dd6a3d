/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/sync.h"

#include <errno.h>
#include <linux/sync_file.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct drm_asahi_sync sync_create(const struct device *device)
{
    struct drm_syncobj_create create = {0};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_CREATE, &create);
    return (struct drm_asahi_sync){.sync_type = DRM_ASAHI_SYNC_SYNCOBJ, .handle = create.handle};
}

void sync_destroy(const struct device *device, struct drm_asahi_sync sync)
{
    struct drm_syncobj_destroy destroy = {.handle = sync.handle};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_DESTROY, &destroy);
}

struct drm_asahi_sync sync_point(struct drm_asahi_sync timeline, uint64_t value)
{
    timeline.sync_type = DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ;
    timeline.timeline_value = value;
    return timeline;
}

uint64_t sync_reached(const struct device *device, uint32_t timeline)
{
    uint64_t point = 0;
    struct drm_syncobj_timeline_array query = {
        .handles = (uintptr_t)&timeline, .points = (uintptr_t)&point, .count_handles = 1};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_QUERY, &query);
    return point;
}

/* The timeline ioctls take point 0 to mean a binary object. */

void sync_signal(const struct device *device, struct drm_asahi_sync sync)
{
    struct drm_syncobj_timeline_array array = {.handles = (uintptr_t)&sync.handle,
                                               .points = (uintptr_t)&sync.timeline_value,
                                               .count_handles = 1};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL, &array);
}

int sync_try_wait(const struct device *device, struct drm_asahi_sync sync, int64_t timeout_ns)
{
    struct drm_syncobj_timeline_wait wait = {
        .handles = (uintptr_t)&sync.handle,
        .points = (uintptr_t)&sync.timeline_value,
        .timeout_nsec = monotonic_ns() + timeout_ns,
        .count_handles = 1,
    };
    return device_ioctl(device, DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, &wait);
}

static int fence_error(const struct device *device, struct drm_asahi_sync sync)
{
    int file = sync_export(device, sync);
    struct sync_file_info info = {0};
    require("SYNC_IOC_FILE_INFO", ioctl(file, SYNC_IOC_FILE_INFO, &info));
    close(file);
    return info.status < 0 ? -info.status : 0;
}

int sync_outcome(const struct device *device, struct drm_asahi_sync sync)
{
    int error = sync_try_wait(device, sync, SYNC_TIMEOUT_SECONDS * NS_PER_SECOND);
    if (error == ETIME) {
        fatal("a fence did not signal within %d s", SYNC_TIMEOUT_SECONDS);
    }
    if (error) {
        fatal("waiting for a fence failed with %s", errno_name(error));
    }
    return sync.sync_type == DRM_ASAHI_SYNC_SYNCOBJ ? fence_error(device, sync) : 0;
}

void sync_wait(const struct device *device, struct drm_asahi_sync sync)
{
    int error = sync_outcome(device, sync);
    if (error) {
        fatal("a fence signalled the error %s", errno_name(error));
    }
}

int sync_export(const struct device *device, struct drm_asahi_sync sync)
{
    struct drm_syncobj_handle export = {.handle = sync.handle,
                                        .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &export);
    return export.fd;
}

struct drm_asahi_sync sync_import(const struct device *device, int file)
{
    struct drm_asahi_sync sync = sync_create(device);
    struct drm_syncobj_handle import = {.handle = sync.handle,
                                        .flags = DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE,
                                        .fd = file};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &import);
    close(file);
    return sync;
}
