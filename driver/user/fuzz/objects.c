/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Actions on the device, VMs, queues and timestamp objects. */
#include "fuzz/fuzz.h"

static int get_params(struct worker *worker)
{
    const struct drm_asahi_params_global params = {0};
    struct drm_asahi_get_params get = {
        .param_group = vary(worker, 0),
        .pad = vary(worker, 0),
        .pointer = vary_array(worker, ARRAY_FIRST, &params, sizeof(params)),
        .size = vary(worker, sizeof(params)),
    };
    return call(worker, DRM_IOCTL_ASAHI_GET_PARAMS, &get);
}

static int get_time(struct worker *worker)
{
    struct drm_asahi_get_time get = {.flags = vary(worker, 0)};
    return call(worker, DRM_IOCTL_ASAHI_GET_TIME, &get);
}

/* With other threads shut out, as they could destroy the VM or bind the workload's buffers. */
static void furnish(struct session *session, uint32_t vm)
{
    pthread_rwlock_unlock(&session->lock);
    pthread_rwlock_wrlock(&session->lock);
    workload_bind(session->workload, &session->device, vm);
    pthread_rwlock_unlock(&session->lock);
    pthread_rwlock_rdlock(&session->lock);
}

int create_vm(struct worker *worker)
{
    struct session *session = worker->session;
    struct drm_asahi_vm_create create = {
        .kernel_start = vary(worker, KERNEL_RANGE_START),
        .kernel_end = vary(worker, KERNEL_RANGE_START + session->device.params.vm_kernel_min_size),
        .pad = vary(worker, 0),
    };
    const int error = call(worker, DRM_IOCTL_ASAHI_VM_CREATE, &create);
    if (!error) {
        furnish(session, create.vm_id);
    }
    return keep(worker, error, &session->vms, &create.vm_id);
}

static int destroy_vm(struct worker *worker)
{
    struct drm_asahi_vm_destroy destroy = {
        .vm_id = vary(worker, pool_take(worker, &worker->session->vms)),
        .pad = vary(worker, 0),
    };
    return call(worker, DRM_IOCTL_ASAHI_VM_DESTROY, &destroy);
}

int create_queue(struct worker *worker)
{
    struct drm_asahi_queue_create create = {
        .flags = vary(worker, 0),
        .vm_id = vary_handle(worker, &worker->session->vms),
        .priority = vary(worker, below(worker, DRM_ASAHI_PRIORITY_HIGH)),
        .usc_exec_base = vary(worker, USC_BASE),
    };
    return keep(worker, call(worker, DRM_IOCTL_ASAHI_QUEUE_CREATE, &create),
                &worker->session->queues, &create.queue_id);
}

static int destroy_queue(struct worker *worker)
{
    struct drm_asahi_queue_destroy destroy = {
        .queue_id = vary(worker, pool_take(worker, &worker->session->queues)),
        .pad = vary(worker, 0),
    };
    return call(worker, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &destroy);
}

int create_timestamps(struct worker *worker)
{
    const uint64_t buffer = pool_pick(worker, &worker->session->buffers);
    struct drm_asahi_gem_bind_object bind = {
        .op = vary(worker, DRM_ASAHI_BIND_OBJECT_OP_BIND),
        .flags = vary(worker, DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS),
        .handle = vary(worker, (uint32_t)buffer),
        .vm_id = vary(worker, 0),
        .offset = vary(worker, below(worker, entry_pages(buffer)) * GPU_PAGE),
        .range = vary(worker, GPU_PAGE),
        .pad = vary(worker, 0),
    };
    return keep(worker, call(worker, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &bind),
                &worker->session->timestamps, &bind.object_handle);
}

static int destroy_timestamps(struct worker *worker)
{
    struct drm_asahi_gem_bind_object unbind = {
        .op = vary(worker, DRM_ASAHI_BIND_OBJECT_OP_UNBIND),
        .flags = vary(worker, 0),
        .range = vary(worker, 0),
        .object_handle = vary(worker, pool_take(worker, &worker->session->timestamps)),
    };
    return call(worker, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &unbind);
}

/* Whatever is destroyed is made more often, or the pools would run dry. */
const struct action object_actions[] = {
    {"GET_PARAMS", get_params, 2, 4},
    {"GET_TIME", get_time, 2, 1},
    {"VM_CREATE", create_vm, 3, 3},
    {"VM_DESTROY", destroy_vm, 2, 2},
    {"QUEUE_CREATE", create_queue, 5, 4},
    {"QUEUE_DESTROY", destroy_queue, 3, 2},
    {"GEM_BIND_OBJECT, bind", create_timestamps, 5, 7},
    {"GEM_BIND_OBJECT, unbind", destroy_timestamps, 2, 4},
    {0},
};
