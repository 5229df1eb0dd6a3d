# SPDX-License-Identifier: GPL-2.0-or-later
#
# A background program that clears. Buffer 0 is a struct tile_constants.

    tile.open 0x600
    tile.open 0x80c
    load r0..r1, [u4]
    load r2, [r0], wait=2
    wait 2
    tile.store 0, r2
    tile.close 0x20c
    stop
