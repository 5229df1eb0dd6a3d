/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Registers, power, mailbox and RTKit. */
#include "lib/mini-driver.h"
#include "lib/suite.h"

static struct machine *machine;

static void power_up(void)
{
    machine = machine_new(NULL);
    machine_write32(machine, POWER_DOMAIN, 0xf);
}

static void power_down(void)
{
    machine_free(machine);
}

START_TEST(default_board_is_the_mac_mini)
{
    const struct fwsim_board board = fwsim_default_board(FWSIM_CHIP_M4, 0x400000000);
    const struct fwsim_board larger = fwsim_default_board(FWSIM_CHIP_M4, 0x600000000);

    ck_assert_uint_eq(board.regions[FWSIM_REGION_TTBS].base, 0x103fffb8000);
    ck_assert_uint_eq(board.regions[FWSIM_REGION_HANDOFF].base, 0x103fff70000);
    ck_assert_uint_eq(larger.regions[FWSIM_REGION_L2].base, 0x105fff74000);
    ck_assert_uint_eq(larger.regions[FWSIM_REGION_FIRMWARE].base, 0x10001150000);
}
END_TEST

START_TEST(a_bad_configuration_names_its_cause)
{
    struct fwsim_config config = {.board =
                                      fwsim_default_board(FWSIM_CHIP_M4, 2 * MACHINE_RAM_SIZE)};
    struct fwsim_error error;

    ck_assert_ptr_null(machine_try_new(&config, &error));
    ck_assert_str_eq(error.message, "region ttbs, at 0x1001ffb8000, is not in RAM");

    config.board = machine->board;
    config.board.regions[FWSIM_REGION_L2].base++;
    ck_assert_ptr_null(machine_try_new(&config, &error));
    ck_assert_contains(error.message, "region l2 must be whole pages");

    config.chip = (enum fwsim_chip)9;
    ck_assert_ptr_null(machine_try_new(&config, &error));
    ck_assert_str_eq(error.message, "chip number 9 is unknown");
}
END_TEST

START_TEST(identity_registers_hold_the_published_values)
{
    ck_assert_uint_eq(machine_read32(machine, SGX_VERSION), 0x0a021100);
    ck_assert_uint_eq(machine_read32(machine, SGX + 0xd04010), 0x0011010a);
    ck_assert_uint_eq(machine_read32(machine, SGX + 0xd04014), 0x00040404);
    ck_assert_uint_eq(machine_read32(machine, SGX + 0xd0401c), 0x10030302);
    ck_assert_uint_eq(machine_read32(machine, SGX + 0xe01500), 0x3ff);
    ck_assert_uint_eq(machine_read32(machine, SGX + 0xe01000), 0);
    ck_assert_no_reports(machine);
}
END_TEST

START_TEST(power_domain_follows_the_wanted_state)
{
    machine_write32(machine, POWER_DOMAIN, 0x1000030f);
    ck_assert_uint_eq(machine_read32(machine, POWER_DOMAIN), 0x100000ff);
    machine_write32(machine, POWER_DOMAIN, 0xf0);
    ck_assert_uint_eq(machine_read32(machine, POWER_DOMAIN), 0);
    ck_assert_no_reports(machine);

    ck_assert_uint_eq(machine_read32(machine, SGX_VERSION), 0);
    ck_assert_reported(machine, "finding unpowered-access: read at 0x300d04000");
}
END_TEST

START_TEST(cursor_ram_is_plain_memory)
{
    machine_write32(machine, SGX_HOST_CURSORS + 0x60, 1);
    machine_write32(machine, SGX_FIRMWARE_CURSORS + 0x3ffc, 0xdeadbeef);
    ck_assert_uint_eq(machine_read32(machine, SGX_HOST_CURSORS + 0x60), 1);
    ck_assert_uint_eq(fwsim_read(machine->sim, SGX_FIRMWARE_CURSORS + 0x3ff8, 8),
                      0xdeadbeef00000000);
    ck_assert_no_reports(machine);
}
END_TEST

START_TEST(stray_accesses_are_named)
{
    machine_write32(machine, SGX_VERSION, 5);
    ck_assert_reported(machine,
                       "warning unknown-register: no known register takes a write of 4 bytes");
    ck_assert_uint_eq(machine_read32(machine, SGX_VERSION), 0x0a021100);
    ck_assert_uint_eq(fwsim_read(machine->sim, SGX_FIRMWARE_CURSORS + 0x3ffc, 8), 0);
    ck_assert_reported(machine, "finding bad-register-access");
}
END_TEST

START_TEST(repeated_reports_are_counted_but_not_shown)
{
    for (int i = 0; i < 25; i++) {
        fwsim_read(machine->sim, SGX, 1);
    }
    g_auto(GStrv) lines = g_strsplit(machine->reports->str, "\n", -1);
    ck_assert_uint_eq(g_strv_length(lines) - 1, 10);
    ck_assert_reported(machine, "(no more of this kind are shown)");
    ck_assert_uint_eq(fwsim_stats(machine->sim).findings, 25);
}
END_TEST

START_TEST(send_queue_fills_while_the_coprocessor_is_stopped)
{
    ck_assert(machine->host.irq[FWSIM_IRQ_SEND_EMPTY] &&
              !machine->host.irq[FWSIM_IRQ_SEND_NOT_EMPTY]);
    while (!(machine_read32(machine, MAILBOX_SEND_STATE) & MAILBOX_FULL)) {
        machine_send(machine, 0, 0x0060000000000220);
    }
    ck_assert(!machine->host.irq[FWSIM_IRQ_SEND_EMPTY] &&
              machine->host.irq[FWSIM_IRQ_SEND_NOT_EMPTY]);
    ck_assert_no_reports(machine);
    machine_send(machine, 0, 0x0060000000000220);
    ck_assert_reported(machine, "finding mailbox-overflow");

    machine_write32(machine, ASC_CONTROL, ASC_RUN);
    machine_advance(machine, MACHINE_MILLISECOND);
    ck_assert(machine->host.irq[FWSIM_IRQ_SEND_EMPTY]);
}
END_TEST

START_TEST(firmware_links_its_own_middle_table)
{
    const uint64_t root = machine->board.regions[FWSIM_REGION_PAGETABLES].base;
    machine_leaf(machine, FIRMWARE_SPACE, 0xfffffc2000000000);
    machine_write32(machine, ASC_CONTROL, ASC_RUN);
    machine_receive(machine, 0);

    uint64_t entries[3];
    memcpy(entries, machine_physical(machine, root), sizeof(entries));
    ck_assert_uint_eq(entries[0], (root + 0x4000) | 0x403);
    ck_assert_uint_eq(entries[1], (root + 0x10000) | 0x00200000000004cb);
    ck_assert_uint_eq(entries[2],
                      machine->board.regions[FWSIM_REGION_L2].base | 0x00200000000004cb);
}
END_TEST

START_TEST(a_wrong_rtkit_version_gets_no_map)
{
    machine_write32(machine, ASC_CONTROL, ASC_RUN);
    machine_receive(machine, 0);
    machine_send(machine, 0, 0x00200000000b000b);
    machine_advance(machine, MACHINE_MILLISECOND);
    ck_assert(!machine_has_message(machine));
    ck_assert_reported(machine, "finding rtkit-protocol");
}
END_TEST

START_TEST(replies_wait_for_a_host_that_does_not_read)
{
    struct mini_driver *driver = mini_boot(NULL, 1);
    for (int i = 0; i < 10; i++) {
        machine_send(driver->machine, 0, 0x00b0000000000020 + i);
        machine_advance(driver->machine, MACHINE_MILLISECOND);
    }
    for (int i = 0; i < 10; i++) {
        ck_assert_uint_eq(machine_receive(driver->machine, 0), 0x00b0000000000020 + i);
    }
    ck_assert_no_reports(driver->machine);
    mini_free(driver);
}
END_TEST

START_TEST(only_a_power_cycle_restarts_the_firmware)
{
    struct mini_driver *driver = mini_boot(NULL, 1);
    struct machine *booted = driver->machine;

    machine_send(booted, 0, 0x00b0000000000010);
    ck_assert_uint_eq(machine_receive(booted, 0), 0x00b0000000000010);
    machine_send(booted, 0, 0x0060000000000001);
    ck_assert_uint_eq(machine_receive(booted, 0), 0x0070000000000001);
    ck_assert_uint_eq(machine_read32(booted, ASC_CONTROL), ASC_RUN);

    machine_write32(booted, ASC_CONTROL, 0);
    machine_write32(booted, ASC_CONTROL, ASC_RUN);
    machine_advance(booted, 1000 * MACHINE_MILLISECOND);
    ck_assert(!machine_has_message(booted));

    fwsim_reset(booted->sim);
    machine_write32(booted, POWER_DOMAIN, 0xf);
    ck_assert_uint_eq(machine_read32(booted, ASC_CONTROL), 0);
    ck_assert_uint_eq(machine_read32(booted, ASC_STATUS) & 3, 2);
    mini_start_rtkit(driver);
    ck_assert_no_reports(booted);
    mini_free(driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, power_up, power_down);
    tcase_add_test(tests, default_board_is_the_mac_mini);
    tcase_add_test(tests, a_bad_configuration_names_its_cause);
    tcase_add_test(tests, identity_registers_hold_the_published_values);
    tcase_add_test(tests, power_domain_follows_the_wanted_state);
    tcase_add_test(tests, cursor_ram_is_plain_memory);
    tcase_add_test(tests, stray_accesses_are_named);
    tcase_add_test(tests, repeated_reports_are_counted_but_not_shown);
    tcase_add_test(tests, send_queue_fills_while_the_coprocessor_is_stopped);
    tcase_add_test(tests, firmware_links_its_own_middle_table);
    tcase_add_test(tests, a_wrong_rtkit_version_gets_no_map);
    tcase_add_test(tests, replies_wait_for_a_host_that_does_not_read);
    tcase_add_test(tests, only_a_power_cycle_restarts_the_firmware);
}
