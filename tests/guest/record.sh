#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agx-record and the module's recorder, and what the host can do with their traces.
. tests/lib/machine.sh

compute='agx-selftest compute --seed 5'
cube='agx-demo cube --frames 2 --size 128x128'
traces=$scratch/traces
changed_driver=$root/build/tests/modules/changed.ko

# in_guest SCRIPT [OPTION...]: it must succeed, and what it leaves in /out goes to $traces.
in_guest() {
    expect_exit 0 agxsim run --out "$traces" "${@:2}" -- sh -ec "cd /out; $1"
}

# expect_info TRACE FILTER VALUE
expect_info() {
    expect_equal "$(agxsim info --json "$traces/$1" | jq -c "$2")" "$3"
}

# replays TRACE COMMAND [OPTION...]
replays() {
    expect_exit 0 agxsim run --json --replay "$traces/$1" "${@:3}" -- sh -c "$2"
    expect_json '.jobs_replayed > 0 and .jobs_executed + .jobs_retired + .replay_misses == 0'
}

covers_boot_when_asked() {
    in_guest "agx-record -o boot -- $compute; agx-record -o later -- $cube" \
        --frames "$scratch/frames" --json --module-args record_boot=1
    local jobs
    jobs=$(tail -n 1 stderr | jq .jobs_executed)
    expect_info boot '[.provenance, .firmware_build, .recorder, .serial, .lost_records, .complete]' \
        '["model","mBoot-18000.161.10","driver",true,0,true]'
    expect_info boot '[.covers_boot, .firmware_ready, .jobs.executed]' "[true,true,$((jobs - 2))]"
    expect_info later '[.covers_boot, .firmware_ready, .renders]' '[false,false,2]'
}

the_model_gives_the_recorded_answers() {
    expect_exit 0 agxsim replay --json "$traces/boot"
    expect_equal "$(jq -c '[.score, .agreed > 100]' stdout)" '[100,true]'
}

# Its clients reuse each other's pages, start while others' jobs run, and run short of heap.
a_busy_recording_agrees_and_breaks_no_rule() {
    in_guest 'agx-record -o busy -- agx-selftest vm clients render heap' \
        --module-args 'record_boot=1 heap_max_blocks=33'
    expect_exit 0 agxsim replay --json "$traces/busy"
    expect_equal "$(jq -c '[.score, .reports]' stdout)" '[100,[]]'
}

every_job_gets_an_exact_read_set() {
    local trace
    for trace in boot later; do
        expect_exit 0 agxsim complete --json "$traces/$trace" -o "$trace"
        expect_equal "$(jq -c '[.exact > 0, .coarse, .unusable]' stdout)" '[true,0,0]'
    done
}

answers_a_guest() {
    replays boot "$compute && $cube" --replay "$traces/later" --frames replayed "$@"
    diff -r replayed "$scratch/frames"
}

answers_a_changed_driver() {
    answers_a_guest --module "$changed_driver"
}

other_input_misses() {
    expect_exit 3 agxsim run --replay "$traces/boot" -- agx-selftest compute --seed 6
    expect_output 'job 1 matches no recorded job; nearest is job 1 of boot'
}

is_off_by_default() {
    in_guest "$compute; agx-record -o idle -- true"
    expect_info idle '[.covers_boot, .events]' '[false,0]'
}

# The file's mode is no protection that root cannot loosen by mistake.
only_root_may_record() {
    in_guest 'echo user:x:1000:1000::/tmp:/bin/sh >/tmp/passwd; mkdir -p /etc; cp /tmp/passwd /etc
        chmod 777 /tmp; try() { su user -c "agx-record -o /tmp/t -- true" || echo "status $?"; }
        try; chmod 755 /sys/kernel/debug; chmod 666 /sys/kernel/debug/agx/record; try
        test ! -e /tmp/t; agx-record -o /tmp/t -- true; stat -c "mode %a" /tmp/t'
    expect_equal "$(grep -c 'only root may record' stderr)" 2
    expect_equal "$(xargs <stdout)" 'status 2 status 2 mode 600'
}

lost_records_are_reported() {
    # shellcheck disable=SC2016 # for the guest's shell
    in_guest 'agx-record --buffer 1 -o lossy -- \
        sh -c "kill -STOP \$PPID; agx-selftest compute; kill -CONT \$PPID" || echo "status $?"'
    expect_output '^status 3$'
    expect_output '^ok 1 '
    local lost
    lost=$(sed -n 's/^agx-record: \([1-9][0-9]*\) records were lost.*/\1/p' stderr)
    expect_info lossy .lost_records "$lost"
    expect_exit 0 agxsim info "$traces/lossy"
    expect_output "; $lost records lost"
}

overlap_is_marked() {
    # shellcheck disable=SC2016 # for the guest's shell
    in_guest 'for mode in "" --overlap; do
        agx-record $mode -o stress$mode -- agx-selftest stress --jobs 12 --processes 2; done'
    expect_info stress .serial true
    expect_info stress--overlap .serial false
    expect_exit 0 agxsim complete "$traces/stress" -o completed
    expect_output '^12 jobs are exact'
    expect_exit 0 agxsim complete "$traces/stress--overlap" -o completed
    expect_output 'is unusable: it ran beside another'
}

provenance_comes_from_the_device_tree() {
    # shellcheck disable=SC2016 # for the guest's shell
    in_guest 'tree=/sys/firmware/devicetree/base; cp -r $tree /tmp/tree; mount -o bind /tmp/tree $tree
        printf "apple,j773g\0apple,t8132\0apple,arm-platform\0" >$tree/compatible
        printf "mBoot-1\0" >"$tree$(tr -d "\0" <$tree/aliases/gpu)/apple,firmware-build"
        agx-record -o posing -- true'
    expect_info posing '[.provenance, .firmware_build]' '["hardware","mBoot-1"]'
}

failures_are_told_and_damage_nothing() {
    # shellcheck disable=SC2016 # for the guest's shell
    in_guest 'try() { agx-record "$@" >/dev/null || echo $?; }
        try -o /tmp/a -- false; try -o /tmp/b -- no-such-program; try -o /nowhere/t -- true
        try -o /tmp/c -- agx-record -o /tmp/d -- true; try -o /tmp/e; try --buffer 0 -o /tmp/f true
        mkdir /tmp/full; mount -t tmpfs -o size=32k full /tmp/full; echo earlier >/tmp/full/t
        try -o /tmp/full/t -- agx-selftest compute; cat /tmp/full/t'
    expect_equal "$(xargs <stdout)" '1 1 2 1 2 2 2 earlier'
    expect_output 'cannot run no-such-program'
    expect_output '/nowhere/t: cannot create it'
    expect_output 'another program is recording'
    expect_output 'No space left on device'
}

a_killed_recorder_leaves_a_trace_and_a_working_gpu() {
    # shellcheck disable=SC2016 # for the guest's shell
    in_guest 'agx-record -o killed -- sh -c "agx-selftest compute; sleep 1; kill -9 \$PPID" || true
        agx-selftest compute; agx-record -o /tmp/again -- true'
    expect_info killed '[.complete, .jobs.executed > 0]' '[false,true]'
}

records_a_hang() {
    expect_exit 1 agxsim run --out "$traces" --module-args record_boot=1 --fault hang@job=2 -- \
        agx-record -o /out/hang -- agx-selftest compute
    expect_info hang '[.jobs.executed, .jobs.unfinished]' '[1,1]'
}

is_clean_under_the_sanitizers() {
    in_guest 'agx-record -o /tmp/t -- agx-selftest stress --jobs 2 --processes 1; rmmod agx' \
        --sanitize --module-args record_boot=1
}

tap_test covers_boot_when_asked
tap_test the_model_gives_the_recorded_answers
tap_test a_busy_recording_agrees_and_breaks_no_rule
tap_test every_job_gets_an_exact_read_set
tap_test answers_a_guest
tap_test answers_a_changed_driver
tap_test other_input_misses
tap_test is_off_by_default
tap_test only_root_may_record
tap_test lost_records_are_reported
tap_test overlap_is_marked
tap_test provenance_comes_from_the_device_tree
tap_test failures_are_told_and_damage_nothing
tap_test a_killed_recorder_leaves_a_trace_and_a_working_gpu
tap_test records_a_hang
tap_test is_clean_under_the_sanitizers
tap_done
