#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# IGT's driver-neutral tests, from the folder $IGT_TESTS. See docs/clients.md.
. tests/lib/tap.sh

# gives_the_expected_results PROGRAM SUBTEST=RESULT...
gives_the_expected_results() {
    local status=0 libraries=()
    [[ -x $igt/$1 ]] || fail "IGT_TESTS: $igt has no program $1"
    [[ ! -d $igt/lib ]] || libraries=(--add "$igt/lib:/lib")
    (($# == 1)) || status=1
    expect_exit $status agxsim run --memory 1G --add "$igt/$1:/usr/bin/" "${libraries[@]}" -- "$1"

    # A program without subtests prints its result alone.
    sed -nE 's/^(Subtest (\S+): )?([A-Z]+) \([0-9.]+s\)$/\2=\3/p' stdout >results
    [[ -s results ]] || fail "$1 printed no result"
    expect_equal "$(grep -v '=SUCCESS$' results | xargs)" "${*:2}"
    echo "# $1: $(grep -c '=SUCCESS$' results) of $(wc -l <results) succeeded" >&3
}

igt=${IGT_TESTS:+$(realpath -m "${IGT_TESTS/#\~\//$HOME/}")}
mapfile -t programs < <(grep '^[a-z]' tests/clients/igt-expected.txt)
for line in "${programs[@]}"; do
    read -ra words <<<"$line"
    if [[ -n $igt ]]; then
        tap_test gives_the_expected_results "${words[@]}" 3>&1
    else
        tap_skip "${words[0]}" 'needs IGT_TESTS=FOLDER'
    fi
done
tap_done
