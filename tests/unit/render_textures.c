/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The texture unit, against a plain implementation of the OpenGL rules. */
#include "lib/canvas.h"
#include "lib/suite.h"

#include <math.h>

enum {
    PROBES = 256,
    MAX_LEVELS = 8,
};

static const char *const wraps[] = {"edge",   "repeat",   "mirror",
                                    "border", "gl-clamp", "mirror-once"};
static const char *const filters[] = {"nearest", "linear"};
static const char *const mips[] = {"none", "nearest", "linear"};

struct model {
    int width, height, levels;
    uint8_t *texels[MAX_LEVELS];
    struct sampler sampler;
    int offset[2];
};

/* -1 is the border. */
static int wrap_texel(int texel, int size, enum sampler_wrap mode)
{
    if (mode == WRAP_REPEAT || mode == WRAP_MIRROR) {
        const int period = mode == WRAP_REPEAT ? size : 2 * size;
        texel = (texel % period + period) % period;
        return texel < size ? texel : period - 1 - texel;
    }
    if (mode == WRAP_BORDER || mode == WRAP_GL_CLAMP) {
        return texel >= 0 && texel < size ? texel : -1;
    }
    texel = mode == WRAP_MIRROR_ONCE && texel < 0 ? -1 - texel : texel;
    return CLAMP(texel, 0, size - 1);
}

static double model_level(const struct model *model, int level, bool linear, const double st[2],
                          int channel)
{
    const int sizes[] = {MAX(model->width >> level, 1), MAX(model->height >> level, 1)};
    double sum = 0;
    for (int tap = 0; tap < (linear ? 4 : 1); tap++) {
        double weight = 1;
        int at[2];
        for (int axis = 0; axis < 2; axis++) {
            enum sampler_wrap mode = model->sampler.wrap[axis];
            const double coordinate = mode == WRAP_GL_CLAMP ? CLAMP(st[axis], 0, 1) : st[axis];
            const double position = coordinate * sizes[axis] - (linear ? 0.5 : 0);
            const int second = tap >> axis & 1;
            mode = mode == WRAP_GL_CLAMP && !linear ? WRAP_EDGE : mode;
            at[axis] =
                wrap_texel((int)floor(position) + second + model->offset[axis], sizes[axis], mode);
            weight *= linear ? fabs(position - floor(position) - !second) : 1;
        }
        const bool white = model->sampler.border == BORDER_WHITE ||
                           (model->sampler.border == BORDER_BLACK && channel == 3);
        sum +=
            weight * (at[0] < 0 || at[1] < 0
                          ? white
                          : model->texels[level][4 * (at[1] * sizes[0] + at[0]) + channel] / 255.0);
    }
    return sum;
}

static double model_sample(const struct model *model, const double st[2], double detail,
                           int channel)
{
    const struct sampler *sampler = &model->sampler;
    detail = CLAMP(detail, sampler->min_level, sampler->max_level);
    if (detail <= 0 || sampler->mip == MIP_NONE) {
        return model_level(model, 0, detail <= 0 ? sampler->magnify : sampler->minify, st, channel);
    }
    detail = MIN(detail, model->levels - 1);
    if (sampler->mip == MIP_NEAREST) {
        return model_level(model, (int)ceil(detail + 0.5) - 1, sampler->minify, st, channel);
    }
    const double fraction = detail - floor(detail);
    return (1 - fraction) * model_level(model, (int)floor(detail), sampler->minify, st, channel) +
           fraction * model_level(model, (int)ceil(detail), sampler->minify, st, channel);
}

static void add_texture(GString *canvas, GRand *random, struct model *model)
{
    const bool linear = g_rand_int_range(random, 0, 5) == 0;
    model->width = g_rand_int_range(random, 1, g_rand_boolean(random) ? 150 : 10);
    model->height = g_rand_int_range(random, 1, g_rand_boolean(random) ? 150 : 10);
    const int most = (int)g_bit_storage(MAX(model->width, model->height));
    model->levels = linear ? 1 : g_rand_int_range(random, 1, most + 1);
    g_string_append_printf(canvas, "image t rgba8 %dx%d levels=%d layout=%s hex ", model->width,
                           model->height, model->levels,
                           linear                   ? "linear"
                           : g_rand_boolean(random) ? "tiled"
                                                    : "twiddled");
    for (int level = 0; level < model->levels; level++) {
        const int size = 4 * MAX(model->width >> level, 1) * MAX(model->height >> level, 1);
        model->texels[level] = g_malloc(size);
        for (int i = 0; i < size; i++) {
            model->texels[level][i] = g_rand_int(random);
            g_string_append_printf(canvas, "%02x", model->texels[level][i]);
        }
    }
    struct sampler *sampler = &model->sampler;
    for (int axis = 0; axis < 2; axis++) {
        sampler->wrap[axis] = g_rand_int_range(random, 0, G_N_ELEMENTS(wraps));
        model->offset[axis] = g_rand_boolean(random) ? g_rand_int_range(random, -8, 8) : 0;
    }
    sampler->magnify = g_rand_boolean(random);
    sampler->minify = g_rand_boolean(random);
    sampler->mip = g_rand_int_range(random, 0, G_N_ELEMENTS(mips));
    sampler->border = g_rand_int_range(random, 0, 3);
    sampler->min_level = g_rand_int_range(random, 0, 4) == 0 ? 0.75F : 0;
    sampler->max_level = g_rand_boolean(random) ? 2.25F : 14;
    canvas_add(canvas, "\nsampler s wrap=%s,%s magnify=%s minify=%s mip=%s border=%s levels=%g,%g",
               wraps[sampler->wrap[0]], wraps[sampler->wrap[1]], filters[sampler->magnify],
               filters[sampler->minify], mips[sampler->mip],
               (const char *[]){"transparent", "black", "white"}[sampler->border],
               sampler->min_level, sampler->max_level);
}

/* Pixel x samples with the eight operands in row x of the buffer `operands`. */
static void add_probe(GString *canvas, const char *options)
{
    canvas_add(canvas, "program probe {\ngetsr r0, pixel_x\niadd r0, r0, r0\n"
                       "load r4..r7, [u4 + r0*16]\nload r8..r11, [u4 + r0*16 + 16]");
    for (int i = 0; i < 8; i++) {
        canvas_add(canvas, "mov e%d, r%d", i, 4 + i);
    }
    canvas_add(canvas,
               "sample r12, e0, %s\ntile.store 0, r12\ntile.store 1, r13\ntile.store 2, r14\n"
               "tile.store 3, r15\nstop\n}\nfragment probe textures=t samplers=s buffers=operands",
               options);
    canvas_rectangle(canvas, 0, 0, PROBES, 1, 0, 0);
}

START_TEST(filters_wraps_and_levels_match_the_model)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) canvas = canvas_new("image frame rgba32f %dx1\npass colour=frame", PROBES);
    g_autoptr(GString) operands = g_string_new("buffer operands");
    struct model model = {0};
    add_texture(canvas, random, &model);
    for (int x = 0; x < PROBES; x++) {
        /* Multiples of 1/512 are exact in floats, whatever the size. */
        const double st[] = {g_rand_int_range(random, -1200, 1700) / 512.0,
                             g_rand_int_range(random, -300, 800) / 512.0};
        const int level = g_rand_int_range(random, -16, 48) * 8;
        g_string_append_printf(operands, " f32 %.9f %.9f 0 u16 0 %d u32 4*0", st[0], st[1],
                               level & 0xfff);
        g_string_append_printf(canvas, "expect frame pixel=%d,0 tolerance=1e-6 f32", x);
        for (int channel = 0; channel < 4; channel++) {
            g_string_append_printf(canvas, " %.9f",
                                   model_sample(&model, st, level / 64.0, channel));
        }
        g_string_append_c(canvas, '\n');
    }
    canvas_add(canvas, "%s", operands->str);
    g_autofree char *options =
        g_strdup_printf("mode=0x100, offset_x=%d, offset_y=%d", model.offset[0], model.offset[1]);
    add_probe(canvas, options);
    canvas_check(canvas);
    for (int level = 0; level < model.levels; level++) {
        g_free(model.texels[level]);
    }
}
END_TEST

/* Each texel holds the number of its level. */
#define NUMBERED_LEVELS "image t r32f 16x8 levels=5 f32 128*0 32*1 8*2 2*3 4\nsampler s mip=linear"

static const struct {
    double s_per_x, t_per_y;
    int mode, bias;
    double level;
} gradients[] = {
    {1, 1, 0, 0, 0},     {0.25, 0.25, 0, 0, 0}, {4, 1, 0, 0, 2},    {1, 8, 0, 0, 3},
    {3, 0, 0, 0, 1.585}, {64, 64, 0, 0, 4},     {4, 4, 4, 32, 2.5}, {4, 4, 4, -96, 0.5},
};

START_TEST(the_implicit_level_follows_the_longer_gradient)
{
    g_autoptr(GString) canvas =
        canvas_new("image frame r32f 4x4\npass colour=frame\n" NUMBERED_LEVELS);
    /* One pixel is covered, so the gradients come from helpers. */
    canvas_add(canvas,
               "program look {\niterate r0, 1\niterate r1, 2\nmov r2, %d\nmov e0, r0\nmov e1, r1\n"
               "mov e3, r2\nsample r4, e0, channels=1, mode=%d\ntile.store 0, r4\nstop\n}\n"
               "fragment look textures=t samplers=s inputs=2*linear\nset scissor=1,1,1,1\n"
               "expect frame pixel=1,1 tolerance=0.01 f32 %g",
               (gradients[_i].bias & 0xfff) << 16, gradients[_i].mode, gradients[_i].level);
    canvas_draw(canvas, "triangles count=3", "0 0 0 1 0 0 0 0  16 0 0 1 %g 0 0 0  0 8 0 1 0 %g 0 0",
                gradients[_i].s_per_x, gradients[_i].t_per_y);
    canvas_check(canvas);
}
END_TEST

static const char *const samplings[][4] = {
    {NUMBERED_LEVELS, "f32 0 0 0 0 0 0.25 0.125 0", "mode=0x104", "f32 2 0 0 1"},
    {NUMBERED_LEVELS, "u32 1 0 0 0xc00000", "mode=0x2480", "f32 3 0 0 1"},
    {NUMBERED_LEVELS, "u32 2 0 0 0xc00000", "mode=0x2480", "f32 4*0"},
    {NUMBERED_LEVELS, "u32 0 0 0 0x1400000", "mode=0x2480", "f32 4*0"},
    {"image t r8ui 2x1 layers=2 u8 1 2 3 4\nsampler s", "u32 1 0 0 1", "mode=0x24a0",
     "u32 4 0 0 1"},
    {"image t rg8 2x1 samples=4 layers=2 u8 1..32\nsampler s", "u32 1 0 0x2001", "mode=0x1480",
     "tolerance=1e-7 f32 0.11372549 0.11764706 0 1"},
    {"image t rgba8 1x1 samples=2 u8 8*255\nsampler s", "u32 0 0 0x2000", "mode=0x1480", "f32 4*0"},
    {"image t r32i 2x1 i32 -7 9\nsampler s filter=linear", "f32 0.4", "mode=0", "i32 -7 0 0 1"},
    {"image t r32f 4x1 f32 1..4\nsampler s texel-coordinates=on", "f32 2.5", "mode=0", "f32 3"},
    {"image t depth32 2x1 f32 0.25 0.75\nsampler s filter=linear compare=less", "f32 0.625 0 0.5",
     "mode=0x20", "f32 0.75"},
    {"image t depth16 1x1 u16 65535\nsampler s compare=greater", "f32 0 0 0.5", "mode=0x120",
     "f32 0"},
    {"image t bgra8 1x1 u8 51 102 153 255\nsampler s", "f32 0", "mode=0", "f32 0.6 0.4 0.2 1"},
    {"image t rgba8 1x1 u8 51 102 153 255\nsampler s", "f32 0", "channels=0xa", "f32 0.4 1 0 0"},
    {"image t srgba8 1x1 u8 10 188 255 188\nsampler s", "f32 0", "mode=0",
     "tolerance=1e-5 f32 0.003035 0.502886 1 0.737255"},
    {"image t rgba16f 2x1 f16 0 1 2 3 4 5 6 7\nsampler s filter=linear", "f32 0.5", "mode=0",
     "f32 2..5"},
    {"image t rgb565 1x1 u16 0xf81f\nsampler s", "f32 nan inf", "mode=0", "f32 1 0 1 1"},
};

START_TEST(each_mode_and_format_gives_its_value)
{
    g_autoptr(GString) canvas =
        canvas_new("image frame rgba32f 1x1\npass colour=frame\n%s", samplings[_i][0]);
    canvas_add(canvas, "buffer operands size=64 %s\nexpect frame %s", samplings[_i][1],
               samplings[_i][3]);
    add_probe(canvas, samplings[_i][2]);
    canvas_check(canvas);
}
END_TEST

START_TEST(every_byte_is_its_exact_fraction)
{
    g_autoptr(GString) canvas = canvas_new("image frame rgba32f 256x1\npass colour=frame\n"
                                           "image t rgba8 256x1 u32 0..255\nsampler s filter=%s",
                                           filters[_i]);
    g_string_append(canvas, "buffer operands f32");
    for (int x = 0; x < PROBES; x++) {
        g_string_append_printf(canvas, " %.9f 7*0", (x + 0.5) / PROBES);
    }
    g_string_append_c(canvas, '\n');
    add_probe(canvas, "mode=0");
    g_autoptr(Played) played = canvas_play(canvas);
    for (int x = 0; x < PROBES; x++) {
        ck_assert_float_eq(played_float(played, "frame", x, 0), (float)x / 255);
    }
}
END_TEST

START_TEST(tables_hold_several_descriptors_and_serve_vertex_programs)
{
    g_autoptr(GString) canvas = canvas_new("image frame r32f 1x1\npass colour=frame\nimage a r32f "
                                           "1x1 f32 1\nimage b r32f 2x1 f32 2 4\n"
                                           "sampler near\nsampler smooth filter=linear");
    canvas_add(canvas,
               "program fetching {\nmov r0, 0.5\nmov e0, r0\nmov e1, r0\n"
               "sample r4, e0, channels=1\nsample r5, e0, texture=4, sampler=1, channels=1\n"
               "fadd e4, r4, r5\noutput 0, e0\noutput 1, e1\nmov e3, r4\noutput 3, e3\n"
               "output 4, e4\nstop\n}\n"
               "vertex fetching textures=a,a,a,a,b samplers=near,smooth varyings=1\n"
               "draw points count=1");
    assert_frame(canvas, "4");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, filters_wraps_and_levels_match_the_model, 0, 60);
    tcase_add_loop_test(tests, the_implicit_level_follows_the_longer_gradient, 0,
                        G_N_ELEMENTS(gradients));
    tcase_add_loop_test(tests, each_mode_and_format_gives_its_value, 0, G_N_ELEMENTS(samplings));
    tcase_add_loop_test(tests, every_byte_is_its_exact_fraction, 0, G_N_ELEMENTS(filters));
    tcase_add_test(tests, tables_hold_several_descriptors_and_serve_vertex_programs);
}
