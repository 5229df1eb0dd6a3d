# SPDX-License-Identifier: GPL-2.0-or-later
#
# An end-of-tile program that stores every sample of the tile to image 0.

    tile.open 0x700
    getsr r0, tile_x
    getsr r1, tile_y
    load r2..r3, [u4]
    load r4, [r2 + 8], wait=2       # tile_constants.tile_height
    mov r5, 0
    wait {1,2}
    shl r0, r0, 5
    imad r1, r1, r4, 0
    mov e0, r0
    mov e1, r1
    mov e2, r5                      # the layer
    mov e3, r5                      # the attachment's offset in a sample
    block_store e0, mode=0x228, wait=1
    tile.close 0x300, wait=1
    stop
