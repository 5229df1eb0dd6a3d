/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Renders among other work: barriers, timestamps, priorities and teardown. */
#include "selftest/expect.h"
#include "selftest/render_tests.h"
#include "selftest/stopwatch.h"

#include "agx_uapi.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define NO_BARRIER DRM_ASAHI_BARRIER_NONE
#define SLOW_REPEATS 16

/* A barrier counts the commands of this submit; 0 stands for all of the earlier submits. */
static uint16_t barrier_after(struct fixture *fixture, struct submit *submit, bool split,
                              uint16_t commands)
{
    if (!split) {
        return commands;
    }
    submit_send(submit, &fixture->device, fixture->client.queue);
    *submit = (struct submit){0};
    return 0;
}

void compute_waits_for_render(struct fixture *fixture)
{
    for (int split = 0; split < 2; split++) {
        struct canvas canvas;
        struct drm_asahi_cmd_render render = canvas_sketch(&canvas, fixture);
        const struct span *pixels = &canvas.colour.span;
        struct span copy = client_map(&fixture->client, pixels->size);
        struct drm_asahi_cmd_compute compute =
            copy_command(fixture, copy.address, pixels->address, pixels->size);

        struct submit submit = {0};
        submit_render(&submit, &render, NO_BARRIER, NO_BARRIER);
        uint16_t barrier = barrier_after(fixture, &submit, split, 1);
        submit_compute_after(&submit, &compute, barrier, NO_BARRIER);
        canvas_finish(&canvas, submit_start(&submit, &fixture->device, fixture->client.queue));
        expect_bytes("the copy of the picture", copy.cpu, pixels->cpu, pixels->size);
    }
}

void render_waits_for_compute(struct fixture *fixture)
{
    for (int split = 0; split < 2; split++) {
        struct canvas canvas;
        struct drm_asahi_cmd_render render = canvas_sketch(&canvas, fixture);
        /* The vertices are missing until the last of a long chain puts them back. */
        const struct span *vertices = &canvas.vertices;
        struct span saved = client_upload(&fixture->client, vertices->cpu, vertices->size);
        memset(vertices->cpu, 0, vertices->size);
        struct job chain = job_slow(fixture);
        chain.command = copy_command(fixture, vertices->address, saved.address, saved.size);

        struct submit submit = {0};
        submit_job(&submit, &chain);
        uint16_t barrier = barrier_after(fixture, &submit, split, chain.filler_count + 1);
        submit_render(&submit, &render, NO_BARRIER, barrier);
        canvas_finish(&canvas, submit_start(&submit, &fixture->device, fixture->client.queue));
    }
}

static void expect_not_before(const char *what, uint64_t time, uint64_t earliest)
{
    tap_check(time >= earliest, "%s came %" PRIu64 " ns too soon", what, earliest - time);
}

/* The second pass loads what the first stored. */
static void draw_dependent_passes(struct fixture *fixture, bool split, uint32_t flags)
{
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    struct canvas canvas;
    /* So many pixels that the second's tiling, if it did not wait, would begin meanwhile. */
    canvas_create(&canvas, fixture, (struct image_shape){.width = 512, .height = 512}, 0);
    canvas_scatter(&canvas, (struct fragment_tests){0}, 32, 256);
    struct drm_asahi_cmd_render first = pass_end(&canvas.pass);
    first.ts_frag = stopwatch_slot(&stopwatch, 0);
    canvas_begin(&canvas, ASPECT_COLOUR);
    canvas_scatter(&canvas, (struct fragment_tests){0}, 4, 16);
    struct drm_asahi_cmd_render second = pass_end(&canvas.pass);
    second.flags |= flags;
    *(flags & AGX_RENDER_FRAGMENT_BARRIER ? &second.ts_frag : &second.ts_vtx) =
        stopwatch_slot(&stopwatch, 1);

    struct submit submit = {0};
    submit_render(&submit, &first, NO_BARRIER, NO_BARRIER);
    uint16_t barrier = barrier_after(fixture, &submit, split, 1);
    submit_render(&submit, &second, barrier, NO_BARRIER);
    canvas_finish(&canvas, submit_start(&submit, &fixture->device, fixture->client.queue));
    expect_not_before("the start of the stage that waits",
                      stopwatch_check_slot(&stopwatch, 1).start,
                      stopwatch_check_slot(&stopwatch, 0).end);
}

void render_waits_for_render(struct fixture *fixture)
{
    draw_dependent_passes(fixture, false, 0);
    draw_dependent_passes(fixture, true, 0);
}

void fragments_wait_for_render(struct fixture *fixture)
{
    if (!(fixture->device.params.features & AGX_FEATURE_FRAGMENT_BARRIER)) {
        tap_skip("the driver has no fragment barriers");
    }
    draw_dependent_passes(fixture, false, AGX_RENDER_FRAGMENT_BARRIER);
    draw_dependent_passes(fixture, true, AGX_RENDER_FRAGMENT_BARRIER);
}

void render_timestamps(struct fixture *fixture)
{
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    struct canvas canvas;
    struct drm_asahi_cmd_render command = canvas_sketch(&canvas, fixture);
    command.ts_vtx = stopwatch_slot(&stopwatch, 0);
    command.ts_frag = stopwatch_slot(&stopwatch, 1);
    canvas_finish(&canvas, render_start(fixture, &command, fixture->client.queue));
    struct interval tiling = stopwatch_check_slot(&stopwatch, 0);
    struct interval shading = stopwatch_check_slot(&stopwatch, 1);
    expect_not_before("the fragment stage's start", shading.start, tiling.end);
    tap_check(tiling.end > tiling.start && shading.end > shading.start, "a stage took no time");

    /* This is likely to reuse the first one's firmware memory, with its destinations in it. */
    const struct interval written[] = {stopwatch.slots[0], stopwatch.slots[1]};
    expect_queue_renders(fixture, fixture->client.queue);
    expect_bytes("timestamps", stopwatch.slots, written, sizeof(written));
    stopwatch_check_rest(&stopwatch, ARRAY_SIZE(written));
}

/* Only the last of the renders draws on `canvas`. */
static struct drm_asahi_sync start_slow(struct canvas *canvas, struct fixture *fixture,
                                        uint32_t queue)
{
    struct drm_asahi_cmd_render filler = canvas_sketch(canvas, fixture);
    struct drm_asahi_cmd_render last = canvas_sketch(canvas, fixture);
    struct submit submit = {0};
    for (uint16_t i = 0; i <= SLOW_REPEATS; i++) {
        submit_render(&submit, i < SLOW_REPEATS ? &filler : &last, i, NO_BARRIER);
    }
    return submit_start(&submit, &fixture->device, queue);
}

static struct drm_asahi_sync put_in_flight(struct canvas *canvas, struct fixture *fixture,
                                           uint32_t queue)
{
    struct drm_asahi_sync done = start_slow(canvas, fixture, queue);
    if (sync_try_wait(&fixture->device, done, 0) == 0) {
        canvas_finish(canvas, done);
        tap_skip("the job finished too soon");
    }
    return done;
}

void render_priorities(struct fixture *fixture)
{
    struct canvas low, medium;
    uint32_t low_queue = queue_create(&fixture->device, fixture->client.vm, DRM_ASAHI_PRIORITY_LOW);
    /* Setting a VM up takes longer than these renders do. */
    expect_queue_renders(fixture, fixture->client.queue);
    struct drm_asahi_cmd_render command = canvas_sketch(&medium, fixture);
    struct drm_asahi_sync low_done = put_in_flight(&low, fixture, low_queue);
    canvas_finish(&medium, render_start(fixture, &command, fixture->client.queue));
    canvas_finish(&low, low_done);
}

void renders_outlive_queue_and_vm(struct fixture *fixture)
{
    struct canvas canvas;
    uint32_t queue = another_queue(fixture);
    struct drm_asahi_sync done = put_in_flight(&canvas, fixture, queue);
    queue_destroy(&fixture->device, queue);
    canvas_finish(&canvas, done);

    done = put_in_flight(&canvas, fixture, fixture->client.queue);
    client_destroy(&fixture->client);
    canvas_finish(&canvas, done);
}

void client_ends_while_rendering(struct fixture *fixture)
{
    for (uint32_t killed = 0; killed < 2; killed++) {
        struct fixture peer;
        struct canvas canvas;
        pid_t child = tap_fork();
        if (child == 0) {
            fixture_open_peer(&peer, fixture, killed);
            put_in_flight(&canvas, &peer, peer.client.queue);
            if (killed) {
                raise(SIGKILL);
            }
            _exit(0);
        }
        canvas_finish(&canvas, start_slow(&canvas, fixture, fixture->client.queue));
        if (killed) {
            tap_join_killed(child, SIGKILL);
        } else {
            tap_join(child);
        }

        /* A newcomer gets the same addresses, and probably the same heap slot. */
        fixture_open_peer(&peer, fixture, 2 + killed);
        expect_queue_renders(&peer, peer.client.queue);
    }
}
