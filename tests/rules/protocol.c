/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cases for the rules on registers, messages and the read-ahead window. */
#include "rules/case.h"

#define POWER_REQUEST UINT64_C(0x0060000000000220)

static void read_without_power(struct trial *t)
{
    machine_write32(t->machine, POWER_DOMAIN, 0);
    machine_read32(t->machine, t->trips ? SGX_VERSION : POWER_DOMAIN);
}

static void read_unaligned(struct trial *t)
{
    fwsim_read(t->machine->sim, SGX_HOST_CURSORS + 4, t->trips ? 8 : 4);
}

static void write_unknown_register(struct trial *t)
{
    machine_write32(t->machine, SGX + 0xd06030 + (t->trips ? 4 : 0), 6);
}

static void overfill_mailbox(struct trial *t)
{
    for (int i = 0; i < 8 + t->trips; i++) {
        machine_send(t->machine, 0, POWER_REQUEST);
    }
}

static void answer_hello(struct trial *t)
{
    machine_write32(t->machine, ASC_CONTROL, ASC_RUN);
    machine_receive(t->machine, 0);
    machine_send(t->machine, 0, t->trips ? 0x00200000000b000b : 0x00200000000c000c);
}

static void ring_other_endpoint(struct trial *t)
{
    machine_send(t->machine, t->trips ? 0x22 : 0x21, CONTROL_DOORBELL);
}

static void ring_fourth_engine(struct trial *t)
{
    machine_send(t->machine, 0x21, DOORBELL | (t->trips ? 3 : 2));
}

static void send_init_twice(struct trial *t)
{
    for (int i = 0; i <= t->trips; i++) {
        mini_send_init(t->driver);
    }
}

static void ring_before_init(struct trial *t)
{
    if (!t->trips) {
        mini_send_init(t->driver);
    }
    machine_send(t->machine, 0x21, CONTROL_DOORBELL);
}

static void enable_accounting(struct trial *t)
{
    poke32(t, t->driver->hardware_data + HARDWARE_ACCOUNTING, 1);
    poke32(t, t->driver->hardware_data + HARDWARE_ACCOUNTING_STORAGE, !t->trips);
    mini_submit(t->lane);
}

static void send_other_opcode(struct trial *t)
{
    mini_control(t->driver, &(uint32_t){t->trips ? 0x1b : 0x1a}, sizeof(uint32_t));
}

static void omit_first_flag(struct trial *t)
{
    if (!t->trips) {
        mini_run(t->lane);
    }
    t->lane->announced = true;
    mini_submit(t->lane);
}

static void fill_window(struct trial *t)
{
    for (int i = 0; i < 128 + t->trips; i++) {
        mini_add_empty_work(t->lane);
    }
    mini_publish(t->lane);
    settle(t);
    ck_assert_uint_eq(fwsim_stats(t->machine->sim).jobs_executed, t->trips ? 0 : 128);
}

static void fill_window_with_barriers(struct trial *t)
{
    struct mini_lane *other = another_lane(t);

    for (int lap = 0; lap < 2; lap++) {
        for (int i = 0; i < 64; i++) {
            mini_add_wait(t->lane, other->stamp, 0, 1);
            mini_add_empty_work(t->lane);
        }
        if (t->trips) {
            mini_submit(t->lane);
            return;
        }
        mini_publish(t->lane);
        settle(t);
    }
}

static void release_with_old_bytes(struct trial *t)
{
    struct mini_lane *other = another_lane(t);
    uint8_t record[CONTROL_RECORD_SIZE] = {RELEASE_OPCODE, [RELEASE_BYTES] = 2, 0xff, 0xff};

    mini_run(t->lane);
    if (t->trips) {
        mini_run(other);
    }
    memcpy(record + RELEASE_CONTEXT, &other->sched_context, sizeof(other->sched_context));
    mini_control(t->driver, record, sizeof(record));
}

static void ask_for_timestamp(struct trial *t)
{
    const uint64_t end = TIMESTAMP_WINDOW + (64 << 20);
    const struct mini_work work = mini_add_empty_work(t->lane);

    machine_map(t->machine, FIRMWARE_SPACE, end - 8, 16, FW_SHARED);
    poke64(t, work.user_times + 8, t->trips ? end : end - 8);
    mini_publish(t->lane);
}

/* clang-format off */
const struct rule_case protocol_cases[] = {
    {"unpowered-access", PREPARED, read_without_power, "read at 0x300d04000 *"},
    {"bad-register-access", PREPARED, read_unaligned, "read of 8 bytes at 0x300d60004*"},
    {"unknown-register", PREPARED, write_unknown_register, "*write of 4 bytes at 0x300d06034"},
    {"mailbox-overflow", PREPARED, overfill_mailbox, "*was lost*"},
    {"rtkit-protocol", PREPARED, answer_hello, "message 0x00200000000b000b *"},
    {"endpoint-not-started", BOOTED, ring_other_endpoint, "*endpoint 0x22*"},
    {"unknown-message", BOOTED, ring_fourth_engine, "message 0x0083000000000003 *"},
    {"init-data", GREETED, send_init_twice, "*a second time"},
    {"early-doorbell", GREETED, ring_before_init, "doorbell 0x0084000000000011 *"},
    {"firmware-crash", BOOTED, enable_accounting, "*accounting_storage is 0"},
    {"unknown-control-record", BOOTED, send_other_opcode, "control-record.type at *0x1b"},
    {"unknown-lane", BOOTED, omit_first_flag, "channel-slot.first_use at *"},
    {"read-ahead-overrun", BOOTED, fill_window, "job 129 makes 129 unretired Works and 0 *"},
    {"read-ahead-overrun", BOOTED, fill_window_with_barriers, "job 65 *and 64 barriers*"},
    {"release-mismatch", BOOTED, release_with_old_bytes, "release-context.table_index_0 at *"},
    {"timestamp-refused", BOOTED, ask_for_timestamp, "job 1 *0xfffffc2185400000*"},
    {0},
};
