/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_WORK_H
#define AGX_WORK_H

#include "agx_fwmem.h"
#include "agx_kind.h"
#include "agx_lane.h"

struct agx_command;
struct agx_job;
struct agx_vm;

/**
 * struct agx_work - The memory for one command's Works, and the state of its present use
 * @link: In a queue while unretired, else in its VM's idle list
 * @kind: Of the commands that it serves
 * @slot: What the firmware reads. Shaders can see part of it, so it serves one
 *	VM for as long as that lives.
 * @scratch: For compute. The VM's too.
 * @scratch_address: Where that is in the VM
 * @job: The submit that it is part of
 * @command: In @job
 * @ordinal: Its position among the queue's commands of its kind
 * @marks: Where its Works are on their lanes, by engine
 * @awaited_by: A bit for each engine whose lane has waited for it, or for a later one
 * @scene: A render's
 * @hit_limit: The firmware has given up on this render for lack of memory
 */
struct agx_work {
	struct list_head link;
	enum agx_kind kind;
	struct agx_fw_object *slot;
	struct agx_buffer scratch;
	u64 scratch_address;

	struct agx_job *job;
	const struct agx_command *command;
	u64 ordinal;
	struct agx_lane_mark marks[AGX_ENGINE_COUNT];
	u8 awaited_by;
	u32 scene;
	bool hit_limit;
};

/**
 * struct agx_vm_works - A VM's supply of Work memory for one kind of command
 * @idle: The runtime's lock protects this
 * @count: Idle or not
 * @next_scratch: The lowest address that the next one's scratch can have
 * @commands: Submitted and not finished
 *
 * Publishing must not allocate, so submits add to the supply in advance. A
 * command that finds none idle waits for another to retire.
 */
struct agx_vm_works {
	struct list_head idle;
	unsigned int count;
	u64 next_scratch;
	atomic_t commands;
};

int agx_works_init(struct agx_device *agx);
void agx_vm_works_init(struct agx_vm *vm, enum agx_kind kind);
int agx_vm_works_provide(struct agx_vm *vm, enum agx_kind kind, unsigned int commands);
void agx_vm_works_fini(struct agx_vm *vm, enum agx_kind kind);
u32 agx_work_host_stamp(const struct agx_work *work, enum agx_engine engine);
const union agx_fw_notifier *agx_work_notifier(const struct agx_work *work);

#endif
