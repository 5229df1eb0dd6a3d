# SPDX-License-Identifier: GPL-2.0-or-later
#
# What a launch program sets aside for one RGBA8 attachment, at 1, 2 and 4 samples.

    setup.tile 8
    setup.tile.2x 8
    setup.tile.4x 8
