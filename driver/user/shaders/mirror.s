# SPDX-License-Identifier: GPL-2.0-or-later
#
# out[threads - 1 - i] = in[i], where the thread count comes from the launch's group count.

    getsr r0, thread_x
    getsr r1, group_size_x
    load r2, [u0]
    load r3, [u2 + r0*4], wait=1
    imad r4, r2, r1, 0, wait=2
    isub r5, r4, r0
    isub r6, r5, 1
    store [u4 + r6*4], r3
    stop
