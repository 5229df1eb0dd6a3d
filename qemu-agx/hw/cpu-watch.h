/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The CPU instructions that the GPU hears
 */

#ifndef HW_AGX_CPU_WATCH_H
#define HW_AGX_CPU_WATCH_H

#include "target/arm/cpu-qom.h"
#include "gpu.h"

/* Forwards a realized CPU's TLB broadcasts and cache cleans to @gpu. */
void agx_cpu_watch(ARMCPU *cpu, AgxGpuState *gpu);

#endif
