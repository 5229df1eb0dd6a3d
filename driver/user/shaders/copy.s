# SPDX-License-Identifier: GPL-2.0-or-later
#
# Copies 16 bytes a thread from the first resource to the second.

    getsr r0, thread_x
    load r4..r7, [u2 + r0*16], wait=1
    store [u4 + r0*16], r4..r7, wait=2
    stop
