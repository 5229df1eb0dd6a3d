/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/launch_program.h"

#include <string.h>

/* The start of a template: offsets of the program and of the instructions to fill in. */
struct launch_template {
    uint32_t program;
    uint32_t table_low;
    uint32_t table_high;
    uint32_t allocation;
    uint32_t entry;
};

/* Part of an instruction's operand. A list of them starts with the least significant. */
struct bit_range {
    uint8_t first;
    uint8_t count;
};

static const struct bit_range literal_value[] = {{8, 7}, {33, 4}, {42, 2}, {48, 12}, {25, 7}, {0}};

/* Holds twice the address plus 0x2a. */
static const struct bit_range entry_operand[] = {{16, 48}, {0}};
#define ENTRY_OPERAND(address) (2 * (address) + 0x2a)

static void set_operand(uint8_t *instruction, const struct bit_range *ranges, uint64_t value)
{
    uint64_t bits;
    memcpy(&bits, instruction, sizeof(bits));
    for (const struct bit_range *range = ranges; range->count; range++) {
        uint64_t mask = (UINT64_C(1) << range->count) - 1;
        bits = (bits & ~(mask << range->first)) | (value & mask) << range->first;
        value >>= range->count;
    }
    memcpy(instruction, &bits, sizeof(bits));
}

uint64_t launch_program_upload(struct client *client, const struct shader *template, uint64_t table,
                               const struct shader *kernel, const uint8_t *allocation)
{
    struct launch_template at;
    memcpy(&at, template->code, sizeof(at));
    uint64_t entry = client_kernel(client, kernel);
    struct span program =
        client_upload(client, template->code + at.program, template->size - at.program);
    set_operand(program.cpu + (at.table_low - at.program), literal_value, (uint32_t)table);
    set_operand(program.cpu + (at.table_high - at.program), literal_value, table >> 32);
    set_operand(program.cpu + (at.entry - at.program), entry_operand, ENTRY_OPERAND(entry));
    if (allocation) {
        memcpy(program.cpu + (at.allocation - at.program), allocation, ALLOCATION_BYTES);
    }
    return program.address;
}
