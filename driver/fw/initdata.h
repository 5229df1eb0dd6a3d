/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_INITDATA_H
#define AGX_FW_INITDATA_H

#include "address.h"
#include "control.h"
#include "power.h"
#include "windows.h"

#define AGX_EVENT_RECORDS	256
#define AGX_LOG_RINGS		9
#define AGX_LOG_RECORDS		256
#define AGX_TRACE_RECORDS	512
#define AGX_STATS_RECORDS	256

union agx_fw_table_level {
	AGX_SIZE(0x20);
	AGX_AT(0x00, u8 entry_size);
	AGX_AT(0x01, u8 unk_01);
	AGX_AT(0x02, u8 unk_02);
	AGX_AT(0x03, u8 index_shift);
	AGX_AT(0x04, u16 entries);
	AGX_AT(0x06, u16 table_size);
	AGX_AT(0x08, u64 valid_bit);
	AGX_AT(0x10, u64 address_mask);
	AGX_AT(0x18, u64 index_mask);
};

AGX_CHECK_SIZE(union agx_fw_table_level);

/* The object that the init message names. */
union agx_fw_root {
	AGX_SIZE(0xc8);
	AGX_AT(0x00, u64 version);
	AGX_AT(0x08, u64 region_a);
	AGX_AT(0x18, u64 config);
	AGX_AT(0x20, u64 region_c);
	AGX_AT(0x2c, u32 unk_2c);
	AGX_AT(0x30, u16 page_size);
	AGX_AT(0x32, u8 page_shift);
	AGX_AT(0x33, u8 level_count);
	AGX_AT(0x34, union agx_fw_table_level levels[AGX_TABLE_LEVELS]);
	AGX_AT(0xa8, u64 status_a);
	AGX_AT(0xb0, u64 status_b);
	AGX_AT(0xb8, u64 power_state);
	AGX_AT(0xc0, u64 dynamic);
};

AGX_CHECK_SIZE(union agx_fw_root);

#define AGX_VOLTAGE_COLUMNS	16

union agx_fw_state_table {
	AGX_SIZE(0x844);
	AGX_AT(0x000, u32 top_state);
	AGX_AT(0x004, u32 mhz[AGX_MAX_STATES]);
	AGX_AT(0x044, u32 core_mv[AGX_MAX_STATES][AGX_VOLTAGE_COLUMNS]);
	AGX_AT(0x444, u32 sram_mv[AGX_MAX_STATES][AGX_VOLTAGE_COLUMNS]);
};

AGX_CHECK_SIZE(union agx_fw_state_table);

union agx_fw_hardware {
	AGX_SIZE(0x2658);
	AGX_AT(0x0028, u64 timestamp_base);
	AGX_AT(0x0640, union agx_fw_window windows[AGX_WINDOW_SLOTS]);
	AGX_AT(0x0e90, u32 chip_id);
	AGX_AT(0x0e94, u32 major_revision);
	AGX_AT(0x0e98, u32 minor_revision);
	AGX_AT(0x0ea0, u32 queue_accounting);
	AGX_AT(0x0eb8, u32 unk_eb8);
	AGX_AT(0x0ec8, u32 unk_ec8);
	AGX_AT(0x0ed0, u32 timer_khz);
	AGX_AT(0x0ed8, u32 period_ms);
	AGX_AT(0x0ee0, u32 accounting_storage);
	AGX_AT(0x0ee4, u32 unk_ee4[2]);
	AGX_AT(0x0fc4, union agx_fw_state_table table_a);
	AGX_AT(0x1808, u32 slow_mhz[AGX_MAX_STATES]);
	AGX_AT(0x1848, u32 scales[AGX_MAX_STATES]);
	AGX_AT(0x18c8, u32 share_a[AGX_MAX_STATES]);
	AGX_AT(0x1908, u32 share_b[AGX_MAX_STATES]);
	AGX_AT(0x19c8, u32 table_a_rows[AGX_MAX_STATES]);
	AGX_AT(0x1a08, u32 table_b_rows[AGX_MAX_STATES]);
	AGX_AT(0x1cd8, union agx_fw_state_table table_b);
	AGX_AT(0x258e, u16 unk_258e);
	AGX_AT(0x2594, u32 unk_2594[3]);
	AGX_AT(0x25a4, u32 unk_25a4[3]);
	AGX_AT(0x25b4, u32 channel_owners[AGX_WORK_CHANNELS]);
	AGX_AT(0x2604, u32 unk_2604);
};

AGX_CHECK_SIZE(union agx_fw_hardware);

struct agx_fw_channel_pointers {
	u64 consumer_a;
	u64 consumer_b;
	u64 producer;
	u64 ring;
} __packed;

struct agx_fw_report_pointers {
	u64 cursors;
	u64 ring;
} __packed;

/* A page that the firmware and, in context 0, the GPU both use. */
struct agx_fw_aliased_page {
	u64 gpu;
	u64 firmware;
} __packed;

union agx_fw_config {
	AGX_SIZE(0x4b8);
	AGX_AT(0x000, u64 hardware);
	AGX_AT(0x008, u64 timer[2]);
	AGX_AT(0x018, u64 power_requests);
	AGX_AT(0x020, struct agx_fw_channel_pointers channels[AGX_CHANNEL_COUNT]);
	AGX_AT(0x1c0, struct agx_fw_report_pointers events);
	AGX_AT(0x1d0, struct agx_fw_report_pointers logs);
	AGX_AT(0x1e0, struct agx_fw_report_pointers trace);
	AGX_AT(0x1f0, struct agx_fw_report_pointers stats);
	AGX_AT(0x200, u64 log_text);
	AGX_AT(0x254, u64 tiler_activity);
	AGX_AT(0x25c, u64 fragment_activity);
	AGX_AT(0x264, u64 compute_activity);
	AGX_AT(0x26c, u64 recovery_activity);
	AGX_AT(0x2c8, u64 unk_2c8);
	AGX_AT(0x2d0, struct agx_fw_aliased_page tiler_table);
	AGX_AT(0x2e0, struct agx_fw_aliased_page pool_table);
	AGX_AT(0x2f8, u32 unk_2f8);
	AGX_AT(0x3d8, u32 unk_3d8);
	AGX_AT(0x469, u64 power);
};

AGX_CHECK_SIZE(union agx_fw_config);

/* The init objects that the firmware may cache, packed together. */
union agx_fw_bundle {
	AGX_SIZE(0x24000);
	AGX_AT(0x00000, union agx_fw_hardware hardware);
	AGX_AT(0x02680, u8 tiler_activity[0xc18]);
	AGX_AT(0x032c0, u8 fragment_activity[0x1248]);
	AGX_AT(0x04540, u8 compute_activity[0xe10]);
	AGX_AT(0x05380, union agx_fw_power power);
	AGX_AT(0x0b900, u8 recovery_activity[0x60]);
	AGX_AT(0x0b980, u8 timer[0x88]);
	AGX_AT(0x0ba40, union agx_fw_channel_slot rings[AGX_WORK_CHANNELS][AGX_CHANNEL_SLOTS]);
	AGX_AT(0x1da40, union agx_fw_config config);
	AGX_AT(0x1df00, union agx_fw_control control[AGX_CHANNEL_SLOTS]);
};

AGX_CHECK_SIZE(union agx_fw_bundle);

#define AGX_BUNDLE_VA(field)	AGX_FIELD_VA(AGX_VA_BUNDLE, agx_fw_bundle, field)

/* The work channels' rings are grouped by engine, with the lowest class first. */
#define AGX_RING_VA(class, engine) \
	AGX_BUNDLE_VA(rings[(engine) * AGX_CLASS_COUNT + AGX_CLASS_COUNT - 1 - (class)])

/* Global settings. */
union agx_fw_region_c {
	AGX_SIZE(0xe48);
	AGX_AT(0x024, u32 unk_24);
	AGX_AT(0x054, u16 unk_54);
	AGX_AT(0x056, u16 unk_56);
	AGX_AT(0x058, u16 unk_58);
	AGX_AT(0x078, u32 unk_78);
	AGX_AT(0x084, u32 max_power_mw);
	AGX_AT(0x088, u32 state_limit_a);
	AGX_AT(0x08c, u32 state_limit_b);
	AGX_AT(0x098, u32 state_limit_c);
	AGX_AT(0x7ec, u32 unk_7ec);
	AGX_AT(0x7f0, u32 unk_7f0);
	AGX_AT(0x998, u32 unk_998);
	AGX_AT(0x99c, u32 unk_99c);
	AGX_AT(0x9a0, u32 unk_9a0);
	AGX_AT(0x9a4, u32 unk_9a4);
	AGX_AT(0x9c8, u32 unk_9c8);
	AGX_AT(0x9cc, u32 unk_9cc);
	AGX_AT(0x9d0, u32 unk_9d0);
	AGX_AT(0xe28, u32 fault_control);
	AGX_AT(0xe2c, u32 unk_e2c);
};

AGX_CHECK_SIZE(union agx_fw_region_c);

union agx_fw_status_a {
	AGX_SIZE(0x20);
	AGX_AT(0x04, u32 unk_04);
	AGX_AT(0x10, u32 unk_10);		/* firmware's; the host clears it once */
	AGX_AT(0x14, u32 ready);		/* firmware's */
	AGX_AT(0x18, u32 unk_18);		/* firmware's; the host clears it once */
	AGX_AT(0x1c, u32 opened);		/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_status_a);

union agx_fw_status_b {
	AGX_SIZE(0xeaf0);
	AGX_AT(0x0004, u32 unk_04);
	AGX_AT(0x4f88, struct agx_fw_report_pointers flush);
	AGX_AT(0x4fd4, u32 scheduler_request);
};

AGX_CHECK_SIZE(union agx_fw_status_b);

/* Of a ring from the firmware to the host. */
union agx_fw_report_cursors {
	AGX_SIZE(0x30);
	AGX_AT(0x00, u32 read);
	AGX_AT(0x20, u32 write);		/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_report_cursors);

/* What the firmware writes for the host to see, packed together and uncached. */
union agx_fw_status {
	AGX_SIZE(0xc4000);
	AGX_AT(0x00000, union agx_fw_status_b b);
	AGX_AT(0x0eb00, u8 power_state[0x670]);
	AGX_AT(0x0f180, union agx_fw_status_a a);
	AGX_AT(0x0f1c0, union agx_fw_report_cursors event_cursors);
	AGX_AT(0x0f200, union agx_fw_report_cursors log_cursors[AGX_LOG_RINGS]);
	AGX_AT(0x0f3c0, union agx_fw_report_cursors trace_cursors);
	AGX_AT(0x0f400, union agx_fw_report_cursors stats_cursors);
	AGX_AT(0x0f440, union agx_fw_event events[AGX_EVENT_RECORDS]);
	AGX_AT(0x13c40, u8 logs[AGX_LOG_RINGS][AGX_LOG_RECORDS][0x48]);
	AGX_AT(0x3c440, u8 log_text[AGX_LOG_RINGS][AGX_LOG_RECORDS][0xd8]);
	AGX_AT(0xb5c40, u8 trace[AGX_TRACE_RECORDS][0x48]);
	AGX_AT(0xbec40, u8 stats[AGX_STATS_RECORDS][0x48]);
	AGX_AT(0xc3440, u8 dynamic[0x80]);
	AGX_AT(0xc34c0, u32 temperature);
};

AGX_CHECK_SIZE(union agx_fw_status);

#define AGX_STATUS_VA(field)	AGX_FIELD_VA(AGX_VA_STATUS, agx_fw_status, field)

/* Channel cursors are in on-chip RAM: a page for the host's, and one for the firmware's. */
struct agx_channel_layout {
	u32 producer;
	u32 consumer_a;
	u32 consumer_b;
	u64 ring;
};

struct agx_channel_layout agx_channel_layout(unsigned int channel);

/* These take zeroed memory. */
void agx_root_encode(union agx_fw_root *root);
void agx_bundle_encode(union agx_fw_bundle *bundle, const struct agx_board *board);
void agx_region_c_encode(union agx_fw_region_c *region, const struct agx_board *board);

#endif
