/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Render passes as Mesa builds them: VDM stream, PPP state, launch programs and tile programs. */
#ifndef USER_RENDER_H
#define USER_RENDER_H

#include "lib/image.h"

#define STAGE_BUFFERS 2
#define PASS_MAX_WORDS 512

/* Of depth or stencil whose layers lie this many pages apart. */
#define ZLS_STRIDE(pages) (((pages)-1U) << 14 | 1)

enum aspect {
    ASPECT_COLOUR = 1 << 0,
    ASPECT_DEPTH = 1 << 1,
    ASPECT_STENCIL = 1 << 2,
};

/* Starts with the members up to `occlusion` filled in, and the rest 0. */
struct pass {
    struct client *client;
    const struct image *colour;
    const struct image *depth;   /* or NULL */
    const struct image *stencil; /* or NULL */
    uint32_t loads;              /* aspects that start as their images are, and not cleared */
    uint32_t discards;           /* depth and stencil that only a partial render stores */
    uint32_t clear_colour;       /* red in the low byte */
    float clear_depth;
    uint8_t clear_stencil;
    uint64_t occlusion; /* the GPU address of a 64-bit counter for each query, or 0 */

    uint32_t words[PASS_MAX_WORDS];
    size_t count;
};

/* A program finds its descriptors through u0, its sampler through u2, and `buffers` through u4. */
struct stage {
    const struct shader *program;
    struct descriptor image;
    uint64_t buffers[STAGE_BUFFERS];
};

/* The outcomes that fail a test, so that 0 passes everything. */
enum test_fails {
    FAIL_LESS = 1 << 0,
    FAIL_EQUAL = 1 << 1,
    FAIL_GREATER = 1 << 2,
    PASS_IF_LESS = FAIL_EQUAL | FAIL_GREATER,
    PASS_IF_EQUAL = FAIL_LESS | FAIL_GREATER,
};

enum occlusion {
    OCCLUSION_OFF = 0,
    OCCLUSION_COUNT = 2,
    OCCLUSION_BOOLEAN = 3,
};

/* {0} draws everything, and writes only colour. */
struct fragment_tests {
    enum test_fails depth;
    bool writes_depth;
    enum test_fails stencil;
    bool writes_stencil; /* with the reference, where both tests pass */
    uint8_t reference;
    enum occlusion occlusion;
    uint16_t query;
};

/* A list of triangles. Clip space has +y at row 0, and no face is culled. */
struct draw {
    struct stage vertex;
    struct stage fragment;
    uint32_t varyings;  /* in perspective; the fragment program's coefficients from 1 on */
    bool outputs_layer; /* after the varyings */
    struct fragment_tests tests;
    uint32_t vertex_count;
    uint64_t indices; /* 16-bit ones from client_upload(), or 0 */
};

/* Uploads the stage's tables and launch program, and returns the latter's USC offset. */
uint32_t pass_launch(const struct pass *pass, const struct stage *stage, bool is_vertex);

void pass_emit(struct pass *pass, const uint32_t *words, size_t count);
void pass_draw(struct pass *pass, const struct draw *draw);

/* Closes the stream and returns a command that can be submitted any number of times. */
struct drm_asahi_cmd_render pass_end(struct pass *pass);

/* Sets the fields that follow from the width and height. */
void render_set_merge_limits(struct drm_asahi_cmd_render *command);

#endif
