# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# For tests of the machine and of `agxsim run`, which need no real driver.

. tests/lib/tap.sh

probe_module=$root/build/tests/probe/agx_probe.ko

bare() {
    agxsim run --no-module "$@"
}

# probe ACTION OPTION...
probe() {
    agxsim run --module "$probe_module" --module-args "action=$1" "${@:2}"
}

# expect_json FILTER: about the last line of stderr.
expect_json() {
    tail -n 1 stderr | jq -e "$1" >/dev/null || fail "not $1: $(tail -n 1 stderr)"
}

has_ended() {
    [[ $(ps -o state= -p "$1") != [^Z] ]]
}
