# SPDX-License-Identifier: GPL-2.0-or-later
#
# A background program that fetches each of the pixel's samples from texture 0.

    tile.open 0x600
    tile.open 0x80c
    getsr r0, pixel_x
    getsr r1, pixel_y
    load r2..r3, [u4]
    load r8, [r2 + 4], wait=2       # tile_constants.samples
    mov r9, 0                       # the sample
    mov r10, 1                      # its mask
    wait {1,2}
    if true, levels=2
again:
    icmp.eq p0, r9, r8
    break p0
    shl r2, r9, 12
    mov e0, r0
    mov e1, r1
    mov e2, r2
    sample r4, e0, mode=0x1480
    wait 1
    pack.unorm8 r3.l, r4, r5
    pack.unorm8 r3.h, r6, r7
    tile.store 0, r3, samples=r10.l
    iadd r9, r9, 1
    iadd r10, r10, r10
    jump_any again
    pop 2
    tile.close 0x20c
    stop
