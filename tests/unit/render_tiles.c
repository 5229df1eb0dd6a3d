/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Depth, stencil, discard, tile memory, and how tiles begin and end. */
#include "lib/canvas.h"
#include "lib/suite.h"

#define WITH_DEPTH "image frame r32f 3x1\nimage z depth32 3x1 f32 0.25 0.5 0.75\n"
#define LOADS_DEPTH WITH_DEPTH "pass colour=frame depth=z load=depth"

static const char *const comparisons[] = {"never",   "less",      "equal",         "less-equal",
                                          "greater", "not-equal", "greater-equal", "always"};
/* Of the middle value against a lesser, an equal and a greater one. */
static const char *const outcomes[] = {"000", "001", "010", "011", "100", "101", "110", "111"};

START_TEST(depth_is_compared_and_written)
{
    const char *passes = outcomes[_i / 2];
    const bool writes = _i % 2;
    g_autoptr(GString) canvas = canvas_new(LOADS_DEPTH);
    canvas_add(canvas, "set depth=%s depth-write=%s", comparisons[_i / 2], writes ? "on" : "off");
    canvas_rectangle(canvas, 0, 0, 3, 1, 0.5, 1);
    for (int x = 0; x < 3; x++) {
        canvas_add(canvas, "expect z pixel=%d,0 f32 %g", x,
                   writes && passes[x] == '1' ? 0.5 : 0.25 * (x + 1));
    }
    assert_frame(canvas, passes);
}
END_TEST

START_TEST(stencil_is_compared_through_its_mask)
{
    g_autoptr(GString) canvas =
        canvas_new("image frame r32f 3x1\nimage s stencil8 3x1 hex f4 15 06\n"
                   "pass colour=frame stencil=s load=stencil");
    canvas_add(canvas, "set stencil=%s stencil-reference=0x25 stencil-read-mask=15",
               comparisons[_i]);
    canvas_rectangle(canvas, 0, 0, 3, 1, 0, 1);
    assert_frame(canvas, outcomes[_i]);
}
END_TEST

static const struct {
    const char *action;
    uint8_t results[3];
} actions[] = {
    {"keep", {0, 0x80, 0xff}},        {"zero", {0, 0, 0}},
    {"replace", {7, 7, 7}},           {"increment", {1, 0x81, 0xff}},
    {"decrement", {0, 0x7f, 0xfe}},   {"invert", {0xff, 0x7f, 0}},
    {"increment-wrap", {1, 0x81, 0}}, {"decrement-wrap", {0xff, 0x7f, 0xfe}},
};

START_TEST(stencil_actions_follow_each_outcome)
{
    static const char *const fields[] = {"pass", "depth-fail", "fail"};
    static const char *const causes[] = {"stencil=always depth=always",
                                         "stencil=always depth=never", "stencil=never depth=never"};
    static const uint8_t before[] = {0, 0x80, 0xff};
    for (int field = 0; field < 3; field++) {
        const uint8_t mask = field == 1 ? 0x3c : 0xff;
        g_autoptr(GString) canvas =
            canvas_new("image s stencil8 3x3 u8 3*0 3*0x80 3*0xff\npass stencil=s load=stencil");
        canvas_add(canvas, "set stencil-%s=%s stencil-reference=7 stencil-write-mask=%u",
                   fields[field], actions[_i].action, mask);
        for (int x = 0; x < 3; x++) {
            canvas_add(canvas, "set %s", causes[x]);
            canvas_rectangle(canvas, x, 0, x + 1, 3, 0, 0);
            for (int y = 0; y < 3; y++) {
                const uint8_t changed = (actions[_i].results[y] & mask) | (before[y] & ~mask);
                canvas_add(canvas, "expect s pixel=%d,%d u8 %u", x, y,
                           x == field ? changed : before[y]);
            }
        }
        canvas_check(canvas);
    }
}
END_TEST

START_TEST(each_side_has_its_own_tests)
{
    g_autoptr(GString) canvas = canvas_new("image frame r32f 3x1\nimage s stencil8 3x1\n"
                                           "pass colour=frame stencil=s clear-stencil=9");
    canvas_add(canvas,
               "set stencil-pass=increment,replace stencil-reference=1,2 colour-output=off\n"
               "expect s u8 2 10 9");
    canvas_rectangle(canvas, 0, 0, 1, 1, 0, 1);
    canvas_rectangle(canvas, 2, 0, 1, 1, 0, 1);
    assert_frame(canvas, "000");
}
END_TEST

static const char *const sizes[] = {"5x3", "33x70", "200x130"};

START_TEST(depth_and_stencil_survive_a_load_and_store)
{
    g_autoptr(GString) canvas = canvas_new("image z %s %s samples=%d\nimage s stencil8 %s "
                                           "samples=%d\npass depth=z stencil=s load=depth,stencil",
                                           _i % 2 ? "depth16" : "depth32", sizes[_i / 2],
                                           1 << _i / 2, sizes[_i / 2], 1 << _i / 2);
    canvas_rectangle(canvas, 0, 0, 1, 1, 0, 0);
    g_autoptr(Played) played = played_new(canvas->str);
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    const struct surface *surfaces[] = {played_image(played, "z"), played_image(played, "s")};
    g_autoptr(GByteArray) before = g_byte_array_new();
    for (int i = 0; i < 2; i++) {
        for (uint64_t at = 0; at < surface_size(surfaces[i]); at += 4) {
            const uint32_t word = g_rand_int(random);
            space_write(played->script->space, surfaces[i]->image.address + at, &word, 4);
            g_byte_array_append(before, (const uint8_t *)&word, 4);
        }
    }
    played_run(played);
    ck_assert_int_eq(played->state, GPU_JOB_DONE);
    const uint8_t *expected = before->data;
    for (int i = 0; i < 2; i++) {
        for (uint64_t at = 0; at < surface_size(surfaces[i]); at += 4, expected += 4) {
            ck_assert_uint_eq(played_word(played, surfaces[i]->image.address + at),
                              load_le(expected, 4));
        }
    }
}
END_TEST

START_TEST(sixteen_bit_depth_is_rounded_before_the_test)
{
    g_autoptr(GString) canvas = canvas_new(
        "image frame r32f 2x1\nimage z depth16 2x1\npass colour=frame depth=z clear-depth=0.25");
    canvas_add(canvas, "set depth=equal\nexpect z u16 16384 49151");
    canvas_rectangle(canvas, 0, 0, 1, 1, 0.250001, 1);
    canvas_add(canvas, "set depth=greater depth-write=on");
    canvas_rectangle(canvas, 1, 0, 2, 1, 0.75, 2);
    assert_frame(canvas, "12");
}
END_TEST

static const char *const biases[][2] = {
    {"depth-bias=1048576", "0.375 0.75"},   /* 2^20 units of 2^-23 */
    {"depth-bias=0,-0.5", "0.0625 0.4375"}, /* the slope is 0.375 */
    {"depth-bias=0,8,0.125", "0.375 0.75"},
    {"depth-bias=0,1.5 depth-clamp=on", "0.8125 1"},
};

START_TEST(depth_is_biased_and_clamped)
{
    g_autoptr(GString) canvas = canvas_new("image z depth32 2x1\npass depth=z");
    canvas_add(canvas, "set depth-write=on depth-clip=off %s\nexpect z tolerance=1e-7 f32 %s",
               biases[_i][0], biases[_i][1]);
    canvas_draw(canvas, "triangles count=3",
                "0 0 0.0625 1 0 0 0 0  4 0 1.5625 1 0 0 0 0  0 4 0.0625 1 0 0 0 0");
    canvas_check(canvas);
}
END_TEST

#define TEST_NOW(instruction) \
    "mov r7, 0xfff\nmov e0, r7\ntile.open 1\n" instruction " e0\ntile.close 1\n"
#define STORE_TAG "coefficient r0..r2, 1\ntile.store 0, r2\n"
#define DISCARD_COLUMN_2 \
    "getsr r0, pixel_x\nicmp.eq p0, r0, 2\nif p0\nmov r7, 0xff0\nmov e0, r7\ncoverage e0\npop 1\n"

static const char *const discards[][3] = {
    {DISCARD_COLUMN_2 TEST_NOW("coverage") STORE_TAG, "010", "0.25 0.375 0.75"},
    /* A coverage instruction outside the fence tests nothing. */
    {"mov r7, 0xfff\nmov e0, r7\ncoverage e0\n" DISCARD_COLUMN_2 TEST_NOW("coverage") STORE_TAG,
     "010", "0.25 0.375 0.75"},
    {TEST_NOW("coverage") DISCARD_COLUMN_2 STORE_TAG, "010", "0.25 0.375 0.375"},
    {DISCARD_COLUMN_2 STORE_TAG, "010", "0.25 0.375 0.75"},
    {DISCARD_COLUMN_2, "000", "0.25 0.375 0.75"},
    {"mov r6, 0.625\nmov e1, r6\n" TEST_NOW("output.depth") STORE_TAG, "001", "0.25 0.5 0.625"},
};

START_TEST(a_program_can_discard_and_write_depth)
{
    g_autoptr(GString) canvas = canvas_new(LOADS_DEPTH);
    canvas_add(canvas,
               "program late {\n%sstop\n}\nfragment late inputs=flat\n"
               "set depth=less depth-write=on pass-kind=discard",
               discards[_i][0]);
    canvas_rectangle(canvas, 0, 0, 3, 1, 0.375, 1);
    canvas_add(canvas, "expect z f32 %s", discards[_i][2]);
    assert_frame(canvas, discards[_i][1]);
}
END_TEST

START_TEST(helpers_and_discarded_fragments_store_nothing)
{
    g_autoptr(GString) canvas = canvas_new("image frame r32f 8x8\npass colour=frame");
    canvas_add(canvas, "buffer total size=4\nprogram tally {\n" DISCARD_COLUMN_2
                       "mov r1, 1\natomic.add [u4], r1\nstop\n}\nfragment tally buffers=total\n"
                       "expect total u32 6\nexpect covered=6");
    canvas_rectangle(canvas, 1, 1, 4, 4, 0, 0);
    canvas_check(canvas);
}
END_TEST

/* word = 3 * word + tag depends on the order of all fragments of a pixel. */
START_TEST(blending_sees_fragments_in_order)
{
    enum {
        SIDE = 40,
        BOXES = 500
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) vertices = g_string_new(NULL);
    uint32_t expected[SIDE][SIDE] = {0};
    for (int box = 0; box < BOXES; box++) {
        const int left = g_rand_int_range(random, 0, SIDE - 1),
                  top = g_rand_int_range(random, 0, SIDE - 1);
        const int width = g_rand_int_range(random, 1, 3 + 10 * _i),
                  height = g_rand_int_range(random, 1, 6);
        const int right = MIN(left + width, SIDE), bottom = MIN(top + height, SIDE);
        for (const char *corner = "012123"; *corner; corner++) {
            g_string_append_printf(vertices, "%d %d 0 1 %d 0 0 0 ", *corner & 1 ? right : left,
                                   *corner & 2 ? bottom : top, box);
        }
        for (int y = top; y < bottom; y++) {
            for (int x = left; x < right; x++) {
                expected[y][x] = 3 * expected[y][x] + box;
            }
        }
    }
    g_autoptr(GString) canvas = canvas_new("image frame r32ui 40x40\npass colour=frame");
    canvas_add(canvas, "program blend {\ncoefficient r0..r2, 1\nf2u r2, r2\ntile.load r3, 0\n"
                       "imad r3, r3, 3, r2\ntile.store 0, r3\nstop\n}\nfragment blend inputs=flat");
    canvas_draw(canvas, "triangles count=3000", "%s", vertices->str);
    g_autoptr(Played) played = canvas_play(canvas);
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        ck_assert_uint_eq(played_pixel(played, "frame", pixel % SIDE, pixel / SIDE),
                          expected[pixel / SIDE][pixel % SIDE]);
    }
}
END_TEST

START_TEST(occlusion_queries_count_samples_that_pass)
{
    g_autoptr(GString) canvas = canvas_new("buffer results u64 100 0 0\nimage frame r32f 70x70\n"
                                           "pass colour=frame occlusion=results clear-depth=0.5");
    canvas_add(canvas, "set depth=less occlusion=count\nexpect results u64 2706 1 0");
    canvas_rectangle(canvas, 5, 5, 57, 55, 0.25, 0);
    canvas_rectangle(canvas, 0, 0, 2, 3, 0.25, 0);
    canvas_add(canvas, "set occlusion=boolean occlusion-index=1");
    canvas_rectangle(canvas, 0, 0, 9, 9, 0.25, 0);
    canvas_add(canvas, "set occlusion-index=2");
    canvas_rectangle(canvas, 0, 0, 9, 9, 0.75, 0);
    canvas_check(canvas);
}
END_TEST

/* Four samples lie at x = 6, 14, 2 and 10 sixteenths; two at 12 and 4. */
static const char *const coverages[][4] = {
    {"4", "", "getsr r0, coverage\ntile.store 0, r0", "u32 5 0 5 0"},
    {"2", "", "getsr r0, coverage\ntile.store 0, r0", "u32 0 2"},
    {"4", "multisample=off", "getsr r0, coverage\ntile.store 0, r0", "u32 4*15"},
    {"4", "",
     "mov r0, 9\nmov r1, 6\ntile.store 0, r0, samples=r1.l\nmov r1, 4\n"
     "tile.load r2, 0, samples=r1.l\niadd r2, r2, 1\nmov r1, 1\ntile.store 0, r2, samples=r1.l",
     "u32 10 0 9 0"},
    {"4", "", "getsr r0, coverage\nposition.centroid r0, r0\niterate r0, 1, r0\ntile.store 0, r0",
     "f32 0.375 0 0.375 0"},
    {"4", "", "mov r0, 3\nposition.sample r0, r0\niterate r0, 1, r0\ntile.store 0, r0",
     "f32 0.625 0 0.625 0"},
};

START_TEST(samples_are_covered_one_by_one)
{
    g_autoptr(GString) canvas =
        canvas_new("image frame r32ui 40x40 samples=%s\npass colour=frame", coverages[_i][0]);
    canvas_add(canvas,
               "set %s\nprogram look {\n%s\nstop\n}\nfragment look inputs=linear\n"
               "expect frame pixel=0,33 %s",
               coverages[_i][1], coverages[_i][2], coverages[_i][3]);
    canvas_draw(
        canvas, "triangles count=3",
        "0.5625 0 0 1 0.5625 0 0 0  0.5625 64 0 1 0.5625 0 0 0  -63.4375 0 0 1 -63.4375 0 0 0");
    canvas_check(canvas);
}
END_TEST

START_TEST(a_vertex_chooses_its_layer)
{
    g_autoptr(GString) canvas = canvas_new("image frame r32f 1x1 layers=3 f32 1 2 3\n"
                                           "image z depth32 1x1 layers=3\n"
                                           "pass colour=frame depth=z load=colour");
    canvas_add(canvas, "buffer v f32 0.5 0.5 0.25 1 7 0 0 u32 1\nset depth-write=on\n"
                       "vertex forward buffers=v varyings=3 layer=on\ndraw points count=1");
    for (int layer = 0; layer < 3; layer++) {
        canvas_add(canvas,
                   "expect frame pixel=0,0 layer=%d f32 %d\nexpect z pixel=0,0 layer=%d f32 %g",
                   layer, layer == 1 ? 7 : layer + 1, layer, layer == 1 ? 0.25 : 1);
    }
    canvas_check(canvas);
}
END_TEST

static const int tiles[][2] = {{32, 32}, {32, 16}, {16, 16}};

START_TEST(the_background_runs_for_every_pixel)
{
    g_autoptr(GString) canvas =
        canvas_new("image frame r32ui 70x37 layout=linear\npass colour=frame");
    canvas_add(canvas,
               "program where {\ngetsr r0, pixel_x\ngetsr r1, pixel_y\nimad r0, r1, 100, r0\n"
               "tile.store 0, r0\nstop\n}\nbackground where\n"
               "program out {\ngetsr r0, tile_x\ngetsr r1, tile_y\nimad r0, r0, %1$d, 0\n"
               "imad r1, r1, %2$d, 0\nmov e0, r0\nmov e1, r1\nblock_store e0, contents=3\nstop\n}\n"
               "end-of-tile out images=frame\nrender tile-width=%1$d tile-height=%2$d",
               tiles[_i][0], tiles[_i][1]);
    canvas_rectangle(canvas, 65, 20, 66, 21, 0, 0);
    g_autoptr(Played) played = canvas_play(canvas);
    for (uint32_t y = 0; y < 37; y++) {
        for (uint32_t x = 0; x < 70; x++) {
            ck_assert_uint_eq(played_pixel(played, "frame", x, y),
                              x == 65 && y == 20 ? 0 : 100 * y + x);
        }
        /* The padding of the row. */
        ck_assert_uint_eq(played_pixel(played, "frame", 70, y), 0);
    }
}
END_TEST

START_TEST(empty_tiles_can_be_left_alone)
{
    g_autoptr(GString) canvas =
        canvas_new("image frame r32f 96x96 f32 9216*5\npass colour=frame clear=1,0,0,0");
    canvas_add(canvas,
               "render process-empty-tiles=%d\nexpect frame pixel=40,30 f32 1\n"
               "expect frame pixel=60,60 f32 %d\nexpect frame pixel=90,0 f32 %d",
               _i, _i ? 1 : 5, _i ? 1 : 5);
    canvas_draw(canvas, "triangles count=3", "0 0 0 1 2 0 0 0  60 0 0 1 2 0 0 0  0 60 0 1 2 0 0 0");
    canvas_check(canvas);
}
END_TEST

START_TEST(attachments_are_cleared_and_loaded_in_their_formats)
{
    g_autoptr(GString) canvas =
        canvas_new("image a bgra8 1x1 hex 01020304\nimage b rgba16f 1x1 f16 1 2 3 4\n"
                   "image c rgb10a2 1x1 u32 0x12345678\nimage d rgba32f 1x1 f32 5 6 7 8\n"
                   "pass colour=a,b,c,d %s",
                   _i ? "load=colour" : "clear=1,0.5,0,1");
    canvas_rectangle(canvas, 0, 0, 0, 0, 0, 0);
    canvas_add(
        canvas, "%s",
        _i ? "expect a hex 01020304\nexpect b f16 1..4\nexpect c u32 0x12345678\nexpect d f32 5..8"
           : "expect a u8 0 128 255 255\nexpect b f16 1 0.5 0 1\nexpect c u32 0xc00803ff\n"
             "expect d f32 1 0.5 0 1");
    canvas_check(canvas);
}
END_TEST

static const char *const conversions[][4] = {
    {"rgba16f", "rgb565", "1", "u16 0x041f"},
    {"rgba32f", "rgba16", "3", "u16 65535 32768 0 65535"},
    {"rgba8", "rg8", "7", "u8 255 128"},
};

START_TEST(a_block_store_converts_the_tile)
{
    g_autoptr(GString) canvas = canvas_new("image tile %s 1x1\nimage out %s 1x1\n"
                                           "pass colour=tile clear=1,0.5,0,1",
                                           conversions[_i][0], conversions[_i][1]);
    canvas_add(canvas,
               "program store {\nblock_store e0, contents=%s\nstop\n}\n"
               "end-of-tile store images=out\nexpect out %s",
               conversions[_i][2], conversions[_i][3]);
    canvas_rectangle(canvas, 0, 0, 0, 0, 0, 0);
    canvas_check(canvas);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, depth_is_compared_and_written, 0, 2 * G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, stencil_is_compared_through_its_mask, 0, G_N_ELEMENTS(comparisons));
    tcase_add_loop_test(tests, stencil_actions_follow_each_outcome, 0, G_N_ELEMENTS(actions));
    tcase_add_test(tests, each_side_has_its_own_tests);
    tcase_add_loop_test(tests, depth_and_stencil_survive_a_load_and_store, 0,
                        2 * G_N_ELEMENTS(sizes));
    tcase_add_test(tests, sixteen_bit_depth_is_rounded_before_the_test);
    tcase_add_loop_test(tests, depth_is_biased_and_clamped, 0, G_N_ELEMENTS(biases));
    tcase_add_loop_test(tests, a_program_can_discard_and_write_depth, 0, G_N_ELEMENTS(discards));
    tcase_add_test(tests, helpers_and_discarded_fragments_store_nothing);
    tcase_add_loop_test(tests, blending_sees_fragments_in_order, 0, 3);
    tcase_add_test(tests, occlusion_queries_count_samples_that_pass);
    tcase_add_loop_test(tests, samples_are_covered_one_by_one, 0, G_N_ELEMENTS(coverages));
    tcase_add_test(tests, a_vertex_chooses_its_layer);
    tcase_add_loop_test(tests, the_background_runs_for_every_pixel, 0, G_N_ELEMENTS(tiles));
    tcase_add_loop_test(tests, empty_tiles_can_be_left_alone, 0, 2);
    tcase_add_loop_test(tests, attachments_are_cleared_and_loaded_in_their_formats, 0, 2);
    tcase_add_loop_test(tests, a_block_store_converts_the_tile, 0, G_N_ELEMENTS(conversions));
}
