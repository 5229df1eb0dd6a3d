/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/draw.h"

#include <inttypes.h>

#define NEEDED_VERTEX_STATE (VDM_STATE_PROGRAM | VDM_STATE_OUTPUTS)
#define MAX_DRAW_VERTICES BIT(28)

enum {
    MAX_BINDINGS = 127
};

bool render_load(struct gpu_job *job, const char *what, uint64_t address, void *bytes, size_t size)
{
    return gpu_port_load(&job->gpu->ports[0], address, bytes, size) ||
           gpu_fail(&job->failure, GPU_JOB_FAULT, "%s at 0x%" PRIx64 " (%zu bytes) is not mapped",
                    what, address, size);
}

/* The point size, the layer and the clip distances follow the varyings, in that order. */
static unsigned trailing_words(uint32_t select)
{
    return !!(select & SELECT_POINT_SIZE) + !!(select & SELECT_LAYER) +
           __builtin_popcountll(select & SELECT_CLIP_DISTANCES);
}

const char *draw_check(const struct draw *draw)
{
    const struct ppp_state *ppp = &draw->ppp;
    if ((uint64_t)draw->command.count * draw->command.instances > MAX_DRAW_VERTICES) {
        return "the draw has more than 2^28 vertices";
    }
    if ((draw->vertex_state.seen & NEEDED_VERTEX_STATE) != NEEDED_VERTEX_STATE) {
        return "no vertex state comes before the draw";
    }
    if (draw->vertex_state.outputs < POSITION_WORDS + trailing_words(ppp->output_select)) {
        return "the vertex state has too few output words";
    }
    if (ppp->cull & CULL_ALL) {
        return NULL;
    }
    if (!(ppp->seen & PPP_VIEWPORT)) {
        return "no viewport comes before the draw";
    }
    if (!(ppp->seen & PPP_FRAGMENT)) {
        return "no fragment program comes before the draw";
    }
    if (ppp->half_varying_counts) {
        return "16-bit varyings are not supported";
    }
    if ((ppp->face[SIDE_FRONT] | ppp->face[SIDE_BACK]) & FACE_POLYGON_MODE &&
        topology_corners(draw->command.topology) == CORNERS) {
        return "triangles drawn as lines or points are not supported";
    }
    return NULL;
}

static struct face unpack_face(const struct ppp_state *ppp, enum face_side side)
{
    const uint32_t first = ppp->face[side];
    const uint32_t second = ppp->seen & (side == SIDE_FRONT ? PPP_FRONT_2 : PPP_BACK_2)
                                ? ppp->face_2[side]
                                : FACE_NO_DEPTH_WRITE | FACE_DEPTH_COMPARE;
    const enum face_side stencil_side = ppp->control & CONTROL_TWO_SIDED ? side : SIDE_FRONT;
    return (struct face){
        .depth_compare = bits_get(FACE_DEPTH_COMPARE, first & second),
        .depth_write = !(first & second & FACE_NO_DEPTH_WRITE),
        .stencil_on = ppp->control & CONTROL_STENCIL,
        .stencil_reference = bits_get(FACE_STENCIL_REFERENCE, ppp->face[stencil_side]),
        .stencil = ppp->stencil[stencil_side],
    };
}

static bool find_bounds(struct draw *draw, struct gpu_job *job, const struct gpu_render *pass)
{
    const struct ppp_state *ppp = &draw->ppp;
    const struct ppp_axis depth = ppp->viewport.axes[POSITION_Z];
    draw->min_depth = MIN(depth.offset, depth.offset + depth.scale);
    draw->max_depth = MAX(depth.offset, depth.offset + depth.scale);
    draw->box = (struct box){0, 0, (int32_t)pass->width, (int32_t)pass->height};

    if (ppp->region[0] & REGION_ENABLE) {
        const struct box region = {
            (int32_t)bits_get(REGION_FIRST, ppp->region[0]) * REGION_PIXELS,
            (int32_t)bits_get(REGION_FIRST, ppp->region[1]) * REGION_PIXELS,
            (int32_t)(bits_get(REGION_LAST, ppp->region[0]) + 1) * REGION_PIXELS,
            (int32_t)(bits_get(REGION_LAST, ppp->region[1]) + 1) * REGION_PIXELS,
        };
        draw->box = box_intersect(draw->box, region);
    }
    if (ppp->control & CONTROL_SCISSOR) {
        struct ppp_scissor scissor;
        const uint64_t offset = bits_get(INDEX_SCISSOR, ppp->array_indices) * sizeof(scissor);
        if (!render_load(job, "scissor", pass->scissor_array + offset, &scissor, sizeof(scissor))) {
            return false;
        }
        draw->box = box_intersect(
            draw->box, (struct box){scissor.min_x, scissor.min_y, scissor.max_x, scissor.max_y});
        draw->min_depth = scissor.min_depth;
        draw->max_depth = scissor.max_depth;
    }
    const uint64_t offset = bits_get(INDEX_DEPTH_BIAS, ppp->array_indices) * sizeof(draw->bias);
    return !(ppp->control & CONTROL_DEPTH_BIAS) ||
           render_load(job, "depth bias", pass->depth_bias_array + offset, &draw->bias,
                       sizeof(draw->bias));
}

static const char *bind_component(const struct draw *draw, uint32_t binding, unsigned component,
                                  struct coefficient *coefficient)
{
    const unsigned slot = bits_get(BINDING_SLOT, binding) + component;
    const unsigned first_varying = draw->ppp.output_select & SELECT_READS_Z ? 2 : 1;
    switch (bits_get(BINDING_SOURCE, binding)) {
    case SOURCE_VARYING:
        if (slot < first_varying) {
            coefficient->input = slot == 0 ? INPUT_INVERSE_W : INPUT_DEPTH;
            return NULL;
        }
        coefficient->input = INPUT_OUTPUT_WORD;
        coefficient->word = POSITION_WORDS + slot - first_varying;
        return POSITION_WORDS + slot - first_varying < draw->vertex_state.outputs
                   ? NULL
                   : "it names a slot beyond the vertex outputs";
    case SOURCE_DEPTH:
        coefficient->input = INPUT_DEPTH;
        return NULL;
    case SOURCE_POINT_COORDINATE:
        coefficient->input = component == 0 ? INPUT_POINT_S : INPUT_POINT_T;
        return NULL;
    case SOURCE_PRIMITIVE_ID:
        coefficient->input = INPUT_PRIMITIVE_ID;
        return NULL;
    default:
        return "its source is not supported";
    }
}

static const char *bind(struct draw *draw, uint32_t binding)
{
    const enum binding_mode mode = bits_get(BINDING_MODE, binding);
    const unsigned first = bits_get(BINDING_COEFFICIENT, binding);
    const unsigned count = bits_get(BINDING_EXTRA_COMPONENTS, binding) + 1;
    if (mode != BINDING_FLAT_FIRST && mode != BINDING_FLAT_LAST && mode != BINDING_LINEAR &&
        mode != BINDING_CORNERS && mode != BINDING_PERSPECTIVE) {
        return "unknown mode";
    }
    if (first + count > draw->coefficient_count) {
        return "it names more coefficients than the table's first word";
    }
    const char *problem = NULL;
    for (unsigned component = 0; component < count && !problem; component++) {
        draw->coefficients[first + component].mode = mode;
        problem = bind_component(draw, binding, component, &draw->coefficients[first + component]);
    }
    return problem;
}

static bool read_coefficient_table(struct draw *draw, struct gpu_job *job, uint64_t address)
{
    const unsigned bindings = bits_get(FRAGMENT_BINDINGS, draw->ppp.fragment.counts);
    uint32_t words[1 + MAX_BINDINGS] = {0};
    if (bindings > 0 &&
        !render_load(job, "coefficient table", address, words, (1 + bindings) * sizeof(*words))) {
        return false;
    }
    draw->coefficient_count = bits_get(TABLE_COEFFICIENTS, words[0]);
    for (unsigned i = 1; i <= bindings; i++) {
        const char *problem = bind(draw, words[i]);
        if (problem) {
            return gpu_fail_at(&job->failure, GPU_JOB_UNSUPPORTED, "coefficient binding",
                               address + i * sizeof(*words), &words[i], sizeof(*words), "%s",
                               problem);
        }
    }
    return true;
}

static bool prepare_fragments(struct draw *draw, struct gpu_job *job, const struct gpu_render *pass)
{
    const struct ppp_state *ppp = &draw->ppp;
    draw->colour_output = !((ppp->control | ppp->control_2) & CONTROL_NO_OUTPUT);
    draw->shaded =
        draw->colour_output || bits_get(CONTROL_PASS, ppp->control_2) >= PASS_PUNCH_THROUGH;
    if (!draw->shaded) {
        return true;
    }
    if (!read_coefficient_table(draw, job, pass->usc_base + ppp->fragment.table) ||
        !shader_launch_run(job, draw_fragment_launch(draw, pass), &draw->fragment)) {
        return false;
    }
    draw->late_tests = draw->fragment.traits & (SHADER_COVERAGE | SHADER_DEPTH_OUTPUT);
    return true;
}

bool draw_prepare(struct draw *draw, struct gpu_job *job, const struct gpu_render *pass)
{
    const uint32_t select = draw->ppp.output_select;
    draw->point_size_word = draw->vertex_state.outputs - trailing_words(select);
    draw->layer_word = draw->point_size_word + !!(select & SELECT_POINT_SIZE);
    draw->clip_distance_word = draw->layer_word + !!(select & SELECT_LAYER);
    draw->faces[SIDE_FRONT] = unpack_face(&draw->ppp, SIDE_FRONT);
    draw->faces[SIDE_BACK] = unpack_face(&draw->ppp, SIDE_BACK);
    if (pass->samples == 1) {
        draw->ppp.cull &= ~CULL_MULTISAMPLE;
    }
    return shader_launch_run(job, draw_vertex_launch(draw, pass), &draw->vertex) &&
           (draw->ppp.cull & CULL_ALL ||
            (find_bounds(draw, job, pass) && prepare_fragments(draw, job, pass)));
}

void draw_free(struct draw *draw)
{
    shader_launch_clear(&draw->vertex);
    shader_launch_clear(&draw->fragment);
    g_free(draw);
}
