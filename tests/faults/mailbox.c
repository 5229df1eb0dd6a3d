/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for a mailbox that is slow, jammed or flooded. */
#include "faults/scenario.h"

static bool second_job_waits(struct trial *t, uint64_t duration_ns, bool is_full)
{
    boot_and_submit(t, 100 * US);
    const bool full = machine_read32(t->machine, MAILBOX_SEND_STATE) & MAILBOX_FULL;
    const bool line = t->machine->host.irq[FWSIM_IRQ_SEND_EMPTY];
    const struct mini_work work = submit_on(t, t->lane, duration_ns - MS);
    return full == is_full && line != is_full && !has_ended(t, &work) && fault_is_blamed(t) &&
           retires_within(t, &work, 2 * MS) && t->machine->host.irq[FWSIM_IRQ_SEND_EMPTY];
}

static bool sees_slow_mailbox(struct trial *t)
{
    return second_job_waits(t, 20 * MS, false);
}

static bool sees_jam(struct trial *t)
{
    return second_job_waits(t, 2000 * MS, true);
}

static bool sees_flood(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, MS);
    return take_wake_ups(t) == 1000 && mini_is_retired(&work);
}

static bool sees_garbage_message(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, MS);
    return machine_receive(t->machine, 0x20) != WAKE_UP && take_wake_ups(t) == 1 &&
           mini_is_retired(&work);
}

/* clang-format off */
const struct scenario mailbox_scenarios[] = {
    {"slow-mailbox@job=1", sees_slow_mailbox},
    {"mailbox-jam@job=1", sees_jam},
    {"mailbox-flood@job=1", sees_flood},
    {"garbage-message@job=1", sees_garbage_message},
    {0},
};
