# SPDX-License-Identifier: GPL-2.0-or-later
#
# Three varyings become an opaque colour.

    tile.open 0x600
    tile.open 0x80c
    iterate r0, 0                   # 1/w
    rcp r0, r0
    iterate r4, 1
    project r4, r4, r0, 1
    iterate r5, 2
    project r5, r5, r0, 2
    iterate r6, 3
    project r6, r6, r0, 3
    mov r7, 1.0
    pack.unorm8 r0.l, r4, r5
    pack.unorm8 r0.h, r6, r7
    tile.store 0, r0
    tile.close 0x20c
    stop
