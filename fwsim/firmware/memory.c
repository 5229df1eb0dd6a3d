/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The firmware's loads and stores, by structure and field, through its own page tables. */
#include "firmware/state.h"

#include <stdatomic.h>

#include "soc/tlb.h"

static enum mmu_result locate(struct firmware *fw, uint64_t address, enum mmu_access access,
                              uint64_t *physical, uint8_t **bytes)
{
    const enum mmu_result result = tlb_translate(fw->tlb, fw->space, address, access, 0, physical);
    if (result != MMU_OK) {
        return result;
    }
    *bytes = soc_memory(fw->soc, *physical);
    return *bytes ? MMU_OK : MMU_NO_MEMORY;
}

/* Nearly every access stays in a page that this call from the host has used before. */
static inline const struct view *usual_page(struct firmware *fw, uint64_t address, size_t size)
{
    return fw_is_running(fw) && stays_in_page(address, size)
               ? tlb_ready(fw->tlb, fw->space, address)
               : NULL;
}

/* Most others are the first to such a page. */
static inline const struct view *known_page(struct firmware *fw, uint64_t address, size_t size)
{
    return fw_is_running(fw) && stays_in_page(address, size)
               ? tlb_make_ready(fw->tlb, fw->space, address)
               : NULL;
}

static inline uint64_t load_in_order(const struct abi_field *field, const uint8_t *bytes)
{
    const uint64_t value = abi_load_integer(field, bytes);
    atomic_thread_fence(memory_order_acquire);
    return value;
}

/* With no `out`, only checks. On failure `*address` is the first byte refused. */
static enum mmu_result try_read(struct firmware *fw, uint64_t *address, uint8_t *out, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t piece = size_within_page(*address, size - done);
        uint64_t physical;
        uint8_t *bytes;
        const enum mmu_result result = locate(fw, *address, MMU_READ, &physical, &bytes);
        if (result != MMU_OK) {
            return result;
        }
        if (out) {
            memcpy(out + done, bytes, piece);
        }
        done += piece;
        *address += piece;
    }
    atomic_thread_fence(memory_order_acquire);
    return MMU_OK;
}

static inline void store_in_order(uint8_t *destination, const uint8_t *bytes, size_t size)
{
    /* The host's CPUs may be running, and rely on the order of these stores. */
    atomic_thread_fence(memory_order_release);
    if (size == sizeof(uint32_t)) {
        memcpy(destination, bytes, sizeof(uint32_t));
    } else if (size == sizeof(uint64_t)) {
        memcpy(destination, bytes, sizeof(uint64_t));
    } else {
        memcpy(destination, bytes, size);
    }
}

static inline void store(struct firmware *fw, uint64_t physical, uint8_t *destination,
                         const uint8_t *bytes, size_t size, bool varies)
{
    store_in_order(destination, bytes, size);
    if (core_is_observed(fw->core)) {
        core_emit(fw->core, &(struct event){EVENT_FIRMWARE_WRITE, .stored = {physical, varies},
                                            .data = bytes, .size = size});
    }
}

static enum mmu_result try_write(struct firmware *fw, uint64_t address, const void *bytes,
                                 size_t size, bool varies)
{
    for (size_t done = 0; done < size && fw_is_running(fw);) {
        const size_t piece = size_within_page(address + done, size - done);
        uint64_t physical;
        uint8_t *destination;
        const enum mmu_result result =
            locate(fw, address + done, MMU_WRITE, &physical, &destination);
        if (result != MMU_OK) {
            return result;
        }
        store(fw, physical, destination, (const uint8_t *)bytes + done, piece, varies);
        done += piece;
    }
    return MMU_OK;
}

enum mmu_result fw_try_write(struct firmware *fw, uint64_t address, const void *bytes, size_t size)
{
    return try_write(fw, address, bytes, size, false);
}

void fw_write_physical(struct firmware *fw, uint64_t address, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t piece = size_within_page(address + done, size - done);
        uint8_t *destination = soc_memory(fw->soc, address + done);
        if (destination) {
            store(fw, address + done, destination, (const uint8_t *)bytes + done, piece, false);
        }
        done += piece;
    }
}

char *fw_field_name(const struct firmware *fw, enum abi_type type, enum abi_field_id field)
{
    g_autofree char *name = g_ascii_strdown(fw_field(fw, type, field)->name, -1);
    return g_strdup_printf("%s.%s", fw->structs[type].name, name);
}

static void abort_access(struct firmware *fw, const char *verb, const char *what, uint64_t address,
                         enum mmu_result result)
{
    g_autofree char *text = g_strdup_printf("cannot %s %s: 0x%" PRIx64 " is %s", verb, what,
                                            address, mmu_result_text(result));
    fw_data_abort(fw, address, text);
}

void fw_get_bytes(struct firmware *fw, struct abi_object object, enum abi_field_id field,
                  uint8_t *bytes, size_t size)
{
    uint64_t address = object.address + fw_field(fw, object.type, field)->offset;

    const enum mmu_result result = fw_is_running(fw) ? try_read(fw, &address, bytes, size) : MMU_OK;
    if (result != MMU_OK) {
        g_autofree char *name = fw_field_name(fw, object.type, field);
        abort_access(fw, "read", name, address, result);
    }
    if (!fw_is_running(fw)) {
        memset(bytes, 0, size);
    }
}

G_GNUC_NO_INLINE static uint64_t get_by_bytes(struct firmware *fw, enum abi_type type,
                                              const struct abi_field *layout, uint64_t address)
{
    uint8_t bytes[sizeof(uint64_t)] = {0};

    fw_get_bytes(fw, (struct abi_object){type, address - layout->offset}, layout->id, bytes,
                 layout->size);
    return load_in_order(layout, bytes);
}

G_GNUC_NO_INLINE static uint64_t get_first(struct firmware *fw, enum abi_type type,
                                           const struct abi_field *layout, uint64_t address)
{
    const struct view *view = known_page(fw, address, layout->size);

    return view ? load_in_order(layout, view->bytes + PAGE_OFFSET(address))
                : get_by_bytes(fw, type, layout, address);
}

static inline uint64_t get(struct firmware *fw, struct abi_object object,
                           const struct abi_field *layout)
{
    const uint64_t address = object.address + layout->offset;
    const struct view *view = usual_page(fw, address, sizeof(uint64_t));

    return view ? load_in_order(layout, view->bytes + PAGE_OFFSET(address))
                : get_first(fw, object.type, layout, address);
}

uint64_t fw_get(struct firmware *fw, struct abi_object object, enum abi_field_id field)
{
    return get(fw, object, fw_field(fw, object.type, field));
}

bool fw_peek_bytes(struct firmware *fw, uint64_t address, void *bytes, size_t size)
{
    return soc_look_at_bytes(fw->soc, fw->space, address, bytes, size);
}

uint64_t fw_peek(struct firmware *fw, struct abi_object object, enum abi_field_id field)
{
    if (!fw_has(fw, object.type, field)) {
        return 0;
    }
    const struct abi_field *layout = fw_field(fw, object.type, field);
    const uint64_t address = object.address + layout->offset;
    const struct view *view = usual_page(fw, address, layout->size);
    uint64_t value = 0;

    if (view) {
        return load_in_order(layout, view->bytes + PAGE_OFFSET(address));
    }

    return fw_peek_bytes(fw, address, &value, layout->size) ? value : 0;
}

G_GNUC_NO_INLINE static void set_by_bytes(struct firmware *fw, enum abi_type type,
                                          const struct abi_field *layout, uint64_t address,
                                          uint64_t value)
{
    const enum mmu_result result = try_write(fw, address, &value, layout->size, layout->varies);

    if (result != MMU_OK) {
        g_autofree char *name = fw_field_name(fw, type, layout->id);
        abort_access(fw, "write", name, address, result);
    }
}

G_GNUC_NO_INLINE static void set_first(struct firmware *fw, enum abi_type type,
                                       const struct abi_field *layout, uint64_t address,
                                       uint64_t value)
{
    const struct view *view = known_page(fw, address, layout->size);

    if (view && view->offers & MMU_WRITE) {
        store(fw, view_physical(view, address), view->bytes + PAGE_OFFSET(address),
              (const uint8_t *)&value, layout->size, layout->varies);
    } else {
        set_by_bytes(fw, type, layout, address, value);
    }
}

void fw_set(struct firmware *fw, struct abi_object object, enum abi_field_id field, uint64_t value)
{
    const struct abi_field *layout = fw_field(fw, object.type, field);
    const uint64_t address = object.address + layout->offset;
    const struct view *view = usual_page(fw, address, sizeof(uint64_t));

    g_assert(layout->owner != ABI_HOST);
    if (view && view->offers & MMU_WRITE && !core_is_observed(fw->core)) {
        store_in_order(view->bytes + PAGE_OFFSET(address), (const uint8_t *)&value, layout->size);
    } else {
        set_first(fw, object.type, layout, address, value);
    }
}

void fw_clear(struct firmware *fw, struct abi_object object)
{
    const struct abi_struct *layout = &fw->structs[object.type];

    g_assert(layout->size <= sizeof(zero_page));
    const enum mmu_result result = fw_try_write(fw, object.address, zero_page, layout->size);
    if (result != MMU_OK) {
        abort_access(fw, "write", layout->name, object.address, result);
    }
}

G_GNUC_NO_INLINE static void check_bytes(struct firmware *fw, enum abi_type type,
                                         const struct abi_field *layout, uint64_t address)
{
    const enum mmu_result result = try_read(fw, &address, NULL, fw->structs[layout->target].size);

    if (result != MMU_OK) {
        g_autofree char *name = fw_field_name(fw, type, layout->id);
        abort_access(fw, "follow", name, address, result);
    }
}

struct abi_object fw_follow(struct firmware *fw, struct abi_object object, enum abi_field_id field)
{
    const struct abi_field *layout = fw_field(fw, object.type, field);
    const uint64_t target = get(fw, object, layout);
    const size_t size = fw->structs[layout->target].size;

    if (!usual_page(fw, target, size) && size && fw_is_running(fw) &&
        (target || layout->kind != ABI_OPTIONAL_POINTER) && !known_page(fw, target, size)) {
        check_bytes(fw, object.type, layout, target);
    }
    return (struct abi_object){layout->target, target};
}

struct abi_object fw_element(const struct firmware *fw, struct abi_object object,
                             enum abi_field_id field, unsigned index)
{
    const struct abi_field *layout = fw_field(fw, object.type, field);
    const uint64_t stride = fw->structs[layout->target].size;

    g_assert(index < layout->count);
    return (struct abi_object){layout->target, object.address + layout->offset + index * stride};
}

unsigned fw_element_count(const struct firmware *fw, struct abi_object object,
                          enum abi_field_id field)
{
    return fw_field(fw, object.type, field)->count;
}
