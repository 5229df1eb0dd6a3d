# SPDX-License-Identifier: GPL-2.0-or-later
# A textured fragment program, and some data.
.default TEXTURE = 1
    tile.open 0x600
    tile.open 0x80c
    iterate r0, 0
    rcp r1, r0.last
    iterate r2, 1
    project r2, r2, r1, 1
    fmul e0, r2, 1.0
    mov e1, r2
    sample r4, e0, texture=TEXTURE, channels=0x3, offset_x=-1, slot=2
    wait {2}
    pack.unorm8 r0.l, r4, r5
    tile.store 0, r0
    tile.close 0x20c
    stop
    .align 16
table:
    .word lo(table), hi(. << 32)
    .float 0.25, -1e3
