/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/canvas.h"

#include <check.h>

void canvas_add(GString *canvas, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(canvas, format, arguments);
    va_end(arguments);
    g_string_append_c(canvas, '\n');
}

GString *canvas_new(const char *setup, ...)
{
    GString *canvas = g_string_new("program forward {\ngetsr r0, vertex\niadd r0, r0, r0\n"
                                   "load r4..r7, [u4 + r0*16]\nload r8..r11, [u4 + r0*16 + 16]\n");
    for (unsigned word = 0; word < 8; word++) {
        canvas_add(canvas, "mov e0, r%u\noutput %u, e0", 4 + word, word);
    }
    canvas_add(canvas, "stop\n}\nprogram copy {\niterate r0, 0\nrcp r0, r0");
    for (unsigned word = 0; word < 4; word++) {
        canvas_add(canvas, "iterate r1, %u\nproject r1, r1, r0, %u\ntile.store %u, r1", word + 1,
                   word + 1, word);
    }
    canvas_add(canvas,
               "stop\n}\n"
               "program count {\ntile.load r0, 0\niadd r0, r0, 1\ntile.store 0, r0\nstop\n}\n"
               "program tag {\ncoefficient r0..r2, 1\ntile.store 0, r2\nstop\n}");
    va_list arguments;
    va_start(arguments, setup);
    g_string_append_vprintf(canvas, setup, arguments);
    va_end(arguments);
    canvas_add(canvas, "\nset viewport=-1,1,2,-2\nfragment tag inputs=flat");
    return canvas;
}

void canvas_draw(GString *canvas, const char *draw, const char *vertices, ...)
{
    va_list arguments;
    va_start(arguments, vertices);
    g_autofree char *values = g_strdup_vprintf(vertices, arguments);
    va_end(arguments);
    canvas_add(canvas, "buffer v%zu f32 %s\nvertex forward buffers=v%zu varyings=4\ndraw %s",
               canvas->len, values, canvas->len, draw);
}

void canvas_rectangle(GString *canvas, int left, int top, int right, int bottom, double z,
                      double value)
{
    g_autofree char *rest = g_strdup_printf("%.9g 1 %.9g 0 0 0", z, value);
    canvas_draw(canvas, "triangle-strip count=4", "%d %d %s %d %d %s %d %d %s %d %d %s", left, top,
                rest, right, top, rest, left, bottom, rest, right, bottom, rest);
}

Played *canvas_play(const GString *canvas)
{
    Played *played = play("%s", canvas->str);
    g_autofree char *problem = played_problem(played);
    ck_assert_str_eq(problem, "");
    return played;
}

void canvas_check(const GString *canvas)
{
    played_free(canvas_play(canvas));
}

void assert_failure(const Played *played, enum gpu_job_state state, const char *pattern)
{
    const char *error = gpu_job_error(played->job);
    ck_assert_msg(error && played->state == state && g_regex_match_simple(pattern, error, 0, 0),
                  "the job ended '%s' with '%s', not '%s' with '%s'",
                  script_state_names[played->state], error ? error : "", script_state_names[state],
                  pattern);
}

void assert_frame(const GString *canvas, const char *rows)
{
    g_autoptr(Played) played = canvas_play(canvas);
    const struct surface *frame = played_image(played, "frame");
    g_autoptr(GString) seen = g_string_new(NULL);
    for (uint32_t y = 0; y < frame->image.height; y++) {
        g_string_append(seen, y ? " " : "");
        for (uint32_t x = 0; x < frame->image.width; x++) {
            const union channel value = {.word = played_pixel(played, "frame", x, y)};
            g_string_append_printf(
                seen, "%g", format_is_integer(&frame->format) ? (float)value.word : value.real);
        }
    }
    ck_assert_str_eq(seen->str, rows);
}
