/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statements `vertex`, `fragment` and `draw`, which write the VDM stream as Mesa does. */
#include "jobtext/loader.h"

#include "abi/bases.h"
#include "gpu/render/draw.h"

/* Words that the driver always writes, and whose meaning is not known. */
#define PROGRAM_CONSTANT 0x01000000
#define FRAGMENT_COUNTS_CONSTANT 0x100
#define CULL_2_CONSTANT 0x80
#define COLOUR_OUTPUT_CONSTANT 0x1ffff

enum {
    VARYINGS_PER_GROUP = 8
};

enum fragment_input {
    READS_PERSPECTIVE,
    READS_LINEAR,
    READS_FLAT,
    READS_DEPTH,
    READS_PRIMITIVE_ID,
    READS_POINT,
};

void statement_vertex(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    struct draw_settings *settings = &loader->settings;
    struct launch_arguments arguments;
    if (!loader_in_pass(loader)) {
        return;
    }
    launch_read(loader, STAGE_VERTEX, &arguments);
    const unsigned varyings =
        word_number(reader, reader_option(reader, "varyings"), 0, MAX_INPUTS, 0);
    const bool point_size = word_switch(reader, reader_option(reader, "point-size"), false);
    const bool layer = word_switch(reader, reader_option(reader, "layer"), false);
    const unsigned distances =
        word_number(reader, reader_option(reader, "clip-distances"), 0, MAX_CLIP_DISTANCES, 0);
    settings->vertex.launch = (uint32_t)launch_place(loader, &arguments);
    settings->vertex.outputs = POSITION_WORDS + varyings + point_size + layer + distances;
    settings->ppp.output_count = settings->vertex.outputs;
    settings->ppp.fragment.varying_groups = MAX(varyings / VARYINGS_PER_GROUP, 1);
    settings->ppp.output_select = (settings->ppp.output_select & SELECT_READS_Z) | SELECT_VARYINGS |
                                  (point_size ? SELECT_POINT_SIZE : 0) |
                                  (layer ? SELECT_LAYER : 0) | (BIT(distances) - 1);
}

static void add_binding(struct loader *loader, const struct word *word, enum fragment_input input)
{
    static const struct {
        enum binding_mode mode;
        enum binding_source source;
        uint64_t counter;
    } kinds[] = {
        [READS_PERSPECTIVE] = {BINDING_PERSPECTIVE, SOURCE_VARYING, VARYINGS_PERSPECTIVE},
        [READS_LINEAR] = {BINDING_LINEAR, SOURCE_VARYING, VARYINGS_LINEAR},
        [READS_FLAT] = {BINDING_FLAT_FIRST, SOURCE_VARYING, VARYINGS_FLAT},
        [READS_DEPTH] = {BINDING_LINEAR, SOURCE_DEPTH, 0},
        [READS_PRIMITIVE_ID] = {BINDING_FLAT_FIRST, SOURCE_PRIMITIVE_ID, 0},
        [READS_POINT] = {BINDING_LINEAR, SOURCE_POINT_COORDINATE, 0},
    };
    struct draw_settings *settings = &loader->settings;
    const unsigned components = input == READS_POINT ? 2 : 1;
    if (settings->coefficient_count + components > 1 + MAX_INPUTS) {
        reader_fail(&loader->reader, word, "a program has at most %d inputs", MAX_INPUTS);
        return;
    }
    /* Slots count the varyings here; draws add those that come before them. */
    const uint32_t counts = settings->ppp.varying_counts;
    const unsigned slot = bits_get(VARYINGS_PERSPECTIVE, counts) + bits_get(VARYINGS_FLAT, counts) +
                          bits_get(VARYINGS_LINEAR, counts);
    settings->bindings[settings->binding_count++] =
        bits_put(BINDING_EXTRA_COMPONENTS, components - 1) |
        bits_put(BINDING_MODE, kinds[input].mode) | bits_put(BINDING_SOURCE, kinds[input].source) |
        bits_put(BINDING_SLOT, kinds[input].counter ? slot + 1 : 0) |
        bits_put(BINDING_COEFFICIENT, settings->coefficient_count);
    settings->coefficient_count += components;
    settings->ppp.varying_counts += kinds[input].counter ? bits_put(kinds[input].counter, 1) : 0;
    settings->ppp.output_select |= input == READS_DEPTH ? SELECT_READS_Z : 0;
    settings->ppp.cull_2 |= input == READS_PRIMITIVE_ID ? CULL_2_PRIMITIVE_ID : 0;
}

static void read_inputs(struct loader *loader)
{
    static const char *const names[] = {"perspective",  "linear", "flat", "depth",
                                        "primitive-id", "point",  NULL};
    struct reader *reader = &loader->reader;
    struct draw_settings *settings = &loader->settings;
    settings->bindings[0] = bits_put(BINDING_MODE, BINDING_LINEAR); /* 1/w */
    settings->binding_count = settings->coefficient_count = 1;
    unsigned count;
    const struct word *words = reader_values(reader, "inputs", 1, MAX_INPUTS, &count);
    for (const struct word *word = words; words && word < words + count; word++) {
        const char *star = strchr(word->text, '*');
        g_autofree char *number = star ? g_strndup(word->text, star - word->text) : g_strdup("1");
        const unsigned repeats =
            word_number(reader, &(struct word){number, word->line, word->column}, 1, MAX_INPUTS, 0);
        const struct word name = {star ? star + 1 : word->text, word->line, word->column};
        const enum fragment_input input = word_choice(reader, &name, names, 0);
        for (unsigned i = 0; i < repeats; i++) {
            add_binding(loader, word, input);
        }
    }
}

void statement_fragment(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    struct draw_settings *settings = &loader->settings;
    struct launch_arguments arguments;
    if (!loader_in_pass(loader)) {
        return;
    }
    launch_read(loader, STAGE_TILE, &arguments);
    settings->ppp.fragment.launch = (uint32_t)launch_place(loader, &arguments) / LAUNCH_ALIGNMENT;
    settings->ppp.output_select &= ~SELECT_READS_Z;
    settings->ppp.varying_counts = settings->coefficient_count = 0;
    settings->ppp.cull_2 = CULL_2_CONSTANT;

    const struct word *raw =
        reader_values(reader, "bindings", 1, MAX_INPUTS, &settings->binding_count);
    settings->raw_bindings = raw;
    if (!raw) {
        read_inputs(loader);
        return;
    }
    for (unsigned i = 0; i < settings->binding_count; i++) {
        const uint32_t binding = word_number(reader, &raw[i], 0, UINT32_MAX, 0);
        const unsigned end = bits_get(BINDING_COEFFICIENT, binding) +
                             bits_get(BINDING_EXTRA_COMPONENTS, binding) + 1;
        settings->bindings[i] = binding;
        settings->coefficient_count = MAX(settings->coefficient_count, end);
    }
}

/* A varying's slot and its flat mode depend on state that may change between draws. */
static uint32_t finish_binding(const struct draw_settings *settings, uint32_t binding)
{
    const bool reads_z = settings->ppp.output_select & SELECT_READS_Z;
    if (bits_get(BINDING_SOURCE, binding) == SOURCE_DEPTH) {
        return binding | bits_put(BINDING_SLOT, 1);
    }
    if (!(binding & BINDING_SLOT)) {
        return binding;
    }
    if (bits_get(BINDING_MODE, binding) == BINDING_FLAT_FIRST &&
        settings->vertex.provoking == PROVOKING_LAST) {
        binding |= bits_put(BINDING_MODE, BINDING_FLAT_LAST);
    }
    return binding + bits_put(BINDING_SLOT, reads_z);
}

static uint32_t place_coefficient_table(struct loader *loader)
{
    const struct draw_settings *settings = &loader->settings;
    uint32_t table[2 + MAX_INPUTS] = {bits_put(TABLE_SLOTS, settings->coefficient_count) |
                                      bits_put(TABLE_COEFFICIENTS, settings->coefficient_count)};
    for (unsigned i = 0; i < settings->binding_count; i++) {
        table[1 + i] = settings->raw_bindings ? settings->bindings[i]
                                              : finish_binding(settings, settings->bindings[i]);
    }
    return (uint32_t)loader_place(loader, ARENA_TABLES, table,
                                  (1 + settings->binding_count) * sizeof(*table));
}

static struct ppp_state finish_state(struct loader *loader, enum vdm_topology topology)
{
    static const enum object_kind objects[] = {
        [1] = OBJECT_POINT_FROM_TOP, [2] = OBJECT_LINE, [3] = OBJECT_TRIANGLE};
    struct ppp_state ppp = loader->settings.ppp;
    for (unsigned side = 0; side < SIDES; side++) {
        ppp.face_2[side] |= bits_put(FACE_2_OBJECT, objects[topology_corners(topology)]);
        if ((ppp.stencil[side] & ~(STENCIL_READ_MASK | STENCIL_WRITE_MASK)) != STENCIL_COMPARE) {
            ppp.control |= CONTROL_STENCIL | CONTROL_TWO_SIDED;
        }
    }
    ppp.colour_output = ppp.control_2 & CONTROL_NO_OUTPUT ? 0 : COLOUR_OUTPUT_CONSTANT;
    ppp.fragment.counts =
        FRAGMENT_COUNTS_CONSTANT | bits_put(FRAGMENT_BINDINGS, loader->settings.binding_count);
    ppp.fragment.table = place_coefficient_table(loader);
    ppp.fragment.unknown[1] = PROGRAM_CONSTANT;
    return ppp;
}

static void emit_state(struct loader *loader, enum vdm_topology topology)
{
    static const uint32_t headers[] = {
        PPP_VARYING_COUNTS | PPP_UNKNOWN_28,
        PPP_FRAGMENT,
        PPP_OUTPUT_SELECT | PPP_HALF_VARYING_COUNTS | PPP_UNKNOWN_26 | PPP_OUTPUT_COUNT,
        PPP_FRONT | PPP_FRONT_STENCIL | PPP_BACK | PPP_BACK_STENCIL | PPP_OCCLUSION,
        PPP_FRONT_2 | PPP_BACK_2 | PPP_COLOUR_OUTPUT,
        PPP_REGION | PPP_VIEWPORT,
        PPP_W_CLAMP | PPP_CULL_2,
        PPP_CULL,
        PPP_ARRAY_INDICES,
    };
    struct vdm_vertex_state *vertex = &loader->settings.vertex;
    vertex->provoking = bits_get(CULL_PROVOKING, loader->settings.ppp.cull) - 1;
    const uint32_t block[] = {
        bits_put(VDM_KIND, VDM_VERTEX_STATE) | VDM_STATE_UNKNOWN | VDM_STATE_PROGRAM |
            VDM_STATE_OUTPUTS | VDM_STATE_ASSEMBLY,
        0,
        PROGRAM_CONSTANT,
        vertex->launch / LAUNCH_ALIGNMENT,
        bits_put(VDM_OUTPUT_COUNT, vertex->outputs) |
            bits_put(VDM_OUTPUT_COUNT_COPY, vertex->outputs),
        bits_put(VDM_PROVOKING, vertex->provoking) |
            (loader->settings.ppp.cull_2 & CULL_2_PRIMITIVE_ID ? VDM_PRIMITIVE_ID : 0),
        0,
    };
    loader_emit(loader, block, G_N_ELEMENTS(block));

    const struct ppp_state ppp = finish_state(loader, topology);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        uint32_t record[PPP_MAX_RECORD_WORDS];
        const unsigned words = ppp_encode(&ppp, headers[i], record);
        const uint64_t address =
            loader_place(loader, ARENA_STREAM, record, words * sizeof(*record));
        loader_emit(loader, (const uint32_t[]){bits_put(VDM_PPP_WORDS, words), (uint32_t)address},
                    2);
    }
}

static const struct object *read_indices(struct loader *loader, uint32_t *header)
{
    static const char *const types[] = {"u8", "u16", "u32", NULL};
    struct reader *reader = &loader->reader;
    const struct word *name = reader_option(reader, "indices");
    const struct object *indices = loader_find(loader, name, NAMED_BUFFER);
    if (!indices) {
        *header |= bits_put(VDM_DRAW_INDEX_LOG2, 2);
        return NULL;
    }
    const unsigned own = indices->element_bytes ? __builtin_ctz(indices->element_bytes) : 2;
    const unsigned log2 =
        word_choice(reader, reader_option(reader, "index-type"), types, MIN(own, 2));
    if (indices->address >> 32 != GPU_USC_BASE >> 32) {
        reader_fail(reader, name, "indices must lie in the 4 GiB from 0x10000000000");
    }
    *header |= VDM_DRAW_INDICES | VDM_DRAW_EXTENT | bits_put(VDM_DRAW_INDEX_LOG2, log2);
    const struct word *restart = reader_option(reader, "restart");
    if (restart) {
        const uint32_t block[] = {bits_put(VDM_KIND, VDM_VERTEX_STATE) | VDM_STATE_RESTART_INDEX,
                                  word_number(reader, restart, 0, UINT32_MAX, 0)};
        loader_emit(loader, block, G_N_ELEMENTS(block));
        *header |= VDM_DRAW_RESTART;
    }
    return indices;
}

static void emit_counts(struct loader *loader, uint32_t index_count)
{
    struct reader *reader = &loader->reader;
    const struct word *count = reader_option(reader, "count");
    const struct word *first = reader_option(reader, "first");
    if (!count && index_count == 0) {
        reader_fail(reader, NULL, "'draw' needs count=N, indices=BUFFER or indirect=BUFFER");
    }
    uint32_t words[] = {word_number(reader, count, 0, UINT32_MAX, index_count),
                        word_number(reader, reader_option(reader, "instances"), 0, UINT32_MAX, 1),
                        0};
    if (first) {
        const bool negative = *first->text == '-';
        const struct word digits = {first->text + negative, first->line, first->column};
        words[2] = word_number(reader, &digits, 0, UINT32_MAX, 0) * (negative ? -1 : 1);
    }
    loader_emit(loader, words, G_N_ELEMENTS(words));
}

void statement_draw(struct loader *loader)
{
    static const char *const topologies[] = {
        "points", "lines",          "", "line-strip",   "",  "line-loop", "triangles", "",
        "",       "triangle-strip", "", "triangle-fan", NULL};
    struct reader *reader = &loader->reader;
    const struct draw_settings *settings = &loader->settings;
    if (!loader_in_pass(loader)) {
        return;
    }
    const bool needs_fragments =
        !(settings->ppp.cull & CULL_ALL || settings->ppp.control_2 & CONTROL_NO_OUTPUT);
    if (!settings->vertex.launch || (needs_fragments && !settings->ppp.fragment.launch)) {
        reader_fail(reader, NULL, "'draw' needs a 'vertex' and a 'fragment' before it");
    }
    const enum vdm_topology topology =
        word_choice(reader, reader_operand(reader, "a kind of primitive"), topologies, 0);
    emit_state(loader, topology);

    const struct word *indirect = reader_option(reader, "indirect");
    uint32_t header =
        bits_put(VDM_KIND, VDM_DRAW) | bits_put(VDM_DRAW_TOPOLOGY, topology) |
        (indirect ? VDM_DRAW_INDIRECT : VDM_DRAW_COUNT | VDM_DRAW_INSTANCES | VDM_DRAW_START);
    const struct object *indices = read_indices(loader, &header);
    loader_emit(loader, (const uint32_t[]){header, indices ? (uint32_t)indices->address : 0},
                indices ? 2 : 1);
    if (indirect) {
        const uint64_t arguments = loader_address(loader, indirect, 0);
        loader_emit(loader, (const uint32_t[]){arguments >> 32, (uint32_t)arguments}, 2);
    } else {
        emit_counts(loader, indices ? indices->size >> bits_get(VDM_DRAW_INDEX_LOG2, header) : 0);
    }
    if (indices) {
        const uint64_t last_byte = indices->address % sizeof(uint32_t) + indices->size - 1;
        loader_emit(loader, (const uint32_t[]){last_byte / sizeof(uint32_t), 1}, 2);
    }
}

static void place_array(struct loader *loader, GArray *array, uint64_t *address)
{
    if (!*address && array->len > 0) {
        *address = loader_place(loader, ARENA_TABLES, array->data,
                                array->len * g_array_get_element_size(array));
    }
}

/* What a `render` statement has given stays. */
void draws_finish(struct loader *loader)
{
    struct gpu_render *pass = &loader->script->render;
    place_array(loader, loader->scissors, &pass->scissor_array);
    place_array(loader, loader->depth_biases, &pass->depth_bias_array);
    if (!pass->vdm_stream) {
        pass->vdm_stream = loader_place_stream(loader, bits_put(VDM_KIND, VDM_END));
    }
}
