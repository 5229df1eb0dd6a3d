/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_WRITE_H
#define AGX_WRITE_H

#include "agx_kind.h"

struct agx_command;
struct agx_queue;
struct agx_work;

/* The unretired commands that a command needs wait items for, by its engine and their kind. */
struct agx_barriers {
	struct agx_work *awaited[AGX_ENGINE_COUNT][AGX_KIND_COUNT];
};

void agx_barriers_find(struct agx_barriers *barriers, struct agx_queue *queue,
		       const struct agx_command *command);
unsigned int agx_count_items(struct agx_queue *queue, const struct agx_barriers *barriers,
			     enum agx_engine engine);
void agx_write_works(struct agx_queue *queue, struct agx_work *work,
		     const struct agx_barriers *barriers, int context);

#endif
