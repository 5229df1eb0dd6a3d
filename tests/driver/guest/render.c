/* SPDX-License-Identifier: GPL-2.0-or-later */

/* The scenarios with renders. Each draws small triangles, and an occlusion query counts them. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/udmabuf.h>

#include "agx_uapi.h"
#include "client.h"

#define TILER_BASE 0x1000000000ULL
#define RESULTS 0x2000000000ULL
#define NONE DRM_ASAHI_BARRIER_NONE

enum {
    /* From the tiler's base: kernels.s again, and the streams. */
    KERNELS = 0x400000,
    STREAMS = 0x404000,
    /* In kernels.s. */
    LAUNCH_VERTEX = 0x800,
    LAUNCH_NOTHING = 0x900,
    SCISSOR = 0xa08,
    UPDATES = 0xb00,
    FACE_WORDS = 0xb38,

    PIXELS = 3,
    /* Too many triangles for the first heap, and few enough for one three times as large. */
    OVERFLOW = 25000,
};

enum draw {
    DRAW_ONE,
    DRAW_SLOWLY,
    DRAW_OVERFLOW,
    DRAW_FAULT,
};

struct renderer {
    struct client client;
    uint32_t queue;
    uint32_t *kernels;
    volatile uint64_t *results;
};

struct batch {
    size_t size;
    uint8_t bytes[MOST_COMMANDS * 256];
};

static void write_stream(uint32_t *word, uint32_t triangles)
{
    static const uint32_t update_words[] = {7, 5, 7, 5, 2, 10, 2};
    const uint32_t vertex_state[] = {0x4000002e, 0, 0x01000000, LAUNCH_VERTEX / 64, 0x404, 0, 0};
    const uint32_t draw_and_end[] = {0x61c40600, 3, triangles, 0, 0xc0000000};

    word = mempcpy(word, vertex_state, sizeof(vertex_state));
    uint32_t offset = KERNELS + UPDATES;
    for (size_t i = 0; i < sizeof(update_words) / sizeof(update_words[0]); i++) {
        *word++ = update_words[i] << 8;
        *word++ = offset;
        offset += update_words[i] * sizeof(*word);
    }
    memcpy(word, draw_and_end, sizeof(draw_and_end));
}

static void *bound_page(const struct client *client, uint64_t address)
{
    struct drm_asahi_gem_bind_op op = {.range = PAGE, .addr = address};
    void *page = client_buffer(client, &op.handle);
    client_bind(client, op);
    return page;
}

static struct renderer renderer_open(void)
{
    struct renderer r = {.client = client_open()};
    r.queue = client_queue(&r.client, DRM_ASAHI_PRIORITY_MEDIUM);
    r.kernels = (uint32_t *)r.client.counter - COUNTER_OFFSET / sizeof(uint32_t);
    r.results = bound_page(&r.client, RESULTS);
    client_bind(&r.client, (struct drm_asahi_gem_bind_op){.handle = r.client.kernels,
                                                          .range = PAGE,
                                                          .addr = TILER_BASE + KERNELS});

    uint32_t(*streams)[64] = bound_page(&r.client, TILER_BASE + STREAMS);
    write_stream(streams[DRAW_ONE], 1);
    write_stream(streams[DRAW_SLOWLY], 2000);
    write_stream(streams[DRAW_OVERFLOW], OVERFLOW);
    /* A link to an address that is not bound. */
    memcpy(streams[DRAW_FAULT], (uint32_t[]){0x80000000, 0x800000}, 8);
    EXPECT(munmap(streams, PAGE), 0);
    return r;
}

static void renderer_close(const struct renderer *r)
{
    EXPECT(munmap((void *)r->results, PAGE), 0);
    client_close(&r->client);
}

/* Adds the pixels that it covers to results[result]. */
static struct drm_asahi_cmd_render render(enum draw draw, unsigned result)
{
    return (struct drm_asahi_cmd_render){
        .vdm_ctrl_stream_base = TILER_BASE + STREAMS + 256ULL * draw,
        .isp_scissor_base = SHADER_BASE + SCISSOR,
        .isp_oclqry_base = RESULTS + result * sizeof(uint64_t),
        .ppp_multisamplectl = 0x88,
        .ppp_ctrl = 0x202,
        .width_px = 32,
        .height_px = 32,
        .layers = 1,
        .utile_width_px = 32,
        .utile_height_px = 32,
        .samples = 1,
        .sample_size_B = 8,
        .eot.usc = LAUNCH_NOTHING,
        .partial_eot.usc = LAUNCH_NOTHING,
    };
}

static void add(struct batch *batch, struct drm_asahi_cmd_header header, const void *payload)
{
    memcpy(mempcpy(batch->bytes + batch->size, &header, sizeof(header)), payload, header.size);
    batch->size += sizeof(header) + header.size;
}

static void add_render(struct batch *batch, struct drm_asahi_cmd_render command, uint16_t renders,
                       uint16_t computes)
{
    add(batch,
        (struct drm_asahi_cmd_header){DRM_ASAHI_CMD_RENDER, sizeof(command), renders, computes},
        &command);
}

static void add_compute(struct batch *batch, struct drm_asahi_timestamps times, uint16_t renders)
{
    struct drm_asahi_cmd_compute command = compute_command(STREAM_COUNT);
    command.ts = times;
    add(batch, (struct drm_asahi_cmd_header){DRM_ASAHI_CMD_COMPUTE, sizeof(command), renders, NONE},
        &command);
}

/* Empties the batch. */
static int submit_after(const struct renderer *r, struct batch *batch, int after)
{
    const size_t size = batch->size;
    batch->size = 0;
    return client_submit_buffer(&r->client, (struct submit){.queue = r->queue, .after = after},
                                batch->bytes, size);
}

static int submit_one(const struct renderer *r, struct drm_asahi_cmd_render command, int after)
{
    struct batch batch = {0};
    add_render(&batch, command, NONE, NONE);
    return submit_after(r, &batch, after);
}

static void print_state(void)
{
    char text[4096];
    const int state = open("/sys/kernel/debug/dri/302600000.gpu/state", O_RDONLY);
    const ssize_t size = read(state, text, sizeof(text));
    EXPECT(size > 0, 1);
    fwrite(text, 1, size, stdout);
}

/* Three queues share a heap, and lap its scenes and their rings. */
static void render_crowd(void)
{
    enum {
        QUEUES = 3,
        ROUNDS = 11
    };
    struct renderer r = renderer_open();
    struct batch batch = {0};
    int fences[QUEUES];
    int timeline;
    const int gate = gate_new(&timeline);
    for (unsigned queue = 0; queue < QUEUES; queue++) {
        r.queue = client_queue(&r.client, queue % 2);
        for (unsigned i = 0; i < ROUNDS * 56; i++) {
            struct drm_asahi_cmd_render command = render(DRAW_ONE, queue);
            command.flags = i % 2 ? AGX_RENDER_FRAGMENT_BARRIER : AGX_RENDER_FEW_PRIMITIVES;
            add_render(&batch, command, i % 56, NONE);
            if (i % 56 == 55) {
                fences[queue] = submit_after(&r, &batch, gate);
            }
        }
    }
    close(timeline);
    for (unsigned queue = 0; queue < QUEUES; queue++) {
        EXPECT(fence_result(fences[queue]), 0);
        EXPECT(r.results[queue], ROUNDS * 56 * PIXELS);
    }
}

static struct drm_asahi_timestamps times_at(uint32_t object, uint32_t word)
{
    return (struct drm_asahi_timestamps){{object, 8 * word}, {object, 8 * word + 8}};
}

/* Its four times go to the words from `word` on. */
static struct drm_asahi_cmd_render timed_render(enum draw draw, uint32_t object, uint32_t word)
{
    struct drm_asahi_cmd_render command = render(draw, 0);
    command.ts_vtx = times_at(object, word);
    command.ts_frag = times_at(object, word + 2);
    return command;
}

/* Each command awaits the one before, in the same submit or the last, so their times rise. */
static void render_barriers(void)
{
    const struct renderer r = renderer_open();
    struct batch batch = {0};
    uint32_t object;
    const uint64_t *times = client_timestamps(&r.client, &object);

    add_render(&batch, timed_render(DRAW_SLOWLY, object, 0), 0, 0);
    add_compute(&batch, times_at(object, 4), 1);
    add_render(&batch, timed_render(DRAW_SLOWLY, object, 6), NONE, 1);
    close(submit_after(&r, &batch, 0));
    add_compute(&batch, times_at(object, 10), 0);
    close(submit_after(&r, &batch, 0));
    add_render(&batch, timed_render(DRAW_SLOWLY, object, 12), NONE, 0);
    add_render(&batch, timed_render(DRAW_ONE, object, 16), 1, NONE);
    /* These two do not wait for the last render. */
    add_render(&batch, timed_render(DRAW_SLOWLY, object, 20), 2, NONE);
    add_compute(&batch, times_at(object, 24), 2);
    EXPECT(fence_result(submit_after(&r, &batch, 0)), 0);

    EXPECT(times[0] > 0, 1);
    for (int i = 1; i < 24; i++) {
        EXPECT(times[i] >= times[i - 1] ? 0 : i, 0);
    }
    EXPECT(times[24] >= times[19] && times[25] < times[23], 1);
}

/* The render that carries the heap's binding sits behind a barrier. Another queue's does not. */
static void render_overtake(void)
{
    struct renderer r = renderer_open();
    struct batch batch = {0};
    uint32_t object;
    const uint64_t *times = client_timestamps(&r.client, &object);
    int timeline;
    const int gate = gate_new(&timeline);
    for (int i = 1; i < MOST_COMMANDS; i++) {
        add_compute(&batch, (struct drm_asahi_timestamps){0}, NONE);
    }
    add_render(&batch, timed_render(DRAW_ONE, object, 0), NONE, MOST_COMMANDS - 1);
    const int first = submit_after(&r, &batch, gate);
    r.queue = client_queue(&r.client, DRM_ASAHI_PRIORITY_MEDIUM);
    const int second = submit_one(&r, timed_render(DRAW_ONE, object, 4), gate);

    /* Once both schedulers wait at the gate, they pass it in that order. */
    sleep(1);
    close(timeline);
    EXPECT(fence_result(first), 0);
    EXPECT(fence_result(second), 0);
    EXPECT(r.results[0], 2 * PIXELS);
    EXPECT(times[4] >= times[3], 1);
}

static void render_overflow(void)
{
    const struct renderer r = renderer_open();
    for (unsigned i = 0; i < 2; i++) {
        EXPECT(fence_result(submit_one(&r, render(DRAW_OVERFLOW, i), 0)), 0);
        EXPECT(r.results[i], OVERFLOW * PIXELS);
    }
    print_state();
}

/* With growth refused. A partial render cannot keep depth that has no buffer. */
static void render_limit(void)
{
    struct renderer r = renderer_open();
    const uint32_t always_and_write = 0x07000f00;
    r.kernels[FACE_WORDS / 4] = r.kernels[FACE_WORDS / 4 + 2] = always_and_write;

    int timeline;
    int late_timeline;
    const int before = submit_one(&r, render(DRAW_ONE, 0), gate_new(&timeline));
    const int failed = submit_one(&r, render(DRAW_OVERFLOW, 1), 0);
    const int published = submit_one(&r, render(DRAW_ONE, 2), 0);
    const int held = submit_one(&r, render(DRAW_ONE, 3), gate_new(&late_timeline));
    close(timeline);
    EXPECT(fence_result(before), 0);
    EXPECT(fence_result(failed), -ENOMEM);
    EXPECT(fence_result(published), -ECANCELED);
    close(late_timeline);
    EXPECT(fence_result(held), -ECANCELED);
    EXPECT(r.results[3], 0);
    EXPECT(submit_one(&r, render(DRAW_ONE, 4), 0), -ECANCELED);

    r.queue = client_queue(&r.client, DRM_ASAHI_PRIORITY_MEDIUM);
    EXPECT(fence_result(submit_one(&r, render(DRAW_ONE, 4), 0)), 0);
    EXPECT(r.results[4], PIXELS);
}

static struct drm_asahi_cmd_render layered_render(uint16_t side, uint16_t layers)
{
    struct drm_asahi_cmd_render command = render(DRAW_ONE, 0);
    command.width_px = command.height_px = side;
    command.layers = layers;
    return command;
}

/* Scratch blocks of ever new sizes, more than the kernel range holds, come and go. */
static void render_scratch(void)
{
    const struct renderer r = renderer_open();
    unsigned renders = 0;
    EXPECT(submit_one(&r, layered_render(16384, 2048), 0), -ENOMEM);
    for (uint16_t layers = 2048; layers > 1400; layers -= 8, renders++) {
        EXPECT(fence_result(submit_one(&r, layered_render(32, layers), 0)), 0);
    }

    /* These are too large for one each, so they take turns. */
    struct batch batch = {0};
    for (int i = 0; i < 12; i++, renders++) {
        add_render(&batch, layered_render(32, 2048), NONE, NONE);
    }
    EXPECT(fence_result(submit_after(&r, &batch, 0)), 0);
    EXPECT(r.results[0], renders * PIXELS);
}

/* With one lease left, a submit that needs two is refused, and leaves it to others. */
static void render_pools(void)
{
    struct renderer renderers[POOLS + 1];
    for (int i = 0; i <= POOLS; i++) {
        renderers[i] = renderer_open();
    }
    for (int i = 0; i < POOLS - 1; i++) {
        EXPECT(fence_result(submit_one(&renderers[i], render(DRAW_ONE, 0), 0)), 0);
    }

    const struct renderer *last = &renderers[POOLS];
    struct batch batch = {0};
    add_render(&batch, render(DRAW_ONE, 0), NONE, NONE);
    add_compute(&batch, (struct drm_asahi_timestamps){0}, NONE);
    EXPECT(submit_after(last, &batch, 0), -ENOSPC);
    EXPECT(fence_result(submit_one(&renderers[POOLS - 1], render(DRAW_ONE, 0), 0)), 0);
    EXPECT(submit_one(last, render(DRAW_ONE, 0), 0), -ENOSPC);

    renderer_close(&renderers[7]);
    EXPECT(fence_result(submit_one(last, render(DRAW_ONE, 0), 0)), 0);
    EXPECT(last->results[0], PIXELS);
}

/* Each client is gone before its heap has to grow. The next takes over the slot. */
static void render_close_early(void)
{
    for (int i = 0; i < 3; i++) {
        const struct renderer r = renderer_open();
        int timeline;
        const int fence = submit_one(&r, render(DRAW_OVERFLOW, 0), gate_new(&timeline));
        renderer_close(&r);
        close(timeline);
        EXPECT(fence_result(fence), 0);
    }
    sleep(1);
    print_state();
}

static void render_fault(void)
{
    const struct renderer r = renderer_open();
    EXPECT(fence_result(submit_one(&r, render(DRAW_FAULT, 0), 0)), -EIO);
}

static uint32_t import_memory(const struct client *client, int memory, uint64_t size)
{
    struct udmabuf_create create = {.memfd = memory, .size = size};
    EXPECT(ftruncate(memory, (off_t)size), 0);
    EXPECT(fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK), 0);
    struct drm_prime_handle prime = {
        .fd = ioctl(open("/dev/udmabuf", O_RDWR), UDMABUF_CREATE, &create)};
    EXPECT(client_ioctl(client, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime), 0);
    close(prime.fd);
    return prime.handle;
}

/* Results land in another device's buffer, through a partial and a single-page binding. */
static void render_import(void)
{
    enum {
        WORDS = PAGE / sizeof(uint64_t),
        SIZE = 5 * PAGE,
    };
    const struct renderer r = renderer_open();
    const uint32_t handle = import_memory(&r.client, memfd_create("", MFD_ALLOW_SEALING), SIZE);
    client_bind(&r.client, (struct drm_asahi_gem_bind_op){0, handle, PAGE, 3ULL * PAGE, RESULTS});
    client_bind(&r.client,
                (struct drm_asahi_gem_bind_op){DRM_ASAHI_BIND_SINGLE_PAGE, handle, 4ULL * PAGE,
                                               2ULL * PAGE, RESULTS + 3ULL * PAGE});
    for (unsigned page = 0; page < 5; page++) {
        EXPECT(fence_result(submit_one(&r, render(DRAW_ONE, page * WORDS), 0)), 0);
    }

    struct drm_asahi_gem_mmap_offset map = {.handle = handle};
    EXPECT(client_ioctl(&r.client, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &map), 0);
    const uint64_t(*pages)[WORDS] =
        mmap(NULL, SIZE, PROT_READ, MAP_SHARED, r.client.fd, (off_t)map.offset);
    EXPECT(pages != MAP_FAILED, 1);
    for (int page = 0; page < 5; page++) {
        EXPECT(pages[page][0], PIXELS * ((page > 0) + (page == 4)));
    }

    struct drm_asahi_gem_bind_object object = {
        .flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS, .handle = handle, .range = PAGE};
    EXPECT(client_ioctl(&r.client, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &object), -EINVAL);
}

const struct scenario render_scenarios[] = {
    {"render-crowd", render_crowd},
    {"render-overtake", render_overtake},
    {"render-barriers", render_barriers},
    {"render-overflow", render_overflow},
    {"render-limit", render_limit},
    {"render-scratch", render_scratch},
    {"render-pools", render_pools},
    {"render-close-early", render_close_early},
    {"render-fault", render_fault},
    {"render-import", render_import},
    {0},
};
