/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The host goes on while a job runs, so not all that changes is the firmware's doing. A byte is
 * taken for the firmware's if it lies in the init data or the job's objects, outside the host's
 * fields. While the host waits for the boot, bytes in no object are the firmware's too.
 */
#include "completion/state.h"

#include "util/difference.h"

/* Pointers lie at every multiple of this. */
#define POINTER_ALIGNMENT 4

/* Who holds a byte. */
struct holder {
    const struct piece *piece;   /* or NULL */
    const struct flight *flight; /* NULL for the init data */
    bool is_firmware;
    bool is_unexplained;
};

static const struct atlas *boot_atlas(struct completion *completion)
{
    if (!completion->boot_atlas) {
        completion->boot_atlas = atlas_new();
        atlas_add(completion->boot_atlas, completion->image,
                  (struct abi_object){ABI_ROOT, completion->header->init_data},
                  completion->booting ? ABI_REACH_USED : ABI_REACH_FIXED, ANCHOR_JOB_END);
    }
    return completion->boot_atlas;
}

/* The latest job that has objects in the page; or NULL. */
static const struct flight *flight_of_page(const struct completion *completion, uint64_t physical)
{
    const struct flight *found = NULL;
    GHashTableIter flights;
    gpointer value;

    g_hash_table_iter_init(&flights, completion->flights);
    while (g_hash_table_iter_next(&flights, NULL, &value)) {
        const struct flight *flight = value;
        if (flight->atlas && atlas_has_page(flight->atlas, physical) &&
            (!found || flight->job > found->job)) {
            found = flight;
        }
    }
    return found;
}

/* The host fills a new heap's entry, the firmware's fields too, while other jobs run. */
static bool is_in_idle_heap_slot(const struct completion *completion, enum abi_type type,
                                 uint64_t offset)
{
    if (type != ABI_TILER_TABLE || completion->booting) {
        return false;
    }
    const uint64_t slot = offset / completion->header->chip->structs[ABI_HEAP_SLOT].size;
    bool is_idle = true;
    GHashTableIter flights;
    gpointer value;

    g_hash_table_iter_init(&flights, completion->flights);
    while (is_idle && g_hash_table_iter_next(&flights, NULL, &value)) {
        const struct abi_object tiler = ((const struct flight *)value)->works[ENGINE_TILER];
        is_idle = !tiler.address || peek_field(completion->image, tiler, F_HEAP_SLOT) != slot;
    }
    return is_idle;
}

static struct holder find_holder(struct completion *completion, const struct flight *flight,
                                 uint64_t physical)
{
    const struct chip *chip = completion->header->chip;
    struct holder holder = {flight ? atlas_find(flight->atlas, physical) : NULL, .flight = flight};

    if (!holder.piece) {
        holder = (struct holder){.piece = atlas_find(boot_atlas(completion), physical)};
    }
    if (!holder.piece) {
        holder.is_firmware = completion->booting;
        return holder;
    }
    const enum abi_type type = holder.piece->object.type;
    const uint64_t offset = holder.piece->offset + (physical - holder.piece->physical);
    holder.is_firmware = !piece_is_hosts(chip, holder.piece, physical) &&
                         !is_in_idle_heap_slot(completion, type, offset);
    holder.is_unexplained = holder.is_firmware && offset < chip->structs[type].size &&
                            !abi_byte_is_described(chip->structs, type, offset);
    return holder;
}

/* The job that a write to the init data goes with; NULL unless exactly one is running. */
static const struct flight *only_flight(const struct completion *completion)
{
    GHashTableIter flights;
    gpointer value = NULL;

    if (g_hash_table_size(completion->flights) == 1) {
        g_hash_table_iter_init(&flights, completion->flights);
        g_hash_table_iter_next(&flights, NULL, &value);
    }
    const struct flight *flight = value;
    return flight && flight->atlas ? flight : NULL;
}

static const struct piece *find_target(struct completion *completion, const struct flight *flight,
                                       enum anchor anchor, uint64_t address)
{
    const struct piece *target = flight ? atlas_find_target(flight->atlas, address, anchor) : NULL;
    return target ? target : atlas_find_target(boot_atlas(completion), address, ANCHOR_JOB_END);
}

static void write_unexplained_part(const struct completion *completion, struct event event,
                                   const struct piece *object, const struct piece *target,
                                   const uint8_t *bytes, size_t size)
{
    g_autoptr(GByteArray) data =
        trace_unexplained_data(completion->header->chip, object->object.type,
                               target ? target->object.type : ABI_NONE, bytes, size);
    completion_emit(completion, event, data->data, data->len);
}

/* [start, end) of the page, which is as the firmware left it. A pointer is written by itself. */
static void write_unexplained(struct completion *completion, const struct holder *holder,
                              const uint8_t *page, size_t start, size_t end)
{
    const struct flight *flight = holder->flight ? holder->flight : only_flight(completion);
    const struct piece *piece = holder->piece;
    const size_t first = PAGE_OFFSET(piece->physical);
    const enum anchor anchor = flight ? piece->anchor : completion->boot_step;
    struct event event = {EVENT_UNEXPLAINED_WRITE,
                          .unexplained = {.anchor = anchor, .job = flight ? flight->job : 0}};

    if (!flight && !completion->booting) {
        return;
    }
    event.unexplained.offset = piece->offset + start - first;
    write_unexplained_part(completion, event, piece, NULL, page + start, end - start);

    const size_t earliest = MAX(start, first + sizeof(uint64_t) - 1) - (sizeof(uint64_t) - 1);
    const uint64_t type_size = completion->header->chip->structs[piece->object.type].size;
    for (size_t at = earliest; at < end && at + sizeof(uint64_t) <= first + piece->size; at++) {
        const uint64_t offset = piece->offset + at - first;
        const uint64_t value = load_le(page + at, sizeof(uint64_t));
        const struct piece *target =
            offset % POINTER_ALIGNMENT == 0 && offset + sizeof(uint64_t) <= type_size
                ? find_target(completion, flight, piece->anchor, value)
                : NULL;
        if (target) {
            event.unexplained.offset = offset;
            event.unexplained.target_offset = value - target->object.address;
            write_unexplained_part(completion, event, piece, target, NULL, 0);
        }
    }
}

static bool are_alike(const struct holder *a, const struct holder *b)
{
    return a->piece == b->piece && a->is_firmware == b->is_firmware &&
           a->is_unexplained == b->is_unexplained;
}

/* [start, end) of the page at `base`, which is as the change leaves it. */
static void write_run(struct completion *completion, const struct flight *flight, uint64_t base,
                      const uint8_t *page, size_t start, size_t end)
{
    while (start < end) {
        const struct holder holder = find_holder(completion, flight, base + start);
        size_t next = start + 1;
        for (; next < end; next++) {
            const struct holder following = find_holder(completion, flight, base + next);
            if (!are_alike(&holder, &following)) {
                break;
            }
        }
        if (holder.is_unexplained) {
            write_unexplained(completion, &holder, page, start, next);
        }
        completion_emit(completion,
                        (struct event){holder.is_firmware ? EVENT_FIRMWARE_WRITE : EVENT_HOST_WRITE,
                                       .memory.address = base + start},
                        page + start, next - start);
        start = next;
    }
}

void write_by_authors(struct completion *completion, uint64_t physical, const uint8_t *bytes,
                      size_t size)
{
    const struct flight *flight = flight_of_page(completion, physical);
    const uint8_t *known = trace_image_bytes(completion->image, PAGE_BASE(physical));

    if (!flight && !atlas_has_page(boot_atlas(completion), physical) && !completion->booting) {
        completion_emit(completion, (struct event){EVENT_HOST_WRITE, .memory.address = physical},
                        bytes, size);
        return;
    }

    uint8_t page[FWSIM_PAGE_SIZE];
    memcpy(page, known, sizeof(page));
    memcpy(page + PAGE_OFFSET(physical), bytes, size);
    for (size_t start, end = PAGE_OFFSET(physical);
         next_difference(known, page, PAGE_OFFSET(physical) + size, 1, &start, &end);) {
        write_run(completion, flight, PAGE_BASE(physical), page, start, end);
    }
}
