#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Recording in the guest, and answering the guest from the file.
. tests/lib/tap.sh

compute=(agx-selftest compute --seed 5)
recording=$scratch/compute.agxtrace
changed_driver=$root/build/tests/modules/changed.ko

# summary JQ_FILTER: of the last expect_exit of `agxsim run --json`.
summary() {
    tail -n 1 stderr | jq -c "$1"
}

expect_all_replayed() {
    expect_equal "$(summary '[.jobs_replayed > 0, .jobs_executed, .jobs_retired, .replay_misses]')" \
        '[true,0,0,0]'
}

records_and_replays() {
    expect_exit 0 agxsim run --json --record "$recording" -- "${compute[@]}"
    local jobs
    jobs=$(summary .jobs_executed)
    mv stdout recorded
    expect_exit 0 agxsim run --json --replay "$recording" -- "${compute[@]}"
    expect_all_replayed
    expect_equal "$(summary .jobs_replayed)" "$jobs"
    cmp stdout recorded
    expect_equal "$(agxsim info --json "$recording" | jq -c '[.provenance, .jobs.executed]')" \
        "[\"model\",$jobs]"
}

other_input_misses() {
    expect_exit 3 agxsim run --replay "$recording" -- agx-selftest compute --seed 6
    expect_output 'job 1 matches no recorded job; nearest is job 1 of compute.agxtrace; first difference: the input byte at 0x[0-9a-f]+ is 0x.., recorded 0x..'
}

a_miss_can_be_executed() {
    expect_exit 0 agxsim run --json --replay "$recording" --on-miss execute -- \
        agx-selftest compute --seed 6
    expect_equal "$(summary '.jobs_executed > 0 and .jobs_executed == .replay_misses')" true
}

a_retired_miss_has_no_result() {
    expect_exit 1 agxsim run --json --replay "$recording" --on-miss retire -- \
        agx-selftest compute --seed 6
    expect_equal "$(summary '[.jobs_retired > 0, .jobs_executed]')" '[true,0]'
}

the_guest_sees_a_changed_output_byte() {
    trace-edit "$recording" edited --job 1 --flip 0x40
    expect_exit 1 agxsim run --replay edited -- "${compute[@]}"
    expect_equal "$(grep -c '^not ok' stdout)" 1
    expect_output '^not ok 1 '
}

the_guest_sees_a_changed_duration() {
    trace-edit "$recording" edited --job 1 --duration 7654321
    expect_exit 0 agxsim run --replay edited -- "${compute[@]}"
    expect_output '^# duration: 76543[0-9][0-9] ns'
}

the_guest_sees_a_changed_identity_register() {
    trace-edit "$recording" edited --register 0x300d04000 --value 0x0a021000
    expect_exit 0 agxsim run --replay edited -- agx-selftest params
    expect_output '^# gpu_revision: 0x10$'
}

the_guest_sees_a_write_that_the_model_knows_nothing_of() {
    local recovery_generation=$((0x4fa0))
    local peek="od -An -tx8 -j $recovery_generation -N 8 /sys/kernel/debug/dri/0/firmware/status-b"
    trace-edit "$recording" edited --write status-b --offset $recovery_generation \
        --value 0x1122334455667788
    expect_exit 0 agxsim run --replay "$recording" -- sh -c "$peek"
    expect_equal "$(xargs <stdout)" 0000000000000000
    expect_exit 0 agxsim run --replay edited --module "$changed_driver" -- sh -c "$peek"
    expect_equal "$(xargs <stdout)" 1122334455667788
}

# events TRACE KIND WORD: that word of each event of that kind.
events() {
    trace-events "$1" | awk -v kind="$2" -v column=$(($3 + 2)) '$1 == kind { print $column }'
}

# differ KIND WORD
differ() {
    [[ $(events "$recording" "$1" "$2") != "$(events changed "$1" "$2")" ]] ||
        fail "word $2 of the events of kind $1 is the same for both drivers"
}

a_changed_driver_is_still_answered() {
    expect_exit 0 agxsim run --json --replay "$recording" --record changed \
        --module "$changed_driver" -- "${compute[@]}"
    expect_all_replayed

    local job_begin=32 job_output=34
    differ $job_begin 1  # context slots
    differ $job_begin 2  # firmware addresses of Works
    differ $job_output 2 # physical pages
    (($(summary .doorbells) != $(agxsim info --json "$recording" | jq .doorbells)))
}

two_clients_in_another_order_are_still_answered() {
    expect_exit 0 agxsim run --record forward -- agx-selftest clients --order forward
    expect_exit 0 agxsim run --json --replay forward --record reverse --module "$changed_driver" -- \
        agx-selftest clients --order reverse
    expect_all_replayed

    local job_input=33 hash=4
    [[ $(events forward $job_input $hash) != "$(events reverse $job_input $hash)" ]]
    expect_equal "$(events forward $job_input $hash | sort -u)" \
        "$(events reverse $job_input $hash | sort -u)"
}

the_same_command_and_seed_give_the_same_trace() {
    expect_exit 0 agxsim run --record again -- "${compute[@]}"
    cmp again "$recording"
    expect_exit 0 agxsim run --seed 2 --record other -- "${compute[@]}"
    ! cmp -s <(tail -c +200 other) <(tail -c +200 "$recording") || fail 'the seed changes nothing'
}

a_bad_trace_is_refused_with_its_cause() {
    : >empty
    echo 'not a trace at all' >foreign
    cp "$recording" corrupt
    printf 'damage' | dd of=corrupt bs=1 seek=2000 conv=notrunc status=none
    cp "$recording" newer
    printf '\2' | dd of=newer bs=1 seek=8 conv=notrunc status=none

    local cause
    for cause in 'missing: .*No such file' 'empty: .*is empty' 'foreign: not a trace' \
        'corrupt: corrupt: ' 'newer: .*is newer than'; do
        expect_exit 2 agxsim run --replay "${cause%%:*}" -- true
        expect_output "$cause"
    done
}

a_killed_recording_opens_and_replays() {
    mkfifo output
    agxsim run --realtime --record killed -- sh -c "${compute[*]}; sleep 1; echo asleep; sleep 999" \
        >output &
    local pid=$!
    grep -q asleep output
    kill -9 $pid
    wait $pid || true

    expect_exit 0 agxsim info killed
    expect_output 'cut short'
    expect_exit 0 agxsim run --json --replay killed -- "${compute[@]}"
    expect_all_replayed
}

a_job_that_takes_too_long_ends_by_the_watchdog() {
    trace-edit "$recording" edited --job 1 --duration 1000000000000
    expect_exit 1 agxsim run --json --replay edited -- "${compute[@]}"
    expect_equal "$(summary .jobs_unfinished)" 1
}

tap_test records_and_replays
tap_test other_input_misses
tap_test a_miss_can_be_executed
tap_test a_retired_miss_has_no_result
tap_test the_guest_sees_a_changed_output_byte
tap_test the_guest_sees_a_changed_duration
tap_test the_guest_sees_a_changed_identity_register
tap_test the_guest_sees_a_write_that_the_model_knows_nothing_of
tap_test a_changed_driver_is_still_answered
tap_test two_clients_in_another_order_are_still_answered
tap_test the_same_command_and_seed_give_the_same_trace
tap_test a_bad_trace_is_refused_with_its_cause
tap_test a_killed_recording_opens_and_replays
tap_test a_job_that_takes_too_long_ends_by_the_watchdog
tap_done
