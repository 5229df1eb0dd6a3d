/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/operations.h"

#include <inttypes.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/core.h"
#include "m1n1/code.h"
#include "util/bytes.h"

#define LONGEST_DELAY_US 10000000

enum {
    USB_PORT = 4,
    HEAP_ALIGNMENT = 64,
    LONGEST_NODE_PATH = 256,
    GZIP_ONLY = 16, /* added to zlib's window size */
};

static uint64_t access_word(struct stand_in *mac, uint64_t opcode, const uint64_t *arguments)
{
    const unsigned size = proxy_opcode_size(opcode);
    const uint64_t row = opcode - opcode % PROXY_WIDTHS;
    const uint64_t address = arguments[0];

    if (row == PROXY_WRITE || row == PROXY_WRITE_READ) {
        stand_in_store(mac, address, size, arguments[1]);
        return row == PROXY_WRITE ? 0 : stand_in_load(mac, address, size);
    }
    uint64_t value = stand_in_load(mac, address, size);
    switch (row) {
    case PROXY_SET_BITS:
        value |= arguments[1];
        break;
    case PROXY_CLEAR_BITS:
        value &= ~arguments[1];
        break;
    case PROXY_MASK:
        value = (value & ~arguments[1]) | arguments[2];
        break;
    default:
        return load_le(&value, size);
    }
    stand_in_store(mac, address, size, value);
    return load_le(&value, size);
}

static bool fill(struct stand_in *mac, uint64_t address, uint64_t value, unsigned width,
                 uint64_t size)
{
    uint8_t pattern[FWSIM_PAGE_SIZE];
    size -= size % width;
    for (size_t i = 0; i < MIN(size, sizeof(pattern)); i += width) {
        store_le(pattern + i, width, value);
    }
    bool good = stand_in_check_ram(mac, "fill", address, size);
    for (uint64_t done = 0; good && done < size; done += sizeof(pattern)) {
        good = stand_in_write(mac, address + done, pattern, MIN(sizeof(pattern), size - done));
    }
    return good;
}

/* Forwards, as m1n1 does: a target that starts inside the source repeats the source's start. */
static bool copy(struct stand_in *mac, uint64_t target, uint64_t source, unsigned width,
                 uint64_t size)
{
    uint8_t bytes[FWSIM_PAGE_SIZE];
    const uint64_t ahead = target - source;
    const size_t step =
        ahead > 0 && ahead < sizeof(bytes) ? MAX(ahead - ahead % width, width) : sizeof(bytes);
    size -= size % width;
    if (size / step > mac->page_limit * (FWSIM_PAGE_SIZE / CACHE_LINE)) {
        return stand_in_refuse(mac, "a copy of 0x%" PRIx64 " bytes is too long", size);
    }
    bool good = stand_in_check_ram(mac, "copy", source, size) &&
                stand_in_check_ram(mac, "copy to", target, size);
    for (uint64_t done = 0; good && done < size; done += step) {
        const size_t piece = MIN(step, size - done);
        good = stand_in_read(mac, source + done, bytes, piece) &&
               stand_in_write(mac, target + done, bytes, piece);
    }
    return good;
}

static bool gunzip(struct stand_in *mac, struct fwsim_range source, struct fwsim_range target,
                   uint64_t *size)
{
    uint8_t packed[FWSIM_PAGE_SIZE];
    uint8_t unpacked[FWSIM_PAGE_SIZE];
    z_stream stream = {0};
    int status = inflateInit2(&stream, MAX_WBITS + GZIP_ONLY);

    while (status == Z_OK) {
        if (stream.avail_in == 0) {
            stream.next_in = packed;
            stream.avail_in = (uInt)MIN(sizeof(packed), source.size - stream.total_in);
            if (!stand_in_read(mac, source.base + stream.total_in, packed, stream.avail_in)) {
                break;
            }
        }
        stream.next_out = unpacked;
        stream.avail_out = (uInt)MIN(sizeof(unpacked), target.size - *size);
        status = inflate(&stream, Z_NO_FLUSH);
        if (!stand_in_write(mac, target.base + *size, unpacked, stream.total_out - *size)) {
            status = Z_ERRNO;
        }
        *size = stream.total_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END || stand_in_refuse(mac,
                                                     "the 0x%" PRIx64 " bytes at 0x%" PRIx64
                                                     " are no gzip member that fits in 0x%" PRIx64,
                                                     source.size, source.base, target.size);
}

static bool take_heap(struct stand_in *mac, uint64_t size, uint64_t *address)
{
    if (size > mac->heap.size - mac->heap_used) {
        return stand_in_refuse(mac,
                               "the heap has 0x%" PRIx64 " bytes left, not 0x%" PRIx64
                               "; see --heap and --memory",
                               mac->heap.size - mac->heap_used, size);
    }
    *address = mac->heap.base + mac->heap_used;
    mac->heap_used += (size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    return true;
}

static bool set_power(struct stand_in *mac, uint64_t path_address, bool on)
{
    char path[LONGEST_NODE_PATH] = {0};
    for (size_t i = 0; i + 1 < sizeof(path) && (i == 0 || path[i - 1]); i++) {
        if (!stand_in_read(mac, path_address + i, &path[i], 1)) {
            return false;
        }
    }
    g_autofree char *printable = g_strescape(path, NULL);
    return stand_in_set_power(mac, path, on) ||
           stand_in_refuse(mac, "there is no power domain for the node '%s'", printable);
}

static bool run_on_memory(struct stand_in *mac, uint64_t opcode, const uint64_t *arguments,
                          uint64_t *result)
{
    const uint64_t row = opcode - opcode % PROXY_WIDTHS;
    if (row >= PROXY_WRITE && row <= PROXY_WRITE_READ) {
        *result = access_word(mac, opcode, arguments);
        return true;
    }
    if (row == PROXY_COPY || row == PROXY_FILL) {
        return (row == PROXY_COPY ? copy : fill)(mac, arguments[0], arguments[1],
                                                 proxy_opcode_size(opcode), arguments[2]);
    }
    if (opcode == PROXY_ZERO_LINES) {
        const uint64_t line = CACHE_LINE;
        return stand_in_check_ram(mac, "zero", arguments[0], arguments[1]) &&
               fill(mac, arguments[0] / line * line, 0, 1, (arguments[1] + line - 1) / line * line);
    }
    if (opcode == PROXY_CLEAN || opcode == PROXY_CLEAN_INVALIDATE) {
        stand_in_clean_cache(mac, arguments[0], arguments[1]);
    }
    return (opcode >= PROXY_FIRST_CACHE_OPERATION && opcode <= PROXY_CLEAN_INVALIDATE) ||
           stand_in_refuse(mac, "operation 0x%" PRIx64 " is not one that the stand-in has", opcode);
}

bool operation_run(struct stand_in *mac, uint64_t opcode, const uint64_t arguments[PROXY_ARGUMENTS],
                   uint64_t *result)
{
    *result = 0;
    switch (opcode) {
    case PROXY_NOTHING:
    case PROXY_LIMIT_HEAP:
        return true;
    case PROXY_CALL:
        *result = code_call(mac, arguments[0], arguments + 1, PROXY_ARGUMENTS - 1);
        return true;
    case PROXY_BOOT_ARGUMENTS:
        *result = mac->boot_arguments;
        return true;
    case PROXY_LOAD_ADDRESS:
        *result = mac->load_address;
        return true;
    case PROXY_DELAY:
        host_advance(&mac->host, MICROSECONDS(MIN(arguments[0], LONGEST_DELAY_US)));
        return true;
    case PROXY_TAKE_EXCEPTIONS:
        *result = mac->exceptions;
        mac->exceptions = 0;
        return true;
    case PROXY_SET_GUARD:
        mac->exceptions = 0;
        return true;
    case PROXY_CHIP_ID:
        *result = tree_chip_id(mac->description.chip);
        return true;
    case PROXY_CPU_FEATURES:
        *result = mac->cpu_features;
        return true;
    case PROXY_GUNZIP:
        return gunzip(mac, (struct fwsim_range){arguments[0], arguments[1]},
                      (struct fwsim_range){arguments[2], arguments[3]}, result);
    case PROXY_TAKE_HEAP:
        return take_heap(mac, arguments[0], result);
    case PROXY_POWER_ON:
    case PROXY_POWER_OFF:
        return set_power(mac, arguments[0], opcode == PROXY_POWER_ON);
    case PROXY_WHICH_PORT:
        *result = USB_PORT;
        return true;
    default:
        return run_on_memory(mac, opcode, arguments, result);
    }
}
