// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/devcoredump.h>
#include <linux/vmalloc.h>

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "agx_queue.h"
#include "agx_state.h"
#include "agx_vm.h"

#define DUMP_SIZE	SZ_256K
#define LINE_BYTES	32

static void print_memory(struct drm_printer *p, const u8 *bytes, size_t size)
{
	for (size_t offset = 0; offset < size; offset += LINE_BYTES) {
		int length = umin(size - offset, LINE_BYTES);

		if (!mem_is_zero(bytes + offset, length))
			drm_printf(p, "%05zx: %*ph\n", offset, length, bytes + offset);
	}
}

static void print_oldest_slots(struct agx_queue *queue, struct drm_printer *p)
{
	for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
		struct agx_work *work = agx_queue_oldest(queue, kind);

		if (!work)
			continue;
		drm_printf(p, "\n%s slot %#llx:\n", agx_kind_name(kind), work->slot->address);
		print_memory(p, work->slot->buffer.cpu, work->slot->buffer.size);
	}
}

/* Before the fences fail, while the queues still show what was running. Once only. */
void agx_coredump_take(struct agx_device *agx)
{
	struct agx_coredump *dump = &agx->coredump;
	struct drm_print_iterator iterator = { .data = dump->text, .remain = DUMP_SIZE };
	struct drm_printer p = drm_coredump_printer(&iterator);
	struct agx_queue *queue;

	if (dump->size)
		return;

	agx_state_print(agx, &p);
	if (READ_ONCE(agx->coprocessor.crashed)) {
		drm_puts(&p, "\ncrash log:\n");
		print_memory(&p, agx->coprocessor.crash_log, agx->coprocessor.crash_log_size);
	}
	list_for_each_entry(queue, &agx->runtime.active, active)
		print_oldest_slots(queue, &p);

	dump->size = DUMP_SIZE - iterator.remain;
	queue_work(system_dfl_wq, &dump->work);
}

static void hand_over(struct work_struct *work)
{
	struct agx_device *agx = container_of(work, struct agx_device, coredump.work);

	dev_coredumpv(agx->drm.dev, xchg(&agx->coredump.text, NULL), agx->coredump.size,
		      GFP_KERNEL);
}

void agx_coredump_flush(struct agx_device *agx)
{
	flush_work(&agx->coredump.work);
}

static void coredump_fini(struct drm_device *drm, void *data)
{
	vfree(to_agx_device(drm)->coredump.text);
}

int agx_coredump_init(struct agx_device *agx)
{
	INIT_WORK(&agx->coredump.work, hand_over);
	agx->coredump.text = vmalloc(DUMP_SIZE);
	if (!agx->coredump.text)
		return -ENOMEM;
	return drmm_add_action_or_reset(&agx->drm, coredump_fini, NULL);
}
