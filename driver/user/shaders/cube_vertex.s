# SPDX-License-Identifier: GPL-2.0-or-later
#
# Buffer 0 holds struct cube_vertex, and buffer 1 a struct cube_pose. The varyings are the texture
# coordinates and the lit colour.

    getsr r0, vertex
    load r16..r19, [u4]
    imad r0, r0, 12, 0, wait=1
    load r4..r7, [r16 + r0*4], wait=2       # position, s
    load r8..r11, [r16 + r0*4 + 16]         # normal, t
    load r12..r14, [r16 + r0*4 + 32]        # colour

    load r20..r23, [r18 + 0]
    wait 2
    fma r1, r4, r20, r23
    fma r1, r5, r21, r1
    fma r1, r6, r22, r1
    fmul e0, r1, 1.0
    output 0, e0, wait=1

    load r20..r23, [r18 + 16]
    wait 2
    fma r1, r4, r20, r23
    fma r1, r5, r21, r1
    fma r1, r6, r22, r1
    fmul e1, r1, 1.0
    output 1, e1, wait=1

    load r20..r23, [r18 + 32]
    wait 2
    fma r1, r4, r20, r23
    fma r1, r5, r21, r1
    fma r1, r6, r22, r1
    fmul e2, r1, 1.0
    output 2, e2, wait=1

    load r20..r23, [r18 + 48]
    wait 2
    fma r1, r4, r20, r23
    fma r1, r5, r21, r1
    fma r1, r6, r22, r1
    fmul e3, r1, 1.0
    output 3, e3, wait=1

    load r20..r23, [r18 + 64]               # the light, and the ambient level
    wait 2
    fma r1, r8, r20, r23
    fma r1, r9, r21, r1
    fma r1, r10, r22, r1
    mov e4, r7
    mov e5, r11
    fmul e6, r12, r1
    fmul e7, r13, r1
    fmul e8, r14, r1
    output 4, e4, wait=1
    output 5, e5
    output 6, e6
    output 7, e7
    output 8, e8
    stop
