/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/expect.h"
#include "selftest/render_tests.h"

#include "agx_uapi.h"

#define WEDGES 40
#define LONGEST_LEG 60

static const struct fragment_tests no_tests = {0};
static const struct fragment_tests nearest = {.depth = PASS_IF_LESS, .writes_depth = true};

static void draw_triangle(struct fixture *fixture, struct image_shape shape)
{
    struct canvas canvas;
    canvas_create(&canvas, fixture, shape, 0);
    struct wedge wedge = {10, 7, 135, 120, .colour = fixture_random(fixture)};
    canvas_draw(&canvas, no_tests, &wedge, 1);
    canvas_run(&canvas);
}

static void tiled_triangle(struct fixture *fixture)
{
    draw_triangle(fixture, (struct image_shape){0});
}

static void linear_triangle(struct fixture *fixture)
{
    draw_triangle(fixture, (struct image_shape){.linear = true});
}

/* The tiler's geometry changes at 512 pixels, and need not be the same across and down. */
static void sizes(struct fixture *fixture)
{
    static const uint32_t sides[][2] = {{1, 1}, {33, 31}, {513, 40}, {40, 1025}, {16384, 4}};
    for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
        struct canvas canvas;
        struct image_shape shape = {.width = sides[i][0], .height = sides[i][1], .linear = true};
        canvas_create(&canvas, fixture, shape, 0);
        struct wedge last_corner = {shape.width, shape.height, -4, -3, .colour = i};
        canvas_draw(&canvas, no_tests, &last_corner, 1);
        canvas_run(&canvas);
    }
}

/* Each pass can be right only if it starts from what the one before it stored. */
static void draw_three_passes(struct fixture *fixture, struct image_shape shape)
{
    struct fragment_tests marks = nearest;
    marks.writes_stencil = true;
    marks.reference = 0x9c;
    struct fragment_tests within_marks = nearest;
    within_marks.stencil = PASS_IF_EQUAL;
    within_marks.reference = marks.reference;

    struct canvas canvas;
    canvas_create(&canvas, fixture, shape, ASPECT_DEPTH | ASPECT_STENCIL);
    canvas_scatter(&canvas, marks, WEDGES, LONGEST_LEG);
    canvas_run(&canvas);
    canvas_begin(&canvas, ASPECT_COLOUR | ASPECT_DEPTH | ASPECT_STENCIL);
    canvas_scatter(&canvas, within_marks, WEDGES, LONGEST_LEG);
    canvas_run(&canvas);
    canvas_begin(&canvas, ASPECT_STENCIL);
    canvas_scatter(&canvas, within_marks, WEDGES, LONGEST_LEG);
    canvas_run(&canvas);
}

static void depth_and_stencil(struct fixture *fixture)
{
    draw_three_passes(fixture, (struct image_shape){0});
}

static void two_samples(struct fixture *fixture)
{
    draw_three_passes(fixture, (struct image_shape){.samples = 2});
}

static void four_samples(struct fixture *fixture)
{
    draw_three_passes(fixture, (struct image_shape){.samples = 4});
}

static void layers(struct fixture *fixture)
{
    draw_three_passes(fixture, (struct image_shape){.layers = 3});
}

static void depth_not_stored(struct fixture *fixture)
{
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){0}, ASPECT_DEPTH);
    canvas.pass.discards = ASPECT_DEPTH;
    canvas_scatter(&canvas, nearest, WEDGES, LONGEST_LEG);
    canvas_run(&canvas);
    expect_filled("depth", canvas.depth.span.cpu, POISON, canvas.depth.span.size);
}

static void empty_tiles_left_alone(struct fixture *fixture)
{
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){.linear = true}, 0);
    canvas_draw(&canvas, no_tests, &(struct wedge){2, 2, 20, 21, .colour = 0x0000ff}, 1);
    struct drm_asahi_cmd_render command = pass_end(&canvas.pass);
    command.flags &= ~DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
    for (uint32_t i = 0; i < CANVAS_WIDTH * CANVAS_HEIGHT; i++) {
        if (i % CANVAS_WIDTH >= command.utile_width_px ||
            i / CANVAS_WIDTH >= command.utile_height_px) {
            canvas.expected[i].colour = POISON * 0x01010101U;
        }
    }
    canvas_finish(&canvas, render_start(fixture, &command, fixture->client.queue));
}

static void occlusion(struct fixture *fixture)
{
    struct span counters = client_allocate(&fixture->client, 4 * sizeof(uint64_t));
    const uint64_t *results = (const uint64_t *)counters.cpu;
    struct canvas canvas;
    canvas_create(&canvas, fixture, (struct image_shape){0}, ASPECT_DEPTH);
    canvas.pass.occlusion = counters.address;

    struct fragment_tests tests = nearest;
    tests.occlusion = OCCLUSION_COUNT;
    tests.query = 1;
    uint64_t count = canvas_scatter(&canvas, tests, WEDGES, LONGEST_LEG);
    tests.occlusion = OCCLUSION_BOOLEAN;
    tests.query = 2;
    canvas_draw(&canvas, tests, &(struct wedge){5, 5, 40, 41, .depth = 0}, 1);
    tests.query = 3;
    canvas_draw(&canvas, tests, &(struct wedge){6, 6, 20, 21, .depth = 0.5F}, 1);
    canvas_run(&canvas);

    expect_equal("the unused query", results[0], 0);
    expect_equal("the count", results[1], count);
    expect_equal("the query of a visible wedge", results[2] != 0, true);
    expect_equal("the query of a hidden wedge", results[3], 0);
}

/* None of these changes the picture. */
static void optional_fields(struct fixture *fixture)
{
    struct canvas canvas;
    struct descriptor sampler = sampler_nearest();
    struct drm_asahi_cmd_render command = canvas_sketch(&canvas, fixture);
    command.flags |= DRM_ASAHI_RENDER_DBIAS_IS_INT;
    if (fixture->device.params.features & AGX_FEATURE_FEW_PRIMITIVES) {
        command.flags |= AGX_RENDER_FEW_PRIMITIVES;
    }
    command.isp_dbias_base = client_allocate(&fixture->client, 3 * sizeof(float)).address;
    command.sampler_heap = client_upload(&fixture->client, &sampler, sizeof(sampler)).address;
    command.sampler_count = 1;
    command.isp_merge_upper_x = command.isp_merge_upper_y = 0;

    /* As from user space that predates the timestamps. */
    struct submit submit = {0};
    size_t size = offsetof(struct drm_asahi_cmd_render, ts_vtx);
    submit_append(&submit, command_header(DRM_ASAHI_CMD_RENDER, size), &command);
    canvas_finish(&canvas, submit_start(&submit, &fixture->device, fixture->client.queue));
}

const struct group render_group = {
    .name = "render",
    .summary = "Renders, with every pixel checked; their order and their refusals",
    .tests =
        (const struct test[]){
            {"a triangle in a tiled image", tiled_triangle},
            {"a triangle in a linear image", linear_triangle},
            {"sizes from 1 to 16384 pixels", sizes},
            {"depth and stencil are cleared, stored and loaded", depth_and_stencil},
            {"the same with 2 samples", two_samples},
            {"the same with 4 samples", four_samples},
            {"the same with 3 layers", layers},
            {"depth that is not stored", depth_not_stored},
            {"empty tiles can be left alone", empty_tiles_left_alone},
            {"occlusion queries", occlusion},
            {"optional fields, in a short command", optional_fields},
            {"compute waits for a render", compute_waits_for_render},
            {"a render waits for compute", render_waits_for_compute},
            {"a render waits for a render", render_waits_for_render},
            {"only the fragment stage waits for a render", fragments_wait_for_render},
            {"timestamps of both stages", render_timestamps},
            {"both priorities at once", render_priorities},
            {"renders in flight outlive their queue and VM", renders_outlive_queue_and_vm},
            {"clients exit and are killed with renders in flight", client_ends_while_rendering},
            {"refusals of flags and geometry", render_field_refusals},
            {"refusals of addresses", render_address_refusals},
            {"refusals of tile programs", render_program_refusals},
            {"refusals of depth and stencil", render_depth_refusals},
            {"refusals of timestamps", render_timestamp_refusals},
            {"refusals of a header", render_header_refusals},
            {"a kernel range that cannot render", render_range_refusal},
            {0},
        },
};
