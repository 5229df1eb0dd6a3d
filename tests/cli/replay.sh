#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim replay and agxsim check, on recordings of both chips.
. tests/lib/traces.sh

stray_job=$root/tests/data/stray-launch.job

scores_a_recording() {
    record_examples "$1" trace
    expect_agreement trace 3
    expect_exit 0 agxsim replay trace
    tail -n 1 stdout | grep -E '^score +100.00%: ([0-9]+) of \1 answers agree with a model trace$'
}

plays_each_stored_trace() {
    expect_exit 0 agxsim replay "$root/$1" "${@:2}"
    expect_output '^score +100.00%'
}

names_a_wrong_output() {
    record_examples "$1" trace
    trace-edit trace edited --job 3 --flip 0x40
    expect_exit 1 agxsim replay edited
    expect_output '^differs: event [0-9]+: job 3: the output byte at 0x[0-9a-f]+ is recorded as 0x.., model 0x..; 1 in all differ'
    expect_output '^job-outputs +2 of 3 agree'
    expect_exit 1 agxsim replay --json edited
    expect_printed '[.status, .score < 100, (.differences[] | .class, .job)]' '[1,true,"job-outputs",3]'
}

names_a_wrong_register() {
    record_examples m4 trace
    trace-edit trace edited --register 0x300d04000 --value 7
    expect_exit 1 agxsim replay edited
    expect_output 'register 0x300d04000: recorded 0x7, model 0x[0-9a-f]+$'
}

shows_timing_and_does_not_score_it() {
    record_examples m4 trace
    trace-edit trace edited --job 1 --duration 5000000
    expect_agreement edited 3
    expect_printed '.timing.recorded_job_ns - .timing.model_job_ns > 4900000' true
}

records_the_answers_that_come_back() {
    record_examples "$1" trace
    trace-edit trace edited --job 1 --flip 1
    expect_exit 1 agxsim replay edited --record answered
    expect_agreement answered 3
}

answers_jobs_from_another_recording() {
    record_examples m4 trace
    trace-edit trace edited --job 3 --flip 1
    expect_exit 0 agxsim replay edited --replay edited
    expect_exit 1 agxsim replay trace --replay edited
}

repeats_a_fault() {
    record_examples m4 trace --fault "$1"
    trace-events trace | grep -c '^11 ' >fired
    agxsim replay --json trace --record again >stdout || (($? == 3))
    expect_printed '[.differed, .score]' '[0,100]'
    expect_equal "$(trace-events again | grep -c '^11 ')" "$(<fired)"
}

plays_a_file_that_was_cut_short() {
    record_examples m4 trace
    head -c "$(($(stat -c %s trace) * 9 / 10))" trace >short
    expect_exit 0 agxsim replay short
    expect_output 'short was cut short; it was played up to its last whole chunk'
}

check_passes_a_clean_trace_and_says_what_it_could_not_check() {
    record_examples "$1" trace
    expect_exit 0 agxsim check trace
    expect_output '^0 findings; [1-9][0-9]* rules checked, [1-9][0-9]* not checked$'
    expect_output '^not checked: tlb-stale-translation: '
    expect_exit 0 agxsim check --json trace
    expect_printed '[.findings, any(.not_checked[]; . == "table-not-cleaned")]' '[0,true]'
}

check_finds_a_broken_rule() {
    record_examples "$1" trace "$stray_job"
    expect_exit 3 agxsim check trace
    expect_output '^finding: gpu-fault: '
    expect_exit 3 agxsim check --json trace
    expect_printed '[.status, (.reports[] | select(.name == "gpu-fault") | .severity, .job)]' \
        '[3,"finding",4]'
    expect_exit 3 agxsim check trace --fatal gpu-fault
    expect_output '^1 finding, up to a fatal one;'
    expect_exit 0 agxsim check trace --silence gpu-fault --silence firmware-crash
    expect_exit 3 agxsim replay trace
}

refuses_bad_input() {
    record_examples m4 trace
    overwrite trace 2000 damage
    expect_exit 2 agxsim "$1" trace
    expect_output "^agxsim $1: trace: corrupt: "
    expect_exit 2 agxsim "$1" missing
    expect_exit 2 agxsim "$1"
    expect_exit 2 agxsim "$1" "$root/traces/compute.agxtrace" --silence no-such-rule
}

for chip in m4 a18pro; do
    tap_test scores_a_recording "$chip"
    tap_test names_a_wrong_output "$chip"
    tap_test records_the_answers_that_come_back "$chip"
    tap_test check_passes_a_clean_trace_and_says_what_it_could_not_check "$chip"
    tap_test check_finds_a_broken_rule "$chip"
done
for trace in traces/*.agxtrace tests/data/format-1-render.agxtrace; do
    tap_test plays_each_stored_trace "$trace"
done
# Its driver left out whatever the model did not read.
tap_test plays_each_stored_trace tests/data/format-1.agxtrace --silence all
tap_test names_a_wrong_register
tap_test shows_timing_and_does_not_score_it
tap_test answers_jobs_from_another_recording
for fault in hang crash mmu-fault soft-fault lost-wakeup late-host-stamp garbage-event; do
    tap_test repeats_a_fault "$fault@job=3"
done
tap_test repeats_a_fault partial-render@job=2
tap_test repeats_a_fault spurious-wakeup@probability=0.9
tap_test plays_a_file_that_was_cut_short
tap_test refuses_bad_input replay
tap_test refuses_bad_input check
tap_done
