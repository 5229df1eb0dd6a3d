/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "client.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/sync_file.h>

enum {
    STREAM_SIZE = 44,
};

/* The kernel exports no header for its software timelines. */
struct sw_sync_fence {
    uint32_t value;
    char name[32];
    int32_t fence;
};
#define SW_SYNC_CREATE_FENCE _IOWR('W', 0, struct sw_sync_fence)

void expect_equal(long long actual, long long expected, const char *what, int line)
{
    if (actual != expected) {
        fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, what, actual, expected);
        exit(EXIT_FAILURE);
    }
}

int client_ioctl(const struct client *client, unsigned long request, void *args)
{
    return ioctl(client->fd, request, args) == 0 ? 0 : -errno;
}

void *client_buffer(const struct client *client, uint32_t *handle)
{
    struct drm_asahi_gem_create create = {.size = PAGE};
    EXPECT(client_ioctl(client, DRM_IOCTL_ASAHI_GEM_CREATE, &create), 0);
    struct drm_asahi_gem_mmap_offset map = {.handle = create.handle};
    EXPECT(client_ioctl(client, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &map), 0);
    void *bytes = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, client->fd, map.offset);
    EXPECT(bytes != MAP_FAILED, 1);
    *handle = create.handle;
    return bytes;
}

void client_bind(const struct client *client, struct drm_asahi_gem_bind_op op)
{
    op.flags |= DRM_ASAHI_BIND_READ | DRM_ASAHI_BIND_WRITE;
    struct drm_asahi_vm_bind bind = {
        .vm_id = client->vm, .num_binds = 1, .stride = sizeof(op), .userptr = (uintptr_t)&op};
    EXPECT(client_ioctl(client, DRM_IOCTL_ASAHI_VM_BIND, &bind), 0);
}

const uint64_t *client_timestamps(const struct client *client, uint32_t *object)
{
    struct drm_asahi_gem_bind_object bind = {.flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
                                             .range = PAGE};
    const uint64_t *times = client_buffer(client, &bind.handle);
    EXPECT(client_ioctl(client, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &bind), 0);
    *object = bind.object_handle;
    return times;
}

struct client client_open(void)
{
    struct client client = {.fd = open("/dev/dri/renderD128", O_RDWR)};
    struct drm_asahi_vm_create vm = {.kernel_start = 0x10e0000000, .kernel_end = 0x1100000000};
    EXPECT(client_ioctl(&client, DRM_IOCTL_ASAHI_VM_CREATE, &vm), 0);
    client.vm = vm.vm_id;

    uint8_t *page = client_buffer(&client, &client.kernels);
    const int kernels = open("/kernels.bin", O_RDONLY);
    EXPECT(read(kernels, page, COUNTER_OFFSET) > 0, 1);
    close(kernels);
    client.counter = (uint32_t *)(page + COUNTER_OFFSET);
    client_bind(&client, (struct drm_asahi_gem_bind_op){
                             .handle = client.kernels, .range = PAGE, .addr = SHADER_BASE});
    return client;
}

void client_close(const struct client *client)
{
    EXPECT(munmap((uint8_t *)client->counter - COUNTER_OFFSET, PAGE), 0);
    close(client->fd);
}

uint32_t client_queue(const struct client *client, enum drm_asahi_priority priority)
{
    struct drm_asahi_queue_create queue = {
        .vm_id = client->vm, .priority = priority, .usc_exec_base = SHADER_BASE};
    EXPECT(client_ioctl(client, DRM_IOCTL_ASAHI_QUEUE_CREATE, &queue), 0);
    return queue.queue_id;
}

void client_destroy_queue(const struct client *client, uint32_t queue)
{
    struct drm_asahi_queue_destroy destroy = {.queue_id = queue};
    EXPECT(client_ioctl(client, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &destroy), 0);
}

/* With the fence of the sync file `fence`, if that is not 0. */
static uint32_t syncobj_new(const struct client *client, int fence)
{
    struct drm_syncobj_create create = {0};
    EXPECT(client_ioctl(client, DRM_IOCTL_SYNCOBJ_CREATE, &create), 0);
    struct drm_syncobj_handle import = {.handle = create.handle,
                                        .flags = DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE,
                                        .fd = fence};
    if (fence) {
        EXPECT(client_ioctl(client, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &import), 0);
    }
    return create.handle;
}

int client_submit_buffer(const struct client *client, struct submit submit, const void *commands,
                         size_t size)
{
    const struct drm_asahi_sync syncs[] = {{.handle = syncobj_new(client, submit.after)},
                                           {.handle = syncobj_new(client, 0)}};
    struct drm_asahi_submit args = {.syncs = (uintptr_t)&syncs[submit.after ? 0 : 1],
                                    .in_sync_count = submit.after != 0,
                                    .out_sync_count = 1,
                                    .cmdbuf = (uintptr_t)commands,
                                    .cmdbuf_size = size,
                                    .queue_id = submit.queue};
    const int error = client_ioctl(client, DRM_IOCTL_ASAHI_SUBMIT, &args);

    struct drm_syncobj_handle export = {.handle = syncs[1].handle,
                                        .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE};
    /* A refused submit leaves its output without a fence. */
    EXPECT(client_ioctl(client, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &export), error ? -EINVAL : 0);
    for (int i = 0; i < 2; i++) {
        struct drm_syncobj_destroy destroy = {.handle = syncs[i].handle};
        EXPECT(client_ioctl(client, DRM_IOCTL_SYNCOBJ_DESTROY, &destroy), 0);
    }
    return error ? error : export.fd;
}

struct drm_asahi_cmd_compute compute_command(enum stream stream)
{
    const uint64_t start = SHADER_BASE + (stream ? stream : STREAM_COUNT);
    return (struct drm_asahi_cmd_compute){.cdm_ctrl_stream_base = start,
                                          .cdm_ctrl_stream_end = start + STREAM_SIZE};
}

int client_submit(const struct client *client, struct submit submit)
{
    struct command {
        struct drm_asahi_cmd_header header;
        struct drm_asahi_cmd_compute compute;
    } commands[MOST_COMMANDS];

    for (unsigned i = 0; i < submit.commands; i++) {
        commands[i] = (struct command){
            {DRM_ASAHI_CMD_COMPUTE, sizeof(commands[i].compute), DRM_ASAHI_BARRIER_NONE, i},
            compute_command(submit.stream)};
        if (submit.timestamps) {
            commands[i].compute.ts = (struct drm_asahi_timestamps){{submit.timestamps, 16 * i},
                                                                   {submit.timestamps, 16 * i + 8}};
        }
    }
    return client_submit_buffer(client, submit, commands, submit.commands * sizeof(commands[0]));
}

int fence_result(int fence)
{
    EXPECT(fence < 0 ? fence : 0, 0);
    EXPECT(poll(&(struct pollfd){.fd = fence, .events = POLLIN}, 1, -1), 1);
    struct sync_file_info info = {.status = 0};
    EXPECT(ioctl(fence, SYNC_IOC_FILE_INFO, &info), 0);
    close(fence);
    return info.status == 1 ? 0 : info.status;
}

int gate_new(int *timeline)
{
    struct sw_sync_fence gate = {.value = 1};
    *timeline = open("/sys/kernel/debug/sync/sw_sync", O_RDWR);
    EXPECT(ioctl(*timeline, SW_SYNC_CREATE_FENCE, &gate), 0);
    return gate.fence;
}
