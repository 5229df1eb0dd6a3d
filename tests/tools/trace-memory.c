/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * trace-memory TRACE MESSAGE SPACE ADDRESS SIZE
 *
 * Prints memory as it stood when the host first sent the mailbox word MESSAGE. SPACE is
 * "firmware", a context slot, or "handoff" for an offset in that region.
 */
#include <stdio.h>
#include <stdlib.h>

#include "soc/mmu.h"
#include "trace/events.h"
#include "trace/reader.h"

struct image {
    struct trace_reader *trace;
    uint64_t message;
    bool reached;
    GHashTable *pages;
};

static uint8_t *map_page(void *opaque, uint64_t address)
{
    struct image *image = opaque;
    uint8_t *page = g_hash_table_lookup(image->pages, GSIZE_TO_POINTER(address));
    if (!page) {
        page = g_malloc0(FWSIM_PAGE_SIZE);
        g_hash_table_insert(image->pages, GSIZE_TO_POINTER(address), page);
    }
    return page;
}

static bool apply_event(void *context, const struct event *event, struct trace_extent bytes)
{
    struct image *image = context;
    uint64_t physical;

    if (trace_event_stores(event, &physical)) {
        memcpy(map_page(image, PAGE_BASE(physical)) + PAGE_OFFSET(physical),
               trace_fetch(image->trace, bytes, NULL), bytes.size);
    }
    image->reached =
        event->kind == EVENT_MESSAGE_TO_FIRMWARE && event->message.word == image->message;
    return !image->reached;
}

static enum mmu_result translate(const struct core *core, const char *space, uint64_t address,
                                 uint64_t *physical)
{
    if (g_str_equal(space, "handoff")) {
        *physical = core->board.regions[FWSIM_REGION_HANDOFF].base + address;
        return MMU_OK;
    }
    return g_str_equal(space, "firmware")
               ? mmu_translate_firmware(core, address, MMU_READ, physical)
               : mmu_translate_gpu(core, strtoull(space, NULL, 0), address, MMU_READ, physical);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) trace = trace_open(argc == 6 ? argv[1] : "", &error);
    g_autoptr(GHashTable) pages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct image image = {trace, trace ? strtoull(argv[2], NULL, 0) : 0, false, pages};
    if (!trace || !trace_scan(trace, apply_event, &image, &error) || !image.reached) {
        g_printerr("%s\n", error ? error->message : "the host never sent that message");
        return EXIT_FAILURE;
    }

    const struct core core = {.host = {&image, map_page},
                              .chip = trace_header(trace)->chip,
                              .board = trace_header(trace)->board};
    const uint64_t start = strtoull(argv[4], NULL, 0);
    const uint64_t size = strtoull(argv[5], NULL, 0);
    for (size_t done = 0, piece; done < size; done += piece) {
        uint64_t physical;
        const enum mmu_result result = translate(&core, argv[3], start + done, &physical);
        if (result != MMU_OK) {
            g_printerr("the address is %s\n", mmu_result_text(result));
            return EXIT_FAILURE;
        }
        piece = size_within_page(physical, size - done);
        fwrite(core_ram_page(&core, physical) + PAGE_OFFSET(physical), 1, piece, stdout);
    }
    return EXIT_SUCCESS;
}
