# SPDX-License-Identifier: GPL-2.0-or-later
#
# out[i] = (a[i] * 33 + b[i]) ^ (a[i] >> 7)

    getsr r0, thread_x
    load r1, [u2 + r0*4], wait=1
    load r2, [u4 + r0*4]
    imad r4, r1, 33, r2, wait=2
    shr r5, r1, 7
    xor r3, r4, r5
    store [u6 + r0*4], r3
    stop
