/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A draw's blocks in the VDM stream, and the PPP record that they point into. */
#include "lib/render.h"

#define POSITION_WORDS 4
#define MAX_VARYINGS 8
#define LAUNCH_UNIT 64
#define REGION_PIXELS 32

#define VDM_PPP_UPDATE(words) ((words) << 8)
#define VDM_VERTEX_STATE 0x4000002eU
#define VDM_RESTART_INDEX 0x40000001U
#define VDM_PROVOKING_LAST 2
#define VDM_DRAW 0x61c40000U
#define VDM_DRAW_INDEXED_16 0x61f20000U
#define VDM_TRIANGLES (6U << 8)

/* Mesa always writes these, and their meaning is not known. */
#define PROGRAM_CONSTANT 0x01000000U
#define BINDINGS_CONSTANT 0x100U
#define COLOUR_OUTPUT_CONSTANT 0x1ffffU
#define CULL_2_CONSTANT 0x80U
#define CONTROL_CONSTANT (1U << 9)

#define CONTROL_OCCLUSION(mode) ((uint32_t)(mode) << 14)
#define CONTROL_SCISSOR (1U << 16)
#define CONTROL_STENCIL (1U << 18)
#define CONTROL_ORDERED (1U << 29)
#define FACE_LINE_WIDTH_1 (0x0fU << 8)
#define FACE_NO_DEPTH_WRITE (1U << 21)
#define FACE_COMPARE(fails) ((~(uint32_t)(fails)&7) << 24)
#define FACE_2_TRIANGLE 0x07e00000U
#define STENCIL_ALL_BITS 0xffffU
#define STENCIL_REPLACE_ON_PASS (2U << 16)
#define STENCIL_COMPARE(fails) ((~(uint32_t)(fails)&7) << 25)
#define OCCLUSION_QUERY(index) ((uint32_t)(index) << 17)
#define SELECT_VARYINGS (1U << 16)
#define SELECT_LAYER (3U << 19)
#define CULL_PROVOKING_LAST ((VDM_PROVOKING_LAST + 1U) << 7)
#define CULL_DEPTH_CLIP (1U << 10)
#define CULL_MULTISAMPLE (1U << 15)
#define CULL_FRONT_COUNTER_CLOCKWISE (1U << 16)
#define REGION_ENABLE (1U << 31)

#define BINDING_ONE_OVER_W 0x0cU
#define BINDING_PERSPECTIVE(index) (7U << 2 | (index) << 8 | (index) << 16)

/* Nine updates, where Mesa has them. A header's bits announce the words that follow it. */
struct ppp_record {
    struct {
        uint32_t header, perspective_words, unknown[3];
    } varyings;
    uint32_t unused_1[11];
    struct {
        uint32_t header, bindings, table, unknown, constant, launch, varying_groups;
    } fragment;
    struct {
        uint32_t header, select, half_varyings, unknown, words;
    } outputs;
    struct {
        uint32_t header, control, front, front_stencil, back, back_stencil, occlusion;
    } tests;
    struct {
        uint32_t header, control, front, back, colour_output;
    } tests_2;
    struct {
        uint32_t header, w_clamp, word;
    } cull_2;
    struct {
        uint32_t header, word;
    } cull;
    uint32_t unused_2[3];
    struct {
        uint32_t header, columns, rows, several;
        float x_offset, x_scale, y_offset, y_scale, z_offset, z_scale;
    } viewport;
    uint32_t unused_3[2];
    struct {
        uint32_t header, scissor_and_bias;
    } indices;
    uint32_t unused_4[2];
};

_Static_assert(sizeof(struct ppp_record) == 256, "the size of Mesa's record");

static uint32_t output_words(const struct draw *draw)
{
    return POSITION_WORDS + draw->varyings + draw->outputs_layer;
}

static uint32_t upload_coefficient_table(struct client *client, uint32_t varyings)
{
    if (varyings > MAX_VARYINGS) {
        fatal("a draw has more than %d varyings", MAX_VARYINGS);
    }
    uint32_t slots = 1 + varyings;
    uint32_t table[2 + MAX_VARYINGS] = {slots | slots << 8, BINDING_ONE_OVER_W};
    for (uint32_t slot = 1; slot < slots; slot++) {
        table[1 + slot] = BINDING_PERSPECTIVE(slot);
    }
    return client_upload(client, table, sizeof(table)).address - USC_BASE;
}

static void set_tests(struct ppp_record *record, const struct fragment_tests *tests)
{
    bool uses_stencil = tests->stencil || tests->writes_stencil;
    record->tests.control = CONTROL_CONSTANT | CONTROL_SCISSOR |
                            CONTROL_OCCLUSION(tests->occlusion) |
                            (uses_stencil ? CONTROL_STENCIL : 0);
    record->tests.front = tests->reference | FACE_LINE_WIDTH_1 | FACE_COMPARE(tests->depth) |
                          (tests->writes_depth ? 0 : FACE_NO_DEPTH_WRITE);
    record->tests.front_stencil = STENCIL_COMPARE(tests->stencil) |
                                  (uses_stencil ? STENCIL_ALL_BITS : 0) |
                                  (tests->writes_stencil ? STENCIL_REPLACE_ON_PASS : 0);
    record->tests.back = record->tests.front;
    record->tests.back_stencil = record->tests.front_stencil;
    record->tests.occlusion = OCCLUSION_QUERY(tests->query);
}

static uint32_t upload_record(const struct pass *pass, const struct draw *draw)
{
    const struct image_shape *shape = &pass->colour->shape;
    bool multisampled = shape->samples > 1;
    float half_width = shape->width / 2.0F;
    float half_height = shape->height / 2.0F;
    struct ppp_record record = {
        .varyings = {.header = 0x10040000, .perspective_words = draw->varyings},
        .fragment = {.header = 0x00800000,
                     .bindings = BINDINGS_CONSTANT | (1 + draw->varyings) << 16,
                     .constant = PROGRAM_CONSTANT,
                     .varying_groups = 1},
        .outputs = {.header = 0x0c0a0000,
                    .select = SELECT_VARYINGS | (draw->outputs_layer ? SELECT_LAYER : 0),
                    .words = output_words(draw)},
        .tests = {.header = 0x010000b4},
        .tests_2 = {.header = 0x02000048,
                    .control = CONTROL_CONSTANT | (multisampled ? CONTROL_ORDERED : 0),
                    .front = FACE_2_TRIANGLE,
                    .back = FACE_2_TRIANGLE,
                    .colour_output = COLOUR_OUTPUT_CONSTANT},
        .cull_2 = {.header = 0x00410000, .word = CULL_2_CONSTANT},
        .cull = {.header = 0x00200000,
                 .word = CULL_PROVOKING_LAST | CULL_DEPTH_CLIP | CULL_FRONT_COUNTER_CLOCKWISE |
                         (multisampled ? CULL_MULTISAMPLE : 0)},
        .viewport = {.header = 0x00000c00,
                     .columns = REGION_ENABLE | (shape->width - 1) / REGION_PIXELS,
                     .rows = (shape->height - 1) / REGION_PIXELS,
                     .x_offset = half_width,
                     .x_scale = half_width,
                     .y_offset = half_height,
                     .y_scale = -half_height,
                     .z_scale = 1},
        .indices = {.header = 0x00000100},
    };
    record.fragment.table = upload_coefficient_table(pass->client, draw->varyings);
    record.fragment.launch = pass_launch(pass, &draw->fragment, false) / LAUNCH_UNIT;
    set_tests(&record, &draw->tests);
    return client_upload_context(pass->client, &record, sizeof(record)).address - CONTEXT_BASE;
}

#define UPDATE(record, member)                                                      \
    VDM_PPP_UPDATE(sizeof(((struct ppp_record *)NULL)->member) / sizeof(uint32_t)), \
        (record) + offsetof(struct ppp_record, member)

static void emit_state(struct pass *pass, const struct draw *draw)
{
    uint32_t launch = pass_launch(pass, &draw->vertex, true) / LAUNCH_UNIT;
    uint32_t outputs = output_words(draw) | output_words(draw) << 8;
    uint32_t vertex_state[] = {VDM_VERTEX_STATE,   0, PROGRAM_CONSTANT, launch, outputs,
                               VDM_PROVOKING_LAST, 0};
    pass_emit(pass, vertex_state, ARRAY_SIZE(vertex_state));

    uint32_t record = upload_record(pass, draw);
    uint32_t updates[] = {
        UPDATE(record, varyings), UPDATE(record, fragment), UPDATE(record, outputs),
        UPDATE(record, tests),    UPDATE(record, tests_2),  UPDATE(record, viewport),
        UPDATE(record, cull_2),   UPDATE(record, cull),     UPDATE(record, indices),
    };
    pass_emit(pass, updates, ARRAY_SIZE(updates));
}

void pass_draw(struct pass *pass, const struct draw *draw)
{
    const uint32_t instances = 1;
    const uint32_t first = 0;
    emit_state(pass, draw);
    if (!draw->indices) {
        pass_emit(pass,
                  (uint32_t[]){VDM_DRAW | VDM_TRIANGLES, draw->vertex_count, instances, first}, 4);
        return;
    }
    uint32_t last_word = (draw->vertex_count * sizeof(uint16_t) - 1) / sizeof(uint32_t);
    pass_emit(pass, (uint32_t[]){VDM_RESTART_INDEX, UINT16_MAX}, 2);
    pass_emit(pass,
              (uint32_t[]){VDM_DRAW_INDEXED_16 | VDM_TRIANGLES, draw->indices - USC_BASE,
                           draw->vertex_count, instances, first, last_word, draw->indices >> 40},
              7);
}
