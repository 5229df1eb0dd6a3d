# SPDX-License-Identifier: GPL-2.0-or-later
# A kernel with one instruction of most kinds. u8 is the root of 1024 bytes of shared memory.
LIMIT = 3 * 2
    getsr r0, thread_x
    getsr r9, local_index
    load r4..r7, [u0 + r0*16], wait=1
    load.8 r8.l..r8.h, [u0 + r0*2 - 1], slot=3
    fma r1, -abs(r4), 2.5, r5, sat, wait={2,3}
    fadd r2.h, r6.l, r7.h
    if true, levels=2
again:
    iadd r3, r3, 1
    icmp.ugt p0, r3, LIMIT
    break p0
    imad r10..r11, sext(r4), r3, r8
    icmp.test p1, r0, r3
    if p1
    shr r1, r10, r3.l, r1, width=9
    else
    pack.unorm8 r2.l, r1, r5
    pop 1
    jump_any again
    pop 2
    store.shared [u8 + r9.l*4], r1
    barrier
    atomic.shared.umax r4, [u8], r2
    scan.add r5, r1
    shuffle.xor r6, r2, 1
    ballot.ne r7, r1, 0
    store.private [f1 + r3.l], r7
    mov r7, f8
    fsel.lt r2, r1, 0.5, r4.last, 7
    exp2 r3, r2
    store [u2 + r0*16], r4..r7
    stop
