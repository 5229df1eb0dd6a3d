/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/restage.h"

#include "abi/rtkit.h"
#include "util/error.h"

static const struct chip *chip_of(const struct trace_image *image)
{
    return trace_image_core(image)->chip;
}

/* False unless the firmware's tables map all of it. */
static bool store(struct trace_image *image, uint64_t address, const void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        uint64_t physical;
        piece = size_within_page(address + done, size - done);
        if (trace_image_translate(image, IMAGE_FIRMWARE_SPACE, address + done, &physical) !=
                MMU_OK ||
            !ram_write(trace_image_ram(image), physical, (const uint8_t *)bytes + done, piece)) {
            return false;
        }
    }
    return true;
}

/* Does nothing if the chip lacks the field. */
static void poke(struct trace_image *image, struct abi_object object, enum abi_field_id id,
                 uint64_t value)
{
    const struct abi_field *field = abi_find_field(chip_of(image)->structs, object.type, id);
    if (field) {
        store(image, object.address + field->offset, &value, field->size);
    }
}

static enum abi_verdict restore_object(void *opaque, const struct abi_node *node)
{
    /* The host enters a heap in that table just before it binds it. */
    if (node->bytes && !node->in_place && node->object.type != ABI_TILER_TABLE) {
        store(opaque, node->object.address, node->bytes, node->size);
    }
    return ABI_ENTER;
}

/* The init data holds the cursors and the rings, which must be as the new firmware knows them. */
static void restore_init_data(const struct restaging *restaging)
{
    const struct abi_walk walk = {chip_of(restaging->image), firmware_memory(restaging->booted),
                                  ABI_REACH_FIXED, restore_object, restaging->image};
    for (size_t i = 0; i < INSTANCE_COUNT; i++) {
        if (restaging->roots[i].type != ABI_NONE) {
            abi_walk(&walk, restaging->roots[i], "root");
        }
    }
}

static void close_other_contexts(const struct restaging *restaging)
{
    const uint64_t table =
        trace_image_core(restaging->image)->board.regions[FWSIM_REGION_TTBS].base;
    const size_t slot_size = (size_t)2 * MMU_ENTRY_SIZE;

    for (uint64_t slot = 1; slot < MMU_CONTEXTS; slot++) {
        if (slot != restaging->job->context) {
            ram_write(trace_image_ram(restaging->image), table + slot * slot_size, zero_page,
                      slot_size);
        }
    }
}

void restage_starting_values(struct trace_image *image, struct abi_object object)
{
    g_autoptr(GPtrArray) fields = abi_fields_in_order(chip_of(image)->structs, object.type);
    for (guint i = 0; i < fields->len; i++) {
        const struct abi_field *field = fields->pdata[i];
        for (uint64_t j = 0;
             field->owner == ABI_FIRMWARE && field->expect == ABI_REQUIRED && j < field->count;
             j++) {
            store(image, object.address + field->offset + j * field->size, &field->value,
                  field->size);
        }
    }
}

/* Each is to wake the host after this job's Works, whatever else it counted. They may share one. */
static void reset_notifiers(struct trace_image *image, const struct tour_job *job)
{
    struct abi_object targets[ENGINE_COUNT];

    for (size_t engine = 0; engine < ENGINE_COUNT; engine++) {
        const struct abi_object notifier =
            peek_target(image, job->works[engine].subject, F_NOTIFIER);
        targets[engine] = peek_target(image, notifier, F_TARGET);
        poke(image, notifier, F_FINISHED, 0);
        poke(image, notifier, F_LINKED, 0);
        poke(image, targets[engine], F_VALUE, 0);
    }
    for (size_t engine = 0; engine < ENGINE_COUNT; engine++) {
        poke(image, targets[engine], F_VALUE, peek_field(image, targets[engine], F_VALUE) + 1);
    }
}

/* Of a Work's waits, only a fragment Work's for its own tiler Work is still to be met. */
static bool stays(const struct restaging *restaging, enum engine engine, struct abi_object item)
{
    const struct abi_object tiler = restaging->job->works[ENGINE_TILER].subject;
    if (item.type != ABI_WAIT_ITEM) {
        return item.type != ABI_HEAP_ITEM;
    }
    return engine == ENGINE_FRAGMENT && peek_field(restaging->image, item, F_LANE_STAMP) ==
                                            peek_field(restaging->image, tiler, F_LANE_STAMP);
}

static bool bind_heap(const struct restaging *restaging, GError **error)
{
    struct trace_image *image = restaging->image;
    const struct heap_binding *binding = restaging->binding;
    const struct abi_object work = restaging->job->works[ENGINE_TILER].subject;

    if (!binding || !store(image, binding->item.address, g_bytes_get_data(binding->bytes, NULL),
                           g_bytes_get_size(binding->bytes))) {
        return FAIL(error, "the item that bound its heap is %s",
                    binding ? "no longer mapped" : "not in the trace");
    }
    const struct abi_object heap = peek_target(image, work, F_HEAP);
    poke(image, binding->item, F_BLOCKS,
         peek_field(image, peek_target(image, heap, F_HEAP_CONTROL), F_BLOCKS));
    poke(image, binding->item, F_CONTEXT, peek_field(image, work, F_CONTEXT));
    poke(image, binding->item, F_STAMP_VALUE, peek_field(image, work, F_STAMP_VALUE));
    poke(image, peek_target(image, work, F_SCENE), F_OVERFLOWS, 0);
    if (restaging->forbids_growth) {
        poke(image, work, F_MAY_GROW, 0);
    }
    return true;
}

/* Makes it a new lane that holds only the job's items. Returns their number. */
static uint32_t refill_lane(const struct restaging *restaging, enum engine engine,
                            struct abi_object record)
{
    struct trace_image *image = restaging->image;
    const struct publication *work = &restaging->job->works[engine];
    uint64_t entries[PUBLICATION_ITEMS + 1];
    uint32_t count = 0;

    if (engine == ENGINE_TILER && restaging->binding) {
        entries[count++] = restaging->binding->item.address;
    }
    for (unsigned i = 0; i < work->item_count; i++) {
        if (stays(restaging, engine, work->items[i])) {
            entries[count++] = work->items[i].address;
        }
    }
    store(image, peek_field(image, record, F_RING), entries, count * sizeof(entries[0]));

    const struct abi_object index_block = peek_target(image, record, F_INDEX_BLOCK);
    const struct abi_object context = peek_target(image, record, F_SCHED_CONTEXT);
    poke(image, index_block, F_DONE_CURSOR, 0);
    poke(image, index_block, F_READ_CURSOR, 0);
    poke(image, index_block, F_WRITE_CURSOR, count);
    poke(image, record, F_DONE_CURSOR, 0);
    poke(image, context, F_TABLE_INDEX_0, CONTEXT_UNBOUND);
    poke(image, context, F_TABLE_INDEX_1, CONTEXT_UNBOUND);
    restage_starting_values(image, record);
    restage_starting_values(image, work->subject);
    return count;
}

static struct abi_object find_channel(const struct trace_image *image, struct abi_object root,
                                      unsigned index)
{
    return peek_element(image, peek_target(image, root, F_MAIN_CONFIG), F_WORK_CHANNELS, index);
}

bool restage_empty_channel(const struct trace_image *image, struct abi_object root, unsigned index,
                           struct cursor_move *move)
{
    const struct abi_object channel = find_channel(image, root, index);
    move->value = (uint32_t)peek_field(image, peek_target(image, channel, F_READ_CURSOR), F_VALUE);
    return channel.type != ABI_NONE &&
           trace_image_translate(image, IMAGE_FIRMWARE_SPACE,
                                 peek_field(image, channel, F_WRITE_CURSOR),
                                 &move->physical) == MMU_OK;
}

static bool publish(struct restaging *restaging, enum engine engine, GBytes *old_slot,
                    GError **error)
{
    struct trace_image *image = restaging->image;
    const unsigned index = restaging->job->works[engine].channel;
    const struct abi_object root = restaging->roots[INSTANCE_PRIMARY];
    const struct abi_object channel = find_channel(image, root, index);
    const struct abi_object ring = peek_target(image, channel, F_RING);
    const uint64_t position =
        peek_field(image, peek_target(image, channel, F_WRITE_CURSOR), F_VALUE);
    const struct abi_object slot = peek_element(image, ring, F_ENTRIES, position);
    struct cursor_move *move = &restaging->moves[restaging->move_count++];

    if (!restage_empty_channel(image, root, index, move) || slot.type == ABI_NONE ||
        !store(image, slot.address, g_bytes_get_data(old_slot, NULL), g_bytes_get_size(old_slot))) {
        return FAIL(error, "its channel is not usable after the boot");
    }
    poke(image, slot, F_FIRST_USE, 1);
    poke(image, slot, F_WRITE_CURSOR,
         refill_lane(restaging, engine, peek_target(image, slot, F_QUEUE_RECORD)));

    const bool wraps = peek_element(image, ring, F_ENTRIES, position + 1).type == ABI_NONE;
    move->value = wraps ? 0 : (uint32_t)position + 1;
    restaging->doorbell = bits_put(GPU_MESSAGE_TYPE, GPU_MESSAGE_DOORBELL) |
                          bits_put(DOORBELL_CLASS, index / ENGINE_COUNT) |
                          bits_put(DOORBELL_ENGINE, engine);
    return true;
}

GBytes *restage_copy_object(const struct trace_image *image, struct abi_object object)
{
    const size_t size = chip_of(image)->structs[object.type].size;
    uint8_t *bytes = g_malloc0(size);
    trace_image_read(image, IMAGE_FIRMWARE_SPACE, object.address, bytes, size);
    return g_bytes_new_take(bytes, size);
}

bool restage_job(struct restaging *restaging, GError **error)
{
    const struct tour_job *job = restaging->job;
    const bool renders = tour_job_is_render(job);
    const enum engine first = renders ? ENGINE_TILER : ENGINE_COMPUTE;

    if (job->works[first].serial == 0 || (renders && job->works[ENGINE_FRAGMENT].serial == 0)) {
        return FAIL(error, "the trace does not show the host publishing it");
    }
    g_autoptr(GBytes) slot = restage_copy_object(restaging->image, job->works[first].slot);
    g_autoptr(GBytes) fragment_slot =
        renders ? restage_copy_object(restaging->image, job->works[ENGINE_FRAGMENT].slot) : NULL;

    restore_init_data(restaging);
    close_other_contexts(restaging);
    reset_notifiers(restaging->image, job);
    if (renders && chip_has(chip_of(restaging->image), ABI_HEAP_ITEM) &&
        !bind_heap(restaging, error)) {
        return false;
    }
    return (!renders || publish(restaging, ENGINE_FRAGMENT, fragment_slot, error)) &&
           publish(restaging, first, slot, error);
}
