# SPDX-License-Identifier: GPL-2.0-or-later
#
# out[i] = a[i] + 1 + 2 + ... + b[i], a term at a time, so b sets how long the job lasts

    getsr r0, thread_x
    load r1, [u2 + r0*4], wait=1
    load r2, [u4 + r0*4]
    iadd r3, r1, 0, wait=2
    if true, levels=2
again:
    icmp.eq p0, r2, 0
    break p0
    iadd r3, r3, r2
    isub r2, r2, 1
    jump_any again
    pop 2
    store [u6 + r0*4], r3
    stop
