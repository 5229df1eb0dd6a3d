/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "view/lanes.h"

#include "view/pen.h"

#include <inttypes.h>
#include <math.h>

enum {
    LABEL_X = 20,
    LEFT = 92,
    RIGHT_MARGIN = 20,
    TOP = 22,
    LANE_PITCH = 30,
    BAR_HEIGHT = 24,
    NARROWEST_BAR = 2,
    DIGIT_WIDTH = 8,
    /* The GPU is mostly idle, so a pause gets at most this part of the job before it. */
    PAUSE_DIVISOR = 4,
};

struct bar {
    size_t index;
    enum engine engine;
    double x, y, width;
};

/* The jobs from `first` up to `end`, on a scale of nanoseconds without the long pauses. */
struct axis {
    size_t first, end;
    double length_ns;
};

static struct axis choose_jobs(const struct trace_scene *scene)
{
    const size_t count = MIN(2 * scene->reach + 1, scene->job_count);
    const size_t first =
        MIN(scene->chosen - MIN(scene->chosen, scene->reach), scene->job_count - count);
    return (struct axis){first, .end = first + count};
}

static uint64_t end_of(const struct album_job *job)
{
    uint64_t end_ns = job->begin_ns;
    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        end_ns = job->uses[engine] ? MAX(end_ns, job->spans[engine].end_ns) : end_ns;
    }
    return end_ns;
}

/* In nanoseconds, until they are scaled. */
static GArray *lay_out_in_time(const struct trace_scene *scene, struct axis *axis)
{
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(struct bar));
    double origin_ns = (double)scene->jobs[axis->first].begin_ns;
    double pause_ns = 0;

    for (size_t i = axis->first; i < axis->end; i++) {
        const struct album_job *job = &scene->jobs[i];
        origin_ns += fmax((double)job->begin_ns - origin_ns - axis->length_ns - pause_ns, 0);
        for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
            const struct time_span span = job->spans[engine];
            const struct bar bar = {i, engine, (double)span.start_ns - origin_ns,
                                    TOP + engine * LANE_PITCH,
                                    (double)(span.end_ns - span.start_ns)};
            g_array_append_vals(bars, &bar, job->uses[engine]);
        }
        pause_ns = (double)(end_of(job) - job->begin_ns) / PAUSE_DIVISOR + 1;
        axis->length_ns = fmax(axis->length_ns, (double)end_of(job) - origin_ns);
    }
    return bars;
}

static GArray *lay_out(const struct trace_scene *scene, double width)
{
    struct axis axis = choose_jobs(scene);
    GArray *bars = lay_out_in_time(scene, &axis);
    const double scale = (width - LEFT - RIGHT_MARGIN - NARROWEST_BAR) / fmax(axis.length_ns, 1);

    for (guint i = 0; i < bars->len; i++) {
        struct bar *bar = &g_array_index(bars, struct bar, i);
        bar->x = LEFT + round(fmax(bar->x, 0) * scale);
        bar->width = fmax(round(bar->width * scale) - 1, NARROWEST_BAR);
    }
    return bars;
}

static void paint_bar(cairo_t *cairo, const struct trace_scene *scene, const struct bar *bar)
{
    const struct album_job *job = &scene->jobs[bar->index];
    const bool is_chosen = bar->index == scene->chosen;
    g_autofree char *number = g_strdup_printf("%" PRIu64, job->number);

    if (is_chosen) {
        pen_fill(cairo, COLOUR_TEXT, bar->x - 2, bar->y - 2, bar->width + 4, BAR_HEIGHT + 4);
    }
    pen_fill(cairo, engine_styles[bar->engine].colour, bar->x, bar->y, bar->width, BAR_HEIGHT);
    if (job->notes) {
        pen_fill(cairo, COLOUR_ALARM, bar->x, TOP - 10, fmax(bar->width, 4), 4);
    }
    if (bar->width > (double)(strlen(number) * DIGIT_WIDTH)) {
        pen_text(cairo, (struct type){TEXT_SMALL, COLOUR_STAGE, ALIGN_CENTRE},
                 bar->x + bar->width / 2, bar->y + 16, "%s", number);
    }
}

static void paint_axis(cairo_t *cairo, const struct trace_scene *scene, double width)
{
    const struct axis axis = choose_jobs(scene);
    const double y = TOP + ENGINE_COUNT * LANE_PITCH + 16;

    pen_text(cairo, (struct type){TEXT_SMALL, COLOUR_QUIET, ALIGN_LEFT}, LEFT, y, "%.6f s",
             (double)scene->jobs[axis.first].begin_ns / 1e9);
    pen_text(
        cairo, (struct type){TEXT_SMALL, COLOUR_QUIET, ALIGN_CENTRE},
        (LEFT + width - RIGHT_MARGIN) / 2, y,
        "Pauses are shortened.    Left, Right: step    + -: zoom    n, p: findings    q: quit");
    pen_text(cairo, (struct type){TEXT_SMALL, COLOUR_QUIET, ALIGN_RIGHT}, width - RIGHT_MARGIN, y,
             "%.6f s", (double)end_of(&scene->jobs[axis.end - 1]) / 1e9);
}

void lanes_paint(cairo_t *cairo, const struct trace_scene *scene, double width)
{
    g_autoptr(GArray) bars = lay_out(scene, width);

    pen_fill(cairo, COLOUR_PANEL, 0, 0, width, LANES_HEIGHT);
    pen_fill(cairo, COLOUR_RULE, 0, 0, width, 1);
    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        const double y = TOP + engine * LANE_PITCH;
        pen_text(cairo, (struct type){TEXT_NORMAL, engine_styles[engine].colour, ALIGN_LEFT},
                 LABEL_X, y + 17, "%s", engine_styles[engine].name);
        pen_fill(cairo, COLOUR_STAGE, LEFT, y, width - LEFT - RIGHT_MARGIN, BAR_HEIGHT);
    }
    /* The chosen job goes on top. */
    for (unsigned chosen = 0; chosen < 2; chosen++) {
        for (guint i = 0; i < bars->len; i++) {
            const struct bar *bar = &g_array_index(bars, struct bar, i);
            if ((bar->index == scene->chosen) == chosen) {
                paint_bar(cairo, scene, bar);
            }
        }
    }
    paint_axis(cairo, scene, width);
}

size_t lanes_job_near(const struct trace_scene *scene, double width, double x, double y)
{
    g_autoptr(GArray) bars = lay_out(scene, width);
    size_t nearest = scene->chosen;
    double least = INFINITY;

    for (guint i = 0; i < bars->len; i++) {
        const struct bar *bar = &g_array_index(bars, struct bar, i);
        const double distance = hypot(x - CLAMP(x, bar->x, bar->x + bar->width),
                                      y - CLAMP(y, bar->y, bar->y + BAR_HEIGHT));
        if (distance < least) {
            least = distance;
            nearest = bar->index;
        }
    }
    return nearest;
}
