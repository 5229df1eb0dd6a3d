/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statement `set`: PPP state by name. */
#include "jobtext/loader.h"

#include <math.h>

static const char *const switches[] = {"off", "on", NULL};
static const char *const inverted_switches[] = {"on", "off", NULL};
static const char *const comparisons[] = {"never",         "less",    "equal",
                                          "less-equal",    "greater", "not-equal",
                                          "greater-equal", "always",  NULL};
static const char *const actions[] = {"keep",           "zero",           "replace",
                                      "increment",      "decrement",      "invert",
                                      "increment-wrap", "decrement-wrap", NULL};
static const char *const culls[] = {"none", "front", "back", "both", NULL};
static const char *const windings[] = {"cw", "ccw", NULL};
static const char *const provokings[] = {"", "first", "", "last", NULL};
static const char *const occlusions[] = {"off", "", "count", "boolean", NULL};
static const char *const pass_kinds[] = {"opaque", "ordered", "punch-through", "discard", NULL};

/* A member of two words has one for each side. */
#define FIELD(key, member, mask, names)                                               \
    {                                                                                 \
        key, offsetof(struct ppp_state, member),                                      \
            G_SIZEOF_MEMBER(struct ppp_state, member) / sizeof(uint32_t), mask, names \
    }

static const struct field {
    const char *key;
    size_t offset;
    unsigned words;
    uint64_t mask;
    const char *const *names; /* NULL for a number */
} fields[] = {
    FIELD("depth", face, FACE_DEPTH_COMPARE, comparisons),
    FIELD("depth-write", face, FACE_NO_DEPTH_WRITE, inverted_switches),
    FIELD("depth-clip", cull, CULL_DEPTH_CLIP, switches),
    FIELD("depth-clamp", cull, CULL_DEPTH_CLAMP, switches),
    FIELD("stencil", stencil, STENCIL_COMPARE, comparisons),
    FIELD("stencil-reference", face, FACE_STENCIL_REFERENCE, NULL),
    FIELD("stencil-read-mask", stencil, STENCIL_READ_MASK, NULL),
    FIELD("stencil-write-mask", stencil, STENCIL_WRITE_MASK, NULL),
    FIELD("stencil-pass", stencil, STENCIL_ON_PASS, actions),
    FIELD("stencil-depth-fail", stencil, STENCIL_ON_DEPTH_FAIL, actions),
    FIELD("stencil-fail", stencil, STENCIL_ON_FAIL, actions),
    FIELD("cull", cull, CULL_FRONT | CULL_BACK, culls),
    FIELD("front", cull, CULL_FRONT_CCW, windings),
    FIELD("provoking", cull, CULL_PROVOKING, provokings),
    FIELD("multisample", cull, CULL_MULTISAMPLE, switches),
    FIELD("rasterise", cull, CULL_ALL, inverted_switches),
    FIELD("colour-output", control_2, CONTROL_NO_OUTPUT, inverted_switches),
    FIELD("pass-kind", control_2, CONTROL_PASS, pass_kinds),
    FIELD("occlusion", control, CONTROL_OCCLUSION, occlusions),
    FIELD("occlusion-index", occlusion, OCCLUSION_INDEX, NULL),
};

static void set_bits(uint32_t *word, uint64_t mask, uint64_t value)
{
    *word = (*word & ~mask) | bits_put(mask, value);
}

static void read_field(struct loader *loader, const struct field *field)
{
    struct reader *reader = &loader->reader;
    uint32_t *words = (uint32_t *)&loader->settings.ppp + field->offset / sizeof(uint32_t);
    unsigned count;
    const struct word *values = reader_values(reader, field->key, 1, field->words, &count);
    for (unsigned side = 0; values && side < field->words; side++) {
        const struct word *value = &values[MIN(side, count - 1)];
        set_bits(&words[side], field->mask,
                 field->names
                     ? word_choice(reader, value, field->names, 0)
                     : word_number(reader, value, 0, bits_get(field->mask, UINT64_MAX), 0));
    }
}

/* Clip-space y points up, and row 0 is at the top. */
static void set_viewport(struct ppp_state *ppp, const float box[6])
{
    ppp->viewport.axes[0] = (struct ppp_axis){box[0] + box[2] / 2, box[2] / 2};
    ppp->viewport.axes[1] = (struct ppp_axis){box[1] + box[3] / 2, -box[3] / 2};
    ppp->viewport.axes[2] = (struct ppp_axis){box[4], box[5] - box[4]};
}

static bool read_floats(struct reader *reader, const char *key, unsigned least, unsigned most,
                        float *out)
{
    unsigned count;
    const struct word *values = reader_values(reader, key, least, most, &count);
    for (unsigned i = 0; i < count; i++) {
        out[i] = word_float(reader, &values[i], 0);
    }
    return values;
}

/* Adds an entry to one of the pass's arrays, and makes the following draws use it. */
static void use_entry(struct loader *loader, GArray *array, const void *entry, uint64_t index_field,
                      uint64_t enable)
{
    if (array->len > UINT16_MAX) {
        reader_fail(&loader->reader, NULL, "a pass has at most 65536 scissors and depth biases");
        return;
    }
    set_bits(&loader->settings.ppp.array_indices, index_field, array->len);
    loader->settings.ppp.control |= enable;
    g_array_append_vals(array, entry, 1);
}

static void set_scissor(struct loader *loader, const uint32_t box[4])
{
    const struct ppp_scissor scissor = {
        .min_x = box[0],
        .min_y = box[1],
        .max_x = box[0] + box[2],
        .max_y = box[1] + box[3],
        .max_depth = 1,
    };
    use_entry(loader, loader->scissors, &scissor, INDEX_SCISSOR, CONTROL_SCISSOR);
}

static void read_geometry(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    struct draw_settings *settings = &loader->settings;
    float viewport[6] = {[5] = 1};
    if (read_floats(reader, "viewport", 4, 6, viewport)) {
        set_viewport(&settings->ppp, viewport);
    }
    unsigned count;
    const struct word *values = reader_values(reader, "scissor", 4, 4, &count);
    if (values) {
        uint32_t box[4];
        for (unsigned i = 0; i < G_N_ELEMENTS(box); i++) {
            box[i] = word_number(reader, &values[i], 0, IMAGE_MAX_SIDE, 0);
        }
        set_scissor(loader, box);
    }
    float bias[3] = {0};
    if (read_floats(reader, "depth-bias", 1, 3, bias)) {
        use_entry(loader, loader->depth_biases, &(struct ppp_depth_bias){bias[0], bias[1], bias[2]},
                  INDEX_DEPTH_BIAS, CONTROL_DEPTH_BIAS);
    }
    const struct word *line_width = reader_option(reader, "line-width");
    const float sixteenths = rintf(word_float(reader, line_width, 1) * LINE_WIDTH_SCALE);
    if (!(sixteenths >= 1 && sixteenths <= UINT8_MAX + 1)) {
        reader_fail(reader, line_width, "a line is 0.0625 to 16 pixels wide");
    }
    for (unsigned side = 0; line_width && !reader->error && side < SIDES; side++) {
        set_bits(&settings->ppp.face[side], FACE_LINE_WIDTH, (uint64_t)sixteenths - 1);
    }
}

void statement_set(struct loader *loader)
{
    if (!loader_in_pass(loader)) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        read_field(loader, &fields[i]);
    }
    read_geometry(loader);
}

void draw_settings_init(struct loader *loader)
{
    const struct gpu_render *pass = &loader->script->render;
    const uint32_t no_depth = FACE_DEPTH_COMPARE | FACE_NO_DEPTH_WRITE;
    const uint32_t face = no_depth | bits_put(FACE_LINE_WIDTH, LINE_WIDTH_SCALE - 1);
    const uint32_t stencil = STENCIL_COMPARE | STENCIL_READ_MASK | STENCIL_WRITE_MASK;
    loader->settings.ppp = (struct ppp_state){
        .control = CONTROL_ALWAYS_SET,
        .control_2 = CONTROL_ALWAYS_SET | bits_put(CONTROL_PASS, PASS_ORDERED),
        .face = {face, face},
        .face_2 = {no_depth | FACE_2_DEPTH_KEPT, no_depth | FACE_2_DEPTH_KEPT},
        .stencil = {stencil, stencil},
        .region = {REGION_ENABLE | (pass->width - 1) / REGION_PIXELS,
                   (pass->height - 1) / REGION_PIXELS},
        .cull = CULL_FRONT_CCW | CULL_DEPTH_CLIP | bits_put(CULL_PROVOKING, PROVOKING_FIRST + 1) |
                (pass->samples > 1 ? CULL_MULTISAMPLE : 0),
    };
    set_viewport(&loader->settings.ppp,
                 (const float[]){0, 0, (float)pass->width, (float)pass->height, 0, 1});
    set_scissor(loader, (const uint32_t[]){0, 0, pass->width, pass->height});
}
