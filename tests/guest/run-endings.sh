#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# However `agxsim run` ends, QEMU ends too.
. tests/lib/machine.sh

# Sets the variables agxsim and qemu to the two process ids.
start() {
    agxsim run "$@" 2>stderr &
    agxsim=$!
    eventually pgrep -P "$agxsim" >pid
    qemu=$(cat pid)
}

expect_status() {
    local status=0
    wait "$agxsim" || status=$?
    expect_equal "$status" "$1"
}

expect_finished_recording() {
    agxsim info --json t.agxtrace | jq -e .complete
}

a_hung_guest_is_exit_4() {
    start --module "$probe_module" --module-args action=hang --record t.agxtrace --timeout 2.5 "$@" \
        -- true >stdout
    expect_status 4
    has_ended "$qemu"
    expect_output 'timed out after 2.5 s'
    expect_finished_recording
}

a_reader_that_never_reads_does_not_stop_the_timeout() {
    mkfifo pipe
    exec 3<>pipe
    start --no-module --timeout 3 -- yes >pipe
    expect_status 4
    has_ended "$qemu"
}

start_spinning() {
    start --no-module "$@" -- sh -c 'echo up; while :; do :; done' >stdout
    eventually grep -q up stdout
}

a_signal_ends_the_run_in_order() {
    start_spinning --record t.agxtrace --kernel-log log
    kill "-$1" "$agxsim"
    expect_status $((128 + $(kill -l "$1")))
    has_ended "$qemu"
    expect_output 'interrupted by signal'
    grep -q 'Booting Linux' log
    expect_finished_recording
}

a_qemu_that_does_not_answer_is_killed() {
    start_spinning
    kill -STOP "$qemu"
    kill -TERM "$agxsim"
    expect_status 143
    has_ended "$qemu"
}

killing_agxsim_kills_qemu() {
    start_spinning
    kill -KILL "$agxsim"
    eventually has_ended "$qemu"
}

a_killed_qemu_is_an_error() {
    start_spinning
    kill -KILL "$qemu"
    expect_status 2
    expect_output 'QEMU died of signal 9'
}

a_reader_that_leaves_ends_the_run() {
    start --no-module -- yes > >(head -n 1 >stdout)
    expect_status 2
    has_ended "$qemu"
    expect_output 'cannot write the output: Broken pipe'
}

a_closed_stdout_is_an_error() {
    start --no-module -- yes >&-
    expect_status 2
    has_ended "$qemu"
    grep -q 'cannot write the output: Bad file descriptor' stderr
}

tap_test a_hung_guest_is_exit_4
tap_test a_hung_guest_is_exit_4 --cpus 1
tap_test a_reader_that_never_reads_does_not_stop_the_timeout
tap_test a_qemu_that_does_not_answer_is_killed
tap_test a_signal_ends_the_run_in_order INT
tap_test a_signal_ends_the_run_in_order TERM
tap_test killing_agxsim_kills_qemu
tap_test a_killed_qemu_is_an_error
tap_test a_reader_that_leaves_ends_the_run
tap_test a_closed_stdout_is_an_error
tap_done
