/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/cut.h"

#include "abi/asc.h"
#include "core/core.h"
#include "inspect/message.h"
#include "trace/events.h"

#define NO_UNIT UINT32_MAX

/* The units of GRAIN_KINDS. */
enum kind_unit {
    UNIT_MAINTENANCE,
    UNIT_FIRMWARE_WRITES,
    UNIT_POLLS,
    UNIT_REPORTS,
    UNIT_BLANK_PAGES,
    KIND_UNIT_COUNT,
};

/* What several events can have in common. */
enum bond {
    BOND_PAGE,
    BOND_JOB,
    BOND_SENT,
    BOND_RECEIVED = BOND_SENT + INSTANCE_COUNT,
    BOND_COUNT = BOND_RECEIVED + INSTANCE_COUNT,
};

struct bonded_unit {
    uint64_t key;
    uint32_t unit;
};

struct copier {
    const struct trace_header *header;
    struct cut *cut;
    uint32_t unit_count;
    GHashTable *bonds[BOND_COUNT];
    uint64_t sent[INSTANCE_COUNT];
    uint64_t answered[INSTANCE_COUNT];
    uint64_t received[INSTANCE_COUNT];
};

static bool is_dropped(const struct cut *cut, uint32_t unit)
{
    return unit < cut->dropped->len && cut->dropped->data[unit];
}

struct trace_header cut_header(const struct trace_reader *trace, const struct cut *cut)
{
    struct trace_header header = *trace_header(trace);
    if (cut->grain == GRAIN_KINDS && is_dropped(cut, UNIT_MAINTENANCE)) {
        header.sees &= ~(uint64_t)(TRACE_SEES_TLB | TRACE_SEES_CACHE | TRACE_SEES_TABLES);
    }
    if (cut->grain == GRAIN_KINDS && is_dropped(cut, UNIT_FIRMWARE_WRITES)) {
        header.sees &= ~(uint64_t)TRACE_SEES_FIRMWARE_WRITES;
    }
    return header;
}

static uint32_t bonded_unit(struct copier *copier, enum bond bond, uint64_t key)
{
    struct bonded_unit *found = g_hash_table_lookup(copier->bonds[bond], &key);
    if (!found) {
        found = g_memdup2(&(struct bonded_unit){key, copier->unit_count++}, sizeof(*found));
        g_hash_table_add(copier->bonds[bond], found);
        if (bond == BOND_PAGE && copier->cut->pages) {
            g_array_append_val(copier->cut->pages, key);
        }
    }
    return found->unit;
}

/* The offset of the register in its mailbox, or UINT64_MAX if the event is no access to one. */
static uint64_t mailbox_register(const struct chip *chip, const struct event *event,
                                 enum instance *instance)
{
    const bool secondary = range_contains(chip->map.secondary_mailbox, event->access.address);
    const struct fwsim_range mailbox = secondary ? chip->map.secondary_mailbox : chip->map.mailbox;

    *instance = secondary ? INSTANCE_SECONDARY : INSTANCE_PRIMARY;
    return (event->kind == EVENT_REGISTER_READ || event->kind == EVENT_REGISTER_WRITE) &&
                   range_contains(mailbox, event->access.address)
               ? event->access.address - mailbox.base
               : UINT64_MAX;
}

/* The firmware links its own page tables, without which the trace's memory has no meaning. */
static bool links_tables(const struct copier *copier, const struct event *event)
{
    return event->kind == EVENT_FIRMWARE_WRITE &&
           range_contains(copier->header->board.regions[FWSIM_REGION_PAGETABLES],
                          event->stored.address);
}

/* Memory that was never stored is zero anyway. */
static bool is_blank_page(struct copier *copier, const struct event *event)
{
    uint64_t physical;
    if (!trace_event_stores(event, &physical)) {
        return false;
    }
    const uint64_t page = PAGE_BASE(physical);
    if (event->kind == EVENT_HOST_PAGE && event->memory.content == 0) {
        return !g_hash_table_contains(copier->bonds[BOND_PAGE], &page);
    }
    bonded_unit(copier, BOND_PAGE, page);
    return false;
}

static uint32_t kind_unit(struct copier *copier, const struct event *event)
{
    enum instance instance;
    const uint64_t offset = mailbox_register(copier->header->chip, event, &instance);

    if (is_blank_page(copier, event)) {
        return UNIT_BLANK_PAGES;
    }
    switch (event->kind) {
    case EVENT_TLB_INVALIDATION:
    case EVENT_CACHE_CLEAN:
        return UNIT_MAINTENANCE;
    case EVENT_FIRMWARE_WRITE:
        return UNIT_FIRMWARE_WRITES;
    case EVENT_REGISTER_READ:
        return offset == RECV_WORD || offset == RECV_ENDPOINT ? NO_UNIT : UNIT_POLLS;
    case EVENT_REPORT:
        return UNIT_REPORTS;
    default:
        return NO_UNIT;
    }
}

static uint32_t act_unit(struct copier *copier, const struct event *event)
{
    struct message_view message;
    enum instance instance;
    const uint64_t offset = mailbox_register(copier->header->chip, event, &instance);

    if (message_of_event(event, &message)) {
        instance = message.instance;
        return message.to_firmware
                   ? bonded_unit(copier, BOND_SENT + instance, copier->sent[instance]++)
                   : bonded_unit(copier, BOND_RECEIVED + instance, copier->answered[instance]++);
    }
    if (offset == SEND_WORD || offset == SEND_ENDPOINT) {
        return bonded_unit(copier, BOND_SENT + instance, copier->sent[instance]);
    }
    if (offset == RECV_WORD || offset == RECV_ENDPOINT) {
        const uint64_t count = copier->received[instance];
        copier->received[instance] += offset == RECV_ENDPOINT;
        return bonded_unit(copier, BOND_RECEIVED + instance, count);
    }
    if (event->kind != EVENT_REPORT && event_job(event)) {
        return copier->cut->keeps_jobs ? NO_UNIT : bonded_unit(copier, BOND_JOB, event_job(event));
    }
    return event->kind == EVENT_BOOT_STEP ? NO_UNIT : copier->unit_count++;
}

static uint32_t unit_of(struct copier *copier, const struct event *event)
{
    const bool is_store = event_is_host_store(event);

    if (event->kind == EVENT_PAGE_CONTENT || links_tables(copier, event)) {
        return NO_UNIT;
    }
    switch (copier->cut->grain) {
    case GRAIN_KINDS:
        return kind_unit(copier, event);
    case GRAIN_ALL:
        return copier->unit_count++;
    case GRAIN_ACTS:
        return is_store ? NO_UNIT : act_unit(copier, event);
    case GRAIN_PAGES:
        return is_store ? bonded_unit(copier, BOND_PAGE, PAGE_BASE(event->memory.address))
                        : NO_UNIT;
    case GRAIN_STORES:
        return is_store ? copier->unit_count++ : NO_UNIT;
    default:
        return NO_UNIT;
    }
}

/* Blocks are aligned in memory, so that one does not split a word. */
static void blank_blocks(struct copier *copier, uint64_t address, uint8_t *bytes, size_t size)
{
    const uint32_t block_size = copier->cut->block_size;
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = MIN(size - done, block_size - (address + done) % block_size);
        if (!bytes_are_zero(bytes + done, piece) && is_dropped(copier->cut, copier->unit_count++)) {
            memset(bytes + done, 0, piece);
        }
    }
}

static bool copy_events(struct copier *copier, struct trace_reader *trace,
                        struct trace_writer *writer, GError **error)
{
    g_autoptr(TraceCursor) cursor = trace_cursor_new(trace);
    struct event event;
    struct trace_extent bytes;
    uint8_t blanked[FWSIM_PAGE_SIZE];

    while (trace_next(cursor, &event, &bytes)) {
        const bool has_blocks = copier->cut->grain == GRAIN_BLOCKS && event_is_host_store(&event);
        if (is_dropped(copier->cut, unit_of(copier, &event)) || (!writer && !has_blocks)) {
            continue;
        }
        const uint8_t *data = trace_fetch(trace, bytes, error);
        if (!data) {
            return false;
        }
        if (has_blocks) {
            data = memcpy(blanked, data, bytes.size);
            blank_blocks(copier, event.memory.address, blanked, bytes.size);
        }
        if (writer) {
            trace_write_bytes(writer, &event, data, bytes.size);
        }
    }
    return trace_cursor_check(cursor, error);
}

bool cut_copy(struct trace_reader *trace, struct cut *cut, struct trace_writer *writer,
              GError **error)
{
    struct copier copier = {trace_header(trace), cut, .unit_count = 0};
    for (size_t i = 0; i < BOND_COUNT; i++) {
        copier.bonds[i] = address_set_new(g_free);
    }
    const bool copied = copy_events(&copier, trace, writer, error);
    for (size_t i = 0; i < BOND_COUNT; i++) {
        g_hash_table_unref(copier.bonds[i]);
    }

    const guint known = cut->dropped->len;
    const guint count = cut->grain == GRAIN_KINDS ? KIND_UNIT_COUNT : copier.unit_count;
    if (count > known) {
        memset(g_byte_array_set_size(cut->dropped, count)->data + known, 0, count - known);
    }
    return copied;
}
