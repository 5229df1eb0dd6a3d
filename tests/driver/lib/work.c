/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "encode.h"
#include "fw/compute.h"
#include "fw/pool.h"

#define IN(name) inputs_number(inputs, name)

static void channel_slot(void *image, GHashTable *inputs)
{
    agx_channel_slot_encode(image, &(struct agx_announcement){
                                       .serial = IN("serial"),
                                       .record = IN("record"),
                                       .engine = IN("engine"),
                                       .write_index = IN("write_index"),
                                       .event = IN("event"),
                                       .first = IN("first"),
                                   });
}

static void queue_record(void *image, GHashTable *inputs)
{
    agx_queue_record_encode(image, &(struct agx_record_params){
                                       .record = IN("record"),
                                       .indices = IN("indices"),
                                       .items = IN("items"),
                                       .notifier_list = IN("notifier_list"),
                                       .sched_context = IN("sched_context"),
                                       .id = IN("queue_id"),
                                       .class = IN("class") % AGX_CLASS_COUNT,
                                       .engine = IN("engine"),
                                   });
}

static void index_block(void *image, GHashTable *inputs)
{
    agx_indices_encode(image, IN("write_index"));
}

static void notifier_list(void *image, GHashTable *inputs)
{
    agx_notifier_list_encode(image, IN("notifier_list"));
}

static void sched_context(void *image, GHashTable *inputs G_GNUC_UNUSED)
{
    agx_sched_context_encode(image);
}

static void wait_item(void *image, GHashTable *inputs)
{
    const struct agx_wait wait = {IN("stamp_word"), IN("wait_value"), IN("wait_event")};
    agx_wait_item_encode(image, &wait, IN("own_stamp"), IN("work_id"), IN("strength"));
}

static void startup_item(void *image, GHashTable *inputs)
{
    agx_startup_item_encode(image, IN("stamp_word"));
}

static void notifier(void *image, GHashTable *inputs)
{
    agx_notifier_encode(image, IN("target"), IN("tag"), IN("context"));
}

static void control_start(void *image, GHashTable *inputs G_GNUC_UNUSED)
{
    agx_control_start_encode(image);
}

static void control_register_pool(void *image, GHashTable *inputs)
{
    agx_control_register_pool_encode(image, IN("boot_pool"), IN("buffer_table"), IN("buffers"));
}

static void control_release_context(void *image, GHashTable *inputs)
{
    union agx_fw_sched_context context = {.bytes = {0}};
    context.bytes[0x00] = IN("byte_00");
    context.bytes[0x01] = IN("byte_01");
    context.bytes[0x04] = IN("byte_04");
    context.bytes[0x26] = IN("byte_26");
    agx_control_release_context_encode(image, IN("sched_context"), &context);
}

static void control_grow_reply(void *image, GHashTable *inputs)
{
    union agx_fw_event_grow request = {.bytes = {0}};
    request.context = IN("context");
    request.heap_slot = IN("heap_slot");
    request.number = IN("request_number");
    request.subpipe = IN("subpipe");
    request.halts = IN("halt_count");
    agx_control_grow_reply_encode(image, &request, IN("granted"));
}

static void control_limit_reply(void *image, GHashTable *inputs)
{
    agx_control_limit_reply_encode(image, IN("record"), IN("stamp_value"));
}

static void compute_pool(void *image, GHashTable *inputs)
{
    struct agx_pool_memory memory = agx_compute_pool_memory();
    memory.page_list = IN("directory");
    agx_pool_encode(image, IN("pool_id"), IN("use_count"), &memory);
}

static void compute_slot(void *image, GHashTable *inputs)
{
    const struct agx_compute_params params = {
        .command = {.stream = IN("stream"),
                    .stream_end = IN("stream_end"),
                    .sampler_heap = IN("sampler_heap"),
                    .sampler_count = IN("sampler_count"),
                    .times = {IN("ts_start"), IN("ts_end")}},
        .slot = IN("slot"),
        .record = IN("record"),
        .lane_stamp = IN("lane_stamp"),
        .pool = IN("pool"),
        .stats = IN("stats"),
        .alias = IN("alias"),
        .scratch = IN("scratch"),
        .serial = IN("serial"),
        .ordinal = IN("ordinal"),
        .context = IN("context"),
        .event = IN("event"),
        .waits = {.count = MIN(IN("waits"), AGX_MAX_WAITS),
                  .on = {{IN("wait0_stamp"), IN("wait0_value"), IN("wait0_event")},
                         {IN("wait1_stamp"), IN("wait1_value"), IN("wait1_event")}}},
    };
    agx_compute_encode(image, &params);
}

#define SLOT_PART(field) PART(union agx_fw_compute_slot, field)

static const struct layout layouts[] = {
    {"channel-slot", channel_slot, WHOLE(union agx_fw_channel_slot)},
    {"queue-record", queue_record, WHOLE(union agx_fw_queue_record)},
    {"index-block", index_block, WHOLE(union agx_fw_indices)},
    {"notifier-list", notifier_list, WHOLE(union agx_fw_notifier_list)},
    {"sched-context", sched_context, WHOLE(union agx_fw_sched_context)},
    {"wait-item", wait_item, WHOLE(union agx_fw_wait_item)},
    {"startup-item", startup_item, WHOLE(union agx_fw_wait_item)},
    {"notifier", notifier, WHOLE(union agx_fw_notifier)},
    {"control-start", control_start, WHOLE(union agx_fw_control)},
    {"control-register-pool", control_register_pool, WHOLE(union agx_fw_control)},
    {"control-release-context", control_release_context, WHOLE(union agx_fw_control)},
    {"control-grow-reply", control_grow_reply, WHOLE(union agx_fw_control)},
    {"control-limit-reply", control_limit_reply, WHOLE(union agx_fw_control)},
    {"compute-pool", compute_pool, WHOLE(union agx_fw_pool)},
    {"compute-slot", compute_slot, WHOLE(union agx_fw_compute_slot)},
    {"compute-work", compute_slot, SLOT_PART(work)},
    {"compute-registers", compute_slot, SLOT_PART(work.registers)},
    {"compute-microsequence", compute_slot, SLOT_PART(microseq)},
    {"compute-entry", compute_slot, SLOT_PART(entry)},
    {0},
};

GByteArray *work_image_encode(const char *layout, GHashTable *inputs)
{
    return layout_encode(layouts, layout, inputs);
}
