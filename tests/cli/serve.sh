#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim serve: its terminal, its command and its options. tests/unit/proxy.c has the protocol.
. tests/lib/tap.sh
. tests/lib/proxy-frames.sh

ram=0x10000000000

start_server() {
    agxsim serve --chip a18pro --pty pty "$@" 2>log &
    server=$!
    trap 'kill $server' EXIT
    await_log 'ready: M1N1DEVICE=pty'
}

await_log() {
    (eventually grep -qs -- "$1" log) || fail "$(<log)"
}

# stop_server SIGNAL STATUS
stop_server() {
    local status=0
    trap - EXIT
    kill "-$1" "$server"
    wait "$server" || status=$?
    expect_equal $status "$2"
}

# operate OPCODE ARGUMENT...: prints the result. The terminal is open as 3.
operate() {
    sealed_request 1 "$@" >&3
    timeout --foreground 60 head -c 36 <&3 | od -An -tx8 -j24 -N8 | tr -d ' '
}

each_connection_gets_a_cold_machine() {
    start_server
    for _ in 1 2 3; do
        exec 3<>pty
        expect_equal "$(operate 0x104 $ram)" 0000000000000000
        expect_equal "$(operate 0x114 $ram 0x0a0d0311131a047f)" 0a0d0311131a047f
        exec 3>&-
    done
    stop_server TERM 0
    await_log 'connections: 3; requests: 6'
    [[ ! -L pty ]]
}

outlives_a_hangup_under_nohup() {
    trap '' HUP
    start_server
    kill -HUP "$server"
    exec 3<>pty
    expect_equal "$(operate 0x104 $ram)" 0000000000000000
    exec 3>&-
    stop_server TERM 0
}

a_client_may_vanish_within_a_transfer() {
    start_server
    exec 3<>pty
    operate 0
    { sealed_request 3 $ram 100000 && printf abcdefgh; } >&3
    exec 3>&-
    await_log 'the client left 8 bytes into a write of 100000'

    exec 3<>pty
    sealed_request 2 $ram $((1 << 24)) >&3
    head -c 1000 <&3 >start
    exec 3>&-

    exec 3<>pty
    expect_equal "$(operate 0x013)" 0000000000008140
    stop_server HUP 0
}

a_new_client_cuts_off_one_that_does_not_read() {
    start_server
    exec 4<>pty
    sealed_request 2 $ram $((1 << 24)) >&4
    head -c 36 <&4 >reply
    exec 3<>pty
    expect_equal "$(operate 0x013)" 0000000000008140
    stop_server TERM 0
}

a_refused_request_is_a_finding() {
    start_server
    exec 3<>pty
    sealed_request 2 $ram $((1 << 40)) >&3
    await_log 'finding: proxy-refused: a transfer of 0x10000000000 bytes is over the limit'
    stop_server TERM 3
}

# rules_apply STATUS [OPTION...]
rules_apply() {
    start_server "${@:2}"
    exec 3<>pty
    sealed_request 1 0x105 0x482600044 >&3
    timeout --foreground 60 head -c 36 <&3 >reply
    stop_server TERM "$1"
    expect_equal "$(grep -c 'finding: unpowered-access: ' log)" $(($1 != 0))
}

replaces_only_a_link_that_an_ended_server_left() {
    echo precious >file
    expect_exit 2 agxsim serve --chip m4 --pty file -- true
    expect_output 'file exists, and is not a link to a pseudo-terminal'
    expect_equal "$(cat file)" precious

    start_server
    expect_exit 2 agxsim serve --chip m4 --pty pty -- true
    expect_output 'is another server running'
    stop_server KILL 137
    [[ -L pty ]]
    expect_exit 0 agxsim serve --chip m4 --pty pty -- true
}

ends_with_its_command() {
    expect_exit 0 agxsim serve --chip A18PRO --pty 'a b' --json -- printenv M1N1DEVICE
    expect_equal "$(cat stdout)" "$PWD/a b"
    expect_equal "$(jq -c '[.status, .connections]' stderr)" '[0,0]'
    expect_exit 1 agxsim serve --chip m4 --pty pty -- false
    expect_output 'false exited with status 1'
}

# refuses MESSAGE OPTION...
refuses() {
    expect_exit 2 agxsim serve --pty pty "${@:2}" -- true
    expect_output "$1"
    [[ ! -L pty ]]
}

names_what_is_wrong_with_an_option() {
    refuses 'chip and --pty are needed'
    refuses "'m5'" --chip m5
    refuses 'the heap must start on a page' --chip m4 --heap 0x10010000001
    refuses 'overlap region firmware' --chip m4 --heap 0x10001200000
    refuses 'regions .* overlap' --chip m4 --board handoff=0x103fffb8000
    refuses "'colour' is not ttbs" --chip m4 --board colour=red
    refuses 'missing.agxtrace' --chip m4 --replay missing.agxtrace
    refuses 'recorded on an m4' --chip a18pro --replay "$root/traces/compute.agxtrace"
    refuses 'nonsense' --chip m4 --fault nonsense@job=1
    echo 'frobnicate r0' >bad.s
    refuses 'bad.s:1' --chip a18pro --supply 0x10000=bad.s
}

tap_test each_connection_gets_a_cold_machine
tap_test outlives_a_hangup_under_nohup
tap_test a_client_may_vanish_within_a_transfer
tap_test a_new_client_cuts_off_one_that_does_not_read
tap_test a_refused_request_is_a_finding
tap_test rules_apply 3
tap_test rules_apply 0 --silence unpowered-access
tap_test replaces_only_a_link_that_an_ended_server_left
tap_test ends_with_its_command
tap_test names_what_is_wrong_with_an_option
tap_done
