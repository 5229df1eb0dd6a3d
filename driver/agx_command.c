// SPDX-License-Identifier: GPL-2.0-or-later
/* From the UAPI's commands to the driver's, under the VM's lock. */

#include <uapi/drm/asahi_drm.h>

#include "agx_bind.h"
#include "agx_command.h"
#include "agx_timestamp.h"
#include "agx_uapi.h"
#include "agx_vm.h"

#define RENDER_FLAGS	(DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES | DRM_ASAHI_RENDER_DBIAS_IS_INT | \
			 AGX_RENDER_FRAGMENT_BARRIER | AGX_RENDER_FEW_PRIMITIVES)

static bool bindings_cover(void *vm, u64 address, u64 size, unsigned int access)
{
	return agx_bind_covers(vm, address, size,
			       (access & AGX_ACCESS_READ ? DRM_ASAHI_BIND_READ : 0) |
			       (access & AGX_ACCESS_WRITE ? DRM_ASAHI_BIND_WRITE : 0));
}

static int refuse_if(struct agx_vm *vm, const char *reason)
{
	return reason ? agx_refuse(agx_vm_device(vm), -EINVAL, reason) : 0;
}

static bool is_used(const struct drm_asahi_helper_program *helper)
{
	return helper->binary || helper->cfg || helper->data;
}

static int resolve_times(struct drm_file *file, const struct drm_asahi_timestamps *times,
			 struct agx_timestamp_object **objects, struct agx_fw_time_pair *pair)
{
	u64 start = 0, end = 0;
	int err = agx_timestamp_resolve(file, &times->start, &objects[0], &start) ?:
		  agx_timestamp_resolve(file, &times->end, &objects[1], &end);

	*pair = (struct agx_fw_time_pair){ start, end };
	return err;
}

static struct agx_tile_program tile_program(struct drm_asahi_bg_eot program)
{
	return (struct agx_tile_program){ .usc = program.usc, .resources = program.rsrc_spec };
}

static struct agx_zls_buffer zls_buffer(const struct drm_asahi_zls_buffer *zls)
{
	return (struct agx_zls_buffer){
		.base = zls->base,
		.metadata = zls->comp_base,
		.stride = zls->stride,
		.metadata_stride = zls->comp_stride,
	};
}

static void copy_render(struct agx_render_command *render, const struct drm_asahi_cmd_render *cmd)
{
	render->fb = (struct agx_framebuffer){
		.width = cmd->width_px,
		.height = cmd->height_px,
		.layers = cmd->layers,
		.utile_width = cmd->utile_width_px,
		.utile_height = cmd->utile_height_px,
		.samples = cmd->samples,
		.sample_size = cmd->sample_size_B,
	};
	render->process_empty_tiles = cmd->flags & DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
	render->integer_depth_bias = cmd->flags & DRM_ASAHI_RENDER_DBIAS_IS_INT;
	render->few_primitives = cmd->flags & AGX_RENDER_FEW_PRIMITIVES;
	render->stream = cmd->vdm_ctrl_stream_base;
	render->scissors = cmd->isp_scissor_base;
	render->depth_biases = cmd->isp_dbias_base;
	render->occlusion_results = cmd->isp_oclqry_base;
	render->sampler_heap = cmd->sampler_heap;
	render->sampler_count = cmd->sampler_count;
	render->depth = zls_buffer(&cmd->depth);
	render->stencil = zls_buffer(&cmd->stencil);
	render->zls_control = cmd->zls_ctrl;
	render->zls_pixels = cmd->isp_zls_pixels;
	render->depth_clear = cmd->isp_bgobjdepth;
	render->stencil_clear = cmd->isp_bgobjvals;
	render->ppp_control = cmd->ppp_ctrl;
	render->sample_positions = cmd->ppp_multisamplectl;
	render->merge_limit_x = cmd->isp_merge_upper_x;
	render->merge_limit_y = cmd->isp_merge_upper_y;
	render->background = tile_program(cmd->bg);
	render->end_of_tile = tile_program(cmd->eot);
	render->partial_background = tile_program(cmd->partial_bg);
	render->partial_end_of_tile = tile_program(cmd->partial_eot);
}

/* @command needs agx_command_fini() even after a failure. */
int agx_command_read_render(struct agx_command *command, struct drm_file *file, struct agx_vm *vm,
			    const struct drm_asahi_cmd_render *cmd)
{
	const struct agx_bindings bindings = { bindings_cover, vm };
	struct agx_render_command *render = &command->render;

	if ((cmd->flags & ~RENDER_FLAGS) || is_used(&cmd->vertex_helper) ||
	    is_used(&cmd->fragment_helper))
		return agx_refuse(agx_vm_device(vm), -EOPNOTSUPP,
				  "a render flag or helper program is not supported");
	if (!agx_vm_can_render(vm))
		return refuse_if(vm, "the kernel range is out of the tiler's reach");

	command->fragment_barrier = cmd->flags & AGX_RENDER_FRAGMENT_BARRIER;
	copy_render(render, cmd);
	return refuse_if(vm, agx_render_check(render, &bindings)) ?:
	       resolve_times(file, &cmd->ts_vtx, command->timestamps[AGX_ENGINE_TILER],
			     &render->tiler_times) ?:
	       resolve_times(file, &cmd->ts_frag, command->timestamps[AGX_ENGINE_FRAGMENT],
			     &render->fragment_times);
}

/* Likewise. */
int agx_command_read_compute(struct agx_command *command, struct drm_file *file, struct agx_vm *vm,
			     const struct drm_asahi_cmd_compute *cmd)
{
	const struct agx_bindings bindings = { bindings_cover, vm };
	struct agx_compute_command *compute = &command->compute;

	if (cmd->flags || is_used(&cmd->helper))
		return agx_refuse(agx_vm_device(vm), -EOPNOTSUPP,
				  "compute flags and helpers are not supported");

	compute->stream = cmd->cdm_ctrl_stream_base;
	compute->stream_end = cmd->cdm_ctrl_stream_end;
	compute->sampler_heap = cmd->sampler_heap;
	compute->sampler_count = cmd->sampler_count;
	return refuse_if(vm, agx_compute_check(compute, &bindings)) ?:
	       resolve_times(file, &cmd->ts, command->timestamps[0], &compute->times);
}

void agx_command_fini(struct agx_command *command)
{
	for (int stage = 0; stage < AGX_RENDER_STAGES; stage++) {
		agx_timestamp_put(command->timestamps[stage][0]);
		agx_timestamp_put(command->timestamps[stage][1]);
	}
	agx_scratch_put(command->scratch);
}
