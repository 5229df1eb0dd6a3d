# SPDX-License-Identifier: GPL-2.0-or-later
#
# An end-of-tile program that stores a tile of 32 by 32 pixels to image 0.

    tile.open 0x700
    getsr r0, tile_x
    getsr r1, tile_y
    mov r2, 0
    wait 1
    shl r0, r0, 5
    shl r1, r1, 5
    mov e0, r0
    mov e1, r1
    mov e2, r2                      # the attachment's offset in a sample
    block_store e0, mode=0x5a8, wait=1
    tile.close 0x300, wait=1
    stop
