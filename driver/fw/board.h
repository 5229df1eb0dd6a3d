/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_BOARD_H
#define AGX_FW_BOARD_H

#include "tuning.h"

#define AGX_CHIP_ID	0x8132
#define AGX_MAX_CORES	10
#define AGX_MAX_STATES	16

enum agx_region {
	AGX_REGION_CONTEXTS,
	AGX_REGION_TABLES,
	AGX_REGION_WINDOW_TABLE,
	AGX_REGION_HANDOFF,
	AGX_REGION_FIRMWARE,
	AGX_REGION_COUNT,
};

/* As in memory-region-names. */
extern const char *const agx_region_names[AGX_REGION_COUNT];

struct agx_range {
	u64 base;
	u64 size;
};

static inline bool agx_ranges_overlap(struct agx_range a, struct agx_range b)
{
	return a.base < b.base + b.size && b.base < a.base + a.size;
}

/* Each has one value per performance state; state 0 is off. */
struct agx_ladders {
	/* The fastest and the slowest of the hardware's rows that share the state's voltage. */
	u32 fast_mhz[AGX_MAX_STATES];
	u32 slow_mhz[AGX_MAX_STATES];
	u32 fast_row[AGX_MAX_STATES];
	u32 slow_row[AGX_MAX_STATES];
	u32 core_mv[AGX_MAX_STATES];
	u32 sram_mv[AGX_MAX_STATES];
	u32 share_a[AGX_MAX_STATES];
	u32 share_b[AGX_MAX_STATES];
};

/* All that differs between machines, and between boots. */
struct agx_board {
	/* Set by the caller of agx_board_parse(). */
	struct agx_range asc;
	struct agx_range sgx;
	struct agx_range regions[AGX_REGION_COUNT];
	u32 seed;

	u32 revision;
	u32 core_mask;
	u32 max_power_mw;
	u64 interrupt_register;
	u32 states;
	struct agx_ladders ladders;
	struct agx_tuning tuning;
};

int agx_board_parse(struct agx_board *board, struct agx_properties *props);

#endif
