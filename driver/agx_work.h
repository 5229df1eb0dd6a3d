/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_WORK_H
#define AGX_WORK_H

#include "agx_fwmem.h"
#include "fw/compute.h"

struct agx_job;
struct agx_vm;

/**
 * struct agx_work - The memory of one compute Work, and the state of its present use
 * @link: In a lane while unretired, else in its VM's idle list or the device's spares
 * @slot: What the firmware reads. Shaders can write its first page, so it
 *	serves one VM for as long as that lives.
 * @scratch: The VM's too
 * @scratch_address: Where that is in the VM
 * @job: The submit that it is part of
 * @ordinal: Its position on the lane
 * @end_index: Just past it in the lane's item ring
 * @items: How many entries of that ring it has
 * @channel_slots: The channel's slots up to the one that announced it
 * @owes_timestamps: It has user timestamps, and no wait item covers them yet
 */
struct agx_work {
	struct list_head link;
	struct agx_fw_object slot;
	struct agx_buffer scratch;
	u64 scratch_address;

	struct agx_job *job;
	u32 ordinal;
	u32 end_index;
	u32 items;
	u64 channel_slots;
	bool owes_timestamps;
};

/**
 * struct agx_vm_works - A VM's supply of Work memory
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
void agx_vm_works_init(struct agx_vm *vm);
int agx_vm_works_provide(struct agx_vm *vm, unsigned int commands);
void agx_vm_works_fini(struct agx_vm *vm);
void agx_work_encode(struct agx_work *work, struct agx_compute_params *params);

#endif
