/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Repeatable skipping of idle time
 *
 * With -icount sleep=off, the main loop moves the clock to the next deadline
 * whenever it finds every CPU halted. That costs two thread switches each time
 * that the guest waits for the GPU. And if anything else wakes the main loop,
 * it may come before the vCPU thread has counted its last instructions or
 * finished its round, which lets the host's load into the guest's timing. Here
 * the CPUs look busy to the main loop, and the vCPU thread moves the clock at
 * the end of a round.
 */

#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "qemu/config-file.h"
#include "qemu/option.h"
#include "qemu/timer.h"
#include "system/accel-ops.h"
#include "system/cpu-timers.h"
#include "system/cpus.h"
#include "system/qtest.h"
#include "system/runstate.h"
#include "idle-warp.h"

/* Asked about each halted CPU in turn, until one is not idle. */
static bool agx_cpu_is_idle(CPUState *cpu)
{
    static bool warping;

    if (!qemu_cpu_is_self(cpu)) {
        return false;
    }
    if (warping || CPU_NEXT(cpu) || qemu_shutdown_requested_get() ||
        qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL,
                                   QEMU_TIMER_ATTR_ALL) < 0) {
        return true;
    }
    warping = true;
    icount_start_warp_timer();
    warping = false;
    return false;
}

void agx_idle_warp_init(void)
{
    QemuOpts *icount = qemu_opts_find(qemu_find_opts("icount"), NULL);

    if (icount_enabled() && !qtest_enabled() &&
        !qemu_opt_get_bool(icount, "sleep", true)) {
        ObjectClass *ops = object_class_by_name(ACCEL_OPS_NAME("tcg"));

        ACCEL_OPS_CLASS(ops)->cpu_thread_is_idle = agx_cpu_is_idle;
    }
}
