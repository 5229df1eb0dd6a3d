# SPDX-License-Identifier: GPL-2.0-or-later
#
# A launch program in Mesa's shape. It copies an argument table of four pointers to the uniforms:
# u0 points at the group counts, and u2, u4 and u6 at the kernel's resources.

    .word program, table_low, table_high, allocation, entry     # struct launch_template

program:
table_low:
    mov r2, 0, size=8
table_high:
    mov r3, 0, size=8
    load r22..r25, [r2 + 16]
    load r18..r21, [r2]
allocation:
    setup.shared 0
entry:
    setup.entry 0
    setup.frame 0
    mov u0, r18.last, wait=2
    mov u1, r19.last
    mov u2, r20.last
    mov u3, r21.last
    mov u4, r22.last
    mov u5, r23.last
    mov u6, r24.last
    mov u7, r25.last
    stop
