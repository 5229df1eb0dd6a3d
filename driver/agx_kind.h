/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_KIND_H
#define AGX_KIND_H

#include "fw/queue.h"

/*
 * The two kinds of command. A queue runs each kind in order, and a VM has an
 * address space, a pool and a supply of Work memory for each.
 */
enum agx_kind {
	AGX_RENDER,
	AGX_COMPUTE,
	AGX_KIND_COUNT,
};

static inline const char *agx_kind_name(enum agx_kind kind)
{
	return kind == AGX_RENDER ? "render" : "compute";
}

/* Its doorbell stands for all of the kind's engines. */
static inline enum agx_engine agx_first_engine(enum agx_kind kind)
{
	return kind == AGX_RENDER ? AGX_ENGINE_TILER : AGX_ENGINE_COMPUTE;
}

/* A command is awaited through its Work on this engine. */
static inline enum agx_engine agx_last_engine(enum agx_kind kind)
{
	return kind == AGX_RENDER ? AGX_ENGINE_FRAGMENT : AGX_ENGINE_COMPUTE;
}

static inline enum agx_kind agx_kind_of(enum agx_engine engine)
{
	return engine == AGX_ENGINE_COMPUTE ? AGX_COMPUTE : AGX_RENDER;
}

/* The firmware must learn of a fragment Work before the tiler Work that can need it. */
static inline enum agx_engine agx_engine_to_announce(unsigned int turn)
{
	static const enum agx_engine order[AGX_ENGINE_COUNT] = {
		AGX_ENGINE_FRAGMENT, AGX_ENGINE_TILER, AGX_ENGINE_COMPUTE,
	};

	return order[turn];
}

#endif
