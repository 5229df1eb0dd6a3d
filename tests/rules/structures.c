/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cases for the rules on pointers, sizes, permissions and values. */
#include "rules/case.h"

enum {
    CONFIG_OPTIONAL_TIMER = 0x008,
    ROOT_OPAQUE_ONE = 0x2c,
    ROOT_PAGE_SIZE = 0x30,
    REGISTER_ENTRY_SIZE = 12,
    WINDOW_WRITABLE = 2,
    POOL_PAGES = 0x2c,
};

static void publish_with(const struct trial *t, uint32_t offset, size_t size, uint64_t value)
{
    machine_poke(t->machine, mini_add_empty_work(t->lane).address + offset, size, value);
    mini_publish(t->lane);
}

static void publish_with_in_sequence(const struct trial *t, uint32_t offset, uint32_t value)
{
    poke32(t, mini_add_empty_work(t->lane).microsequence + offset, value);
    mini_publish(t->lane);
}

static void send_null_root(struct trial *t)
{
    t->driver->root = t->trips ? 0 : t->driver->root;
    mini_send_init(t->driver);
}

static void leave_boot_link_null(struct trial *t)
{
    poke64(t, t->driver->main_config + (t->trips ? CONFIG_EVENT_RING : CONFIG_OPTIONAL_TIMER), 0);
    mini_send_init(t->driver);
}

static void leave_work_link_null(struct trial *t)
{
    publish_with(t, t->trips ? COMPUTE_POOL : COMPUTE_STAGE_RECORD, 8, 0);
}

static void point_nowhere(struct trial *t)
{
    publish_with(t, COMPUTE_STAGE_RECORD, 8, t->trips ? UNMAPPED : t->lane->spare);
}

static void cut_record_short(struct trial *t)
{
    machine_map(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE, 1, FW_SHARED);
    publish_with(t, COMPUTE_STAGE_RECORD, 8,
                 FREE_FIRMWARE_PAGE + FWSIM_PAGE_SIZE - STAGE_RECORD_SIZE + t->trips);
}

static void lengthen_item_ring(struct trial *t)
{
    machine_map(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE, 1, FW_SHARED);
    t->lane->ring = FREE_FIRMWARE_PAGE;
    poke64(t, t->lane->record + RECORD_RING, t->lane->ring);
    poke32(t, t->lane->index_block + INDEX_LENGTH, FWSIM_PAGE_SIZE / 8 + t->trips);
    mini_submit(t->lane);
}

static void move_target_word(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);
    const uint64_t target = work.target + (t->trips ? 2 : 4);

    poke32(t, target, 1);
    poke64(t, work.notifier + NOTIFIER_TARGET, target);
    mini_publish(t->lane);
}

static void map_record_read_only(struct trial *t)
{
    publish_with(t, COMPUTE_STAGE_RECORD, 8,
                 mini_allocate(t->driver, STAGE_RECORD_SIZE, t->trips ? FW_SHARED_RO : FW_CACHED));
}

static void map_scratch_read_only(struct trial *t)
{
    const uint64_t address = t->trips ? t->lane->scratch : FREE_GPU_PAGE;

    machine_map(t->machine, CONTEXT, address, 1, GPU_RW);
    machine_set_leaf(t->machine, CONTEXT, address, page_behind(t, CONTEXT, address) | GPU_RO);
    mini_submit(t->lane);
}

static void cache_host_stamp(struct trial *t)
{
    publish_with(t, COMPUTE_HOST_STAMP, 8,
                 mini_allocate(t->driver, 4, t->trips ? FW_CACHED : FW_SHARED));
}

static void cache_timestamp_pair(struct trial *t)
{
    publish_with(t, 0x1000 + FIRST_TIMESTAMP_OP + TIMESTAMP_OP_USER, 8,
                 mini_allocate(t->driver, 16, t->trips ? FW_CACHED : FW_SHARED));
}

static void shorten_scratch(struct trial *t)
{
    t->lane->scratch += t->trips ? 0xc04 : 0xc00;
    mini_submit(t->lane);
}

static void list_unmapped_pool_page(struct trial *t)
{
    const uint64_t page = FREE_GPU_PAGE + FWSIM_PAGE_SIZE - (t->trips ? 0 : 0x1000);

    machine_map(t->machine, CONTEXT, FREE_GPU_PAGE, 1, GPU_RW);
    machine_store(t->machine, CONTEXT, MINI_POOL_PAGE_LIST, &page, sizeof(page));
    poke32(t, t->driver->pool + POOL_PAGES, 1);
    mini_submit(t->lane);
}

static void name_empty_slot(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(mini_lane(t->driver, COMPUTE, 2, 63));

    poke32(t, work.address + WORK_CONTEXT, t->trips ? 62 : 63);
    mini_complete(&work);
    mini_publish(work.lane);
}

static void alias_a_copy(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);
    const uint64_t own = page_behind(t, FIRMWARE_SPACE, work.address);
    const uint64_t copy = machine_take_page(t->machine);

    memcpy(machine_physical(t->machine, copy), machine_physical(t->machine, own), FWSIM_PAGE_SIZE);
    machine_set_leaf(t->machine, 0, FREE_GPU_PAGE, (t->trips ? copy : own) | GPU_RW);
    poke64(t, work.address + COMPUTE_REGISTERS, FREE_GPU_PAGE + COMPUTE_REGISTER_LIST);
    mini_publish(t->lane);
}

static void change_root_constant(struct trial *t)
{
    machine_poke(t->machine, t->driver->root + (t->trips ? ROOT_PAGE_SIZE : ROOT_OPAQUE_ONE), 2,
                 0x1000);
    mini_send_init(t->driver);
}

static void count_attachments(struct trial *t)
{
    publish_with_in_sequence(t, START_ATTACHMENT_COUNT, 16 + t->trips);
}

static void change_opaque_byte(struct trial *t)
{
    publish_with(t, t->trips ? COMPUTE_OPAQUE_ONE : COMPUTE_ORDINAL, 1, 7);
}

static void change_operations_copy(struct trial *t)
{
    publish_with_in_sequence(t, t->trips ? START_CONTEXT : START_NOTIFIER_TAG, 2);
}

static void change_registers_copy(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);

    mini_add_register(&work, 0x1a540, 9);
    if (!t->trips) {
        mini_complete(&work);
    }
    mini_publish(t->lane);
}

static void map_window_elsewhere(struct trial *t)
{
    const uint64_t window = t->driver->hardware_data + HARDWARE_WINDOWS;

    poke64(t, window + WINDOW_PHYSICAL, SGX);
    poke64(t, window + WINDOW_ADDRESS, FREE_FIRMWARE_PAGE);
    poke32(t, window + WINDOW_LENGTH, FWSIM_PAGE_SIZE);
    poke32(t, window + WINDOW_FLAGS, WINDOW_WRITABLE);
    machine_set_leaf(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE,
                     (SGX + t->trips * FWSIM_PAGE_SIZE) | FW_IO);
    mini_send_init(t->driver);
}

static void add_uncounted_register(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);

    mini_add_register(&work, 0x1a600, 0);
    if (t->trips) {
        machine_poke(t->machine, work.address + COMPUTE_REGISTER_BYTES, 2,
                     24 * REGISTER_ENTRY_SIZE);
    }
    mini_publish(t->lane);
}

/* The near miss only has the first two in the other order. */
static void overwrite_first_register(struct trial *t)
{
    const uint64_t list = mini_add_empty_work(t->lane).address + COMPUTE_REGISTER_LIST;
    uint8_t entries[2][REGISTER_ENTRY_SIZE];

    machine_load(t->machine, FIRMWARE_SPACE, list, entries, sizeof(entries));
    machine_store(t->machine, FIRMWARE_SPACE, list, entries[1], REGISTER_ENTRY_SIZE);
    machine_store(t->machine, FIRMWARE_SPACE, list + REGISTER_ENTRY_SIZE, entries[t->trips],
                  REGISTER_ENTRY_SIZE);
    mini_publish(t->lane);
}

static void replace_operation(struct trial *t)
{
    publish_with_in_sequence(t, t->trips ? ENGINE_WAIT_OP : FIRST_TIMESTAMP_OP,
                             t->trips ? 0x40000002 : 3);
}

static void misplace_restart(struct trial *t)
{
    const uint32_t finish = ENGINE_WAIT_OP + 4 + TIMESTAMP_OP_SIZE;
    publish_with_in_sequence(t, FINISH_RESTART, t->trips ? finish : -finish);
}

static void limit_samplers(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);

    poke64(t, work.address + COMPUTE_SAMPLER_HEAP, t->lane->scratch);
    poke32(t, work.address + COMPUTE_SAMPLER_COUNT, 2);
    poke32(t, work.address + COMPUTE_SAMPLER_LIMIT, t->trips ? 2 : 3);
    mini_publish(t->lane);
}

/* clang-format off */
const struct rule_case structure_cases[] = {
    {"null-pointer", GREETED, send_null_root, "the init message has a null address*"},
    {"null-pointer", GREETED, leave_boot_link_null, "main-config.event_ring at *"},
    {"null-pointer", BOOTED, leave_work_link_null, "job 1: compute-work.pool at *of a pool"},
    {"unmapped-pointer", BOOTED, point_nowhere,
     "job 1: compute-work.stage_record at *0xfffffc2e00000000 is not mapped"},
    {"short-object", BOOTED, cut_record_short, "*needs 0x40 writable*0xfffffc2d00004000 is not*"},
    {"short-object", BOOTED, lengthen_item_ring, "queue-record.ring at *needs 0x4008 *"},
    {"misaligned-pointer", BOOTED, move_target_word, "job 1: notifier.target at *multiple of 4"},
    {"wrong-permission", BOOTED, map_record_read_only, "*stage_record at *is read-only"},
    {"wrong-permission", BOOTED, map_scratch_read_only, "*save_area at *context 1*is read-only"},
    {"cached-target", BOOTED, cache_host_stamp, "job 1: compute-work.host_stamp at *"},
    {"cached-target", BOOTED, cache_timestamp_pair, "job 1: timestamp.user_times at *"},
    {"gpu-address-unmapped", BOOTED, shorten_scratch, "job 1: start-compute.scratch_0 at *"},
    {"gpu-address-unmapped", BOOTED, list_unmapped_pool_page, "*pool.page_list at *entry 0 *"},
    {"invalid-context", BOOTED, name_empty_slot, "job 1: compute-work.context at *is 62*"},
    {"alias-mismatch", BOOTED, alias_a_copy, "job 1: compute-work.registers at *context 0*"},
    {"required-value", GREETED, change_root_constant, "root.page_size at *is 0x1000, not 0x4000",
     .beside = "unusual-constant"},
    {"value-out-of-range", BOOTED, count_attachments, "*attachment_count at *below 17"},
    {"unusual-constant", BOOTED, change_opaque_byte, "*opaque_0x88b at *is 0x7, *has 0x1"},
    {"copy-mismatch", BOOTED, change_operations_copy, "job 1: start-compute.context at *"},
    {"copy-mismatch", BOOTED, change_registers_copy, "*registers.identity_copy at *the 0x9 of*"},
    {"register-window", GREETED, map_window_elsewhere, "*0x300004000, not 0x300000000"},
    {"register-list-size", BOOTED, add_uncounted_register, "*register_bytes at *0x120, not 0x12c*",
     .beside = "unusual-constant"},
    {"register-missing", BOOTED, overwrite_first_register, "*save_area at *register 0x1a510"},
    {"microsequence-order", BOOTED, replace_operation, "*must wait for the compute engine"},
    {"microsequence-order", BOOTED, misplace_restart, "job 1: finish-compute.restart at *"},
    {"sampler-limit", BOOTED, limit_samplers, "*sampler_limit at *is 0x2, not 0x3*"},
    {0},
};
