/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/compute/prologue.h"

#include "gpu/compute/cdm.h"
#include "util/page.h"

#include <glib.h>

#define MAX_PROLOGUE_RECORDS 64
#define MAX_PIECE_PAGES 256 /* that are seen to be mapped */

static bool peek_word(const struct gpu_address_space *memory, uint64_t address, uint32_t *word)
{
    const uint8_t *page = address % sizeof(*word)
                              ? NULL
                              : memory->map_page(memory->opaque, PAGE_BASE(address), GPU_READ);
    *word = page ? load_le(page + PAGE_OFFSET(address), sizeof(*word)) : 0;
    return page;
}

/* False unless the record at `*address` is a barrier or a plain link. */
static bool skip_record(const struct gpu_address_space *memory, uint64_t *address)
{
    uint32_t words[2];
    if (!peek_word(memory, *address, &words[0])) {
        return false;
    }
    const enum record_kind kind = bits_get(RECORD_KIND, words[0]);
    if (kind == RECORD_BARRIER) {
        *address += sizeof(uint32_t);
    } else if (kind == RECORD_LINK && !(words[0] & LINK_IS_CALL) &&
               peek_word(memory, *address + sizeof(uint32_t), &words[1])) {
        *address = cdm_link_target(words);
    } else {
        return false;
    }
    return true;
}

uint64_t gpu_compute_skip_prologue(const struct gpu_address_space *memory, uint64_t stream)
{
    for (int i = 0; i < MAX_PROLOGUE_RECORDS && skip_record(memory, &stream); i++) {
    }
    return stream;
}

static bool has_kind(const struct gpu_address_space *memory, uint64_t address,
                     enum record_kind kind)
{
    uint32_t word;
    return peek_word(memory, address, &word) && bits_get(RECORD_KIND, word) == kind;
}

static enum stream_bounds judge_piece(const struct gpu_address_space *memory, uint64_t start,
                                      uint64_t last_word)
{
    uint32_t word;

    if (last_word < start) {
        return BOUNDS_MISORDERED;
    }
    for (uint64_t pages = 1, page = PAGE_BASE(start) + GPU_PAGE_SIZE;
         page < last_word && pages < MAX_PIECE_PAGES; pages++, page += GPU_PAGE_SIZE) {
        if (!peek_word(memory, page, &word)) {
            return BOUNDS_UNMAPPED;
        }
    }
    if (!peek_word(memory, last_word, &word)) {
        return BOUNDS_UNMAPPED;
    }
    const enum record_kind kind = bits_get(RECORD_KIND, word);
    return kind == RECORD_END || kind == RECORD_RETURN ||
                   has_kind(memory, last_word - sizeof(word), RECORD_LINK)
               ? BOUNDS_FIT
               : BOUNDS_ODD_WORD;
}

enum stream_bounds stream_judge_bounds(const struct gpu_address_space *memory, uint64_t stream,
                                       uint64_t first_record, uint64_t last_word)
{
    enum stream_bounds best = judge_piece(memory, first_record, last_word);
    uint32_t word;

    if (best == BOUNDS_FIT || !peek_word(memory, first_record, &word)) {
        return BOUNDS_FIT;
    }
    /* The client's first piece may be only barriers and a link, and so part of the prologue. */
    for (int i = 0; i < MAX_PROLOGUE_RECORDS && stream != first_record; i++) {
        if (last_word - stream <= sizeof(word)) {
            best = MIN(best, judge_piece(memory, stream, last_word));
        }
        skip_record(memory, &stream);
    }
    return best;
}
