# SPDX-License-Identifier: GPL-2.0-or-later
#
# out[i] = a[i] + b[i], on integers

    getsr r0, thread_x
    load r1, [u2 + r0*4], wait=1
    load r2, [u4 + r0*4]
    iadd r3, r1, r2, wait=2
    store [u6 + r0*4], r3
    stop
