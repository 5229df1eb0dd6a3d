/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The two scenes, as job text and as GLSL. */
#include "bench/bench.h"

/* Clip space as the M4 has it: depth from 0 to w, and the top row first in memory. */
#define VERTEX_PREAMBLE                                                         \
    "#version 300 es\n"                                                         \
    "uniform mat4 matrix;\n"                                                    \
    "layout(location = 0) in vec4 position;\n"                                  \
    "layout(location = 1) in vec4 rest;\n"                                      \
    "void place() {\n"                                                          \
    "    vec4 clip = position * matrix;\n"                                      \
    "    gl_Position = vec4(clip.x, -clip.y, 2.0 * clip.z - clip.w, clip.w);\n" \
    "}\n"
#define FRAGMENT_PREAMBLE "#version 300 es\nprecision highp float;\nout vec4 colour;\n"

enum {
    TRIANGLE_BOX = 12 /* pixels */
};

char *read_text(const char *path)
{
    char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        g_error("%s; run this from the top of the source tree", error->message);
    }
    return text;
}

void replace_text(char **text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *old = *text;
    g_assert(g_regex_match(regex, old, 0, NULL));
    *text = g_regex_replace_literal(regex, old, -1, 0, replacement, 0, NULL);
}

/* The example, larger, and with a texture that has all its levels. */
static char *make_cube(void)
{
    g_autoptr(GString) image = g_string_new(NULL);
    g_string_printf(image, "image pattern rgba8 %dx%d levels=%u u8", TEXTURE_SIDE, TEXTURE_SIDE,
                    g_bit_storage(TEXTURE_SIDE));
    for (unsigned step = 1; step <= TEXTURE_SIDE; step *= 2) {
        for (unsigned y = step / 2; y < TEXTURE_SIDE; y += step) {
            for (unsigned x = step / 2; x < TEXTURE_SIDE; x += step) {
                g_string_append_printf(image, " %u %u %u 255", x, y, (x ^ y) & 64 ? 224 : 64);
            }
        }
    }
    char *text = read_text("examples/cube.job");
    replace_text(&text, "^(agxsim-job|expect) .*", "");
    replace_text(&text, "640x360", "1280x720");
    replace_text(&text, "filter=linear", "filter=linear mip=linear");
    replace_text(&text, "^image pattern[^}]*}", image->str);
    return text;
}

static char *make_triangles(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *text = g_string_new("buffer vertices f32");
    for (unsigned triangle = 0; triangle < SMALL_TRIANGLES; triangle++) {
        const double left = g_rand_double_range(random, 0, FRAME_WIDTH - TRIANGLE_BOX);
        const double top = g_rand_double_range(random, 0, FRAME_HEIGHT - TRIANGLE_BOX);
        const double depth = g_rand_double(random);
        for (unsigned corner = 0; corner < 3; corner++) {
            const double x = left + g_rand_double_range(random, 0, TRIANGLE_BOX);
            const double y = top + g_rand_double_range(random, 0, TRIANGLE_BOX);
            const double green = g_rand_double(random);
            g_string_append_printf(text, " %.6f %.6f %.6f 1 %.3f %.3f %.3f 1",
                                   2 * x / FRAME_WIDTH - 1, 2 * y / FRAME_HEIGHT - 1, depth,
                                   x / FRAME_WIDTH, green, 1 - depth);
        }
    }
    g_autofree char *rest = read_text("tests/bench/triangles.job");
    g_string_append_printf(text, "\n%s", rest);
    return g_string_free(text, FALSE);
}

const struct bench_scene bench_scenes[2] = {
    {
        .name = "cube",
        .make_job = make_cube,
        .leading_floats = 3,
        .vertex_floats = 6,
        .count = 36,
        .textured = true,
        .vertex_shader = VERTEX_PREAMBLE "out vec2 st; flat out float light;\n"
                                         "void main() { place(); st = rest.xy; light = rest.z; }",
        .fragment_shader =
            FRAGMENT_PREAMBLE "uniform highp sampler2D pattern; in vec2 st; flat in float light;\n"
                              "void main() { colour = texture(pattern, st); colour.rgb *= light; }",
    },
    {
        .name = "triangles",
        .make_job = make_triangles,
        .leading_floats = 4,
        .vertex_floats = 8,
        .count = 3 * SMALL_TRIANGLES,
        .vertex_shader = VERTEX_PREAMBLE "out vec4 tint; void main() { place(); tint = rest; }",
        .fragment_shader = FRAGMENT_PREAMBLE "in vec4 tint; void main() { colour = tint; }",
    },
};
