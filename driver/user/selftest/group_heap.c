/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenes that overflow a VM's first tiler heap, of 1.4 MB. */
#include "selftest/canvas.h"
#include "selftest/expect.h"

#include <inttypes.h>

#define WEDGES 24000
#define LONGEST_LEG 6

#define FNV_OFFSET_BASIS UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

static const struct fragment_tests nearest = {.depth = PASS_IF_LESS, .writes_depth = true};

/* FNV-1a, so that runs with different heaps can be compared. */
static void note_digest(const char *name, const struct span *span)
{
    uint64_t digest = FNV_OFFSET_BASIS;
    for (size_t i = 0; i < span->size; i++) {
        digest = (digest ^ span->cpu[i]) * FNV_PRIME;
    }
    tap_note("digest of %s: %016" PRIx64, name, digest);
}

static void run_and_digest(struct canvas *canvas)
{
    canvas_run(canvas);
    note_digest("colour", &canvas->colour.span);
    if (!(canvas->pass.discards & ASPECT_DEPTH)) {
        note_digest("depth", &canvas->depth.span);
    }
}

static void overflow(struct fixture *fixture)
{
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){.width = 300, .height = 200},
                  ASPECT_DEPTH);
    canvas_scatter(&canvas, nearest, WEDGES, LONGEST_LEG);
    run_and_digest(&canvas);
    expect_queue_renders(fixture, fixture->client.queue);
}

/* Partial renders must keep them although the pass itself neither loads nor stores them. */
static void overflow_with_transient_depth(struct fixture *fixture)
{
    struct span counter = client_allocate(&fixture->client, sizeof(uint64_t));
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){.layers = 2},
                  ASPECT_DEPTH | ASPECT_STENCIL);
    canvas.pass.discards = ASPECT_DEPTH | ASPECT_STENCIL;
    canvas.pass.occlusion = counter.address;
    struct fragment_tests tests = {.writes_stencil = true, .reference = 7};
    canvas_scatter(&canvas, tests, 60, 60);
    tests = nearest;
    tests.stencil = PASS_IF_EQUAL;
    tests.reference = 7;
    tests.occlusion = OCCLUSION_COUNT;
    uint64_t passed = canvas_scatter(&canvas, tests, WEDGES, LONGEST_LEG);
    run_and_digest(&canvas);
    expect_equal("the occlusion count", *(const uint64_t *)counter.cpu, passed);
}

static void overflow_multisampled(struct fixture *fixture)
{
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){.samples = 4}, ASPECT_DEPTH);
    canvas_scatter(&canvas, nearest, WEDGES, LONGEST_LEG);
    run_and_digest(&canvas);
}

/* With depth in the tiles alone, a partial render has nowhere to keep it. */
static void memory_limit(struct fixture *fixture)
{
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){0}, 0);
    canvas_scatter(&canvas, nearest, WEDGES, LONGEST_LEG);
    struct drm_asahi_cmd_render command = pass_end(&canvas.pass);
    int error =
        sync_outcome(&fixture->device, render_start(fixture, &command, fixture->client.queue));
    if (error == 0) {
        canvas_check(&canvas);
        tap_skip("the heap can grow");
    }
    expect_errno("the fence", error, ENOMEM);

    struct submit submit = {0};
    command = canvas_sketch(&canvas, fixture);
    submit_render(&submit, &command, 0, 0);
    expect_errno("another submit to that queue",
                 submit_try(&submit, &fixture->device, fixture->client.queue), ECANCELED);

    uint32_t queue = another_queue(fixture);
    expect_queue_renders(fixture, queue);
    expect_queue_works(fixture, queue);
    struct fixture peer;
    fixture_open_peer(&peer, fixture, 0);
    expect_queue_renders(&peer, peer.client.queue);
}

const struct group heap_group = {
    .name = "heap",
    .summary = "Scenes that need a larger tiler heap, or partial renders",
    .tests =
        (const struct test[]){
            {"24,000 triangles with depth", overflow},
            {"layers, a query, and depth and stencil that are not stored",
             overflow_with_transient_depth},
            {"4 samples", overflow_multisampled},
            {0},
        },
};

const struct group limit_group = {
    .name = "limit",
    .summary = "A render that cannot finish; needs the driver's heap_max_blocks=11",
    .only_when_named = true,
    .tests =
        (const struct test[]){
            {"the fence fails, and the device goes on", memory_limit},
            {0},
        },
};
