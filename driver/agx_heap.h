/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_HEAP_H
#define AGX_HEAP_H

#include "agx_fwmem.h"
#include "fw/heap.h"

struct agx_queue;
struct agx_vm;

/**
 * struct agx_heap - A VM's tiler heap, which all of its queues share
 * @object: The firmware's side, once the heap has its memory
 * @scene_pages: The scenes' cursors, and their buffers
 * @first_blocks: What it starts with
 * @growth_range: Where added blocks can go. Its tables exist and are pinned.
 * @slot: Its number with the firmware; 0 until the heap is ready
 * @link: In the device's list, from then on
 * @growths: The added blocks
 * @blocks: How many it has in all. It never shrinks.
 * @requests: Requests to grow that have been answered
 * @refusals: Those refused
 * @renders: Published so far
 * @scenes: Those of unretired renders
 * @next_scene: They are handed out in rotation
 * @bound: Its first render, which binds it to its slot, has retired
 * @binder: Until then, the queue of that render. Others would overtake the binding.
 *
 * The VM's lock protects the setting up, and the runtime's all from @link on.
 */
struct agx_heap {
	struct agx_fw_object *object;
	struct agx_buffer scene_pages;
	struct agx_buffer first_blocks;
	struct agx_range growth_range;
	u32 slot;

	struct list_head link;
	struct list_head growths;
	u32 blocks;
	u32 requests;
	u32 refusals;
	u32 renders;
	DECLARE_BITMAP(scenes, AGX_HEAP_SCENES);
	u32 next_scene;
	bool bound;
	struct agx_queue *binder;
};

int agx_heaps_init(struct agx_device *agx);
int agx_heap_provide(struct agx_vm *vm);
void agx_heap_commit(struct agx_vm *vm);
void agx_heap_fini(struct agx_vm *vm);

bool agx_heap_admits(const struct agx_heap *heap, const struct agx_queue *queue);
u32 agx_heap_begin_render(struct agx_heap *heap, struct agx_queue *queue);
void agx_heap_end_render(struct agx_heap *heap, u32 scene);
bool agx_heap_grow(struct agx_vm *vm);

#endif
