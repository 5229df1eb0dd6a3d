/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes the assembled file CODE a `struct shader` named SYMBOL. */
    .section .rodata
    .balign 4
    .global SYMBOL
SYMBOL:
    .4byte 2f - 1f
1:  .incbin CODE
2:

    .section .note.GNU-stack, "", %progbits
