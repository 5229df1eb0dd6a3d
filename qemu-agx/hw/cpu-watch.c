/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The CPU instructions that the GPU hears
 *
 * The GPU has no register for TLB invalidation: its MMU listens to the CPU's
 * outer-shareable broadcasts. Its table walker does not snoop the CPU's cache,
 * so cleans matter as well. Each CPU has its own copy of every system
 * instruction's description, and this file redirects the copies.
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "cpregs.h"
#include "exec/exec-all.h"
#include "cpu-watch.h"

typedef struct AgxWatch {
    AgxGpuState *gpu;
    enum fwsim_tlbi kind;
    CPWriteFn *original;
} AgxWatch;

static const char *const agx_tlbi_names[] = {
    [FWSIM_TLBI_VMALLE1OS] = "TLBI_VMALLE1OS",
    [FWSIM_TLBI_ASIDE1OS] = "TLBI_ASIDE1OS",
    [FWSIM_TLBI_VAE1OS] = "TLBI_VAE1OS",
    [FWSIM_TLBI_VAAE1OS] = "TLBI_VAAE1OS",
    [FWSIM_TLBI_VALE1OS] = "TLBI_VALE1OS",
    [FWSIM_TLBI_VAALE1OS] = "TLBI_VAALE1OS",
    [FWSIM_TLBI_RVAE1OS] = "TLBI_RVAE1OS",
    [FWSIM_TLBI_RVAAE1OS] = "TLBI_RVAAE1OS",
    [FWSIM_TLBI_RVALE1OS] = "TLBI_RVALE1OS",
    [FWSIM_TLBI_RVAALE1OS] = "TLBI_RVAALE1OS",
};

static void agx_tlbi_write(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    const AgxWatch *watch = ri->opaque;

    watch->original(env, ri, value);
    agx_gpu_invalidate_tlb(watch->gpu, watch->kind, value);
}

static void agx_clean_write(CPUARMState *env, const ARMCPRegInfo *ri,
                            uint64_t value)
{
    const AgxWatch *watch = ri->opaque;
    uint64_t line = 4 << FIELD_EX64(env_archcpu(env)->ctr, CTR_EL0, DMINLINE);
    vaddr address = QEMU_ALIGN_DOWN(value, line);
    CPUTLBEntryFull *full;
    int flags = probe_access_full_mmu(env, address, 1, MMU_DATA_LOAD,
                                      cpu_mmu_index(env_cpu(env), false),
                                      NULL, &full);

    if (!(flags & (TLB_INVALID_MASK | TLB_MMIO))) {
        agx_gpu_clean_cache(watch->gpu, (full->phys_addr & TARGET_PAGE_MASK) |
                                        (address & ~TARGET_PAGE_MASK), line);
    }
}

/* ARM_CP_IO has the BQL taken, and lets the GPU read the clock. */
static AgxWatch *agx_redirect(ARMCPRegInfo *ri, CPWriteFn *writefn,
                              AgxGpuState *gpu)
{
    AgxWatch *watch = g_new0(AgxWatch, 1);

    watch->gpu = gpu;
    watch->original = ri->writefn;
    ri->opaque = watch;
    ri->writefn = writefn;
    ri->type |= ARM_CP_IO;
    return watch;
}

static void agx_watch_instruction(gpointer key, gpointer value, gpointer gpu)
{
    ARMCPRegInfo *ri = value;

    if (g_str_equal(ri->name, "DC_CVAC") || g_str_equal(ri->name, "DC_CIVAC")) {
        ri->type = ARM_CP_NO_RAW | ARM_CP_SUPPRESS_TB_END;
        agx_redirect(ri, agx_clean_write, gpu);
    }
    for (int kind = 0; kind < ARRAY_SIZE(agx_tlbi_names); kind++) {
        if (g_str_equal(ri->name, agx_tlbi_names[kind])) {
            agx_redirect(ri, agx_tlbi_write, gpu)->kind = kind;
        }
    }
}

void agx_cpu_watch(ARMCPU *cpu, AgxGpuState *gpu)
{
    g_hash_table_foreach(cpu->cp_regs, agx_watch_instruction, gpu);
}
