# SPDX-License-Identifier: GPL-2.0-or-later
#
# out[x * height + y] = in[y * width + x]. The resources are in, {width, height} and out.

    getsr r0, thread_x
    getsr r1, thread_y
    load r2..r3, [u4]
    imad r4, r1, r2, r0, wait={1,2}
    imad r5, r0, r3, r1
    load r6, [u2 + r4*4]
    store [u6 + r5*4], r6, wait=2
    stop
