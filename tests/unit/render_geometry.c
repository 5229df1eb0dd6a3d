/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From vertices to covered pixels and varyings. */
#include "lib/canvas.h"
#include "lib/suite.h"

#include <math.h>

#define COUNTS(size) "image frame r32ui " size "\npass colour=frame"
#define TAGS(size) "image frame r32f " size "\npass colour=frame"
#define REST " 0.5 1 0 0 0 0 "

/* The fill rule as a nudge: a sample counts if a point just right of it, and less below, is inside.
 */
static bool is_inside(const int64_t x[3], const int64_t y[3], int64_t px, int64_t py)
{
    int signs = 0;
    for (int i = 0; i < 3; i++) {
        const int64_t dx = x[(i + 1) % 3] - x[i], dy = y[(i + 1) % 3] - y[i];
        const int64_t value = dx * (py - y[i]) - dy * (px - x[i]);
        const int64_t nudged = value ? value : (dy ? -dy : dx);
        signs += (nudged > 0) - (nudged < 0);
    }
    return abs(signs) == 3;
}

/* Half pixels make many ties; the widest range reaches towards the guard band. */
static const struct {
    int32_t unit, reach;
} spreads[] = {{128, 200}, {1, 25000}, {128, 12}, {1, 7000000}};

START_TEST(coverage_follows_the_fill_rule)
{
    enum {
        WIDTH = 75,
        HEIGHT = 45,
        TRIANGLES = 60
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) vertices = g_string_new(NULL);
    uint32_t expected[HEIGHT][WIDTH] = {0};
    for (int triangle = 0; triangle < TRIANGLES; triangle++) {
        const int32_t unit = spreads[_i / 2].unit, reach = spreads[_i / 2].reach;
        const int64_t left = 256 * g_rand_int_range(random, 0, WIDTH);
        const int64_t top = 256 * g_rand_int_range(random, 0, HEIGHT);
        int64_t x[3], y[3];
        for (int i = 0; i < 3; i++) {
            x[i] = left + unit * g_rand_int_range(random, -reach, reach);
            y[i] = top + unit * g_rand_int_range(random, -reach, reach);
            g_string_append_printf(vertices, "%.8f %.8f" REST, (double)x[i] / 256,
                                   (double)y[i] / 256);
        }
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            const int column = pixel % WIDTH, row = pixel / WIDTH;
            expected[row][column] += is_inside(x, y, column * 256 + 128, row * 256 + 128);
        }
    }
    g_autoptr(GString) canvas = canvas_new("image frame r32ui %dx%d layout=%s\npass colour=frame",
                                           WIDTH, HEIGHT, _i % 2 ? "linear" : "tiled");
    canvas_add(canvas, "fragment count");
    canvas_draw(canvas, "triangles count=180", "%s", vertices->str);
    g_autoptr(Played) played = canvas_play(canvas);
    uint64_t covered = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const int column = pixel % WIDTH, row = pixel / WIDTH;
        ck_assert_uint_eq(played_pixel(played, "frame", column, row), expected[row][column]);
        covered += expected[row][column] > 0;
    }
    ck_assert_uint_gt(covered, 100);
    ck_assert_uint_eq(gpu_render_counts(played->job).covered_pixels, covered);
}
END_TEST

START_TEST(a_vertex_snaps_upwards_at_a_tie)
{
    static const char *const edges[] = {"0.501953125", "0.5019"}; /* 128.5 and 128.49 subpixels */
    g_autoptr(GString) canvas = canvas_new(COUNTS("2x1"));
    canvas_add(canvas, "fragment count");
    canvas_draw(canvas, "triangles count=3", "%s -4" REST "%s 4" REST "8 0" REST, edges[_i],
                edges[_i]);
    assert_frame(canvas, _i == 0 ? "01" : "11");
}
END_TEST

START_TEST(a_fan_that_is_clipped_has_no_cracks_or_overlaps)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) vertices = g_string_new("20.3 11.7" REST);
    for (int spoke = 0; spoke <= 16; spoke++) {
        const double angle = (spoke % 16 + (spoke % 16 ? g_rand_double(random) / 2 : 0)) * G_PI / 8;
        const double radius = spoke % 2 ? 1e6 : 1e5;
        g_string_append_printf(vertices, "%.9g %.9g" REST, radius * cos(angle),
                               radius * sin(angle));
    }
    g_autoptr(GString) canvas = canvas_new(COUNTS("64x64"));
    canvas_add(canvas, "fragment count\nexpect frame u32 4096*1");
    canvas_draw(canvas, "triangle-fan count=18", "%s", vertices->str);
    canvas_check(canvas);
}
END_TEST

START_TEST(depth_clipping_keeps_zero_to_w)
{
    g_autoptr(GString) canvas = canvas_new(TAGS("8x3"));
    canvas_add(canvas, "set depth-clip=%s", _i ? "on" : "off");
    canvas_draw(canvas, "triangle-strip count=4",
                "0 0 -0.5 1 7 0 0 0  8 0 1.5 1 8 0 0 0  0 1 -0.5 1 7 0 0 0  8 1 1.5 1 9 0 0 0");
    canvas_rectangle(canvas, 0, 1, 8, 2, 0, 1);
    canvas_rectangle(canvas, 0, 2, 8, 3, 1, 2);
    /* The flat value of a clipped triangle still comes from its first vertex. */
    assert_frame(canvas, _i ? "00778800 11111111 22222222" : "77778888 11111111 22222222");
}
END_TEST

/* A floor from in front of the eye to behind it: y = 4 / w, and the varying is w. */
START_TEST(a_triangle_may_reach_behind_the_eye)
{
    g_autoptr(GString) canvas = canvas_new("image frame rgba32f 4x16\npass colour=frame");
    canvas_add(canvas, "fragment copy inputs=4*perspective");
    canvas_draw(canvas, "triangles count=3",
                "-100 4 1 2 2 0 0 0  100 4 1 2 2 0 0 0  0 4 -1 -2 -2 0 0 0");
    g_autoptr(Played) played = canvas_play(canvas);
    for (uint32_t y = 0; y < 16; y++) {
        ck_assert_float_eq_tol(played_float(played, "frame", 1, y), y < 2 ? 0 : 4 / (y + 0.5),
                               1e-3);
    }
}
END_TEST

START_TEST(a_position_that_is_not_finite_draws_nothing)
{
    g_autoptr(GString) canvas = canvas_new(TAGS("2x1"));
    canvas_draw(canvas, "triangles count=3", "%s 1 0 0 0  9 0 0 1 1 0 0 0  0 9 0 1 1 0 0 0",
                (const char *[]){"nan 0 0 1", "0 -inf 0 1", "0 0 0 nan"}[_i]);
    assert_frame(canvas, "00");
}
END_TEST

static const char *const cullings[][2] = {
    {"cull=none", "21"},          {"cull=back", "01"}, {"cull=front", "20"},
    {"cull=back front=cw", "10"}, {"cull=both", "00"}, {"rasterise=off", "00"},
};

START_TEST(culling_goes_by_the_winding)
{
    g_autoptr(GString) canvas = canvas_new(COUNTS("2x1"));
    canvas_add(canvas,
               "program side {\ngetsr r0, facing\niadd r0, r0, 1\ntile.store 0, r0\nstop\n}\n"
               "fragment side\nset %s",
               cullings[_i][0]);
    canvas_rectangle(canvas, 0, 0, 1, 1, 0, 0);
    canvas_rectangle(canvas, 2, 0, 1, 1, 0, 0);
    assert_frame(canvas, cullings[_i][1]);
}
END_TEST

START_TEST(each_draw_has_its_own_scissor_and_viewport)
{
    g_autoptr(GString) canvas = canvas_new(TAGS("6x4"));
    canvas_add(canvas, "set scissor=1,1,2,2");
    canvas_rectangle(canvas, -9, -9, 9, 9, 0, 1);
    canvas_add(canvas, "set scissor=4,0,9,3 viewport=3,0,2,4");
    canvas_rectangle(canvas, -1, 0, 1, 1, 0, 2);
    assert_frame(canvas, "000020 011020 011000 000000");
}
END_TEST

/* Two rows of five vertices; a triangle's tag is the number of its provoking vertex. */
#define LADDER                                                                             \
    "0 0 0 1 0 0 0 0  0 1 0 1 1 0 0 0  2 0 0 1 2 0 0 0  2 1 0 1 3 0 0 0  4 0 0 1 4 0 0 0 " \
    "4 1 0 1 5 0 0 0  6 0 0 1 6 0 0 0  6 1 0 1 7 0 0 0  8 0 0 1 8 0 0 0  8 1 0 1 9 0 0 0"

static const char *const assemblies[][3] = {
    {"set provoking=first", "triangle-strip count=10", "01234567"},
    {"set provoking=last", "triangle-strip count=10", "23456789"},
    {"", "triangle-strip count=5 first=4", "00004560"},
    {"set cull=none", "triangles count=8 first=2", "00200500"},
    {"buffer i u8 2 3 4 7 9 8", "triangles indices=i", "00200007"},
    {"buffer i u16 2 3 4 7 9 8", "triangles indices=i", "00200007"},
    {"buffer i u32 8 9 10", "triangles indices=i first=-4", "00004000"},
    {"buffer i u16 2 3 4 5 99 6 7 8", "triangle-strip indices=i restart=99", "00230060"},
    {"buffer i u8 2 3 9 4 5 6", "triangles indices=i restart=9", "00004000"},
    {"buffer i u32 3 2", "triangles indices=i count=3", "03000000"},
    {"buffer i u8 2 3 5 4\nset provoking=last", "triangle-fan indices=i", "00540000"},
    {"buffer i u8 2 3 5 4\nset provoking=first", "triangle-fan indices=i", "00220000"},
    {"buffer a u32 4 1 4 0", "triangle-strip indirect=a", "00004500"},
    {"buffer i u16 9 0 1 2\nbuffer a u32 3 1 1 6 0", "triangles indices=i indirect=a", "00000060"},
    {"", "triangles count=9 instances=0", "00000000"},
};

START_TEST(primitives_are_assembled_from_their_vertices)
{
    g_autoptr(GString) canvas = canvas_new(TAGS("8x1"));
    canvas_add(canvas, "set cull=back\n%s", assemblies[_i][0]);
    canvas_draw(canvas, assemblies[_i][1], LADDER);
    assert_frame(canvas, assemblies[_i][2]);
}
END_TEST

#define PLACE_POINT                                                           \
    "u2f r0, r0\nu2f r1, r1\nfadd e0, r0, 0.5\nfadd e1, r1, 0.5\nmov e2, 0\n" \
    "mov r2, 1.0\nmov e3, r2\noutput 0, e0\noutput 1, e1\noutput 2, e2\noutput 3, e3\n"

START_TEST(instances_span_batches_and_number_their_primitives_afresh)
{
    g_autoptr(GString) canvas = canvas_new(COUNTS("100x100"));
    canvas_add(canvas,
               "program grid {\ngetsr r0, vertex\ngetsr r1, instance\n" PLACE_POINT "stop\n}\n"
               "vertex grid\nfragment tag inputs=primitive-id\n"
               "draw points count=99 first=1 instances=100\nexpect covered=9900");
    g_autoptr(Played) played = canvas_play(canvas);
    for (uint32_t pixel = 0; pixel < 100 * 100; pixel++) {
        ck_assert_uint_eq(played_pixel(played, "frame", pixel % 100, pixel / 100),
                          MAX(pixel % 100, 1) - 1);
    }
}
END_TEST

/* The first four were measured on an M4 (ADevWithAnIdea/agx-re, EXP-0123). */
static const char *const lines[][3] = {
    {"lines count=2", "1 2.5" REST "7 2.5" REST, "00000000 00000000 01111110 00000000"},
    {"lines count=2", "1 2" REST "7 2" REST, "00000000 01111110 00000000 00000000"},
    {"lines count=2", "0.5 0.5" REST "7.5 3.5" REST, "11000000 00110000 00001100 00000010"},
    {"lines count=2", "2 2" REST "2 2" REST, "00000000 00000000 00000000 00000000"},
    {"line-strip count=3", "5.5 0.5" REST "1.5 0.5" REST "1.5 3.5" REST,
     "01111100 01000000 01000000 00000000"},
    {"line-loop count=4", "0.5 0.5" REST "3.5 0.5" REST "3.5 3.5" REST "0.5 3.5" REST,
     "11110000 10010000 10010000 11110000"},
    {"lines count=2", "0 0.5 -0.5 1 0 0 0 0 8 0.5 1.5 1 0 0 0 0",
     "00111100 00000000 00000000 00000000"},
};

START_TEST(lines_leave_out_their_last_pixel)
{
    g_autoptr(GString) canvas = canvas_new(COUNTS("8x4"));
    canvas_add(canvas, "fragment count");
    canvas_draw(canvas, lines[_i][0], "%s", lines[_i][1]);
    assert_frame(canvas, lines[_i][2]);
}
END_TEST

/* From the same experiment. */
static const struct {
    const char *size;
    unsigned pixels;
} points[] = {{"0.5", 1}, {"1.9", 1}, {"2.0", 4}, {"2.1", 9}, {"3.5", 9}};

START_TEST(points_have_the_measured_sizes)
{
    g_autoptr(GString) canvas = canvas_new(COUNTS("32x32"));
    canvas_add(canvas,
               "buffer v f32 16.5 16.5 0 1 0 0 0 %s\nfragment count\n"
               "vertex forward buffers=v varyings=3 point-size=on\ndraw points count=1\n"
               "expect covered=%u",
               points[_i].size, points[_i].pixels);
    canvas_check(canvas);
}
END_TEST

START_TEST(point_coordinates_run_from_the_top_left)
{
    g_autoptr(GString) canvas = canvas_new("image frame rg32f 4x4\npass colour=frame");
    canvas_add(canvas,
               "program sprite {\niterate r0, 1\niterate r1, 2\n"
               "tile.store 0, r0\ntile.store 1, r1\nstop\n}\n"
               "buffer v f32 2 2 0 1 0 0 0 4\nfragment sprite inputs=point\n"
               "vertex forward buffers=v varyings=3 point-size=on\ndraw points count=1\n"
               "expect frame pixel=3,0 f32 0.875 0.125\nexpect frame pixel=1,2 f32 0.375 0.625");
    canvas_check(canvas);
}
END_TEST

START_TEST(clip_distances_cut_primitives)
{
    g_autoptr(GString) canvas = canvas_new(TAGS("6x2"));
    canvas_add(canvas,
               "buffer v f32 0 0 0 1 1 0 -2 1  20 0 0 1 1 0 18 1  0 20 0 1 1 0 -2 -19\n"
               "vertex forward buffers=v varyings=2 clip-distances=2\ndraw triangles count=3");
    assert_frame(canvas, "001111 000000");
}
END_TEST

START_TEST(varyings_match_their_definitions)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    static const double x[] = {-10, 150, 3}, y[] = {-7, 2, 140};
    double w[3], value[3], z[3];
    g_autoptr(GString) vertices = g_string_new(NULL);
    for (int i = 0; i < 3; i++) {
        w[i] = g_rand_int_range(random, 4, 64) / 8.0;
        value[i] = g_rand_double(random);
        z[i] = g_rand_double(random);
        g_string_append_printf(vertices, "%g %g %.9g %g %.9g %.9g 0.3 0 ", x[i] * w[i], y[i] * w[i],
                               z[i] * w[i], w[i], value[i], value[i]);
    }
    g_autoptr(GString) canvas = canvas_new("image frame rgba32f 50x50\npass colour=frame");
    canvas_add(canvas,
               "program mixed {\niterate r0, 0\nrcp r0, r0\niterate r1, 1\n"
               "project r1, r1, r0, 1\niterate r2, 2\niterate r3, 3\nproject r3, r3, r0, 3\n"
               "iterate r4, 4\ntile.store 0, r1\ntile.store 1, r2\ntile.store 2, r3\n"
               "tile.store 3, r4\nstop\n}\n"
               "fragment mixed inputs=perspective,linear,perspective,depth");
    canvas_draw(canvas, "triangles count=3", "%s", vertices->str);
    const double area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
    for (int sample = 0; sample < 200; sample++) {
        const int column = g_rand_int_range(random, 0, 50), row = g_rand_int_range(random, 0, 50);
        double divided = 0, divisor = 0, linear = 0, depth = 0;
        for (int i = 0; i < 3; i++) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            const double weight =
                ((x[k] - x[j]) * (row + 0.5 - y[j]) - (y[k] - y[j]) * (column + 0.5 - x[j])) / area;
            divided += weight * value[i] / w[i];
            divisor += weight / w[i];
            linear += weight * value[i];
            depth += weight * z[i];
        }
        canvas_add(canvas, "expect frame pixel=%d,%d tolerance=1e-6 f32 %.9g %.9g 0.3 %.9g", column,
                   row, divided / divisor, linear, depth);
    }
    g_autoptr(Played) played = canvas_play(canvas);
    /* The varying that is the same at all corners is exact. */
    const struct surface_level *level = &played_image(played, "frame")->levels[0];
    for (uint32_t pixel = 0; pixel < 50 * 50; pixel++) {
        ck_assert_uint_eq(
            played_word(played, level_pixel_address(level, pixel % 50, pixel / 50) + 8),
            (union channel){.real = 0.3F}.word);
    }
}
END_TEST

static const char *const readings[][3] = {
    {"inputs=linear", "coefficient r0..r2, 1", "2 3 -10"},
    {"bindings=0x010118", "coefficient r0..r2, 1", "0 16 24"},
    {"inputs=linear", "iterate r2, 1\nddx r0, r2\nddy r1, r2", "2 3 2.5"},
};

START_TEST(programs_read_planes_corners_and_derivatives)
{
    g_autoptr(GString) canvas = canvas_new("image frame rgba32f 8x8\npass colour=frame");
    canvas_add(canvas,
               "program look {\n%s\ntile.store 0, r0\ntile.store 1, r1\ntile.store 2, r2\n"
               "stop\n}\nfragment look %s\nset scissor=2,2,1,1\nexpect frame pixel=2,2 f32 %s",
               readings[_i][1], readings[_i][0], readings[_i][2]);
    canvas_draw(canvas, "triangles count=3",
                "2 2 0 1 0 0 0 0  10 2 0 1 16 0 0 0  2 10 0 1 24 0 0 0");
    canvas_check(canvas);
}
END_TEST

/* The hash is that of a frame from an M4 (niklassheth/agx-re, EXP-M4-58). */
START_TEST(a_quad_has_the_pixels_that_an_m4_gave)
{
    g_autoptr(GString) canvas = canvas_new(
        "image frame bgra8 512x512\npass colour=frame clear=0.01568627,0.01960784,0.05882353,1");
    canvas_add(
        canvas,
        "program tint {\niterate r0, 1\niterate r1, 2\niterate r2, 3\nfmul r1, r1, 0.875\n"
        "fmul r2, r2, 0.75\nmov r3, 1.0\npack.unorm8 r4.l, r0, r1\npack.unorm8 r4.h, r2, r3\n"
        "tile.store 0, r4\nstop\n}\nfragment tint inputs=3*perspective\nset viewport=0,0,512,512\n"
        "expect frame sha256=91f16197884097e8f90cfc30ff6b3caa85825a64fe7abc55986bff14dc8e5fcf");
    canvas_draw(canvas, "triangle-fan count=4",
                "-0.75 -0.5 0.5 1 0.05 0.2 0.375 0  0.75 -0.5 0.5 1 0.95 0.2 0.375 0 "
                "0.75 0.5 0.5 1 0.95 0.8 0.375 0  -0.75 0.5 0.5 1 0.05 0.8 0.375 0");
    canvas_check(canvas);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, coverage_follows_the_fill_rule, 0, 2 * G_N_ELEMENTS(spreads));
    tcase_add_loop_test(tests, a_vertex_snaps_upwards_at_a_tie, 0, 2);
    tcase_add_loop_test(tests, a_fan_that_is_clipped_has_no_cracks_or_overlaps, 0, 4);
    tcase_add_loop_test(tests, depth_clipping_keeps_zero_to_w, 0, 2);
    tcase_add_test(tests, a_triangle_may_reach_behind_the_eye);
    tcase_add_loop_test(tests, a_position_that_is_not_finite_draws_nothing, 0, 3);
    tcase_add_loop_test(tests, culling_goes_by_the_winding, 0, G_N_ELEMENTS(cullings));
    tcase_add_test(tests, each_draw_has_its_own_scissor_and_viewport);
    tcase_add_loop_test(tests, primitives_are_assembled_from_their_vertices, 0,
                        G_N_ELEMENTS(assemblies));
    tcase_add_test(tests, instances_span_batches_and_number_their_primitives_afresh);
    tcase_add_loop_test(tests, lines_leave_out_their_last_pixel, 0, G_N_ELEMENTS(lines));
    tcase_add_loop_test(tests, points_have_the_measured_sizes, 0, G_N_ELEMENTS(points));
    tcase_add_test(tests, point_coordinates_run_from_the_top_left);
    tcase_add_test(tests, clip_distances_cut_primitives);
    tcase_add_loop_test(tests, varyings_match_their_definitions, 0, 4);
    tcase_add_loop_test(tests, programs_read_planes_corners_and_derivatives, 0,
                        G_N_ELEMENTS(readings));
    tcase_add_test(tests, a_quad_has_the_pixels_that_an_m4_gave);
}
