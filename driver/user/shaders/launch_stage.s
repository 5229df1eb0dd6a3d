# SPDX-License-Identifier: GPL-2.0-or-later
#
# The launch program of vertex, fragment and tile programs, in Mesa's shape. It copies six roots to
# the uniforms: the descriptor table, the sampler table, the buffer table and three of 0.

    .word program, table_low, table_high, allocation, entry     # struct launch_template

program:
table_low:
    mov r2, 0, size=8
table_high:
    mov r3, 0, size=8
    load r26..r29, [r2 + 32]
    load r22..r25, [r2 + 16]
    load r18..r21, [r2]
allocation:
    setup.shared 0
entry:
    setup.entry 0
    setup.frame 0, exports=10
    mov u0, r18.last, wait=2
    mov u1, r19.last
    mov u2, r20.last
    mov u3, r21.last
    mov u4, r22.last
    mov u5, r23.last
    mov u6, r24.last
    mov u7, r25.last
    mov u8, r26.last
    mov u9, r27.last
    mov u10, r28.last
    mov u11, r29.last
    stop
