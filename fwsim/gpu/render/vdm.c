/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/vdm.h"

#define STATE_SINGLES (VDM_STATE_RESTART_INDEX | VDM_STATE_UNKNOWN | VDM_STATE_OUTPUTS)
#define STATE_PAIRS (VDM_STATE_PROGRAM | VDM_STATE_ASSEMBLY)
#define DRAW_SINGLES (VDM_DRAW_INDICES | VDM_DRAW_COUNT | VDM_DRAW_INSTANCES | VDM_DRAW_START)
#define DRAW_PAIRS (VDM_DRAW_EXTENT | VDM_DRAW_INDIRECT)
#define DRAW_SETTINGS (VDM_DRAW_TOPOLOGY | VDM_DRAW_RESTART | VDM_DRAW_INDEX_LOG2)

enum {
    MAX_INDEX_LOG2 = 2
};

static unsigned count_words(uint32_t header, uint64_t singles, uint64_t pairs)
{
    return 1 + __builtin_popcountll(header & singles) + 2 * __builtin_popcountll(header & pairs);
}

unsigned vdm_block_words(uint32_t header)
{
    switch (bits_get(VDM_KIND, header)) {
    case VDM_PPP_UPDATE:
    case VDM_LINK:
        return 2;
    case VDM_VERTEX_STATE:
        return count_words(header, STATE_SINGLES, STATE_PAIRS);
    case VDM_DRAW:
        return count_words(header, DRAW_SINGLES, DRAW_PAIRS);
    default:
        return 1;
    }
}

unsigned topology_corners(enum vdm_topology topology)
{
    switch (topology) {
    case TOPOLOGY_POINTS:
        return 1;
    case TOPOLOGY_LINES:
    case TOPOLOGY_LINE_STRIP:
    case TOPOLOGY_LINE_LOOP:
        return 2;
    case TOPOLOGY_TRIANGLES:
    case TOPOLOGY_TRIANGLE_STRIP:
    case TOPOLOGY_TRIANGLE_FAN:
        return 3;
    }
    return 0;
}

static const char *decode_state(const uint32_t *words, struct vdm_vertex_state *state)
{
    const uint32_t header = *words++;
    if (header & ~(VDM_KIND | STATE_SINGLES | STATE_PAIRS)) {
        return "unknown vertex state";
    }
    state->seen |= header;
    if (header & VDM_STATE_RESTART_INDEX) {
        state->restart_index = *words++;
    }
    if (header & VDM_STATE_UNKNOWN) {
        words++;
    }
    if (header & VDM_STATE_PROGRAM) {
        state->launch = (uint64_t)words[1] * LAUNCH_ALIGNMENT;
        words += 2;
    }
    if (header & VDM_STATE_OUTPUTS) {
        state->outputs = bits_get(VDM_OUTPUT_COUNT, *words++);
    }
    if (header & VDM_STATE_ASSEMBLY) {
        state->provoking = bits_get(VDM_PROVOKING, *words);
    }
    return NULL;
}

static const char *decode_draw(const uint32_t *words, struct vdm_draw *draw)
{
    const uint32_t header = *words++;
    const unsigned index_log2 = bits_get(VDM_DRAW_INDEX_LOG2, header);
    *draw = (struct vdm_draw){
        .topology = bits_get(VDM_DRAW_TOPOLOGY, header),
        .restart = header & VDM_DRAW_RESTART,
        .indirect = header & VDM_DRAW_INDIRECT,
        .index_words = BIT(32),
    };
    if (header & ~(VDM_KIND | DRAW_SETTINGS | DRAW_SINGLES | DRAW_PAIRS)) {
        return "unknown form of draw";
    }
    if (topology_corners(draw->topology) == 0) {
        return "unknown primitive";
    }
    if (header & VDM_DRAW_INDICES) {
        if (index_log2 > MAX_INDEX_LOG2) {
            return "unknown index size";
        }
        draw->index_bytes = 1U << index_log2;
        draw->index_offset = *words++;
    }
    draw->count = header & VDM_DRAW_COUNT ? *words++ : 0;
    draw->instances = header & VDM_DRAW_INSTANCES ? *words++ : 1;
    draw->start = header & VDM_DRAW_START ? *words++ : 0;
    if (draw->indirect) {
        draw->arguments = (uint64_t)words[0] << 32 | words[1];
        words += 2;
    }
    if (header & VDM_DRAW_EXTENT) {
        /* An empty buffer is written as all ones. */
        draw->index_words = (uint32_t)(*words + 1);
    }
    return NULL;
}

const char *vdm_decode(const uint32_t *words, struct vdm_block *block,
                       struct vdm_vertex_state *state)
{
    *block = (struct vdm_block){.kind = bits_get(VDM_KIND, words[0])};
    switch (block->kind) {
    case VDM_PPP_UPDATE:
        block->ppp_words = bits_get(VDM_PPP_WORDS, words[0]);
        block->offset = words[1];
        return block->ppp_words == 0 ? "empty PPP update" : NULL;
    case VDM_LINK:
        block->offset = words[1];
        if (words[0] & VDM_LINK_RETURN) {
            return "a link with a return is not supported";
        }
        return words[0] & VDM_LINK_HIGH ? "a link beyond the context's 4 GiB" : NULL;
    case VDM_VERTEX_STATE:
        return decode_state(words, state);
    case VDM_DRAW:
        return decode_draw(words, &block->draw);
    case VDM_TESSELLATE:
        return "tessellation is not supported";
    case VDM_BARRIER:
    case VDM_END:
        return NULL;
    }
    return "unknown kind of block";
}
