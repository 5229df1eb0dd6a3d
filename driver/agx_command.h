/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_COMMAND_H
#define AGX_COMMAND_H

#include "agx_kind.h"
#include "fw/render.h"

struct agx_scratch;
struct agx_timestamp_object;
struct agx_vm;
struct drm_asahi_cmd_compute;
struct drm_asahi_cmd_render;
struct drm_file;

/**
 * struct agx_command - One checked command of a submit
 * @kind: Which of the next two it has
 * @render: What the firmware is told
 * @compute: Likewise
 * @timestamps: The objects behind its start and end times, for each stage; or NULL
 * @scratch: A render's block
 * @unawaited: It waits for the queue's earlier commands of each kind, except
 *	for the latest so many; or for none, with DRM_ASAHI_BARRIER_NONE
 * @fragment_barrier: Only its fragment stage waits for renders
 */
struct agx_command {
	enum agx_kind kind;
	union {
		struct agx_render_command render;
		struct agx_compute_command compute;
	};
	struct agx_timestamp_object *timestamps[AGX_RENDER_STAGES][2];
	struct agx_scratch *scratch;
	u16 unawaited[AGX_KIND_COUNT];
	bool fragment_barrier;
};

int agx_command_read_render(struct agx_command *command, struct drm_file *file, struct agx_vm *vm,
			    const struct drm_asahi_cmd_render *cmd);
int agx_command_read_compute(struct agx_command *command, struct drm_file *file, struct agx_vm *vm,
			     const struct drm_asahi_cmd_compute *cmd);
void agx_command_fini(struct agx_command *command);

#endif
