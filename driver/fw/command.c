// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The checks on what user space asks for. Streams are never read, so these
 * cannot rule out a fault; they catch what the Work itself would get wrong.
 */

#include "command.h"
#include "heap.h"

#define MAX_SIDE		16384
#define MAX_LAYERS		2048
#define MAX_TILEBUFFER_UNITS	128
#define MAX_SAMPLERS		1024

/* Of a sampler, a depth bias or a query result, and the least of a scissor. */
#define ENTRY_SIZE		8ULL
#define PROGRAM_TAG_BITS	7U

/* Above its low bits, a stride is a layer's size less one, in pages or in lines. */
#define STRIDE_SHIFT		14
#define STRIDE_LOW_BITS		(BIT(STRIDE_SHIFT) - 1)
#define METADATA_LINE		128

static bool covers(const struct agx_bindings *bindings, u64 address, u64 size, unsigned int access)
{
	return bindings->cover(bindings->vm, address, size, access);
}

static bool is_array(const struct agx_bindings *bindings, u64 address, u64 entries,
		     unsigned int access)
{
	return !(address % ENTRY_SIZE) && covers(bindings, address, entries * ENTRY_SIZE, access);
}

static const char *check_samplers(const struct agx_bindings *bindings, u64 heap, u32 count)
{
	if (count > MAX_SAMPLERS || !count != !heap ||
	    (count && !is_array(bindings, heap, count, AGX_ACCESS_READ)))
		return "the samplers are too many, unaligned or not readable";
	return NULL;
}

static const char *check_stream(const struct agx_bindings *bindings, u64 start, u64 end)
{
	if ((start | end) % sizeof(u32) || end <= start ||
	    !covers(bindings, start, end - start, AGX_ACCESS_READ))
		return "the control stream is empty, unaligned or not readable";
	return NULL;
}

const char *agx_compute_check(const struct agx_compute_command *command,
			      const struct agx_bindings *bindings)
{
	return check_stream(bindings, command->stream, command->stream_end) ?:
	       check_samplers(bindings, command->sampler_heap, command->sampler_count);
}

static const char *check_framebuffer(const struct agx_framebuffer *fb)
{
	const u8 whole = AGX_TILE_SIDE, half = AGX_TILE_SIDE / 2;

	if (!fb->width || fb->width > MAX_SIDE || !fb->height || fb->height > MAX_SIDE)
		return "the width or height is not 1 to 16384";
	if (!fb->layers || fb->layers > MAX_LAYERS)
		return "the layers are not 1 to 2048";
	if ((fb->utile_width != whole && fb->utile_width != half) ||
	    (fb->utile_height != fb->utile_width && fb->utile_height != half))
		return "the utiles are not 32x32, 32x16 or 16x16";
	if (fb->samples != 1 && fb->samples != 2 && fb->samples != 4)
		return "the samples are not 1, 2 or 4";
	if (agx_geometry_of(fb).tilebuffer_units > MAX_TILEBUFFER_UNITS)
		return "a utile does not fit the tilebuffer";
	return NULL;
}

static const char *check_arrays(const struct agx_render_command *command,
				const struct agx_bindings *bindings)
{
	if (!command->scissors || !is_array(bindings, command->scissors, 1, AGX_ACCESS_READ))
		return "the scissors are missing, unaligned or not readable";
	if (command->depth_biases && !is_array(bindings, command->depth_biases, 1, AGX_ACCESS_READ))
		return "the depth biases are unaligned or not readable";
	if (command->occlusion_results &&
	    !is_array(bindings, command->occlusion_results, 1, AGX_ACCESS_WRITE))
		return "the occlusion results are unaligned or not writable";
	return check_samplers(bindings, command->sampler_heap, command->sampler_count);
}

static const char *check_program(const struct agx_bindings *bindings,
				 struct agx_tile_program program, bool needed)
{
	u64 address = AGX_GPU_SHADER_BASE + (program.usc & ~PROGRAM_TAG_BITS);

	if (!program.usc)
		return needed || program.resources ?
		       "a background or end-of-tile program is missing" : NULL;
	if (!covers(bindings, address, sizeof(u32), AGX_ACCESS_READ))
		return "a background or end-of-tile program is not readable";
	return NULL;
}

/* Any render can overflow the heap, so each needs the programs of a partial one. */
static const char *check_programs(const struct agx_render_command *command,
				  const struct agx_bindings *bindings)
{
	return check_program(bindings, command->background, false) ?:
	       check_program(bindings, command->partial_background, command->background.usc) ?:
	       check_program(bindings, command->end_of_tile, true) ?:
	       check_program(bindings, command->partial_end_of_tile, true);
}

/* Only the stride says how large a layer is, so the last one counts with its first byte. */
static bool layers_are_bound(const struct agx_bindings *bindings, u64 base, u32 stride, u64 unit,
			     u32 layers)
{
	u64 layer_size = ((u64)(stride >> STRIDE_SHIFT) + 1) * unit;

	return !base || covers(bindings, base, layer_size * (layers - 1) + 1,
			       AGX_ACCESS_READ | AGX_ACCESS_WRITE);
}

static const char *check_zls(const struct agx_bindings *bindings, const struct agx_zls_buffer *zls,
			     u32 layers)
{
	if ((!zls->base && (zls->metadata || zls->stride)) ||
	    (!zls->metadata && zls->metadata_stride))
		return "a depth or stencil buffer is described but has no address";
	if (zls->base && layers > 1 && !zls->stride)
		return "a layered depth or stencil buffer has no stride";
	if ((zls->stride && (zls->stride & STRIDE_LOW_BITS) != 1) ||
	    (zls->metadata_stride & STRIDE_LOW_BITS))
		return "a depth or stencil stride is not a register value";
	if (!layers_are_bound(bindings, zls->base, zls->stride, AGX_PAGE_SIZE, layers) ||
	    !layers_are_bound(bindings, zls->metadata, zls->metadata_stride, METADATA_LINE, layers))
		return "a depth or stencil buffer is not readable and writable";
	return NULL;
}

const char *agx_render_check(const struct agx_render_command *command,
			     const struct agx_bindings *bindings)
{
	if (command->stream < AGX_GPU_TILER_BASE || command->stream >= AGX_GPU_TILER_END)
		return "the control stream is not in the 4 GiB from 0x1000000000";

	return check_stream(bindings, command->stream, command->stream + sizeof(u32)) ?:
	       check_framebuffer(&command->fb) ?:
	       check_arrays(command, bindings) ?:
	       check_programs(command, bindings) ?:
	       check_zls(bindings, &command->depth, command->fb.layers) ?:
	       check_zls(bindings, &command->stencil, command->fb.layers);
}
