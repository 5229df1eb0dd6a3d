// SPDX-License-Identifier: GPL-2.0-or-later

#include "images.h"
#include "pool.h"

#define HOST_SIGNATURE		0x4b1d000000000002ULL
#define RESUME_RECORDS		96
#define RESUME_TAG		0x1822
#define BOOT_QUEUE_ID		1
#define BOOT_EVENT		1

union agx_fw_handoff {
	AGX_SIZE(0x4000);
	AGX_AT(0x000, u64 host_signature);
	AGX_AT(0x018, u32 loaded_context);
	AGX_AT(0x640, u64 unk_640);
};

AGX_CHECK_SIZE(union agx_fw_handoff);

union agx_fw_resume_record {
	AGX_SIZE(0x40);
	AGX_AT(0x00, u64 unk_00);
};

AGX_CHECK_SIZE(union agx_fw_resume_record);

static void encode_handoff(void *image, const struct agx_board *board)
{
	union agx_fw_handoff *handoff = image;

	handoff->host_signature = HOST_SIGNATURE;
	handoff->loaded_context = U32_MAX;
	handoff->unk_640 = 0;
}

static void encode_root(void *image, const struct agx_board *board)
{
	agx_root_encode(image);
}

static void encode_bundle(void *image, const struct agx_board *board)
{
	agx_bundle_encode(image, board);
}

static void encode_region_c(void *image, const struct agx_board *board)
{
	agx_region_c_encode(image, board);
}

static void encode_status_a(void *image, const struct agx_board *board)
{
	union agx_fw_status_a *status = image;

	status->unk_04 = 1;
}

static void encode_status_b(void *image, const struct agx_board *board)
{
	union agx_fw_status_b *status = image;

	status->unk_04 = 1;
}

static void open_status_b(void *image, const struct agx_board *board)
{
	union agx_fw_status_b *status = image;

	status->flush.cursors = AGX_VA_FLUSH_CURSORS;
	status->flush.ring = AGX_VA_FLUSH_RING;
	/* The firmware is running, and may act on the request at once. */
	wmb();
	status->scheduler_request = 1;
}

static void encode_opening_pool(void *image, const struct agx_board *board)
{
	agx_opening_pool_encode(image);
}

static void encode_opening_pages(void *image, const struct agx_board *board)
{
	agx_page_list_encode(image, AGX_GPU_OPENING_BLOCKS, AGX_OPENING_BLOCKS);
}

static void encode_compute_pool(void *image, const struct agx_board *board)
{
	const struct agx_pool_memory memory = agx_compute_pool_memory();

	agx_pool_encode(image, AGX_DEVICE_POOL_ID, AGX_VA_COUNTERS, &memory);
}

static void encode_compute_pages(void *image, const struct agx_board *board)
{
	agx_page_list_encode(image, AGX_GPU_COMPUTE_BLOCKS, AGX_COMPUTE_BLOCKS);
}

static void encode_counters(void *image, const struct agx_board *board)
{
	u32 *use_count = image;

	*use_count = 1;
}

static void encode_resume_records(void *image, const struct agx_board *board)
{
	union agx_fw_resume_record *records = image;

	for (int i = 0; i < RESUME_RECORDS; i++)
		records[i].unk_00 = AGX_GPU_BASE + RESUME_TAG;
}

static void encode_opening_records(void *image, const struct agx_board *board)
{
	union agx_fw_control *records = image;

	agx_control_start_encode(&records[1]);
	agx_control_register_pool_encode(&records[2], AGX_VA_OPENING_POOL, AGX_GPU_OPENING_TABLE,
					 AGX_OPENING_BLOCKS);
}

static void encode_queue(void *image, const struct agx_board *board)
{
	static const struct agx_record_params params = {
		.record = AGX_VA_BOOT_QUEUE,
		.indices = AGX_VA_BOOT_INDICES,
		.items = AGX_VA_BOOT_RING,
		.notifier_list = AGX_VA_BOOT_NOTIFIERS,
		.sched_context = AGX_VA_BOOT_CONTEXT,
		.id = BOOT_QUEUE_ID,
		.class = AGX_BOOT_CLASS,
		.engine = AGX_BOOT_ENGINE,
	};

	agx_queue_record_encode(image, &params);
}

static void encode_queue_indices(void *image, const struct agx_board *board)
{
	agx_indices_encode(image, AGX_BOOT_ITEMS);
}

static void encode_queue_ring(void *image, const struct agx_board *board)
{
	u64 *items = image;

	for (int i = 0; i < AGX_BOOT_ITEMS; i++)
		items[i] = AGX_VA_BOOT_BARRIER;
}

static void encode_queue_notifiers(void *image, const struct agx_board *board)
{
	agx_notifier_list_encode(image, AGX_VA_BOOT_NOTIFIERS);
}

static void encode_queue_context(void *image, const struct agx_board *board)
{
	agx_sched_context_encode(image);
}

static void encode_barrier(void *image, const struct agx_board *board)
{
	agx_startup_item_encode(image, AGX_VA_BOOT_STAMP);
}

static void encode_channel_slot(void *image, const struct agx_board *board)
{
	static const struct agx_announcement news = {
		.serial = 1,
		.record = AGX_VA_BOOT_QUEUE,
		.engine = AGX_BOOT_ENGINE,
		.write_index = AGX_BOOT_ITEMS,
		.event = BOOT_EVENT,
		.first = true,
	};

	agx_channel_slot_encode(image, &news);
}

const struct agx_boot_image agx_boot_images[] = {
	{ "handoff", AGX_STAGE_COLD, 0, sizeof(union agx_fw_handoff), encode_handoff },
	{ "root", AGX_STAGE_INIT, AGX_VA_ROOT, sizeof(union agx_fw_root), encode_root },
	{ "bundle", AGX_STAGE_INIT, AGX_VA_BUNDLE, sizeof(union agx_fw_bundle), encode_bundle },
	{ "region-c", AGX_STAGE_INIT, AGX_VA_REGION_C, AGX_PAGE_SIZE, encode_region_c },
	{ "status-a", AGX_STAGE_INIT, AGX_STATUS_VA(a),
	  sizeof(union agx_fw_status_a), encode_status_a },
	{ "status-b", AGX_STAGE_INIT, AGX_STATUS_VA(b),
	  sizeof(union agx_fw_status_b), encode_status_b },
	{ "opening-page-list", AGX_STAGE_INIT, AGX_GPU_OPENING_PAGES,
	  AGX_OPENING_LIST_SIZE, encode_opening_pages },
	{ "compute-pool", AGX_STAGE_INIT, AGX_VA_COMPUTE_POOL,
	  sizeof(union agx_fw_pool), encode_compute_pool },
	{ "compute-page-list", AGX_STAGE_INIT, AGX_GPU_COMPUTE_PAGES,
	  AGX_COMPUTE_LIST_SIZE, encode_compute_pages },
	{ "counter-page", AGX_STAGE_INIT, AGX_VA_COUNTERS, AGX_PAGE_SIZE, encode_counters },
	{ "resume-records", AGX_STAGE_INIT, AGX_VA_RESUME, AGX_PAGE_SIZE, encode_resume_records },
	{ "boot-queue", AGX_STAGE_INIT, AGX_VA_BOOT_QUEUE,
	  sizeof(union agx_fw_queue_record), encode_queue },
	{ "boot-queue-cursors", AGX_STAGE_INIT, AGX_VA_BOOT_INDICES,
	  sizeof(union agx_fw_indices), encode_queue_indices },
	{ "boot-queue-ring", AGX_STAGE_INIT, AGX_VA_BOOT_RING,
	  AGX_BOOT_ITEMS * sizeof(u64), encode_queue_ring },
	{ "boot-queue-jobs", AGX_STAGE_INIT, AGX_VA_BOOT_NOTIFIERS,
	  sizeof(union agx_fw_notifier_list), encode_queue_notifiers },
	{ "boot-queue-context", AGX_STAGE_INIT, AGX_VA_BOOT_CONTEXT,
	  sizeof(union agx_fw_sched_context), encode_queue_context },
	{ "boot-barrier", AGX_STAGE_INIT, AGX_VA_BOOT_BARRIER,
	  sizeof(union agx_fw_wait_item), encode_barrier },
	{ "opening-pool", AGX_STAGE_READY, AGX_VA_OPENING_POOL,
	  AGX_OPENING_POOL_SIZE, encode_opening_pool },
	{ "control-records", AGX_STAGE_READY, AGX_BUNDLE_VA(control),
	  AGX_BOOT_RECORDS * sizeof(union agx_fw_control), encode_opening_records },
	{ "status-b-opened", AGX_STAGE_OPEN, AGX_STATUS_VA(b),
	  sizeof(union agx_fw_status_b), open_status_b },
	{ "boot-channel-slot", AGX_STAGE_QUEUE, AGX_RING_VA(AGX_BOOT_CLASS, AGX_BOOT_ENGINE),
	  sizeof(union agx_fw_channel_slot), encode_channel_slot },
	{}
};
