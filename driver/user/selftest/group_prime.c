/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sharing buffers and fences through file descriptors, as a compositor and its clients do. */
#include "selftest/canvas.h"
#include "selftest/expect.h"
#include "selftest/gate.h"
#include "selftest/memory.h"
#include "selftest/udmabuf.h"

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define CLOSED_FILE 999

/* Imports a page, binds it at FREE_ADDRESS and maps it through the file. */
static struct span attach(struct fixture *fixture, int file)
{
    struct buffer buffer = {.handle = buffer_import(&fixture->device, file), .size = GPU_PAGE};
    fixture_bind(fixture, bind_whole(&buffer, FREE_ADDRESS, BIND_READ_WRITE));
    void *cpu = mmap(NULL, GPU_PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require("mmap of a dma-buf", cpu == MAP_FAILED ? -1 : 0);
    return (struct span){cpu, FREE_ADDRESS, GPU_PAGE};
}

/* A render whose picture is the shared page. */
static struct drm_asahi_cmd_render draw_into(struct canvas *canvas, struct fixture *fixture,
                                             int file)
{
    canvas_create(canvas, fixture, (struct image_shape){.width = 64, .height = 64, .linear = true},
                  0);
    canvas->colour.span = attach(fixture, file);
    canvas_scatter(canvas, (struct fragment_tests){0}, 8, 32);
    return pass_end(&canvas->pass);
}

static void one_handle_for_a_buffer(struct fixture *fixture)
{
    struct buffer buffer = random_buffer(fixture, 3);
    int file = buffer_export(&fixture->device, buffer.handle);
    expect_equal("the dma-buf's size", lseek(file, 0, SEEK_END), buffer.size);
    expect_equal("the exporter's own import", buffer_import(&fixture->device, file), buffer.handle);

    struct device other;
    device_open(&other);
    uint32_t handle = buffer_import(&other, file);
    expect_equal("a second import",
                 buffer_import(&other, buffer_export(&fixture->device, buffer.handle)), handle);
    expect_bytes("the importer's mapping", buffer_map(&other, handle, buffer.size).cpu, buffer.cpu,
                 buffer.size);
}

static void outlives_exporter(struct fixture *fixture)
{
    static uint8_t contents[GPU_PAGE];
    struct device exporter;
    device_open(&exporter);
    struct buffer buffer = buffer_create(&exporter, GPU_PAGE, 0, 0);
    memcpy(contents, random_buffer(fixture, 1).cpu, GPU_PAGE);
    memcpy(buffer.cpu, contents, GPU_PAGE);
    int file = buffer_export(&exporter, buffer.handle);
    buffer_destroy(&exporter, &buffer);
    close(exporter.fd);

    struct span page = attach(fixture, file);
    close(file);
    expect_gpu_reads(fixture, "the exporter's data", page.address, contents);
    expect_gpu_writes(fixture, "the importer's data", page.address, page.cpu);
}

static bool is_readable(int file)
{
    return poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, 0) == 1;
}

/* The UAPI has no implicit fences, so Mesa moves them in and out of the dma-buf itself. */
static void picture_passes_between_clients(struct fixture *fixture)
{
    struct gate gate = gate_create(&fixture->device);
    int file = buffer_export(&fixture->device, random_buffer(fixture, 1).handle);
    struct canvas canvas;
    struct drm_asahi_cmd_render render = draw_into(&canvas, fixture, file);
    struct submit producer = {0};
    submit_render(&producer, &render, 0, 0);
    submit_waits_for(&producer, gate.sync);
    struct drm_asahi_sync drawn = submit_start(&producer, &fixture->device, fixture->client.queue);
    struct dma_buf_import_sync_file in = {DMA_BUF_SYNC_WRITE, sync_export(&fixture->device, drawn)};
    require("DMA_BUF_IOCTL_IMPORT_SYNC_FILE", ioctl(file, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &in));

    struct fixture peer;
    fixture_open_peer(&peer, fixture, 0);
    struct span picture = attach(&peer, file);
    struct dma_buf_export_sync_file out = {.flags = DMA_BUF_SYNC_READ};
    require("DMA_BUF_IOCTL_EXPORT_SYNC_FILE", ioctl(file, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &out));
    struct job copy = {.out = vector_poisoned(&peer, GPU_PAGE / sizeof(uint32_t))};
    copy.command = copy_command(&peer, copy.out.address, picture.address, GPU_PAGE);
    struct drm_asahi_sync copied =
        job_start_after(&peer, &copy, peer.client.queue, sync_import(&peer.device, out.fd));
    job_check_held(&peer, &copy, copied);
    tap_check(!is_readable(file), "the dma-buf is readable before the render has run");

    gate_open(&gate);
    sync_wait(&peer.device, copied);
    tap_check(is_readable(file), "the dma-buf is not readable after the render");
    canvas_check(&canvas);
    expect_bytes("the other client's copy", copy.out.cpu, picture.cpu, GPU_PAGE);
}

static void foreign_buffer(struct fixture *fixture)
{
    if (access(UDMABUF_PATH, R_OK | W_OK) != 0) {
        tap_skip("needs " UDMABUF_PATH);
    }
    int file = require("making a udmabuf", udmabuf_create(GPU_PAGE));
    struct canvas canvas;
    struct drm_asahi_cmd_render render = draw_into(&canvas, fixture, file);
    canvas_finish(&canvas, render_start(fixture, &render, fixture->client.queue));

    struct drm_asahi_gem_bind_object object = {
        .op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
        .flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
        .handle = buffer_import(&fixture->device, file),
        .range = GPU_PAGE,
    };
    expect_errno("giving the firmware a foreign buffer",
                 device_ioctl(&fixture->device, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &object), EINVAL);
}

static void shared_timeline(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_sync point = sync_point(sync_create(device), 5);
    struct drm_syncobj_handle shared = {.handle = point.handle};
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &shared);
    struct device other;
    device_open(&other);
    DEVICE_CALL(&other, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &shared);

    struct canvas canvas;
    struct drm_asahi_cmd_render render = canvas_sketch(&canvas, fixture);
    struct submit submit = {0};
    submit_render(&submit, &render, 0, 0);
    submit_signals(&submit, point);
    submit_send(&submit, device, fixture->client.queue);

    /* A point becomes a sync file by way of a binary object. */
    struct drm_asahi_sync binary = sync_create(&other);
    struct drm_syncobj_transfer transfer = {.src_handle = shared.handle,
                                            .src_point = point.timeline_value,
                                            .dst_handle = binary.handle};
    DEVICE_CALL(&other, DRM_IOCTL_SYNCOBJ_TRANSFER, &transfer);
    canvas_finish(&canvas, sync_import(device, sync_export(&other, binary)));
    expect_equal("the other client's view of the timeline", sync_reached(&other, shared.handle),
                 point.timeline_value);
}

static void refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_prime_handle prime = {.handle = random_buffer(fixture, 1).handle};
    EXPECT_REFUSED(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, prime, handle = UNKNOWN_ID, ENOENT);
    EXPECT_REFUSED(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, prime, flags = O_APPEND, EINVAL);
    DEVICE_CALL(device, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime);
    EXPECT_REFUSED(device, DRM_IOCTL_PRIME_FD_TO_HANDLE, prime, fd = CLOSED_FILE, EBADF);
    EXPECT_REFUSED(device, DRM_IOCTL_PRIME_FD_TO_HANDLE, prime, fd = device->fd, EINVAL);
    DEVICE_CALL(device, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime);

    struct drm_asahi_sync sync = sync_create(device);
    uint32_t empty = sync_create(device).handle;
    sync_signal(device, sync);
    struct drm_syncobj_handle file = {.handle = sync.handle,
                                      .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE};
    EXPECT_REFUSED(device, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, file, handle = UNKNOWN_ID, ENOENT);
    EXPECT_REFUSED(device, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, file, handle = empty, EINVAL);
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &file);
    file.flags = DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE;
    EXPECT_REFUSED(device, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, file, fd = prime.fd, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, file, handle = UNKNOWN_ID, ENOENT);
    DEVICE_CALL(device, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &file);
}

const struct group prime_group = {
    .name = "prime",
    .summary = "Buffers and fences that are shared as files",
    .tests =
        (const struct test[]){
            {"a client has one handle for a buffer", one_handle_for_a_buffer},
            {"a buffer outlives its exporter", outlives_exporter},
            {"a picture and its fence pass between clients", picture_passes_between_clients},
            {"a render into another driver's buffer", foreign_buffer},
            {"a timeline is shared, and a point becomes a sync file", shared_timeline},
            {"refusals", refusals},
            {0},
        },
};
