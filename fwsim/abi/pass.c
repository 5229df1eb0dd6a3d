/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "abi/pass.h"

const char *pass_input_name(enum pass_input input)
{
    static const char *const names[PASS_INPUT_COUNT] = {
        [PASS_WIDTH] = "width",
        [PASS_HEIGHT] = "height",
        [PASS_LAYERS] = "layer count",
        [PASS_SAMPLES] = "sample count",
        [PASS_TILE_WIDTH] = "tile width",
        [PASS_TILE_HEIGHT] = "tile height",
        [PASS_SAMPLE_BYTES] = "sample size",
        [PASS_PPP_CONTROL] = "PPP control",
        [PASS_SAMPLE_POSITIONS] = "sample pattern",
        [PASS_PROCESS_EMPTY_TILES] = "empty-tiles flag",
        [PASS_INTEGER_DEPTH_BIAS] = "integer depth bias flag",
        [PASS_SCISSOR_ARRAY] = "scissor array",
        [PASS_DEPTH_BIAS_ARRAY] = "depth bias array",
        [PASS_OCCLUSION_RESULTS] = "occlusion array",
        [PASS_BACKGROUND] = "background program",
        [PASS_END_OF_TILE] = "end-of-tile program",
        [PASS_PARTIAL_BACKGROUND] = "partial background program",
        [PASS_PARTIAL_END_OF_TILE] = "partial end-of-tile program",
        [PASS_DEPTH_BASE] = "depth base",
        [PASS_DEPTH_STRIDE] = "depth stride",
        [PASS_DEPTH_CLEAR] = "depth clear value",
        [PASS_STENCIL_BASE] = "stencil base",
        [PASS_STENCIL_STRIDE] = "stencil stride",
        [PASS_STENCIL_CLEAR] = "stencil clear value",
        [PASS_ZLS_CONTROL] = "depth and stencil control",
        [PASS_ZLS_PIXELS] = "depth and stencil size",
    };
    return names[input];
}
