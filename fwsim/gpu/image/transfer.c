/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/transfer.h"

#include <string.h>

enum {
    /* The least side of a render tile. */
    MAX_SQUARE_LOG2 = 4,
    PAIR_BYTES = 8,
};

static bool move_bytes(struct transfer *transfer, uint64_t address, uint8_t *bytes, size_t size)
{
    transfer->unmapped = address;
    return transfer->access == GPU_WRITE ? gpu_port_store(transfer->port, address, bytes, size)
                                         : gpu_port_load(transfer->port, address, bytes, size);
}

static uint8_t *tile_pixel(const struct transfer *transfer, uint32_t x, uint32_t y)
{
    return transfer->pixels + (morton_index(x, y) << transfer->level.pixel_bytes_log2);
}

/* Pixels that are adjacent in both the tile and the image. */
static bool move_run(struct transfer *transfer, uint32_t x, uint32_t y, uint32_t count)
{
    const struct surface_level *level = &transfer->level;
    return move_bytes(transfer, level_pixel_address(level, transfer->x + x, transfer->y + y),
                      tile_pixel(transfer, x, y), count << level->pixel_bytes_log2);
}

static bool move_square(struct transfer *transfer, uint32_t x, uint32_t y, uint32_t side,
                        uint32_t width, uint32_t height)
{
    if (x + side <= width && y + side <= height) {
        return move_run(transfer, x, y, side * side);
    }
    for (uint32_t row = y; row < MIN(y + side, height); row++) {
        for (uint32_t column = x; column < MIN(x + side, width); column++) {
            if (!move_run(transfer, column, row, 1)) {
                return false;
            }
        }
    }
    return true;
}

/* The usual attachment: linear, with four bytes a pixel. */
static bool store_word_rows(struct transfer *transfer, uint32_t width, uint32_t height)
{
    for (uint32_t y = 0; y < height; y++) {
        uint8_t row[TILE_MAX_SIDE / 2][PAIR_BYTES];
        const uint8_t *first = tile_pixel(transfer, 0, y);
        for (uint32_t pair = 0; pair < TILE_MAX_SIDE / 2; pair++) {
            memcpy(row[pair], first + morton_spread(2 * pair) * sizeof(uint32_t), PAIR_BYTES);
        }
        const uint64_t address =
            level_pixel_address(&transfer->level, transfer->x, transfer->y + y);
        if (!move_bytes(transfer, address, (uint8_t *)row, width * sizeof(uint32_t))) {
            return false;
        }
    }
    return true;
}

bool transfer_tile(struct transfer *transfer)
{
    const struct surface_level *level = &transfer->level;
    if (transfer->x >= level->width || transfer->y >= level->height) {
        return true;
    }
    const uint32_t width = MIN(transfer->width, level->width - transfer->x);
    const uint32_t height = MIN(transfer->height, level->height - transfer->y);
    if (level->block_width_log2 == 0 && 1U << level->pixel_bytes_log2 == sizeof(uint32_t) &&
        transfer->access == GPU_WRITE) {
        return store_word_rows(transfer, width, height);
    }

    const uint32_t limit = 1U << MIN(level->block_height_log2, MAX_SQUARE_LOG2);
    const uint32_t side = 1U << __builtin_ctz(transfer->x | transfer->y | limit);
    for (uint32_t y = 0; y < height; y += side) {
        for (uint32_t x = 0; x < width; x += side) {
            if (!move_square(transfer, x, y, side, width, height)) {
                return false;
            }
        }
    }
    return true;
}
