/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Actions on buffers: creating, binding, sharing and mapping them. */
#include "fuzz/fuzz.h"
#include "selftest/udmabuf.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_BUFFER_PAGES 8
#define MAX_BINDS 4

/* Few pages, so that binds collide, on both sides of the end of a page table at every level. */
#define PLAYGROUND_PAGES 48
#define PLAYGROUND (UINT64_C(0x2000000000) - PLAYGROUND_PAGES / 2 * GPU_PAGE)

/* Sizes between these would be granted, and use up the machine's memory. */
#define AFFORDABLE_SIZE (UINT64_C(1) << 21)
#define IMPOSSIBLE_SIZE (UINT64_C(1) << 42)

static uint64_t vary_size(struct worker *worker, uint64_t valid)
{
    const uint64_t size = vary(worker, valid);
    return size > AFFORDABLE_SIZE && size < IMPOSSIBLE_SIZE ? AFFORDABLE_SIZE : size;
}

int create_buffer(struct worker *worker)
{
    struct session *session = worker->session;
    const bool private = one_in(worker, 6);
    struct drm_asahi_gem_create create = {
        .size = vary_size(worker, (1 + below(worker, MAX_BUFFER_PAGES)) * GPU_PAGE),
        .flags = vary(worker, (private ? DRM_ASAHI_GEM_VM_PRIVATE : 0) |
                                  (one_in(worker, 2) ? DRM_ASAHI_GEM_WRITEBACK : 0)),
        .vm_id = private ? vary_handle(worker, &session->vms) : vary(worker, 0),
        .pad = vary(worker, 0),
    };
    const int error = call(worker, DRM_IOCTL_ASAHI_GEM_CREATE, &create);
    if (!error) {
        pool_add(worker, &session->buffers, sized_entry(create.handle, create.size));
    }
    return error;
}

static int close_buffer(struct worker *worker)
{
    struct drm_gem_close request = {
        .handle = vary(worker, (uint32_t)pool_take(worker, &worker->session->buffers))};
    return call(worker, DRM_IOCTL_GEM_CLOSE, &request);
}

static struct drm_asahi_gem_bind_op choose_bind(struct worker *worker)
{
    const uint32_t accesses[] = {DRM_ASAHI_BIND_READ, DRM_ASAHI_BIND_WRITE, BIND_READ_WRITE};
    const uint64_t address = PLAYGROUND + below(worker, PLAYGROUND_PAGES) * GPU_PAGE;
    const uint64_t any_range = (1 + below(worker, PLAYGROUND_PAGES / 2)) * GPU_PAGE;
    if (one_in(worker, 3)) {
        return unbind_range(address, any_range);
    }

    const uint64_t buffer = pool_pick(worker, &worker->session->buffers);
    const uint32_t first = below(worker, entry_pages(buffer));
    struct drm_asahi_gem_bind_op bind = {
        .flags = accesses[below(worker, ARRAY_SIZE(accesses))],
        .handle = buffer,
        .offset = first * GPU_PAGE,
        .range = (1 + below(worker, entry_pages(buffer) - first)) * GPU_PAGE,
        .addr = address,
    };
    if (one_in(worker, 4)) {
        bind.flags |= DRM_ASAHI_BIND_SINGLE_PAGE;
        bind.range = any_range;
    }
    return bind;
}

static struct drm_asahi_gem_bind_op vary_bind(struct worker *worker)
{
    const struct drm_asahi_gem_bind_op valid = choose_bind(worker);
    const struct drm_asahi_gem_bind_op varied = {
        .flags = vary(worker, valid.flags),
        .handle = vary(worker, valid.handle),
        .offset = vary(worker, valid.offset),
        .range = vary_size(worker, valid.range),
        .addr = vary(worker, valid.addr),
    };
    return workload_overlaps(worker->session->workload, varied.addr, varied.range) ? valid : varied;
}

static int bind_buffers(struct worker *worker)
{
    struct drm_asahi_gem_bind_op binds[MAX_BINDS];
    const uint32_t count = 1 + below(worker, MAX_BINDS);
    for (uint32_t i = 0; i < count; i++) {
        binds[i] = vary_bind(worker);
    }
    struct drm_asahi_vm_bind bind = {
        .vm_id = vary_handle(worker, &worker->session->vms),
        .num_binds = vary(worker, count),
        .stride = vary(worker, sizeof(binds[0])),
        .pad = vary(worker, 0),
        .userptr = vary_array(worker, ARRAY_FIRST, binds, count * sizeof(binds[0])),
    };
    return call(worker, DRM_IOCTL_ASAHI_VM_BIND, &bind);
}

/* Mappings stay for a while, so that they outlive handles and are written after them. */
static int map(struct worker *worker, int file, uint64_t offset, uint32_t pages)
{
    struct buffer *mapping = &worker->mappings[below(worker, MAPPINGS_PER_WORKER)];
    const size_t size = vary_size(worker, pages * GPU_PAGE);
    uint8_t *cpu =
        mmap(NULL, size, PROT_READ | PROT_WRITE, mutates(worker) ? MAP_PRIVATE : MAP_SHARED, file,
             (off_t)(offset + vary(worker, 0)));
    if (cpu == MAP_FAILED) {
        return errno;
    }
    if (mapping->cpu) {
        mapping->cpu[mapping->size - 1]++;
        munmap(mapping->cpu, mapping->size);
    }
    *mapping = (struct buffer){.cpu = cpu, .size = size};
    cpu[0]++;
    return 0;
}

static int map_buffer(struct worker *worker)
{
    const uint64_t buffer = pool_pick(worker, &worker->session->buffers);
    struct drm_asahi_gem_mmap_offset get = {.handle = vary(worker, (uint32_t)buffer),
                                            .flags = vary(worker, 0)};
    const int error = call(worker, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &get);
    return error ? error : map(worker, worker->session->device.fd, get.offset, entry_pages(buffer));
}

static int map_dma_buf(struct worker *worker)
{
    const uint64_t file = vary_file(worker, &worker->session->dma_bufs);
    return map(worker, (int)file, 0, entry_pages(file));
}

static int export_buffer(struct worker *worker)
{
    const uint64_t buffer = pool_pick(worker, &worker->session->buffers);
    struct drm_prime_handle export = {.handle = vary(worker, (uint32_t)buffer),
                                      .flags = vary(worker, DRM_RDWR)};
    const int error = call(worker, DRM_IOCTL_PRIME_HANDLE_TO_FD, &export);
    if (!error) {
        keep_file(worker, &worker->session->dma_bufs,
                  sized_entry(export.fd, entry_pages(buffer) * GPU_PAGE));
    }
    return error;
}

static int import(struct worker *worker, uint64_t file)
{
    struct drm_prime_handle request = {.fd = (int)file};
    const int error = call(worker, DRM_IOCTL_PRIME_FD_TO_HANDLE, &request);
    if (!error) {
        pool_add(worker, &worker->session->buffers,
                 sized_entry(request.handle, entry_pages(file) * GPU_PAGE));
    }
    return error;
}

static int import_buffer(struct worker *worker)
{
    return import(worker, vary_file(worker, &worker->session->dma_bufs));
}

static int import_foreign_buffer(struct worker *worker)
{
    const uint64_t size = (1 + below(worker, MAX_BUFFER_PAGES)) * GPU_PAGE;
    const int file = udmabuf_create(size);
    if (file < 0) {
        return ACTION_UNAVAILABLE;
    }
    const int error = import(worker, sized_entry(file, size));
    close(file);
    return error;
}

static int close_file(struct worker *worker)
{
    struct session *session = worker->session;
    const uint64_t file =
        pool_take(worker, one_in(worker, 2) ? &session->dma_bufs : &session->sync_files);
    return close(file ? (int)file : -1) < 0 ? errno : 0;
}

const struct action memory_actions[] = {
    {"GEM_CREATE", create_buffer, 6, 4},
    {"GEM_CLOSE", close_buffer, 3, 1},
    {"VM_BIND", bind_buffers, 14, 16},
    {"GEM_MMAP_OFFSET and mmap", map_buffer, 4, 5},
    {"mmap of a dma-buf", map_dma_buf, 2, 4},
    {"PRIME_HANDLE_TO_FD", export_buffer, 4, 2},
    {"PRIME_FD_TO_HANDLE", import_buffer, 2, 1},
    {"PRIME_FD_TO_HANDLE, foreign", import_foreign_buffer, 2, 1},
    {"close", close_file, 2, 1},
    {0},
};
