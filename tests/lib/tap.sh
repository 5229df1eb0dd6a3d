# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# TAP for shell tests. A test is a function; it runs under `set -e` in an empty folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PATH=$root/build/bin:$root/build/tests/tools:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tap_count=0 tap_failures=0

# tap_test FUNCTION [ARGUMENT...]
tap_test() {
    tap_count=$((tap_count + 1))
    local folder=$scratch/$tap_count name=$*
    mkdir "$folder"
    # Not inside `if`, which would switch `set -e` off for the whole test.
    (
        set -eo pipefail
        cd "$folder"
        "$@"
    ) >"$folder.log" 2>&1
    local result=$?
    if ((result == 0)); then
        echo "ok $tap_count - ${name//_/ }"
    else
        echo "not ok $tap_count - ${name//_/ }"
        tail -n 60 "$folder.log" | sed 's/^/# /'
        tap_failures=$((tap_failures + 1))
    fi
}

# tap_skip NAME REASON
tap_skip() {
    tap_count=$((tap_count + 1))
    echo "ok $tap_count - ${1//_/ } # SKIP $2"
}

tap_done() {
    echo "1..$tap_count"
    ((tap_failures == 0))
}

fail() {
    echo "$*"
    exit 1
}

# expect_exit STATUS COMMAND...: leaves the output in the files stdout and stderr.
expect_exit() {
    local expected=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    ((status == expected)) && return
    tail -n 25 stdout stderr
    fail "exit status $status, not $expected: $*"
}

# expect_output REGEX: looks at both streams of the last expect_exit.
expect_output() {
    grep -aqE -- "$1" stdout stderr && return
    tail -n 25 stdout stderr
    fail "no line matches: $1"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}

# expect_printed FILTER VALUE: of the last expect_exit.
expect_printed() {
    expect_equal "$(jq -c "$1" stdout)" "$2"
}

# eventually COMMAND...
eventually() {
    local try
    for ((try = 0; try < 1200; try++)); do
        "$@" && return
        sleep 0.05
    done
    fail "never true: $*"
}

# overwrite FILE OFFSET BYTES: in place. BYTES may have the escapes of printf's %b.
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
