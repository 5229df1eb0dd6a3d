#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim replay --target, at a stand-in whose heap and reserved regions are not the recording's.
. tests/lib/tap.sh

compute=$root/traces/compute.agxtrace
machine=(--chip m4)

# on_target STATUS TRACE [OPTION...]. The stand-in's own rules must find nothing.
on_target() {
    local status=$1
    shift
    expect_exit $((status != 0)) serve_replay "$@"
    ((status == 0)) || expect_output "agxsim exited with status $status"
}

serve_replay() {
    agxsim serve "${machine[@]}" --pty pty --memory 4G --heap 0x10040000000 \
        --board firmware=0x10002000000,0x260000 -- agxsim replay --target m1n1:pty "$@"
}

expect_jobs() {
    expect_printed '[.jobs_same, .jobs_differ, .jobs_not_compared, .jobs_unfinished]' "$1"
}

# reproduces TRACE JOBS
reproduces() {
    on_target 0 "$1" --json --record back.agxtrace
    expect_jobs "[$2,0,0,0]"
    expect_output "0 replayed, $2 executed"
    expect_printed '[.provenance, .bytes_compared > 0]' '["model",true]'
    expect_equal "$(agxsim info --json back.agxtrace | jq -c '[.provenance, .jobs.executed]')" \
        "[\"model\",$2]"
    expect_exit 0 agxsim replay back.agxtrace
}

reproduces_compute_jobs_from_qemu() {
    reproduces "$compute" 12
}

reproduces_renders_from_qemu() {
    reproduces "$root/traces/cube.agxtrace" 60
}

reproduces_an_extract() {
    agxsim extract --job 3 "$compute" -o one.agxtrace
    reproduces one.agxtrace 1
}

reproduces_an_a18_pro() {
    machine=(--chip a18pro)
    record-jobs a18pro a18.agxtrace "$root"/examples/{vector-add,triangle}.job
    reproduces a18.agxtrace 2
}

# The shader heap starts with zeros, and has its first kernel at 0x400.
code_is_supplied_only_where_there_are_zeros() {
    agxsim extract --job 1 "$compute" -o one.agxtrace
    echo stop >stop.s
    machine+=(--supply 0x10000000000=stop.s --supply 0x10000000400=stop.s)
    on_target 0 one.agxtrace
    expect_output 'proxy-supplied: context [0-9]+ has only zeros at 0x10000000000, .* stop.s'
    expect_equal "$(grep -c '^agxsim serve: .*proxy-supplied' stderr)" 1
}

# time_with_seed SEED
time_with_seed() {
    machine=(--chip a18pro --json --seed "$1")
    on_target 0 a18.agxtrace
    tail -n 1 stderr | jq -e .virtual_ns
}

the_seed_decides_the_timing() {
    record-jobs a18pro a18.agxtrace "$root"/examples/triangle.job
    local first other
    first=$(time_with_seed 7)
    expect_equal "$(time_with_seed 7)" "$first"
    other=$(time_with_seed 8)
    ((other != first))
}

boots_from_a_snapshot() {
    agxsim export --format m1n1-snapshot "$compute" -o snapshot
    agxsim import snapshot -o snapshot.agxtrace
    on_target 0 snapshot.agxtrace
    expect_output 'the firmware booted'
}

names_an_output_that_differs_and_records_what_came_back() {
    trace-edit "$compute" flipped.agxtrace --job 3 --flip 4
    on_target 1 flipped.agxtrace --record back.agxtrace --json
    expect_jobs '[11,1,0,0]'
    expect_printed '.differences[0] | [.job, .bytes, (.recorded - .returned | fabs)]' \
        '[3,1,4]'
    expect_exit 0 agxsim replay back.agxtrace
}

# stops_at FAULT MESSAGE
stops_at() {
    machine+=(--fault "$1")
    on_target 1 "$compute"
    expect_output "^stopped +$2"
    expect_output '^jobs +2 same, 0 differ, 0 not compared, 10 unfinished'
}

refuses_another_chip_or_firmware() {
    echo precious >kept
    machine=(--chip a18pro)
    on_target 2 "$compute" --record kept
    expect_output 'its chip is T8140 \(a18pro\), and .* is of T8132 \(m4\)'
    machine=(--chip m4 --board firmware-build=mBoot-1.2)
    on_target 2 "$compute" --record kept
    expect_output 'its firmware build is mBoot-1.2, and that of .* is mBoot-18000.161.10'
    expect_output 'requests: 4$'
    expect_equal "$(cat kept)" precious
}

refuses_what_is_no_target() {
    echo precious >file
    expect_exit 2 agxsim replay "$compute" --target m1n1:file
    expect_output 'm1n1:file: it is not a terminal'
    expect_equal "$(cat file)" precious
    expect_exit 2 agxsim replay "$compute" --target m1n1:missing
    expect_output 'No such file'
    expect_exit 2 agxsim replay "$compute" --target file
    expect_output 'is not m1n1:DEVICE'
}

tap_test reproduces_compute_jobs_from_qemu
tap_test reproduces_renders_from_qemu
tap_test reproduces_an_extract
tap_test reproduces_an_a18_pro
tap_test code_is_supplied_only_where_there_are_zeros
tap_test the_seed_decides_the_timing
tap_test boots_from_a_snapshot
tap_test names_an_output_that_differs_and_records_what_came_back
tap_test stops_at crash@job=3 'the firmware crashed'
tap_test stops_at hang@job=3 'the firmware fell behind'
tap_test refuses_another_chip_or_firmware
tap_test refuses_what_is_no_target
tap_done
