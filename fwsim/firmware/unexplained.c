/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Repeats the writes that a recorded firmware made and the model knows nothing about. */
#include "firmware/state.h"

static void add_object(struct object_set *objects, struct abi_object object)
{
    objects->addresses[object.type] = object.address;
}

static void add_target(struct firmware *fw, struct object_set *objects, struct abi_object object,
                       enum abi_field_id field)
{
    if (fw_has(fw, object.type, field)) {
        add_object(objects, fw_follow(fw, object, field));
    }
}

static void add_objects_of(struct firmware *fw, struct object_set *objects, const struct item *work)
{
    const struct abi_object record = {ABI_QUEUE_RECORD, work->lane->record};

    add_object(objects, work->object);
    add_object(objects, work->notifier);
    add_object(objects, record);
    add_object(objects, work->lane->index_block);
    add_target(fw, objects, record, F_NOTIFIER_LIST);
    add_target(fw, objects, record, F_QUEUE_AREA);
    add_target(fw, objects, record, F_SCHED_CONTEXT);
    add_target(fw, objects, work->object, F_POOL);
    if (work->heap) {
        add_object(objects, work->heap->descriptor);
        add_target(fw, objects, work->heap->descriptor, F_HEAP_CONTROL);
        add_target(fw, objects, work->object, F_SCENE);
    }
}

/* So that a recording of this run replays the write in its turn. */
static void announce(const struct firmware *fw, const struct unexplained_write *write, uint64_t job)
{
    g_autoptr(GByteArray) data = trace_unexplained_data(fw->chip, write->object, write->target,
                                                        g_bytes_get_data(write->bytes, NULL),
                                                        g_bytes_get_size(write->bytes));

    core_emit(fw->core, &(struct event){EVENT_UNEXPLAINED_WRITE,
                                        .unexplained = {write->anchor, job, write->offset,
                                                        write->target_offset},
                                        .data = data->data, .size = data->len});
}

/* Skips the bytes of fields that the model itself reads or writes. */
static void write_around_live_fields(struct firmware *fw, struct abi_object object, uint64_t offset,
                                     const uint8_t *bytes, size_t size)
{
    for (size_t end = 0; end < size; end++) {
        const size_t start = end;
        while (end < size && !abi_byte_is_described(fw->structs, object.type, offset + end)) {
            end++;
        }
        /* The live driver may have mapped the object read-only, which is no fault of its own. */
        fw_try_write(fw, object.address + offset + start, bytes + start, end - start);
    }
}

static void apply(struct firmware *fw, const struct unexplained_write *write,
                  const struct object_set *objects)
{
    const struct abi_object object = {write->object, objects->addresses[write->object]};
    const uint64_t target = objects->addresses[write->target];
    const uint64_t pointer = target + write->target_offset;

    if (object.address && write->target == ABI_NONE) {
        write_around_live_fields(fw, object, write->offset, g_bytes_get_data(write->bytes, NULL),
                                 g_bytes_get_size(write->bytes));
    } else if (object.address && target) {
        write_around_live_fields(fw, object, write->offset, (const uint8_t *)&pointer,
                                 sizeof(pointer));
    }
}

void unexplained_apply(struct firmware *fw, const GArray *writes, enum anchor anchor,
                       const struct item *work)
{
    if (!writes) {
        return;
    }
    struct object_set objects = fw->boot_objects;
    if (work) {
        add_objects_of(fw, &objects, work);
    }
    bool has_written = false;
    for (guint i = 0; i < writes->len; i++) {
        const struct unexplained_write *write = &g_array_index(writes, struct unexplained_write, i);
        if (write->anchor == anchor) {
            announce(fw, write, work ? work->number : 0);
            apply(fw, write, &objects);
            has_written = true;
        }
    }
    if (has_written) {
        fw_show(fw, (struct moment){MOMENT_AMENDED, .item = work});
    }
}
