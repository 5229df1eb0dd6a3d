/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which of the GPU's pages the CPUs have written
 *
 * This runs at every doorbell, when few pages are dirty. It reads the bitmap in
 * place, because memory_region_snapshot_and_clear_dirty() exchanges every word
 * and may drop the BQL.
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/ram_addr.h"
#include "qemu/cutils.h"
#include "dirty-log.h"
#include "trace.h"

#define CLIENT DIRTY_MEMORY_VGA
#define WORDS_PER_BLOCK (DIRTY_MEMORY_BLOCK_SIZE / BITS_PER_LONG)
#define WORDS_PER_STRIDE 64

void agx_dirty_log_start(MemoryRegion *ram)
{
    memory_region_set_log(ram, true, CLIENT);
    memory_region_reset_dirty(ram, 0, memory_region_size(ram), CLIENT);
}

/* Clears a word of the bitmap, which starts at @address, into @pages. */
static void agx_dirty_log_take(unsigned long *word, uint64_t address,
                               GArray *pages)
{
    unsigned long bits = qatomic_read(word) ? qatomic_xchg(word, 0) : 0;
    uint64_t previous = UINT64_MAX;

    for (; bits; bits &= bits - 1) {
        uint64_t page = QEMU_ALIGN_DOWN(address + ctzl(bits) * TARGET_PAGE_SIZE,
                                        FWSIM_PAGE_SIZE);

        if (page != previous) {
            g_array_append_val(pages, page);
            previous = page;
        }
    }
}

/* RAM blocks start on a word of the bitmap and do not share their last one. */
static void agx_dirty_log_scan(MemoryRegion *ram, hwaddr base, GArray *pages)
{
    const uint64_t word_span = (uint64_t)BITS_PER_LONG * TARGET_PAGE_SIZE;
    const uint64_t first = memory_region_get_ram_addr(ram) / word_span;
    const uint64_t total = DIV_ROUND_UP(memory_region_size(ram), word_span);
    DirtyMemoryBlocks *map;
    uint64_t count;

    RCU_READ_LOCK_GUARD();
    map = qatomic_rcu_read(&ram_list.dirty_memory[CLIENT]);
    for (uint64_t done = 0; done < total; done += count) {
        uint64_t index = (first + done) % WORDS_PER_BLOCK;
        unsigned long *words = map->blocks[(first + done) / WORDS_PER_BLOCK];

        count = MIN(total - done, WORDS_PER_STRIDE - index % WORDS_PER_STRIDE);
        if (buffer_is_zero(words + index, count * sizeof(*words))) {
            continue;
        }
        for (uint64_t i = 0; i < count; i++) {
            agx_dirty_log_take(words + index + i, base + (done + i) * word_span,
                               pages);
        }
    }
}

void agx_dirty_log_collect(MemoryRegion *ram, hwaddr base,
                           fwsim_page_fn *visit, void *context)
{
    g_autoptr(GArray) pages = g_array_new(false, false, sizeof(uint64_t));

    agx_dirty_log_scan(ram, base, pages);
    trace_agx_dirty_log_collect(pages->len);
    if (!pages->len) {
        return;
    }
    /* First, so that another CPU's store is either seen now or logged again */
    cpu_physical_memory_dirty_bits_cleared(memory_region_get_ram_addr(ram),
                                           memory_region_size(ram));
    for (guint i = 0; i < pages->len; i++) {
        visit(context, g_array_index(pages, uint64_t, i));
    }
}
