/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the window would show, without a display. */
#include "view/paint.h"
#include "lib/suite.h"
#include "view/pen.h"

enum {
    MAGENTA = 0xff00ff
};

/* Fontconfig's cache holds offsets, not pointers, so LeakSanitizer takes it for lost. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libfontconfig";
}

static void use_no_fonts(void)
{
    g_autofree char *path = g_canonicalize_filename("tests/data/no-fonts.conf", NULL);
    ck_assert(g_file_test(path, G_FILE_TEST_EXISTS));
    g_setenv("FONTCONFIG_FILE", path, TRUE);
}

/* The box around the pixels of one colour. */
static cairo_rectangle_int_t find(const struct view_scene *scene, int width, int height,
                                  uint32_t colour)
{
    cairo_surface_t *image = paint_scene(scene, width, height);
    const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
    int left = width;
    int top = height;
    int right = 0;
    int bottom = 0;
    for (int i = 0; i < width * height; i++) {
        if ((pixels[i] & 0xffffff) == colour) {
            left = MIN(left, i % width);
            top = MIN(top, i / width);
            right = MAX(right, i % width + 1);
            bottom = i / width + 1;
        }
    }
    cairo_surface_destroy(image);
    return (cairo_rectangle_int_t){left, top, right - left, bottom - top};
}

static const struct {
    uint32_t frame_width, frame_height;
    int window_width, window_height;
    cairo_rectangle_int_t place;
} layouts[] = {
    {256, 256, PAINT_WIDTH, PAINT_HEIGHT, {88, 24, 512, 512}},
    {1, 1, PAINT_WIDTH, PAINT_HEIGHT, {88, 24, 512, 512}},
    {1920, 1080, PAINT_WIDTH, PAINT_HEIGHT, {24, 100, 640, 360}},
    {16384, 1, PAINT_WIDTH, PAINT_HEIGHT, {24, 279, 640, 1}},
    {2, 16384, PAINT_WIDTH, PAINT_HEIGHT, {343, 24, 1, 512}},
    {300, 200, 628, 1000, {24, 400, 300, 200}},
    {256, 256, PAINT_WIDTH / 2, PAINT_HEIGHT / 2, {44, 12, 256, 256}},
};

START_TEST(a_frame_fills_its_room_and_keeps_its_shape)
{
    use_no_fonts();
    struct fwsim_frame frame = {.width = layouts[_i].frame_width,
                                .height = layouts[_i].frame_height};
    g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)frame.width * frame.height);
    for (size_t i = 0; i < (size_t)frame.width * frame.height; i++) {
        pixels[i] = MAGENTA; /* with an alpha of 0 */
    }
    frame.pixels = (const uint8_t *)pixels;
    const struct view_scene scene = {.frame = &frame, .clock = ""};
    const cairo_rectangle_int_t place =
        find(&scene, layouts[_i].window_width, layouts[_i].window_height, MAGENTA);
    ck_assert_mem_eq(&place, &layouts[_i].place, sizeof(place));

    /* A tiling window manager ignores the minimum size. */
    for (int side = 1; side < 9; side++) {
        cairo_surface_destroy(paint_scene(&scene, side, 9 - side));
    }
}
END_TEST

START_TEST(even_a_little_work_shows_in_its_lane)
{
    use_no_fonts();
    static const enum colour colours[] = {COLOUR_TILER, COLOUR_FRAGMENT, COLOUR_COMPUTE};
    struct view_scene scene = {.clock = ""};
    const cairo_rectangle_int_t idle = find(&scene, PAINT_WIDTH, PAINT_HEIGHT, colours[_i]);
    scene.load[_i][VIEW_HISTORY - 1] = 0.001F;
    const cairo_rectangle_int_t busy = find(&scene, PAINT_WIDTH, PAINT_HEIGHT, colours[_i]);
    ck_assert_int_lt(idle.x + idle.width, PAINT_WIDTH - 100);
    ck_assert_int_gt(busy.x + busy.width, PAINT_WIDTH - 25);
    ck_assert_int_lt(busy.y + busy.height, PAINT_HEIGHT);
}
END_TEST

START_TEST(text_needs_no_font_file)
{
    use_no_fonts();
    const struct view_scene scene = {.clock = "", .frame_rate = 888.8};
    const cairo_rectangle_int_t text = find(&scene, PAINT_WIDTH, PAINT_HEIGHT, COLOUR_TEXT);
    ck_assert_int_gt(text.width, 50);
    ck_assert_int_lt(text.y, 40);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_frame_fills_its_room_and_keeps_its_shape, 0,
                        G_N_ELEMENTS(layouts));
    tcase_add_loop_test(tests, even_a_little_work_shows_in_its_lane, 0, FWSIM_ENGINE_COUNT);
    tcase_add_test(tests, text_needs_no_font_file);
}
