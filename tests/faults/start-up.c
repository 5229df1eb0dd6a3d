/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for a start-up that goes wrong. */
#include "faults/scenario.h"

#define HELLO UINT64_C(0x00100000000c000c)

static void start_coprocessor(struct trial *t)
{
    machine_write32(t->machine, POWER_DOMAIN, 0xf);
    machine_write32(t->machine, ASC_CONTROL, ASC_RUN);
    machine_advance(t->machine, 10 * MS);
}

static bool sees_earlier_start(struct trial *t)
{
    machine_write32(t->machine, POWER_DOMAIN, 0xf);
    const bool running = machine_read32(t->machine, ASC_CONTROL) & ASC_RUN;
    machine_write32(t->machine, ASC_CONTROL, 0);
    start_coprocessor(t);
    return running && !machine_has_message(t->machine);
}

static bool sees_wrong_identity(struct trial *t)
{
    machine_write32(t->machine, POWER_DOMAIN, 0xf);
    return machine_read32(t->machine, SGX_VERSION) == UINT32_MAX;
}

static bool sees_wrong_version(struct trial *t)
{
    start_coprocessor(t);
    return machine_receive(t->machine, 0) == 0x0010000000630063;
}

static bool sees_missing_endpoint(struct trial *t)
{
    start_coprocessor(t);
    ck_assert_uint_eq(machine_receive(t->machine, 0), HELLO);
    machine_send(t->machine, 0, 0x00200000000c000c);
    machine_receive(t->machine, 0);
    machine_send(t->machine, 0, 0x0080000000000001);
    return machine_receive(t->machine, 0) == 0x0088000100000001;
}

static bool sees_bad_crash_buffer(struct trial *t)
{
    mini_start_rtkit(t->driver);
    return t->driver->crash_buffer < MACHINE_RAM;
}

/* clang-format off */
const struct scenario start_up_scenarios[] = {
    {"already-started@boot=power", sees_earlier_start},
    {"wrong-identity@boot=power", sees_wrong_identity},
    {"wrong-version@boot=hello", sees_wrong_version},
    {"missing-endpoint@boot=endpoints", sees_missing_endpoint},
    {"bad-crash-buffer@boot=crash-buffer", sees_bad_crash_buffer},
    {0},
};
