/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_COPROCESSOR_H
#define AGX_COPROCESSOR_H

#include <linux/completion.h>
#include <linux/types.h>

#include "fw/queue.h"

struct agx_device;
struct apple_rtkit;

/**
 * struct agx_coprocessor - The processor that runs the firmware
 * @rtkit: The link to it; NULL unless the driver has started it
 * @crash_buffer_known: Completed when the firmware has said where its crash log goes
 * @crash_log: That buffer
 * @crash_log_size: Its size
 * @crashed: The firmware has filled it
 * @revision: Of the GPU
 */
struct agx_coprocessor {
	struct apple_rtkit *rtkit;
	struct completion crash_buffer_known;
	const u8 *crash_log;
	size_t crash_log_size;
	bool crashed;
	u32 revision;
};

int agx_coprocessor_prepare(struct agx_device *agx);
int agx_coprocessor_start(struct agx_device *agx);
int agx_coprocessor_stop(struct agx_device *agx);

/* A message that cannot be sent loses the device. */
int agx_send_init(struct agx_device *agx, u64 root);
int agx_ring_work(struct agx_device *agx, u32 class, enum agx_engine engine);
int agx_ring_control(struct agx_device *agx);

#endif
