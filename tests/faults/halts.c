/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for faults that halt the GPU or the firmware. */
#include "faults/scenario.h"
#include "util/bytes.h"

#define REGISTERS ":address=0x1234500:unit=0x41:reason=2"

static bool stays_halted(struct trial *t)
{
    t->renderer = mini_renderer(t->driver, RENDER_CONTEXT, 1);
    t->pass = mini_load_scene(&t->renderer, SCENE_FITS);
    const struct mini_render render = render_for(t, 1000 * MS);
    return !has_ended(t, &render.tiling) && fault_is_blamed(t);
}

static bool fault_registers_hold(struct trial *t, uint64_t context)
{
    return fwsim_read(t->machine->sim, SGX_FAULT_STATUS, 8) ==
               (context << 17 | 0x41 << 9 | 2 << 1 | 1) &&
           fwsim_read(t->machine->sim, SGX_FAULT_ADDRESS, 8) == 0x1234500 / 64;
}

static bool sees_mmu_fault(struct trial *t)
{
    boot_and_submit(t, MS);
    return mini_take_event(t->driver, &t->event) == FAULT_EVENT && take_wake_ups(t) == 1 &&
           fault_registers_hold(t, COMPUTE_CONTEXT) && stays_halted(t);
}

static unsigned count_timeouts(struct trial *t)
{
    unsigned count = 0;
    boot_and_submit(t, 99 * MS);
    if (mini_take_event(t->driver, &t->event) == MINI_NO_EVENT) {
        machine_advance(t->machine, 2 * MS);
    }
    while (mini_take_event(t->driver, &t->event) == TIMEOUT_EVENT &&
           t->event.words[3] == t->lane->event) {
        count++;
    }
    return count;
}

static bool sees_timeouts(struct trial *t)
{
    return count_timeouts(t) == 3 && fwsim_read(t->machine->sim, SGX_FAULT_STATUS, 8) == 0 &&
           stays_halted(t);
}

static bool sees_fault_as_timeout(struct trial *t)
{
    return count_timeouts(t) == 1 && fault_registers_hold(t, 33) && stays_halted(t);
}

static bool ignores_shutdown(struct trial *t)
{
    take_wake_ups(t);
    machine_send(t->machine, 0, 0x00b0000000000010);
    machine_advance(t->machine, 1000 * MS);
    return !machine_has_message(t->machine) && fault_is_blamed(t);
}

static bool sees_crash(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, MS);
    const uint8_t *log = machine_physical(t->machine, t->driver->crash_buffer);
    return !has_ended(t, &work) &&
           machine_receive(t->machine, 1) == CRASH_NOTICE + t->driver->crash_buffer &&
           load_le(log, 4) == 0x434c4845 &&
           g_str_has_prefix((const char *)log + 0x34, "the injected fault crash") &&
           ignores_shutdown(t);
}

static bool sees_freeze(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, MS);
    return !has_ended(t, &work) && !machine_has_message(t->machine) && ignores_shutdown(t);
}

/* clang-format off */
const struct scenario halt_scenarios[] = {
    {"mmu-fault" REGISTERS "@job=1", sees_mmu_fault},
    {"timeout:count=3@job=1", sees_timeouts},
    {"fault-as-timeout:context=33" REGISTERS "@job=1", sees_fault_as_timeout},
    {"crash@job=1", sees_crash},
    {"freeze@job=1", sees_freeze},
    {0},
};
