# SPDX-License-Identifier: GPL-2.0-or-later
#
# Outputs the eight words of a struct wedge_vertex, from buffer 0.

    getsr r0, vertex
    load r2..r3, [u4]
    shl r0, r0, 1, wait=1
    load r4..r7, [r2 + r0*16], wait=2
    load r8..r11, [r2 + r0*16 + 16]
    wait 2
    mov e0, r4
    mov e1, r5
    mov e2, r6
    mov e3, r7
    mov e4, r8
    mov e5, r9
    mov e6, r10
    mov e7, r11
    output 0, e0, wait=1
    output 1, e1
    output 2, e2
    output 3, e3
    output 4, e4
    output 5, e5
    output 6, e6
    output 7, e7
    stop
