/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_COREDUMP_H
#define AGX_COREDUMP_H

#include <linux/workqueue.h>

struct agx_device;

/**
 * struct agx_coredump - The one dump of a device, taken when it is lost
 * @text: Allocated in advance, since fences wait while it is written
 * @size: Of the text; 0 until then
 * @work: Hands it to devcoredump, which allocates and takes locks
 */
struct agx_coredump {
	char *text;
	size_t size;
	struct work_struct work;
};

int agx_coredump_init(struct agx_device *agx);
void agx_coredump_take(struct agx_device *agx);
void agx_coredump_flush(struct agx_device *agx);

#endif
