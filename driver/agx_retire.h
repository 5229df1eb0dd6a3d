/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_RETIRE_H
#define AGX_RETIRE_H

struct agx_device;
struct agx_queue;

void agx_retire(struct agx_device *agx, struct agx_queue *queue);
void agx_abandon_works(struct agx_device *agx, struct agx_queue *queue);

#endif
