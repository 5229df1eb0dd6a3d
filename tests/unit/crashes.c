/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Mistakes that crash the firmware or fault the GPU are named, and look to the host as they would.
 */
#include "lib/mini-driver.h"
#include "lib/suite.h"
#include "util/bytes.h"

#define NOWHERE UINT64_C(0xfffffc2e00000000)
#define SETTLE (10 * MACHINE_MILLISECOND)

static struct mini_driver *driver;
static struct machine *machine;

static void start_rtkit(void)
{
    machine = machine_new(NULL);
    driver = mini_prepare(machine, 11, NULL);
    mini_start_rtkit(driver);
}

static void shut_down(void)
{
    mini_free(driver);
}

static struct mini_work add_work(void)
{
    mini_send_init(driver);
    return mini_add_empty_work(mini_lane(driver, COMPUTE, 2, 1));
}

/* Walks the log as Linux does. Returns the payload of the section with that tag. */
static const uint8_t *crash_section(uint32_t tag)
{
    const uint8_t *log = machine_physical(machine, driver->crash_buffer);
    uint64_t at = 0x20;

    ck_assert_uint_eq(load_le(log, 4), 0x434c4845);
    while (load_le(log + at, 4) != tag) {
        ck_assert_uint_ne(load_le(log + at, 4), 0x434c4845);
        at += load_le(log + at + 0xc, 4);
        ck_assert_uint_lt(at, load_le(log + 8, 4));
    }
    return log + at + 0x10;
}

/* `cause` is the rule that names the mistake before the firmware meets it, or NULL. */
static void expect_crash(const char *cause, const char *text)
{
    ck_assert_uint_eq(machine_receive(machine, 1), CRASH_NOTICE + driver->crash_buffer);
    ck_assert_reported(machine, "finding firmware-crash");
    ck_assert_reported(machine, text);
    ck_assert_contains((const char *)crash_section(0x43737472) + 4, text);
    ck_assert_reported(machine, cause ? cause : text);
    ck_assert_uint_eq(fwsim_stats(machine->sim).findings, cause ? 2 : 1);

    machine_send(machine, 0, 0x00b0000000000010);
    machine_advance(machine, SETTLE);
    ck_assert(!machine_has_message(machine));
}

START_TEST(a_bad_link_in_the_init_data_is_a_data_abort)
{
    machine_poke(machine, driver->main_config + CONFIG_EVENT_RING, 8, NOWHERE);
    mini_send_init(driver);
    expect_crash("unmapped-pointer",
                 "cannot follow main-config.event_ring: 0xfffffc2e00000000 is not mapped");

    const uint8_t *registers = crash_section(0x43726738);
    ck_assert_uint_eq(load_le(registers + 0x330, 8), NOWHERE);
    ck_assert_uint_eq(load_le(registers + 0x340, 8), 0x96000006);
    ck_assert_uint_eq(machine_peek(machine, driver->status_a + STATUS_A_READY, 4), 0);
    ck_assert(!fwsim_stats(machine->sim).firmware_ready);
}
END_TEST

START_TEST(an_object_must_be_mapped_to_its_end)
{
    machine_set_leaf(machine, FIRMWARE_SPACE, driver->status_b + 0xeaef, 0);
    mini_send_init(driver);
    expect_crash("short-object", "cannot follow root.status_b");
}
END_TEST

START_TEST(a_null_root_is_named)
{
    driver->root = 0;
    mini_send_init(driver);
    expect_crash("null-pointer",
                 "cannot read root.version: 0xfffff00000000000 is outside the address space");
}
END_TEST

START_TEST(another_interface_version_is_refused)
{
    machine_poke(machine, driver->root, 1, 0);
    mini_send_init(driver);
    expect_crash(NULL, "is 0x0c89c35783920400, not 0x0c89c357839204b8");
}
END_TEST

START_TEST(a_read_only_status_block_is_named)
{
    const uint64_t word = driver->status_a + STATUS_A_STARTED;
    const uint64_t page = machine_translate(machine, FIRMWARE_SPACE, word) & ~(FWSIM_PAGE_SIZE - 1);
    machine_set_leaf(machine, FIRMWARE_SPACE, word, page | FW_SHARED_RO);
    mini_send_init(driver);
    expect_crash("wrong-permission", "cannot write status-a.started");
}
END_TEST

START_TEST(accounting_without_storage_asserts_on_the_first_queue)
{
    machine_poke(machine, driver->hardware_data + HARDWARE_ACCOUNTING, 4, 1);
    mini_publish(add_work().lane);
    ck_assert(fwsim_stats(machine->sim).firmware_ready);
    expect_crash(NULL, "hardware-data.accounting_storage is 0");
}
END_TEST

START_TEST(a_cursor_past_its_ring_is_named)
{
    const struct mini_work work = add_work();
    machine_poke(machine, driver->channels[8].write_cursor, 4, 256);
    mini_ring(work.lane);
    expect_crash("cursor-out-of-range", "are 256 (write) and 0 (read), but it has 256 entries");
}
END_TEST

START_TEST(a_write_index_past_its_ring_is_named)
{
    const struct mini_work work = add_work();
    work.lane->write_index = ITEM_RING_ENTRIES;
    mini_publish(work.lane);
    expect_crash("cursor-out-of-range", "is to run from entry 0 to 1280, but its ring has 1280");
}
END_TEST

START_TEST(an_unknown_item_is_named)
{
    const struct mini_work work = add_work();
    machine_poke(machine, work.address, 4, 5);
    mini_publish(work.lane);
    expect_crash(NULL, "has the unknown type 0x5");
}
END_TEST

START_TEST(an_unknown_operation_is_named)
{
    const struct mini_work work = add_work();
    machine_poke(machine, work.microsequence, 4, 0x77);
    mini_publish(work.lane);
    expect_crash(NULL, "job 1 has the unknown operation 0x00000077");
}
END_TEST

START_TEST(a_register_list_needs_its_alias_in_context_0)
{
    const struct mini_work work = add_work();
    machine_set_leaf(machine, 0, work.alias, 0);
    mini_publish(work.lane);

    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
    ck_assert_reported(machine, "is not mapped in context 0");
    ck_assert_uint_eq(machine_peek(machine, driver->event_cursors + REPORT_WRITE_CURSOR, 4), 1);
    ck_assert_uint_eq(machine_peek(machine, driver->event_ring, 4), FAULT_EVENT);
    ck_assert_uint_eq(machine_read32(machine, SGX_FAULT_STATUS), 1);
    ck_assert_uint_eq(fwsim_read(machine->sim, SGX_FAULT_ADDRESS, 8), work.alias >> 6);
    ck_assert(!mini_is_retired(&work));
}
END_TEST

START_TEST(an_unmapped_stream_halts_the_gpu)
{
    mini_send_init(driver);
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 5);
    struct mini_lane *other = mini_lane(driver, FRAGMENT, 2, 1);
    mini_add_work(lane, 0x100000, 0x100004);
    mini_publish(lane);
    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
    ck_assert_reported(machine, "finding gpu-fault: job 1 faults");
    ck_assert_uint_eq(machine_read32(machine, SGX_FAULT_STATUS), 5 << 17 | 1);

    mini_submit(other);
    machine_advance(machine, SETTLE);
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_unfinished, 2);
}
END_TEST

START_TEST(messages_out_of_turn_are_named)
{
    machine_send(machine, 0x21, CONTROL_DOORBELL);
    machine_send(machine, 0x22, DOORBELL);
    mini_send_init(driver);
    mini_send_init(driver);
    machine_send(machine, 0x21, DOORBELL | 3);
    mini_control(driver, &(uint32_t){0x55}, sizeof(uint32_t));

    ck_assert_reported(machine, "finding early-doorbell");
    ck_assert_reported(machine, "finding endpoint-not-started");
    ck_assert_reported(machine, "finding init-data: the init message came a second time");
    ck_assert_reported(machine, "warning unknown-message: message 0x0083000000000003");
    ck_assert_reported(machine, "warning unknown-control-record");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_rtkit, shut_down);
    tcase_add_test(tests, a_bad_link_in_the_init_data_is_a_data_abort);
    tcase_add_test(tests, an_object_must_be_mapped_to_its_end);
    tcase_add_test(tests, a_null_root_is_named);
    tcase_add_test(tests, another_interface_version_is_refused);
    tcase_add_test(tests, a_read_only_status_block_is_named);
    tcase_add_test(tests, accounting_without_storage_asserts_on_the_first_queue);
    tcase_add_test(tests, a_cursor_past_its_ring_is_named);
    tcase_add_test(tests, a_write_index_past_its_ring_is_named);
    tcase_add_test(tests, an_unknown_item_is_named);
    tcase_add_test(tests, an_unknown_operation_is_named);
    tcase_add_test(tests, a_register_list_needs_its_alias_in_context_0);
    tcase_add_test(tests, an_unmapped_stream_halts_the_gpu);
    tcase_add_test(tests, messages_out_of_turn_are_named);
}
