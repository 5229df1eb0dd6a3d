/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/setup.h"

#include "gpu/shader/lanes.h"

#include <math.h>

/* In pixels. With the widest point added, edge functions still fit the rasteriser's integers. */
#define GUARD_BAND 32000.0F
#define MAX_POINT_SIZE 511.0F
#define LEAST_W 0x1p-60

#define LAYER_NUMBER BITS(15, 0)

enum plane {
    PLANE_NEAR,
    PLANE_FAR,
    PLANE_LEFT,
    PLANE_RIGHT,
    PLANE_TOP,
    PLANE_BOTTOM,
    PLANE_EYE,
    PLANE_FIRST_DISTANCE,
    PLANES = PLANE_FIRST_DISTANCE + MAX_CLIP_DISTANCES,
};

enum {
    /* Each plane adds a corner to a convex polygon. Rounding can add more; those are dropped. */
    MAX_POLYGON = CORNERS + PLANES
};

struct polygon {
    unsigned count;
    uint16_t vertices[MAX_POLYGON];
};

struct window_vertex {
    int32_t x, y;
    float z;
    uint16_t vertex;
};

/* Not negative on the side that is kept. */
static double plane_distance(const struct draw *draw, enum plane plane, const union channel *vertex)
{
    const double w = vertex[POSITION_W].real;
    if (plane >= PLANE_FIRST_DISTANCE) {
        return vertex[draw->clip_distance_word + plane - PLANE_FIRST_DISTANCE].real;
    }
    if (plane == PLANE_EYE) {
        return w - LEAST_W;
    }
    if (plane <= PLANE_FAR) {
        return plane == PLANE_NEAR ? vertex[POSITION_Z].real : w - vertex[POSITION_Z].real;
    }
    const enum position_word word = plane <= PLANE_RIGHT ? POSITION_X : POSITION_Y;
    const struct ppp_axis axis = draw->ppp.viewport.axes[word];
    const double window = axis.offset * w + (double)axis.scale * vertex[word].real;
    return GUARD_BAND * w + (plane == PLANE_LEFT || plane == PLANE_TOP ? window : -window);
}

static uint16_t add_crossing(struct batch *batch, uint16_t inside, uint16_t outside,
                             double fraction)
{
    const uint32_t words = batch->draw->vertex_state.outputs;
    if (batch->vertex_count == batch->vertex_room) {
        batch->vertex_room *= 2;
        batch->vertices =
            g_renew(union channel, batch->vertices, (size_t)batch->vertex_room * words);
    }
    const union channel *from = batch_vertex(batch, inside), *to = batch_vertex(batch, outside);
    union channel *crossing = batch_vertex(batch, batch->vertex_count);
    for (uint32_t word = 0; word < words; word++) {
        crossing[word].real =
            (float)(from[word].real + fraction * ((double)to[word].real - from[word].real));
    }
    return batch->vertex_count++;
}

static void clip_to_plane(struct batch *batch, struct polygon *polygon, enum plane plane)
{
    struct polygon kept = {0};
    for (unsigned i = 0; i < polygon->count && kept.count + 2 <= MAX_POLYGON; i++) {
        const uint16_t from = polygon->vertices[i];
        const uint16_t to = polygon->vertices[(i + 1) % polygon->count];
        const double here = plane_distance(batch->draw, plane, batch_vertex(batch, from));
        const double there = plane_distance(batch->draw, plane, batch_vertex(batch, to));
        if (here >= 0) {
            kept.vertices[kept.count++] = from;
        }
        /* Always from the inner end, so that neighbours get the same vertex. */
        if (here > 0 && there < 0) {
            kept.vertices[kept.count++] = add_crossing(batch, from, to, here / (here - there));
        } else if (here < 0 && there > 0) {
            kept.vertices[kept.count++] = add_crossing(batch, to, from, there / (there - here));
        }
    }
    *polygon = kept;
}

static void clip(struct batch *batch, struct polygon *polygon)
{
    const struct ppp_state *ppp = &batch->draw->ppp;
    const unsigned distances = __builtin_popcountll(ppp->output_select & SELECT_CLIP_DISTANCES);
    const unsigned limit = polygon->count < CORNERS ? polygon->count : MAX_POLYGON;
    for (unsigned plane = ppp->cull & CULL_DEPTH_CLIP ? PLANE_NEAR : PLANE_LEFT;
         plane < PLANE_FIRST_DISTANCE + distances; plane++) {
        clip_to_plane(batch, polygon, plane);
        /* A line crosses twice, going out and coming back. */
        polygon->count = MIN(polygon->count, limit);
    }
}

/* A tie rounds up. */
static int32_t snap(float pixels)
{
    const double shifted = (double)clamp_float(pixels, -GUARD_BAND, GUARD_BAND) * SUBPIXELS + 0.5;
    const int32_t whole = (int32_t)shifted;
    return whole - (whole > shifted);
}

/* False if the vertex needs clipping. */
static bool project(const struct batch *batch, uint16_t index, struct window_vertex *out)
{
    const struct ppp_state *ppp = &batch->draw->ppp;
    const union channel *vertex = batch_vertex(batch, index);
    const float z = vertex[POSITION_Z].real, w = vertex[POSITION_W].real;
    float window[POSITION_W];
    for (unsigned word = 0; word < POSITION_W; word++) {
        const struct ppp_axis axis = ppp->viewport.axes[word];
        window[word] = axis.offset + axis.scale * (vertex[word].real / w);
    }
    *out = (struct window_vertex){snap(window[POSITION_X]), snap(window[POSITION_Y]),
                                  window[POSITION_Z], index};
    return w > LEAST_W && fabsf(window[POSITION_X]) < GUARD_BAND &&
           fabsf(window[POSITION_Y]) < GUARD_BAND &&
           (!(ppp->cull & CULL_DEPTH_CLIP) || (z >= 0 && z <= w));
}

static void set_corners(struct primitive *triangle, const struct window_vertex *a,
                        const struct window_vertex *b, const struct window_vertex *c)
{
    const struct window_vertex *corners[] = {a, b, c};
    for (unsigned i = 0; i < CORNERS; i++) {
        triangle->x[i] = corners[i]->x;
        triangle->y[i] = corners[i]->y;
        triangle->z[i] = corners[i]->z;
        triangle->corner[i] = corners[i]->vertex;
    }
}

static void add_triangle(struct batch *batch, struct primitive *triangle, bool has_sides,
                         const struct window_vertex *a, const struct window_vertex *b,
                         const struct window_vertex *c)
{
    const uint32_t cull = batch->draw->ppp.cull;
    set_corners(triangle, a, b, c);
    const int64_t area = primitive_area(triangle);
    const bool front = !has_sides || (area < 0) == !!(cull & CULL_FRONT_CCW);
    if (area == 0 || (has_sides && cull & (front ? CULL_FRONT : CULL_BACK)) ||
        box_is_empty(primitive_box(triangle))) {
        return;
    }
    triangle->side = front ? SIDE_FRONT : SIDE_BACK;
    if (area < 0) {
        set_corners(triangle, a, c, b);
    }
    if (batch->primitive_count == batch->primitive_room) {
        batch->primitive_room *= 2;
        batch->primitives = g_renew(struct primitive, batch->primitives, batch->primitive_room);
    }
    batch->primitives[batch->primitive_count++] = *triangle;
}

/* The parallelogram that the segment from a to b sweeps when it moves by x, y to either side. */
static void add_sweep(struct batch *batch, struct primitive *triangle, struct window_vertex a,
                      struct window_vertex b, int32_t x, int32_t y)
{
    struct window_vertex corners[] = {a, b, b, a};
    for (unsigned i = 0; i < G_N_ELEMENTS(corners); i++) {
        corners[i].x += i < 2 ? -x : x;
        corners[i].y += i < 2 ? -y : y;
    }
    add_triangle(batch, triangle, false, &corners[0], &corners[1], &corners[2]);
    add_triangle(batch, triangle, false, &corners[0], &corners[2], &corners[3]);
}

static void add_line(struct batch *batch, struct primitive *triangle, struct window_vertex from,
                     struct window_vertex to)
{
    const int32_t width = (int32_t)bits_get(FACE_LINE_WIDTH, batch->draw->ppp.face[SIDE_FRONT]) + 1;
    const int32_t half = width * (SUBPIXELS / LINE_WIDTH_SCALE) / 2;
    const bool steep = abs(to.y - from.y) > abs(to.x - from.x);
    /* The fill rule keeps the upper or left end, but a line keeps its start and not its end. */
    if (steep ? to.y < from.y : to.x < from.x) {
        from.x += !steep, to.x += !steep;
        from.y += steep, to.y += steep;
    }
    add_sweep(batch, triangle, from, to, steep ? half : 0, steep ? 0 : half);
}

static void add_point(struct batch *batch, struct primitive *triangle, struct window_vertex centre)
{
    const struct draw *draw = batch->draw;
    const float size = draw->ppp.output_select & SELECT_POINT_SIZE
                           ? batch_vertex(batch, centre.vertex)[draw->point_size_word].real
                           : 1;
    const int32_t half = snap(clamp_float(size, 0, MAX_POINT_SIZE) / 2);
    struct window_vertex left = centre, right = centre;
    left.x -= half;
    right.x += half;
    add_sweep(batch, triangle, left, right, 0, half);
}

static bool has_position(const union channel *vertex)
{
    return isfinite(vertex[POSITION_X].real) && isfinite(vertex[POSITION_Y].real) &&
           isfinite(vertex[POSITION_Z].real) && isfinite(vertex[POSITION_W].real);
}

/* Returns the number of corners that clipping leaves. */
static unsigned find_window_corners(struct batch *batch, const uint16_t *corners, unsigned count,
                                    struct window_vertex *window)
{
    bool whole = !(batch->draw->ppp.output_select & SELECT_CLIP_DISTANCES);
    for (unsigned i = 0; i < count; i++) {
        whole &= project(batch, corners[i], &window[i]);
    }
    if (whole) {
        return count;
    }
    struct polygon polygon = {.count = count};
    for (unsigned i = 0; i < count; i++) {
        if (!has_position(batch_vertex(batch, corners[i]))) {
            return 0;
        }
        polygon.vertices[i] = corners[i];
    }
    clip(batch, &polygon);
    for (unsigned i = 0; i < polygon.count; i++) {
        project(batch, polygon.vertices[i], &window[i]);
    }
    return polygon.count;
}

void setup_primitive(struct batch *batch, const uint16_t corners[CORNERS], uint32_t id)
{
    const struct draw *draw = batch->draw;
    const unsigned count = topology_corners(draw->command.topology);
    struct primitive triangle = {
        .batch = batch, .id = id, .source = {corners[0], corners[1], corners[2]}};
    if (draw->ppp.output_select & SELECT_LAYER) {
        const uint16_t provoking = corners[MIN(draw->vertex_state.provoking, PROVOKING_LAST)];
        triangle.layer =
            bits_get(LAYER_NUMBER, batch_vertex(batch, provoking)[draw->layer_word].word);
    }
    /* Vertices are numbered in 16 bits. Only a polygon that rounding has bent can get this far. */
    if (batch->vertex_count > UINT16_MAX - PLANES * MAX_POLYGON) {
        return;
    }
    struct window_vertex window[MAX_POLYGON];
    const unsigned left = find_window_corners(batch, corners, count, window);
    if (count == 1 && left == 1) {
        add_point(batch, &triangle, window[0]);
    } else if (count == 2 && left == 2) {
        add_line(batch, &triangle, window[0], window[1]);
    }
    for (unsigned i = 2; i < left; i++) {
        add_triangle(batch, &triangle, true, &window[0], &window[i - 1], &window[i]);
    }
}
