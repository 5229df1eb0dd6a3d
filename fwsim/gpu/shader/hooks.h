/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How instructions reach the units outside the shader core.
 *
 * A hook handles a whole SIMD group, whose lanes may belong to different primitives. It may fill
 * every lane of `out` with anything where the lane is inactive: the core keeps the active ones.
 * `out` never overlaps an input. An instruction whose hook is NULL fails the job.
 */
#ifndef FWSIM_GPU_SHADER_HOOKS_H
#define FWSIM_GPU_SHADER_HOOKS_H

#include "gpu/shader/shader.h"

struct shader_call {
    void *context; /* the group's */
    struct shader_group *group;
    struct gpu_port *port;
    uint32_t active; /* never 0 */
    /* A hook that returns false has called gpu_fail() on this; the core adds the instruction. */
    struct gpu_failure *failure;
};

enum shader_position {
    SHADER_POSITION_CENTROID = 1, /* the source is a coverage mask */
    SHADER_POSITION_SAMPLE = 3,   /* the source is a sample's number */
};

enum shader_depth_output {
    SHADER_OUTPUT_STENCIL = 1,
    SHADER_OUTPUT_DEPTH = 3,
    SHADER_OUTPUT_DEPTH_STENCIL = 7,
};

struct shader_tile_access {
    unsigned word;
    const union lanes *samples;     /* a mask in each lane, or NULL for the fragment's own */
    const union lanes *coordinates; /* the raw register, or NULL for the fragment's own pixel */
};

struct shader_block_store {
    uint8_t image; /* index in the texture table */
    uint8_t contents;
    uint16_t mode;
};

struct shader_sample {
    uint8_t texture;
    uint8_t sampler;
    uint8_t channels; /* bit 0 is red */
    int8_t offset[3];
    uint16_t mode;
    bool gather;
    bool query_level;
};

struct shader_hooks {
    /* Every special register but the lane number and the two counts of active lanes. */
    bool (*special)(const struct shader_call *call, unsigned number, union lanes *out);

    bool (*vertex_output)(const struct shader_call *call, unsigned word, const union lanes *value);

    /* `position` is what make_position() gave, or NULL for the pixel's centre. */
    bool (*iterate)(const struct shader_call *call, unsigned coefficient,
                    const union lanes *position, union lanes *out);
    bool (*make_position)(const struct shader_call *call, enum shader_position kind,
                          const union lanes *source, union lanes *out);
    /* A, B and C. */
    bool (*read_coefficient)(const struct shader_call *call, unsigned coefficient,
                             union lanes out[3]);
    /* The lanes in which the projective multiply lets the value through unchanged. */
    bool (*undivided_lanes)(const struct shader_call *call, unsigned coefficient, uint32_t *lanes);

    bool (*tile_load)(const struct shader_call *call, const struct shader_tile_access *access,
                      union lanes *out);
    bool (*tile_store)(const struct shader_call *call, const struct shader_tile_access *access,
                       const union lanes *value);
    /* Called only for the open and close that enclose the depth test. May be NULL. */
    bool (*depth_test_fence)(const struct shader_call *call, bool open);
    bool (*coverage)(const struct shader_call *call, const union lanes *word);
    /* The control word, then the depth. */
    bool (*depth_output)(const struct shader_call *call, enum shader_depth_output kind,
                         const union lanes exports[2]);

    bool (*block_store)(const struct shader_call *call, const struct shader_block_store *store,
                        const union lanes exports[4]);
    /* The chosen channels go to out[0], out[1] and so on, without gaps. A gather fills four. */
    bool (*sample)(const struct shader_call *call, const struct shader_sample *sample,
                   const union lanes exports[8], union lanes *out);
};

#endif
