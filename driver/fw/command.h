/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_COMMAND_H
#define AGX_FW_COMMAND_H

#include "compute.h"
#include "geometry.h"

/* A background or end-of-tile program. @usc is an offset from the shader base, with tag bits. */
struct agx_tile_program {
	u32 usc;
	u32 resources;
};

/* A depth or stencil buffer. The strides between layers are register values, not sizes. */
struct agx_zls_buffer {
	u64 base;
	u64 metadata;
	u32 stride;
	u32 metadata_stride;
};

/* What user space asks for. The timestamps are firmware addresses, or 0. */
struct agx_render_command {
	struct agx_framebuffer fb;
	bool process_empty_tiles;
	bool integer_depth_bias;
	bool few_primitives;
	u64 stream;
	u64 scissors;
	u64 depth_biases;
	u64 occlusion_results;
	u64 sampler_heap;
	u32 sampler_count;
	struct agx_zls_buffer depth;
	struct agx_zls_buffer stencil;
	u64 zls_control;
	u32 zls_pixels;
	u32 depth_clear;
	u32 stencil_clear;
	u32 ppp_control;
	u64 sample_positions;
	u32 merge_limit_x;
	u32 merge_limit_y;
	struct agx_tile_program background;
	struct agx_tile_program end_of_tile;
	struct agx_tile_program partial_background;
	struct agx_tile_program partial_end_of_tile;
	struct agx_fw_time_pair tiler_times;
	struct agx_fw_time_pair fragment_times;
};

enum agx_access {
	AGX_ACCESS_READ = 1,
	AGX_ACCESS_WRITE = 2,
};

/* A client's bindings: whether they give @access to a range, without a gap. */
struct agx_bindings {
	bool (*cover)(void *vm, u64 address, u64 size, unsigned int access);
	void *vm;
};

/* These return what is wrong, or NULL. */
const char *agx_compute_check(const struct agx_compute_command *command,
			      const struct agx_bindings *bindings);
const char *agx_render_check(const struct agx_render_command *command,
			     const struct agx_bindings *bindings);

#endif
