# SPDX-License-Identifier: GPL-2.0-or-later
#
# The texel's red scales the lit colour, and its green adds white.

    tile.open 0x600
    tile.open 0x80c
    iterate r0, 0                   # 1/w
    rcp r0, r0
    iterate r1, 1
    project r1, r1, r0, 1
    iterate r2, 2
    project r2, r2, r0, 2
    mov e0, r1
    mov e1, r2
    sample r4, e0
    iterate r8, 3
    project r8, r8, r0, 3
    iterate r9, 4
    project r9, r9, r0, 4
    iterate r10, 5
    project r10, r10, r0, 5
    wait 1
    fma r8, r8, r4, r5
    fma r9, r9, r4, r5
    fma r10, r10, r4, r5
    pack.unorm8 r0.l, r8, r9
    pack.unorm8 r0.h, r10, r7
    tile.store 0, r0
    tile.close 0x20c
    stop
