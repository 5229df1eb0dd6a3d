/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Attachments that the GPU draws into while the CPU works out what each sample must then hold. */
#ifndef SELFTEST_CANVAS_H
#define SELFTEST_CANVAS_H

#include "lib/render.h"
#include "selftest/job.h"

/* A tile of stencil is 128 by 128. These leave part tiles of every kind. */
#define CANVAS_WIDTH 150
#define CANVAS_HEIGHT 130

/*
 * A right-angled triangle of one colour and depth, in pixels. The legs' sum must be odd: then no
 * sample lies on an edge, where the hardware's rule is not known.
 */
struct wedge {
    int32_t x, y;
    int32_t leg_x, leg_y;
    float depth;
    uint32_t colour; /* red in the low byte; always opaque */
    uint32_t layer;
};

struct sample {
    uint32_t colour;
    float depth;
    uint8_t stencil;
};

struct canvas {
    struct fixture *fixture;
    struct image colour, depth, stencil;
    struct pass pass;
    struct span vertices; /* of the latest draw */
    struct sample *expected;
};

/* Poisoned, and with a pass begun that clears. Of `shape`, a size of 0 is the one above. */
void canvas_create(struct canvas *canvas, struct fixture *fixture, struct image_shape shape,
                   uint32_t aspects);

/* Begins another pass, which clears the aspects that it does not load. */
void canvas_begin(struct canvas *canvas, uint32_t loads);

/* These return the number of samples that pass. */
uint64_t canvas_draw(struct canvas *canvas, struct fragment_tests tests, const struct wedge *wedges,
                     size_t count);
uint64_t canvas_scatter(struct canvas *canvas, struct fragment_tests tests, size_t count,
                        int32_t longest_leg);

/* A new canvas of colour alone, and a command that draws a few random wedges on it. */
struct drm_asahi_cmd_render canvas_sketch(struct canvas *canvas, struct fixture *fixture);

/* Submits the command alone, and returns its fence. */
struct drm_asahi_sync render_start(struct fixture *fixture,
                                   const struct drm_asahi_cmd_render *command, uint32_t queue);

/* Names the first wrong sample of each aspect. */
void canvas_check(const struct canvas *canvas);

/* Waits for the fence and checks. */
void canvas_finish(const struct canvas *canvas, struct drm_asahi_sync done);

/* Ends the pass, runs it on the client's queue and checks. */
void canvas_run(struct canvas *canvas);

/* Runs and checks a new sketch. */
void expect_queue_renders(struct fixture *fixture, uint32_t queue);

#endif
