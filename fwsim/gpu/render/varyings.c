/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Coefficients: the planes of a triangle's varyings, and the instructions that read them. */
#include "gpu/render/tile.h"

/* A position is private to the two instructions that use it: subpixels, x below y. */
#define POSITION_X_SUBPIXELS BITS(15, 0)
#define POSITION_Y_SUBPIXELS BITS(31, 16)

struct corner_values {
    const union channel *corners[CORNERS];
    double inverse_w[CORNERS];
};

static float point_coordinate(const struct primitive *primitive, bool vertical, unsigned corner)
{
    if (!vertical) {
        return primitive->x[corner] == greatest_of(primitive->x);
    }
    const uint32_t face = primitive->batch->draw->ppp.face_2[SIDE_FRONT];
    const bool upwards = bits_get(FACE_2_OBJECT, face) == OBJECT_POINT_FROM_BOTTOM;
    return (primitive->y[corner] == greatest_of(primitive->y)) != upwards;
}

static union channel value_at(const struct primitive *primitive, const struct corner_values *values,
                              struct coefficient coefficient, unsigned corner)
{
    switch (coefficient.input) {
    case INPUT_OUTPUT_WORD:
        return values->corners[corner][coefficient.word];
    case INPUT_INVERSE_W:
        return (union channel){.real = (float)values->inverse_w[corner]};
    case INPUT_DEPTH:
        return (union channel){.real = primitive->z[corner]};
    case INPUT_POINT_S:
    case INPUT_POINT_T:
        return (union channel){
            .real = point_coordinate(primitive, coefficient.input == INPUT_POINT_T, corner)};
    case INPUT_PRIMITIVE_ID:
        return (union channel){.word = primitive->id};
    default:
        return (union channel){0};
    }
}

/* Clipping changes nothing here: the values are those of the vertices as assembled. */
static struct plane_equation flat_plane(const struct primitive *primitive,
                                        const struct corner_values *values,
                                        struct coefficient coefficient)
{
    struct corner_values sources = *values;
    union channel at[CORNERS];
    for (unsigned i = 0; i < CORNERS; i++) {
        sources.corners[i] = batch_vertex(primitive->batch, primitive->source[i]);
        at[i] = value_at(primitive, &sources, coefficient, i);
    }
    if (coefficient.mode == BINDING_CORNERS) {
        return (struct plane_equation){at[0].real, at[1].real, at[2].real};
    }
    return (struct plane_equation){.c = at[coefficient.mode == BINDING_FLAT_LAST ? 2 : 0].real};
}

void varyings_prepare(struct queued_triangle *triangle, const struct gradients *gradients)
{
    const struct primitive *primitive = triangle->primitive;
    const struct draw *draw = primitive->batch->draw;
    struct corner_values values;
    for (unsigned i = 0; i < CORNERS; i++) {
        values.corners[i] = batch_vertex(primitive->batch, primitive->corner[i]);
        values.inverse_w[i] = 1 / values.corners[i][POSITION_W].real;
    }
    for (unsigned i = 0; i < draw->coefficient_count; i++) {
        const struct coefficient coefficient = draw->coefficients[i];
        struct coefficient_plane *out = &triangle->coefficients[i];
        if (coefficient.mode != BINDING_LINEAR && coefficient.mode != BINDING_PERSPECTIVE) {
            *out = (struct coefficient_plane){.plane = flat_plane(primitive, &values, coefficient)};
            continue;
        }
        double first = value_at(primitive, &values, coefficient, 0).real;
        double second = value_at(primitive, &values, coefficient, 1).real;
        double third = value_at(primitive, &values, coefficient, 2).real;
        /* A perspective varying that is the same at all corners must come out exact. */
        const bool constant = first == second && first == third;
        if (coefficient.mode == BINDING_PERSPECTIVE && !constant) {
            first *= values.inverse_w[0];
            second *= values.inverse_w[1];
            third *= values.inverse_w[2];
        }
        out->plane = plane_through(gradients, first, second, third);
        out->undivided = coefficient.mode == BINDING_PERSPECTIVE && constant ? QUAD_MASK : 0;
    }
}

static bool check_coefficient(const struct shader_call *call, unsigned coefficient)
{
    const struct tile *tile = call->context;
    return (coefficient < tile->draw->coefficient_count &&
            tile->draw->coefficients[coefficient].input != INPUT_NONE) ||
           gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                    "the coefficient table does not bind coefficient %u", coefficient);
}

static void iterate_quad(const struct quad *quad, unsigned coefficient, const float *restrict x,
                         const float *restrict y, float *restrict out)
{
    const struct plane_equation plane = quad->triangle->coefficients[coefficient].plane;
    const float left = quad->x, top = quad->y;
    for (unsigned i = 0; i < QUAD_LANES; i++) {
        out[i] = plane_at(plane, left + x[i], top + y[i]);
    }
}

bool varyings_iterate(const struct shader_call *call, unsigned coefficient,
                      const union lanes *position, union lanes *out)
{
    static const float centre_x[] = {0.5F, 1.5F, 0.5F, 1.5F}, centre_y[] = {0.5F, 0.5F, 1.5F, 1.5F};
    const struct tile *tile = call->context;
    const unsigned count = tile->fragments.quad_count;
    if (!check_coefficient(call, coefficient)) {
        return false;
    }
    if (!position) {
        for (unsigned quad = 0; quad < count; quad++) {
            iterate_quad(&tile->queue[quad], coefficient, centre_x, centre_y,
                         &out->f[quad * QUAD_LANES]);
        }
        return true;
    }
    union lanes x, y;
    EACH_LANE (lane) {
        x.f[lane] = (float)lane_x(lane % QUAD_LANES) +
                    (float)bits_get(POSITION_X_SUBPIXELS, position->u[lane]) / SUBPIXELS;
        y.f[lane] = (float)lane_y(lane % QUAD_LANES) +
                    (float)bits_get(POSITION_Y_SUBPIXELS, position->u[lane]) / SUBPIXELS;
    }
    for (unsigned lane = 0; lane < count * QUAD_LANES; lane += QUAD_LANES) {
        iterate_quad(&tile->queue[lane / QUAD_LANES], coefficient, &x.f[lane], &y.f[lane],
                     &out->f[lane]);
    }
    return true;
}

/* A centroid is the centre of a pixel that is fully covered, else its first covered sample. */
bool varyings_make_position(const struct shader_call *call, enum shader_position kind,
                            const union lanes *source, union lanes *out)
{
    const struct tile *tile = call->context;
    const uint32_t all = BIT(tile->target.samples) - 1;
    EACH_LANE (lane) {
        const uint32_t mask = source->u[lane] & all;
        struct sample_position at = {SUBPIXELS / 2, SUBPIXELS / 2};
        if (kind == SHADER_POSITION_SAMPLE) {
            at = raster_position(&tile->target, tile->draw, source->u[lane] % tile->target.samples);
        } else if (mask != 0 && mask != all) {
            at = raster_position(&tile->target, tile->draw, __builtin_ctz(mask));
        }
        out->u[lane] = bits_put(POSITION_X_SUBPIXELS, at.x) | bits_put(POSITION_Y_SUBPIXELS, at.y);
    }
    return true;
}

bool varyings_read(const struct shader_call *call, unsigned coefficient, union lanes out[3])
{
    const struct tile *tile = call->context;
    if (!check_coefficient(call, coefficient)) {
        return false;
    }
    const enum binding_mode mode = tile->draw->coefficients[coefficient].mode;
    for (unsigned quad = 0; quad < tile->fragments.quad_count; quad++) {
        const struct queued_triangle *triangle = tile->queue[quad].triangle;
        struct plane_equation plane = triangle->coefficients[coefficient].plane;
        if (mode == BINDING_LINEAR || mode == BINDING_PERSPECTIVE) {
            /* Programs get the plane over the window. */
            plane.c = plane_at(plane, (float)-triangle->primitive->x[0] / SUBPIXELS,
                               (float)-triangle->primitive->y[0] / SUBPIXELS);
        }
        for (unsigned lane = quad * QUAD_LANES; lane < (quad + 1) * QUAD_LANES; lane++) {
            out[0].f[lane] = plane.a;
            out[1].f[lane] = plane.b;
            out[2].f[lane] = plane.c;
        }
    }
    return true;
}

bool varyings_undivided(const struct shader_call *call, unsigned coefficient, uint32_t *lanes)
{
    const struct tile *tile = call->context;
    if (!check_coefficient(call, coefficient)) {
        return false;
    }
    uint32_t undivided = 0;
    for (unsigned quad = tile->fragments.quad_count; quad-- > 0;) {
        undivided = undivided << QUAD_LANES |
                    tile->queue[quad].triangle->coefficients[coefficient].undivided;
    }
    *lanes = undivided;
    return true;
}
