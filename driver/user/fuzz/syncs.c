/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Actions on sync objects and sync files. */
#include "fuzz/fuzz.h"

#include <errno.h>
#include <linux/sync_file.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define MAX_HANDLES 3
#define MAX_WAIT_NS 500000

struct drm_asahi_sync vary_sync(struct worker *worker, bool new)
{
    struct session *session = worker->session;
    const bool timeline = one_in(worker, 3);
    const uint64_t point = !timeline ? 0 : new ? ++session->last_point : 1;
    return (struct drm_asahi_sync){
        .sync_type =
            vary(worker, timeline ? DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ : DRM_ASAHI_SYNC_SYNCOBJ),
        .handle = vary_handle(worker, timeline ? &session->timelines : &session->syncs),
        .timeline_value = vary(worker, point),
    };
}

static int create_in(struct worker *worker, struct pool *pool, uint32_t *handle)
{
    struct drm_syncobj_create create = {.flags = vary(worker, DRM_SYNCOBJ_CREATE_SIGNALED)};
    const int error =
        keep(worker, call(worker, DRM_IOCTL_SYNCOBJ_CREATE, &create), pool, &create.handle);
    *handle = create.handle;
    return error;
}

int create_sync(struct worker *worker)
{
    uint32_t handle;
    return create_in(worker, &worker->session->syncs, &handle);
}

/* With a first point, for submits to wait on. */
int create_timeline(struct worker *worker)
{
    uint32_t handle = 0;
    const uint64_t point = ++worker->session->last_point;
    struct drm_syncobj_timeline_array first = {
        .handles = (uintptr_t)&handle, .points = (uintptr_t)&point, .count_handles = 1};
    const int error = create_in(worker, &worker->session->timelines, &handle);
    return error ? error : call(worker, DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL, &first);
}

static int destroy_sync(struct worker *worker)
{
    struct session *session = worker->session;
    struct pool *pool = one_in(worker, 3) ? &session->timelines : &session->syncs;
    struct drm_syncobj_destroy destroy = {.handle = vary(worker, pool_take(worker, pool)),
                                          .pad = vary(worker, 0)};
    return call(worker, DRM_IOCTL_SYNCOBJ_DESTROY, &destroy);
}

static struct drm_syncobj_timeline_array vary_list(struct worker *worker, bool new)
{
    uint32_t handles[MAX_HANDLES];
    uint64_t points[MAX_HANDLES];
    const uint32_t count = 1 + below(worker, MAX_HANDLES);
    for (uint32_t i = 0; i < count; i++) {
        const struct drm_asahi_sync sync = vary_sync(worker, new);
        handles[i] = sync.handle;
        points[i] = sync.timeline_value;
    }
    return (struct drm_syncobj_timeline_array){
        .handles = vary_array(worker, ARRAY_FIRST, handles, count * sizeof(handles[0])),
        .points = vary_array(worker, ARRAY_SECOND, points, count * sizeof(points[0])),
        .count_handles = vary_count(worker, count),
        .flags = vary(worker, 0),
    };
}

static int change_binary(struct worker *worker, uint32_t request)
{
    const uint32_t handle = vary_handle(worker, &worker->session->syncs);
    struct drm_syncobj_array array = {
        .handles = vary_array(worker, ARRAY_FIRST, &handle, sizeof(handle)),
        .count_handles = vary_count(worker, 1),
        .pad = vary(worker, 0),
    };
    return call(worker, request, &array);
}

static int reset(struct worker *worker)
{
    return change_binary(worker, DRM_IOCTL_SYNCOBJ_RESET);
}

static int signal_binary(struct worker *worker)
{
    return change_binary(worker, DRM_IOCTL_SYNCOBJ_SIGNAL);
}

static int signal_points(struct worker *worker)
{
    struct drm_syncobj_timeline_array list = vary_list(worker, true);
    return call(worker, DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL, &list);
}

static int query(struct worker *worker)
{
    struct drm_syncobj_timeline_array list = vary_list(worker, false);
    return call(worker, DRM_IOCTL_SYNCOBJ_QUERY, &list);
}

static uint32_t vary_wait_flags(struct worker *worker)
{
    const uint32_t flags = DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL |
                           DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT |
                           DRM_SYNCOBJ_WAIT_FLAGS_WAIT_DEADLINE;
    return vary(worker, next_random(&worker->random) & flags);
}

static int wait_binary(struct worker *worker)
{
    const struct drm_syncobj_timeline_array list = vary_list(worker, false);
    struct drm_syncobj_wait wait = {.handles = list.handles,
                                    .count_handles = list.count_handles,
                                    .timeout_nsec = monotonic_ns() + below(worker, MAX_WAIT_NS),
                                    .flags = vary_wait_flags(worker)};
    return call(worker, DRM_IOCTL_SYNCOBJ_WAIT, &wait);
}

static int wait_points(struct worker *worker)
{
    const struct drm_syncobj_timeline_array list = vary_list(worker, false);
    struct drm_syncobj_timeline_wait wait = {
        .handles = list.handles,
        .points = list.points,
        .count_handles = list.count_handles,
        .timeout_nsec = monotonic_ns() + below(worker, MAX_WAIT_NS),
        .flags = vary_wait_flags(worker),
    };
    return call(worker, DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, &wait);
}

static int transfer(struct worker *worker)
{
    const struct drm_asahi_sync from = vary_sync(worker, false);
    const struct drm_asahi_sync to = vary_sync(worker, true);
    struct drm_syncobj_transfer request = {
        .src_handle = from.handle,
        .dst_handle = to.handle,
        .src_point = from.timeline_value,
        .dst_point = to.timeline_value,
        /* That flag can wait for seconds. */
        .flags = vary(worker, 0) & ~DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT,
    };
    return call(worker, DRM_IOCTL_SYNCOBJ_TRANSFER, &request);
}

static int notify(struct worker *worker)
{
    const struct drm_asahi_sync sync = vary_sync(worker, false);
    struct drm_syncobj_eventfd request = {.handle = sync.handle,
                                          .flags = vary(worker, 0),
                                          .point = sync.timeline_value,
                                          .fd = eventfd(0, 0)};
    const int error = call(worker, DRM_IOCTL_SYNCOBJ_EVENTFD, &request);
    close(request.fd);
    return error;
}

static int export_sync(struct worker *worker)
{
    struct session *session = worker->session;
    const bool fence = !one_in(worker, 3);
    struct drm_syncobj_handle export = {
        .handle = vary_handle(worker, &session->syncs),
        .flags = vary(worker, fence ? DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE : 0),
    };
    const int error = call(worker, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &export);
    if (!error) {
        keep_file(worker, fence ? &session->sync_files : &session->syncobj_files, export.fd);
    }
    return error;
}

static int import_fence(struct worker *worker, int file)
{
    struct drm_syncobj_handle import = {
        .handle = vary_handle(worker, &worker->session->syncs),
        .flags = vary(worker, DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE),
        .fd = file,
    };
    return call(worker, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &import);
}

static int import_sync(struct worker *worker)
{
    struct session *session = worker->session;
    if (!one_in(worker, 3)) {
        return import_fence(worker, (int)vary_file(worker, &session->sync_files));
    }
    struct drm_syncobj_handle import = {.fd = (int)vary_file(worker, &session->syncobj_files)};
    return keep(worker, call(worker, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &import), &session->syncs,
                &import.handle);
}

/* Submits that wait for it are still queued when later actions destroy what they use. */
static int import_pending_fence(struct worker *worker)
{
    const int file = clock_fence(worker->session->clock, below(worker, CLOCK_MAX_DELAY));
    if (file < 0) {
        return ACTION_UNAVAILABLE;
    }
    const int error = import_fence(worker, file);
    close(file);
    return error;
}

/* The kernel asks the fence for its names, though its queue may be long gone. */
static int describe_sync_file(struct worker *worker)
{
    struct sync_fence_info fences[POOL_SLOTS];
    struct sync_file_info info = {.num_fences = ARRAY_SIZE(fences),
                                  .sync_fence_info = (uintptr_t)fences};
    const int file = (int)vary_file(worker, &worker->session->sync_files);
    return ioctl(file, SYNC_IOC_FILE_INFO, &info) < 0 ? errno : 0;
}

const struct action sync_actions[] = {
    {"SYNCOBJ_CREATE", create_sync, 2, 1},
    {"SYNCOBJ_CREATE, timeline", create_timeline, 2, 1},
    {"SYNCOBJ_DESTROY", destroy_sync, 2, 2},
    {"SYNCOBJ_RESET", reset, 1, 4},
    {"SYNCOBJ_SIGNAL", signal_binary, 2, 4},
    {"SYNCOBJ_TIMELINE_SIGNAL", signal_points, 2, 10},
    {"SYNCOBJ_QUERY", query, 2, 10},
    {"SYNCOBJ_WAIT", wait_binary, 3, 11},
    {"SYNCOBJ_TIMELINE_WAIT", wait_points, 3, 11},
    {"SYNCOBJ_TRANSFER", transfer, 2, 7},
    {"SYNCOBJ_EVENTFD", notify, 2, 4},
    {"SYNCOBJ_HANDLE_TO_FD", export_sync, 5, 2},
    {"SYNCOBJ_FD_TO_HANDLE", import_sync, 2, 3},
    {"SYNCOBJ_FD_TO_HANDLE, pending", import_pending_fence, 4, 2},
    {"SYNC_IOC_FILE_INFO", describe_sync_file, 2, 1},
    {0},
};
