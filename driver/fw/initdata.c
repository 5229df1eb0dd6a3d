// SPDX-License-Identifier: GPL-2.0-or-later

#include "initdata.h"

#define INTERFACE_VERSION	0x0c89c357839204b8ULL
#define POWER_REQUESTS_OFFSET	0x68
/* Shaders read zero from unmapped memory, and their stores to it are dropped. */
#define SOFT_FAULTS		3
/* In hundredths. The proven driver writes it whatever the number of states. */
#define STATE_LIMIT		1000

struct agx_channel_layout agx_channel_layout(unsigned int channel)
{
	u32 class = channel / AGX_ENGINE_COUNT, engine = channel % AGX_ENGINE_COUNT;
	u32 cursor = AGX_CONTROL_CHANNEL;
	u64 ring = AGX_BUNDLE_VA(control);

	if (channel != AGX_CONTROL_CHANNEL) {
		cursor = engine * AGX_CLASS_COUNT + class;
		ring = AGX_RING_VA(class, engine);
	}

	return (struct agx_channel_layout){
		.producer = 8 * cursor,
		.consumer_a = 16 * cursor,
		.consumer_b = 16 * cursor + 8,
		.ring = ring,
	};
}

void agx_root_encode(union agx_fw_root *root)
{
	root->version = INTERFACE_VERSION;
	root->region_a = AGX_VA_REGION_A;
	root->config = AGX_BUNDLE_VA(config);
	root->region_c = AGX_VA_REGION_C;
	root->unk_2c = 1;
	root->page_size = AGX_PAGE_SIZE;
	root->page_shift = AGX_PAGE_SHIFT;
	root->level_count = AGX_TABLE_LEVELS;
	for (int i = 0; i < AGX_TABLE_LEVELS; i++) {
		union agx_fw_table_level *level = &root->levels[i];

		level->entry_size = sizeof(u64);
		level->unk_01 = AGX_PAGE_SHIFT;
		level->unk_02 = AGX_PAGE_SHIFT;
		level->index_shift = agx_level_shift(i);
		level->entries = i ? AGX_TABLE_ENTRIES : AGX_ROOT_ENTRIES;
		level->table_size = AGX_PAGE_SIZE;
		level->valid_bit = 1;
		level->address_mask = AGX_ENTRY_ADDRESS;
		level->index_mask = (u64)(level->entries - 1) << level->index_shift;
	}
	root->status_a = AGX_STATUS_VA(a);
	root->status_b = AGX_STATUS_VA(b);
	root->power_state = AGX_STATUS_VA(power_state);
	root->dynamic = AGX_STATUS_VA(dynamic);
}

static void encode_state_table(union agx_fw_state_table *table, const struct agx_board *board,
			       const u32 *mhz, int columns)
{
	table->top_state = board->states - 1;
	for (u32 state = 0; state < board->states; state++) {
		table->mhz[state] = mhz[state];
		for (int i = 0; i < columns; i++) {
			table->core_mv[state][i] = board->ladders.core_mv[state];
			table->sram_mv[state][i] = board->ladders.sram_mv[state];
		}
	}
}

static void encode_ladders(union agx_fw_hardware *hw, const struct agx_board *board)
{
	const struct agx_ladders *ladders = &board->ladders;

	encode_state_table(&hw->table_a, board, ladders->fast_mhz, AGX_VOLTAGE_COLUMNS);
	encode_state_table(&hw->table_b, board, ladders->slow_mhz, 1);
	for (u32 state = 0; state < board->states; state++) {
		hw->slow_mhz[state] = ladders->slow_mhz[state];
		hw->scales[state] = agx_power_state_scale();
		hw->share_a[state] = ladders->share_a[state];
		hw->share_b[state] = ladders->share_b[state];
		hw->table_a_rows[state] = ladders->fast_row[state];
		hw->table_b_rows[state] = ladders->slow_row[state];
	}
}

static void encode_hardware(union agx_fw_hardware *hw, const struct agx_board *board)
{
	hw->timestamp_base = AGX_TIMESTAMP_BASE;
	agx_windows_encode(hw->windows, board);
	hw->chip_id = AGX_CHIP_ID;
	hw->major_revision = board->revision >> 4;
	hw->minor_revision = board->revision & 7;
	hw->queue_accounting = !board->tuning.no_gpc;
	hw->unk_eb8 = 1;
	hw->unk_ec8 = 1;
	hw->timer_khz = AGX_TICKS_PER_MS;
	hw->period_ms = board->tuning.period_ms;
	hw->accounting_storage = 1;
	hw->unk_ee4[0] = 1;
	hw->unk_ee4[1] = 1;
	encode_ladders(hw, board);
	hw->unk_258e = 22;
	for (size_t i = 0; i < ARRAY_SIZE(hw->unk_2594); i++) {
		hw->unk_2594[i] = 1;
		hw->unk_25a4[i] = 1;
	}
	for (int i = 0; i < AGX_WORK_CHANNELS; i++)
		hw->channel_owners[i] = U32_MAX;
	hw->unk_2604 = 1;
}

static void encode_config(union agx_fw_config *config)
{
	config->hardware = AGX_BUNDLE_VA(hardware);
	config->timer[0] = AGX_BUNDLE_VA(timer);
	config->timer[1] = AGX_BUNDLE_VA(timer);
	config->power_requests = AGX_VA_HOST_CURSORS + POWER_REQUESTS_OFFSET;
	for (int i = 0; i < AGX_CHANNEL_COUNT; i++) {
		struct agx_channel_layout layout = agx_channel_layout(i);

		config->channels[i].consumer_a = AGX_VA_FW_CURSORS + layout.consumer_a;
		config->channels[i].consumer_b = AGX_VA_FW_CURSORS + layout.consumer_b;
		config->channels[i].producer = AGX_VA_HOST_CURSORS + layout.producer;
		config->channels[i].ring = layout.ring;
	}
	config->events.cursors = AGX_STATUS_VA(event_cursors);
	config->events.ring = AGX_STATUS_VA(events);
	config->logs.cursors = AGX_STATUS_VA(log_cursors);
	config->logs.ring = AGX_STATUS_VA(logs);
	config->trace.cursors = AGX_STATUS_VA(trace_cursors);
	config->trace.ring = AGX_STATUS_VA(trace);
	config->stats.cursors = AGX_STATUS_VA(stats_cursors);
	config->stats.ring = AGX_STATUS_VA(stats);
	config->log_text = AGX_STATUS_VA(log_text);
	config->tiler_activity = AGX_BUNDLE_VA(tiler_activity);
	config->fragment_activity = AGX_BUNDLE_VA(fragment_activity);
	config->compute_activity = AGX_BUNDLE_VA(compute_activity);
	config->recovery_activity = AGX_BUNDLE_VA(recovery_activity);
	config->unk_2c8 = AGX_VA_UNMAPPED;
	config->tiler_table.gpu = AGX_GPU_TILER_TABLE;
	config->tiler_table.firmware = AGX_VA_TILER_TABLE;
	config->pool_table.gpu = AGX_GPU_POOL_TABLE;
	config->pool_table.firmware = AGX_VA_POOL_TABLE;
	config->unk_2f8 = 4;
	config->unk_3d8 = 0xff;
	config->power = AGX_BUNDLE_VA(power);
}

void agx_bundle_encode(union agx_fw_bundle *bundle, const struct agx_board *board)
{
	encode_hardware(&bundle->hardware, board);
	agx_power_encode(&bundle->power, board, AGX_STATUS_VA(temperature));
	encode_config(&bundle->config);
	agx_control_start_encode(&bundle->control[0]);
}

void agx_region_c_encode(union agx_fw_region_c *region, const struct agx_board *board)
{
	region->unk_24 = 4096;
	region->unk_54 = 0xffff;
	region->unk_56 = 40;
	region->unk_58 = 0xffff;
	region->unk_78 = 1;
	region->max_power_mw = board->max_power_mw;
	region->state_limit_a = STATE_LIMIT;
	region->state_limit_b = STATE_LIMIT;
	region->state_limit_c = STATE_LIMIT;
	region->unk_7ec = 1;
	region->unk_7f0 = 1;
	region->unk_998 = 32;
	region->unk_99c = 8;
	region->unk_9a0 = 256;
	region->unk_9a4 = 1;
	region->unk_9c8 = 64;
	region->unk_9cc = 64;
	region->unk_9d0 = 2;
	region->fault_control = SOFT_FAULTS;
	region->unk_e2c = 1;
}
