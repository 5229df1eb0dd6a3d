/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A draw: its state, checked and unpacked, and the primitives that come of it. */
#ifndef FWSIM_GPU_RENDER_DRAW_H
#define FWSIM_GPU_RENDER_DRAW_H

#include "gpu/image/format.h"
#include "gpu/render/ppp.h"
#include "gpu/render/render.h"
#include "gpu/render/vdm.h"
#include "gpu/shader/shader.h"

#include <stdatomic.h>

enum {
    CORNERS = 3,
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    MAX_COEFFICIENTS = 255,
};

/* The first output words of a vertex. */
enum position_word {
    POSITION_X,
    POSITION_Y,
    POSITION_Z,
    POSITION_W,
    POSITION_WORDS,
};

/* The maxima are exclusive. */
struct box {
    int32_t min_x, min_y, max_x, max_y;
};

struct face {
    enum comparison depth_compare;
    bool depth_write;
    bool stencil_on;
    uint8_t stencil_reference;
    uint32_t stencil; /* STENCIL_* fields */
};

enum coefficient_input {
    INPUT_NONE,
    INPUT_OUTPUT_WORD,
    INPUT_INVERSE_W,
    INPUT_DEPTH,
    INPUT_POINT_S,
    INPUT_POINT_T,
    INPUT_PRIMITIVE_ID,
};

struct coefficient {
    uint8_t input; /* enum coefficient_input */
    uint8_t mode;  /* enum binding_mode */
    uint8_t word;
};

struct draw {
    struct vdm_draw command;
    struct vdm_vertex_state vertex_state;
    struct ppp_state ppp;
    struct shader_launch vertex, fragment;
    struct face faces[SIDES];
    struct box box; /* what the frame, the region and the scissor leave */
    float min_depth, max_depth;
    struct ppp_depth_bias bias;
    bool colour_output;
    bool shaded;     /* the fragment program runs */
    bool late_tests; /* and says when depth and stencil are tested */
    uint8_t point_size_word, layer_word, clip_distance_word;
    unsigned coefficient_count;
    struct coefficient coefficients[MAX_COEFFICIENTS];
    _Atomic uint64_t passed_samples;
};

struct batch;

/* A triangle in the window, clockwise as seen. Points and lines become two each. */
struct primitive {
    int32_t x[CORNERS], y[CORNERS]; /* in subpixels */
    float z[CORNERS];
    uint16_t corner[CORNERS]; /* vertices of the batch */
    uint16_t source[CORNERS]; /* those of the primitive as it was assembled, for flat values */
    const struct batch *batch;
    uint32_t id;
    uint16_t layer;
    uint8_t side; /* enum face_side */
};

/* Consecutive primitives of one draw, with their vertices. */
struct batch {
    struct draw *draw;
    union channel *vertices; /* vertex_state.outputs words each */
    struct primitive *primitives;
    uint32_t vertex_count, vertex_room;
    uint32_t primitive_count, primitive_room;
};

static inline union channel *batch_vertex(const struct batch *batch, uint32_t index)
{
    return batch->vertices + (size_t)index * batch->draw->vertex_state.outputs;
}

static inline struct box box_intersect(struct box a, struct box b)
{
    return (struct box){MAX(a.min_x, b.min_x), MAX(a.min_y, b.min_y), MIN(a.max_x, b.max_x),
                        MIN(a.max_y, b.max_y)};
}

static inline bool box_is_empty(struct box box)
{
    return box.min_x >= box.max_x || box.min_y >= box.max_y;
}

/* Twice the area, in subpixels; positive if clockwise as seen. */
static inline int64_t primitive_area(const struct primitive *triangle)
{
    const int32_t *x = triangle->x, *y = triangle->y;
    return (int64_t)(x[1] - x[0]) * (y[2] - y[0]) - (int64_t)(x[2] - x[0]) * (y[1] - y[0]);
}

static inline int32_t least_of(const int32_t values[CORNERS])
{
    const int32_t least = MIN(values[0], values[1]);
    return MIN(least, values[2]);
}

static inline int32_t greatest_of(const int32_t values[CORNERS])
{
    const int32_t greatest = MAX(values[0], values[1]);
    return MAX(greatest, values[2]);
}

/* The pixels that may have a sample inside the triangle. */
static inline struct box primitive_box(const struct primitive *triangle)
{
    const struct draw *draw = triangle->batch->draw;
    const int32_t inset = draw->ppp.cull & CULL_MULTISAMPLE ? 0 : SUBPIXELS / 2;
    const int32_t round = MAX(inset - 1, 0);
    const struct box box = {
        (least_of(triangle->x) + round) >> SUBPIXEL_BITS,
        (least_of(triangle->y) + round) >> SUBPIXEL_BITS,
        ((greatest_of(triangle->x) - inset) >> SUBPIXEL_BITS) + 1,
        ((greatest_of(triangle->y) - inset) >> SUBPIXEL_BITS) + 1,
    };
    return box_intersect(box, draw->box);
}

static inline uint64_t draw_vertex_launch(const struct draw *draw, const struct gpu_render *pass)
{
    return pass->usc_base + draw->vertex_state.launch;
}

static inline uint64_t draw_fragment_launch(const struct draw *draw, const struct gpu_render *pass)
{
    return pass->usc_base + (uint64_t)draw->ppp.fragment.launch * LAUNCH_ALIGNMENT;
}

/* Takes a draw with only its command and state. Returns NULL, or what is wrong with them. */
const char *draw_check(const struct draw *draw);

/* Fills in the rest and runs the launch programs. */
bool draw_prepare(struct draw *draw, struct gpu_job *job, const struct gpu_render *pass);
void draw_free(struct draw *draw);

/* Reads for the fixed-function units, whose unmapped accesses always fault. */
bool render_load(struct gpu_job *job, const char *what, uint64_t address, void *bytes, size_t size);

#endif
