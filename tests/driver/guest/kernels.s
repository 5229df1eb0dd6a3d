# SPDX-License-Identifier: GPL-2.0-or-later
#
# Two kernels and their control streams, for the start of the shader window. client.h has the offsets.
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
