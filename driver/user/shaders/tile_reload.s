# SPDX-License-Identifier: GPL-2.0-or-later
#
# A background program that fetches the pixel from texture 0.

    tile.open 0x600
    tile.open 0x80c
    getsr r0, pixel_x
    getsr r1, pixel_y
    mov r2, 0
    wait 1
    mov e0, r0
    mov e1, r1
    mov e3, r2                      # the level
    sample r4, e0, mode=0x2480
    wait 1
    pack.unorm8 r0.l, r4, r5
    pack.unorm8 r0.h, r6, r7
    tile.store 0, r0
    tile.close 0x20c
    stop
