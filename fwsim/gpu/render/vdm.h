/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The blocks of a VDM stream, which holds the draws of a render pass. */
#ifndef FWSIM_GPU_RENDER_VDM_H
#define FWSIM_GPU_RENDER_VDM_H

#include "util/bytes.h"

#include <stdbool.h>

enum {
    VDM_MAX_BLOCK_WORDS = 9,
    /* Streams and state records name launch programs in these units. */
    LAUNCH_ALIGNMENT = 64,
};

enum vdm_kind {
    VDM_PPP_UPDATE,
    VDM_BARRIER,
    VDM_VERTEX_STATE,
    VDM_DRAW,
    VDM_LINK,
    VDM_TESSELLATE,
    VDM_END,
};

enum vdm_topology {
    TOPOLOGY_POINTS = 0,
    TOPOLOGY_LINES = 1,
    TOPOLOGY_LINE_STRIP = 3,
    TOPOLOGY_LINE_LOOP = 5,
    TOPOLOGY_TRIANGLES = 6,
    TOPOLOGY_TRIANGLE_STRIP = 9,
    TOPOLOGY_TRIANGLE_FAN = 11,
};

enum provoking_vertex {
    PROVOKING_FIRST,
    PROVOKING_FIRST_OF_FAN,
    PROVOKING_LAST,
};

/* Header fields. */
#define VDM_KIND BITS(31, 29)
#define VDM_PPP_WORDS BITS(15, 8)
#define VDM_LINK_HIGH BITS(7, 0)
#define VDM_LINK_RETURN BIT(28)
#define VDM_STATE_RESTART_INDEX BIT(0)
#define VDM_STATE_UNKNOWN BIT(1)
#define VDM_STATE_PROGRAM BIT(2)
#define VDM_STATE_OUTPUTS BIT(3)
#define VDM_STATE_ASSEMBLY BIT(5)
#define VDM_DRAW_TOPOLOGY BITS(15, 8)
#define VDM_DRAW_RESTART BIT(16)
#define VDM_DRAW_INDEX_LOG2 BITS(19, 17)
#define VDM_DRAW_EXTENT BIT(20)
#define VDM_DRAW_INDICES BIT(21)
#define VDM_DRAW_COUNT BIT(22)
#define VDM_DRAW_INSTANCES BIT(23)
#define VDM_DRAW_START BIT(24)
#define VDM_DRAW_INDIRECT BIT(26)

/* Fields of the words that follow a vertex state header. */
#define VDM_OUTPUT_COUNT BITS(7, 0)
#define VDM_OUTPUT_COUNT_COPY BITS(15, 8)
#define VDM_PROVOKING BITS(1, 0)
#define VDM_PRIMITIVE_ID BIT(6)

/* Holds from block to block. */
struct vdm_vertex_state {
    uint32_t seen; /* the VDM_STATE_* parts given so far */
    uint32_t restart_index;
    uint64_t launch; /* USC offset */
    uint32_t outputs;
    enum provoking_vertex provoking;
};

struct vdm_draw {
    enum vdm_topology topology;
    bool restart, indirect;
    uint32_t index_bytes;  /* 0 if not indexed */
    uint32_t index_offset; /* USC offset */
    uint64_t index_words;  /* how much of the index buffer may be read */
    uint32_t count, instances;
    uint32_t start;       /* the first vertex, or what is added to each index */
    uint64_t arguments;   /* of an indirect draw */
    uint32_t first_index; /* from those arguments */
};

struct vdm_block {
    enum vdm_kind kind;
    uint32_t offset;    /* context offset of a PPP record, or of a link's target */
    uint32_t ppp_words; /* with the record's header */
    struct vdm_draw draw;
};

/* The length of the block with this header, which is at most VDM_MAX_BLOCK_WORDS. */
unsigned vdm_block_words(uint32_t header);

/* Returns NULL, or what is wrong with the block. Vertex state goes into `state`. */
const char *vdm_decode(const uint32_t *words, struct vdm_block *block,
                       struct vdm_vertex_state *state);

/* Vertices in each primitive; 0 for an unknown topology. */
unsigned topology_corners(enum vdm_topology topology);

#endif
