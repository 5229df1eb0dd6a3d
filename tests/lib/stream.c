/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/stream.h"

#define EMPTY_STREAM UINT64_C(0x7fff000000)

uint64_t stream_map_empty(struct machine *machine, unsigned context)
{
    const uint32_t end = STREAM_END_WORD;

    machine_map(machine, context, EMPTY_STREAM, sizeof(end), GPU_RO);
    machine_store(machine, context, EMPTY_STREAM, &end, sizeof(end));
    return EMPTY_STREAM;
}

uint64_t stream_last_word(struct machine *machine, unsigned context, uint64_t stream)
{
    for (uint64_t address = stream;; address += sizeof(uint32_t)) {
        uint32_t word;
        machine_load(machine, context, address, &word, sizeof(word));
        if (word == STREAM_END_WORD) {
            return address;
        }
    }
}
