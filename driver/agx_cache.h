/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_CACHE_H
#define AGX_CACHE_H

#include <linux/align.h>
#include <linux/bits.h>
#include <linux/types.h>

#include <asm/barrier.h>
#include <asm/compiler.h>

/*
 * The GPU and its firmware are coherent with the CPU for data, but their table
 * walkers are not: translation tables, the context table and the handoff page
 * must be cleaned.
 *
 * They have no invalidation register either. They listen to the CPU's
 * outer-shareable TLB broadcasts, which the kernel's own functions never send.
 */

#define AGX_CACHE_LINE		64
#define AGX_ASID_SHIFT		48

static inline void agx_cache_clean(const void *start, size_t size)
{
	unsigned long line = ALIGN_DOWN((unsigned long)start, AGX_CACHE_LINE);

	for (; line < (unsigned long)start + size; line += AGX_CACHE_LINE)
		asm volatile("dc cvac, %0" : : "r" (line) : "memory");
	dsb(sy);
}

static inline void agx_tlb_wait(void)
{
	dsb(sy);
	isb();
}

static inline void agx_tlb_invalidate_all(void)
{
	asm volatile(ARM64_ASM_PREAMBLE "tlbi vmalle1os" : : : "memory");
	agx_tlb_wait();
}

static inline void agx_tlb_invalidate_context(unsigned int slot)
{
	u64 operand = (u64)slot << AGX_ASID_SHIFT;

	asm volatile(ARM64_ASM_PREAMBLE "tlbi aside1os, %0" : : "r" (operand) : "memory");
	agx_tlb_wait();
}

/* For the firmware's own pages, which are global. Follow with agx_tlb_wait(). */
static inline void agx_tlb_invalidate_page(u64 address)
{
	u64 operand = (address >> 12) & GENMASK_ULL(43, 2);

	asm volatile(ARM64_ASM_PREAMBLE "tlbi vaae1os, %0" : : "r" (operand) : "memory");
}

#endif
