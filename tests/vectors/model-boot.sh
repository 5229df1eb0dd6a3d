#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Boots the model from the vectors' own bytes, in every revision of the reference driver.
if [[ -d ${VECTORS-}/m4/boot && -d $VECTORS/m4/work ]]; then
    M4_IMAGES=$VECTORS/m4 exec build/tests/unit/boot-images
fi
echo 'ok 1 - boot from m4/boot and m4/work # SKIP no such vectors; set VECTORS'
echo '1..1'
