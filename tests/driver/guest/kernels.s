# SPDX-License-Identifier: GPL-2.0-or-later
#
# Programs and streams for the start of the shader window. client.h and render.c have the offsets.
COUNTER = 0x100_0000_3000

    .org 0x100_0000_0080
count:
    load r0, [u0]
    iadd r0, r0, 1, wait=2
    store [u0], r0
    stop

    .org 0x100_0000_0180
spin:
    jump_any spin
    stop

    .org 0x100_0000_0200
launch_count:
    mov r2, lo(COUNTER), size=8
    mov r3, hi(COUNTER), size=8
    setup.shared 0
    setup.entry count
    setup.frame 0
    mov u0, r2
    mov u1, r3
    stop

    .org 0x100_0000_0300
launch_spin:
    setup.shared 0
    setup.entry spin
    setup.frame 0
    stop

# Each stream launches one thread, and ends.
    .org 0x100_0000_0400
    .word 0x880000, 0x1000040, lo(launch_count >> 6), 0x40000001, 1, 1, 1, 1, 1, 1, 0x40000000

    .org 0x100_0000_0500
    .word 0x880000, 0x1000040, lo(launch_spin >> 6), 0x40000001, 1, 1, 1, 1, 1, 1, 0x40000000

# A render of instances of one small triangle, which only an occlusion query sees.
    .org 0x100_0000_0680
corner:
    getsr r0, vertex
    wait 1
    and r1, r0, 1
    shr r2, r0, 1
    u2f r1, r1
    u2f r2, r2
    mov r3, 0.5
    mov r4, 1.0
    mov e0, r1
    mov e1, r2
    mov e2, r3
    mov e3, r4
    output 0, e0, wait=1
    output 1, e1
    output 2, e2
    output 3, e3
    stop

    .org 0x100_0000_0780
nothing:
    stop

    .org 0x100_0000_0800
launch_vertex:
    setup.shared 0
    setup.entry corner
    setup.frame 0, exports=4
    stop

    .org 0x100_0000_0900
launch_nothing:
    setup.tile 8
    setup.entry nothing
    setup.frame 0
    stop

# The coefficient table, with 1/w alone; then a scissor.
    .org 0x100_0000_0a00
    .word 0x101, 0xc
    .word 0x4000, 0x4000, 0, 0x3f800000

# Seven PPP updates: the fragment program, the outputs, the tests and the query, the second
# control word, the culling, a viewport of scale 2.25 at the origin, and the scissor's index.
    .org 0x100_0000_0b00
    .word 0x00800000, 0x10100, 0xa00, 0, 0x01000000, lo(launch_nothing) >> 6, 1
    .word 0x0c0a0000, 0x10000, 0, 0, 4
    .word 0x010000b4, 0x18200, 0x07200f00, 0x0e000000, 0x07200f00, 0x0e000000, 0
    .word 0x02000048, 0x200, 0x07e00000, 0x07e00000, 0
    .word 0x00200000, 0x10580
    .word 0xc00, 0x80000000, 0, 0, 0, 0x40100000, 0, 0x40100000, 0, 0x3f800000
    .word 0x100, 0
