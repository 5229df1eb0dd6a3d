#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Submits each whole render job of the vectors from the guest, through the module and the firmware
# model, and holds the memory that comes back to the case's expectations.
set -euo pipefail

cases=("${VECTORS-}"/apple9/graphics/job-*.txt)
if [[ ! -e ${cases[0]} ]]; then
    echo 'ok 1 - apple9/graphics/job-*.txt in the guest # SKIP no such vectors; set VECTORS'
    echo '1..1'
    exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/cases"
cp "${cases[@]}" "$scratch/cases"

status=0
# shellcheck disable=SC2016 # The guest's shell expands it.
build/bin/agxsim run --add "$scratch/cases:/cases" --add build/tests/guest/agx-case:/bin/ \
    --out "$scratch/results" -- sh -c 'cd /cases; for c in *; do agx-case "$c" "/out/$c"; done' ||
    status=$?
GUEST_RESULTS=$scratch/results build/tests/vectors/apple9_render
exit $status
