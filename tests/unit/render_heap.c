/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tiler's heap, and partial renders. */
#include "lib/canvas.h"
#include "lib/suite.h"

/* The header, three vertices of eight words, and one tile. */
#define SMALL_TRIANGLE UINT64_C(132)

static char *digest_of(const Played *played, const char *name, size_t size)
{
    g_autofree uint8_t *bytes = g_malloc(size);
    ck_assert(space_read(played->script->space, script_address(played->script, name), bytes, size));
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
}

/* The right of the frame stays empty, and the draws move down it. */
static GString *layered_scene(unsigned variant)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(variant);
    const unsigned samples = variant == 3 ? 4 : 1;
    GString *canvas = canvas_new(
        "image frame r32ui 128x128 samples=%2$u u32 %3$u*5\nimage z %1$s 128x128 samples=%2$u\n"
        "image s stencil8 128x128 samples=%2$u\n"
        "buffer queries size=16\npass colour=frame depth=z stencil=s clear=1,0,0,0 "
        "occlusion=queries",
        variant & 2 ? "depth16" : "depth32", samples, samples * 128 * 128);
    canvas_add(canvas,
               "render process-empty-tiles=%u\nfragment count\n"
               "set depth=less depth-write=on stencil=greater stencil-reference=3 "
               "stencil-pass=increment occlusion=count",
               variant & 1);
    for (int draw = 0; draw < 4; draw++) {
        g_autoptr(GString) vertices = g_string_new(NULL);
        for (int vertex = 0; vertex < 900; vertex++) {
            const double x = g_rand_double_range(random, 0, 90),
                         y = g_rand_double_range(random, 0, 40);
            g_string_append_printf(vertices, "%g %g %g 1 0 0 0 0 ", x, y + 25 * draw,
                                   g_rand_double(random));
        }
        canvas_add(canvas, "set occlusion-index=%d", draw % 2);
        canvas_draw(canvas, "triangles count=900", "%s", vertices->str);
    }
    return canvas;
}

START_TEST(partial_renders_change_no_pixel_and_no_query)
{
    static const struct {
        const char *name;
        size_t size;
    } results[] = {{"frame", 65536}, {"z", 32768}, {"s", 16384}, {"queries", 16}};
    g_autoptr(GString) canvas = layered_scene(_i);
    g_autoptr(Played) whole = canvas_play(canvas);
    canvas_add(canvas, "options heap=%d", _i < 4 ? 20000 : 1);
    g_autoptr(Played) parts = canvas_play(canvas);
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        g_autofree char *expected = digest_of(whole, results[i].name, results[i].size);
        g_autofree char *actual = digest_of(parts, results[i].name, results[i].size);
        ck_assert_msg(strcmp(actual, expected) == 0, "%s differs", results[i].name);
    }
    ck_assert_uint_eq(gpu_render_heap_demand(parts->job), gpu_render_heap_demand(whole->job));
    ck_assert_uint_gt(gpu_job_instructions(parts->job), gpu_job_instructions(whole->job));
}
END_TEST

/* Triangle n covers pixel n alone. */
static GString *row_of_triangles(const char *setup, const char *state)
{
    GString *canvas = canvas_new("image frame r32f 4x1\n%s", setup);
    canvas_add(canvas, "%s", state);
    g_autoptr(GString) vertices = g_string_new(NULL);
    for (int x = 0; x < 4; x++) {
        g_string_append_printf(
            vertices, "%1$d 0 0.5 1 %2$d 0 0 0  %2$d.2 0 0.5 1 0 0 0 0  %1$d 1.2 0.5 1 0 0 0 0 ", x,
            x + 1);
    }
    canvas_draw(canvas, "triangles count=12", "%s", vertices->str);
    return canvas;
}

START_TEST(partial_renders_run_their_own_programs)
{
    g_autoptr(GString) canvas = row_of_triangles(
        "pass colour=frame", "buffer stores size=4\noptions heap=300\nprogram nine {\nmov r0, "
                             "9.0\ntile.store 0, r0\nstop\n}\n"
                             "program tally {\nmov r0, 1\natomic.add [u4], r0\nstop\n}\n"
                             "background nine partial=on\nend-of-tile tally partial=on "
                             "buffers=stores\nexpect stores u32 1");
    assert_frame(canvas, "9934");
}
END_TEST

START_TEST(depth_that_the_pass_does_not_store_is_kept_between_parts)
{
    g_autoptr(GString) canvas =
        row_of_triangles("image z depth32 4x1\npass colour=frame depth=z",
                         "render zls-control=0\noptions heap=1\nset depth=less depth-write=on");
    canvas_rectangle(canvas, 0, 0, 4, 1, 0.75, 7);
    assert_frame(canvas, "1234");
}
END_TEST

static enum gpu_job_state run_to_pause(const Played *played)
{
    enum gpu_job_state state;
    do {
        state = gpu_job_step(played->job);
    } while (state == GPU_JOB_RUNNING);
    return state;
}

static Played *start_with_heap(const GString *canvas, uint64_t bytes)
{
    Played *played = played_new(canvas->str);
    played->job =
        gpu_job_new_render(played->gpu, &played->script->options, &played->script->render);
    gpu_render_set_heap(played->job, bytes);
    return played;
}

START_TEST(a_full_heap_waits_for_growth_or_truncation)
{
    g_autoptr(GString) canvas = row_of_triangles("pass colour=frame", "");
    g_autoptr(Played) played = start_with_heap(canvas, 2 * SMALL_TRIANGLE - 1);
    ck_assert_int_eq(run_to_pause(played), GPU_JOB_HEAP_FULL);
    const uint64_t instructions = gpu_job_instructions(played->job);
    ck_assert_int_eq(gpu_job_step(played->job), GPU_JOB_HEAP_FULL);
    ck_assert_uint_eq(gpu_job_instructions(played->job), instructions);
    ck_assert_uint_eq(gpu_render_heap_demand(played->job), SMALL_TRIANGLE);

    gpu_render_set_heap(played->job, 3 * SMALL_TRIANGLE);
    ck_assert_int_eq(run_to_pause(played), GPU_JOB_HEAP_FULL);
    ck_assert_uint_eq(gpu_render_heap_demand(played->job), 3 * SMALL_TRIANGLE);
    if (_i) {
        gpu_render_truncate(played->job);
    } else {
        gpu_render_set_heap(played->job, 4 * SMALL_TRIANGLE);
    }
    ck_assert_int_eq(run_to_pause(played), GPU_JOB_TILED);
    ck_assert_float_eq(played_float(played, "frame", 2, 0), 0);
    ck_assert_int_eq(run_to_pause(played), GPU_JOB_DONE);
    ck_assert_float_eq(played_float(played, "frame", 2, 0), 3);
    ck_assert_float_eq(played_float(played, "frame", 3, 0), _i ? 0 : 4);
}
END_TEST

static const struct {
    const char *setup, *state;
    bool can_flush;
} flushes[] = {
    {"pass colour=frame", "set depth=less stencil=equal", true},
    {"pass colour=frame", "set depth-write=on", false},
    {"pass colour=frame", "set stencil-fail=zero", false},
    {"pass colour=frame", "set stencil-fail=zero stencil-write-mask=0", true},
    {"image z depth32 4x1\npass colour=frame depth=z", "set depth-write=on", true},
};

START_TEST(depth_or_stencil_without_memory_forbids_a_flush)
{
    g_autoptr(GString) canvas = row_of_triangles(flushes[_i].setup, flushes[_i].state);
    g_autoptr(Played) played = start_with_heap(canvas, 1);
    ck_assert_int_eq(run_to_pause(played), GPU_JOB_HEAP_FULL);
    ck_assert_int_eq(gpu_render_can_flush(played->job), flushes[_i].can_flush);
}
END_TEST

static void note_zeros(void *context, uint64_t address, size_t size, const uint8_t *bytes)
{
    *(bool *)context |= address == 0x1000009000 && size >= sizeof(uint32_t) && bytes[0] == 0;
}

START_TEST(an_unmapped_stream_is_an_input_of_zeros)
{
    g_autoptr(GString) canvas =
        row_of_triangles("pass colour=frame", "render vdm-stream=0x1000009000");
    g_autoptr(Played) played = played_new(canvas->str);
    played->script->options.track_footprint = true;
    played_run(played);
    bool seen = false;
    gpu_job_visit_footprint(played->job, GPU_USE_INPUT, note_zeros, &seen);
    ck_assert(seen);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, partial_renders_change_no_pixel_and_no_query, 0, 6);
    tcase_add_test(tests, partial_renders_run_their_own_programs);
    tcase_add_test(tests, depth_that_the_pass_does_not_store_is_kept_between_parts);
    tcase_add_loop_test(tests, a_full_heap_waits_for_growth_or_truncation, 0, 2);
    tcase_add_loop_test(tests, depth_or_stencil_without_memory_forbids_a_flush, 0,
                        G_N_ELEMENTS(flushes));
    tcase_add_test(tests, an_unmapped_stream_is_an_input_of_zeros);
}
