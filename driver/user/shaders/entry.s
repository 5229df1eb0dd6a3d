# SPDX-License-Identifier: GPL-2.0-or-later
#
# The block that Mesa puts in the first 8 MiB of the shader heap for each kernel. A launch program
# names the stub, and the kernel follows the block.

    .word kernel                    # the block's size
    .org 0x80
    jump_any kernel
    stop
    .org 0xc0
kernel:
