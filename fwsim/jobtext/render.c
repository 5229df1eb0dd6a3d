/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statement `render`, which gives a pass's inputs as numbers; read and written. */
#include "jobtext/loader.h"

#include <inttypes.h>

#define INPUT(member)                                                                            \
    {                                                                                            \
#member, offsetof(struct gpu_render, member), G_SIZEOF_MEMBER(struct gpu_render, member) \
    }

static const struct {
    const char *member;
    size_t offset, size;
} inputs[] = {
    INPUT(usc_base),
    INPUT(context_base),
    INPUT(vdm_stream),
    INPUT(scissor_array),
    INPUT(depth_bias_array),
    INPUT(occlusion_results),
    INPUT(depth_base),
    INPUT(stencil_base),
    INPUT(zls_control),
    INPUT(depth_stride),
    INPUT(stencil_stride),
    INPUT(zls_pixels),
    INPUT(depth_clear),
    INPUT(stencil_clear),
    INPUT(width),
    INPUT(height),
    INPUT(layers),
    INPUT(samples),
    INPUT(tile_width),
    INPUT(tile_height),
    INPUT(sample_bytes),
    INPUT(ppp_control),
    INPUT(sample_positions),
    INPUT(background),
    INPUT(end_of_tile),
    INPUT(partial_background),
    INPUT(partial_end_of_tile),
    INPUT(process_empty_tiles),
    INPUT(integer_depth_bias),
};

static char *input_key(size_t index)
{
    return g_strdelimit(g_strdup(inputs[index].member), "_", '-');
}

char *script_render_statements(const struct gpu_render *render)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autofree char *key = input_key(i);
        const uint64_t value = load_le((const uint8_t *)render + inputs[i].offset, inputs[i].size);
        if (value) {
            g_string_append_printf(
                text, value > UINT16_MAX ? "render %s=0x%" PRIx64 "\n" : "render %s=%" PRIu64 "\n",
                key, value);
        }
    }
    return g_string_free(text, FALSE);
}

void statement_render(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    loader_set_kind(loader, SCRIPT_RENDER);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autofree char *key = input_key(i);
        const struct word *word = reader_option(reader, key);
        const size_t size = inputs[i].size;
        if (word) {
            const uint64_t value =
                size == sizeof(uint64_t)
                    ? loader_address(loader, word, 0)
                    : word_number(reader, word, 0, size == sizeof(bool) ? 1 : UINT32_MAX, 0);
            store_le((uint8_t *)&loader->script->render + inputs[i].offset, size, value);
        }
    }
}
