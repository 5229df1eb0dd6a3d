/* SPDX-License-Identifier: GPL-2.0-or-later */
/* PPP state: all that a draw needs after its vertex program. */
#ifndef FWSIM_GPU_RENDER_PPP_H
#define FWSIM_GPU_RENDER_PPP_H

#include "util/bytes.h"

#include <stdbool.h>

/* A record's header. The parts that it names follow in this order. */
#define PPP_CONTROL BIT(0)
#define PPP_CONTROL_2 BIT(1)
#define PPP_FRONT BIT(2)
#define PPP_FRONT_2 BIT(3)
#define PPP_FRONT_STENCIL BIT(4)
#define PPP_BACK BIT(5)
#define PPP_BACK_2 BIT(6)
#define PPP_BACK_STENCIL BIT(7)
#define PPP_ARRAY_INDICES BIT(8)
#define PPP_REGION BIT(10)
#define PPP_VIEWPORT BIT(11)
#define PPP_EXTRA_VIEWPORTS BITS(15, 12)
#define PPP_W_CLAMP BIT(16)
#define PPP_OUTPUT_SELECT BIT(17)
#define PPP_VARYING_COUNTS BIT(18)
#define PPP_HALF_VARYING_COUNTS BIT(19)
#define PPP_CULL BIT(21)
#define PPP_CULL_2 BIT(22)
#define PPP_FRAGMENT BIT(23)
#define PPP_OCCLUSION BIT(24)
#define PPP_COLOUR_OUTPUT BIT(25)
#define PPP_UNKNOWN_26 BIT(26)
#define PPP_OUTPUT_COUNT BIT(27)
#define PPP_UNKNOWN_28 BIT(28)

#define CONTROL_ALWAYS_SET BIT(9)
#define CONTROL_OCCLUSION BITS(15, 14)
#define CONTROL_SCISSOR BIT(16)
#define CONTROL_DEPTH_BIAS BIT(17)
#define CONTROL_STENCIL BIT(18)
#define CONTROL_TWO_SIDED BIT(19)
#define CONTROL_NO_OUTPUT BIT(21)
#define CONTROL_NO_MERGE BIT(26)
#define CONTROL_PASS BITS(31, 29)

#define FACE_STENCIL_REFERENCE BITS(7, 0)
#define FACE_LINE_WIDTH BITS(15, 8) /* sixteenths, less one */
#define FACE_POLYGON_MODE BITS(19, 18)
#define FACE_NO_DEPTH_WRITE BIT(21)
#define FACE_DEPTH_COMPARE BITS(26, 24)
#define FACE_2_DEPTH_KEPT BITS(23, 22) /* all ones unless the program writes depth */
#define FACE_2_OBJECT BITS(31, 28)

#define STENCIL_WRITE_MASK BITS(7, 0)
#define STENCIL_READ_MASK BITS(15, 8)
#define STENCIL_ON_PASS BITS(18, 16)
#define STENCIL_ON_DEPTH_FAIL BITS(21, 19)
#define STENCIL_ON_FAIL BITS(24, 22)
#define STENCIL_COMPARE BITS(27, 25)

#define INDEX_SCISSOR BITS(15, 0)
#define INDEX_DEPTH_BIAS BITS(31, 16)

#define REGION_LAST BITS(8, 0)
#define REGION_FIRST BITS(24, 16)
#define REGION_ENABLE BIT(31)

#define SELECT_CLIP_DISTANCES BITS(7, 0)
#define SELECT_VARYINGS BIT(16)
#define SELECT_POINT_SIZE BIT(18)
#define SELECT_LAYER BITS(20, 19)
#define SELECT_READS_Z BIT(21)

#define VARYINGS_PERSPECTIVE BITS(7, 0)
#define VARYINGS_FLAT BITS(15, 8)
#define VARYINGS_LINEAR BITS(23, 16)

#define CULL_FRONT BIT(0)
#define CULL_BACK BIT(1)
#define CULL_PROVOKING BITS(8, 7) /* plus one */
#define CULL_DEPTH_CLIP BIT(10)
#define CULL_DEPTH_CLAMP BIT(11)
#define CULL_MULTISAMPLE BIT(15)
#define CULL_FRONT_CCW BIT(16)
#define CULL_ALL BIT(17)
#define CULL_2_PRIMITIVE_ID BIT(12)

#define FRAGMENT_BINDINGS BITS(22, 16)
#define OCCLUSION_INDEX BITS(31, 17)

/* The coefficient table: a first word, then the bindings. */
#define TABLE_SLOTS BITS(7, 0)
#define TABLE_COEFFICIENTS BITS(15, 8)
#define BINDING_EXTRA_COMPONENTS BITS(1, 0)
#define BINDING_MODE BITS(4, 2)
#define BINDING_SOURCE BITS(7, 5)
#define BINDING_SLOT BITS(15, 8)
#define BINDING_COEFFICIENT BITS(23, 16)

enum {
    PPP_MAX_RECORD_WORDS = 255,
    MAX_CLIP_DISTANCES = 8,
    REGION_PIXELS = 32,
    LINE_WIDTH_SCALE = 16,
};

enum face_side {
    SIDE_FRONT,
    SIDE_BACK,
    SIDES,
};

/* A comparison is the set of outcomes that pass. */
enum comparison {
    COMPARE_LESS = 1,
    COMPARE_EQUAL = 2,
    COMPARE_GREATER = 4,
    COMPARE_ALWAYS = 7,
};

enum stencil_action {
    STENCIL_KEEP,
    STENCIL_ZERO,
    STENCIL_REPLACE,
    STENCIL_INCREMENT,
    STENCIL_DECREMENT,
    STENCIL_INVERT,
    STENCIL_INCREMENT_WRAP,
    STENCIL_DECREMENT_WRAP,
};

enum occlusion_mode {
    OCCLUSION_OFF = 0,
    OCCLUSION_COUNT = 2,
    OCCLUSION_BOOLEAN = 3,
};

enum pass_kind {
    PASS_OPAQUE,
    PASS_ORDERED,
    PASS_PUNCH_THROUGH,
    PASS_ORDERED_PUNCH_THROUGH,
};

enum object_kind {
    OBJECT_TRIANGLE = 0,
    OBJECT_LINE = 1,
    OBJECT_POINT_FROM_BOTTOM = 2,
    OBJECT_POINT_FROM_TOP = 4,
};

enum binding_mode {
    BINDING_FLAT_FIRST = 0,
    BINDING_FLAT_LAST = 2,
    BINDING_LINEAR = 3,
    BINDING_CORNERS = 6,
    BINDING_PERSPECTIVE = 7,
};

enum binding_source {
    SOURCE_VARYING,
    SOURCE_DEPTH,
    SOURCE_POINT_COORDINATE,
    SOURCE_PRIMITIVE_ID,
};

struct ppp_axis {
    float offset, scale;
};

struct ppp_fragment {
    uint32_t counts;
    uint32_t table; /* USC offset */
    uint32_t unknown[2];
    uint32_t launch; /* USC offset in units of LAUNCH_ALIGNMENT */
    uint32_t varying_groups;
};

struct ppp_state {
    uint32_t seen; /* the parts given so far */
    uint32_t control, control_2;
    uint32_t face[SIDES], face_2[SIDES], stencil[SIDES];
    uint32_t array_indices;
    uint32_t region[2];
    struct {
        uint32_t several;
        struct ppp_axis axes[3];
    } viewport;
    uint32_t w_clamp;
    uint32_t output_select, varying_counts, half_varying_counts, output_count;
    uint32_t cull, cull_2;
    struct ppp_fragment fragment;
    uint32_t occlusion, colour_output;
    uint32_t unknown_26, unknown_28[3];
};

/* An entry of the pass's scissor array. The maxima are exclusive. */
struct ppp_scissor {
    uint16_t max_x, min_x, max_y, min_y;
    float min_depth, max_depth;
};

struct ppp_depth_bias {
    float constant, slope, clamp;
};

/* The length of the record with this header, the header included. */
unsigned ppp_record_words(uint32_t header);

/* Applies a record of `count` words. Returns NULL, or what is wrong with it. */
const char *ppp_apply(struct ppp_state *state, const uint32_t *record, unsigned count);

/* Writes the parts of `state` that `header` names as a record, and returns its length. */
unsigned ppp_encode(const struct ppp_state *state, uint32_t header, uint32_t *record);

#endif
