#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# `agxsim campaign` and the audit: the driver survives, and what does not is reported.
. tests/lib/machine.sh

expect_result() {
    jq -e "$1" stdout >/dev/null || fail "not $1: $(head -c 3000 stdout)"
}

the_driver_survives_a_short_campaign() {
    expect_exit 0 agxsim campaign -j2 --runs 40 --memory 512M --json --junit report.xml -- agx-selftest compute heap
    expect_result '.planned == 40 and .failed == 0 and .survived >= 32'
    expect_equal "$(xmllint --xpath 'count(//testcase[not(failure or error)])' report.xml)" 40
    test ! -e campaign-failures
}

a_jammed_mailbox_fails_the_probe_without_a_warning() {
    expect_exit 1 agxsim run --audit --fault mailbox-jam@boot=host-power -- true
    expect_output 'device lost: the firmware does not read its mailbox'
}

heap_growth_leaves_the_system_some_memory() {
    # shellcheck disable=SC2016 # The guest's shell expands it.
    expect_exit 0 agxsim run --memory 256M --fault control-ring-full@job=1 -- sh -c '
        agx-demo cube --frames 1 --size 64x64 >/dev/null &
        sleep 1; awk "/^MemAvailable/ { print \$2 }" /proc/meminfo; wait $!'
    (($(<stdout) > 24 * 1024)) || fail "$(<stdout) KiB were left"
}

shards_share_one_plan() {
    local campaign=(agxsim campaign --list --seeds 2 --seed 5)
    "${campaign[@]}" -- agx-selftest compute >whole
    for shard in 1 2; do
        "${campaign[@]}" --shard "$shard/2" -- agx-selftest compute
    done >shares
    expect_equal "$(sort shares)" "$(sort -u whole)"
    expect_equal "$(grep -o 'seed [0-9]*' whole | sort -u | xargs)" 'seed 5 seed 6'
    expect_equal "$(grep -o '@[a-z]*' whole | sort -u | xargs)" '@after @boot @job @probability @time'
    expect_exit 1 grep -e soft-fault -e heap-growth whole
}

a_failure_is_kept_and_its_command_repeats_it() {
    expect_exit 3 agxsim campaign --kind Soft-Fault,hang --trigger job=2 --keep 'kept & <safe>' \
        --junit report.xml -- sh -c 'agx-selftest compute # "a'\''b"'
    expect_output '^ok 2 - hang@job=2, seed 1$'
    expect_output '^not ok 3 - soft-fault@job=2, seed 1$'
    expect_output 'runs: 2 survived, 1 failed'
    [[ $(xmllint --xpath 'string(//failure)' report.xml) == *'wrong result: output'*'kept & <safe>'* ]]
    grep -q '^not ok 2 - compute' "$(sed -n 's/^ *log: //p' stdout)"
    agxsim info --json "$(sed -n 's/^ *trace: //p' stdout)" | jq -e .complete
    expect_exit 3 bash -c "$(sed -n 's/^ *repeat: //p' stdout)"
    expect_output 'the audit failed: wrong result'
}

a_fault_that_never_fires_is_skipped() {
    expect_exit 0 agxsim campaign --kind hang --trigger job=1 -- false
    expect_output '^ok 2 - hang@job=1, seed 1 # SKIP the fault never fired'
}

a_command_that_cannot_start_is_bad_input() {
    expect_exit 2 agxsim campaign -- absent
    expect_output 'cannot run absent in the guest'
}

a_driver_that_fails_with_no_fault_ends_it() {
    expect_exit 3 agxsim campaign --module "$probe_module" --module-args action=warn --json -- true
    expect_result '.planned == 1 and (.runs[0].reason | startswith("the kernel reported: WARNING"))'
}

# a_driver_that_does_not_unload_fails_the_audit ACTION
a_driver_that_does_not_unload_fails_the_audit() {
    expect_exit 3 probe "$1" --audit -- true
    expect_output 'the audit failed: the driver does not unload'
}

a_signal_leaves_results_and_no_guest() {
    agxsim campaign --junit report.xml -- agx-selftest compute >stdout 2>stderr &
    local runner=$! status=0 child
    eventually grep -q '^ok 2' stdout
    pgrep -P "$runner" >children || true
    kill -TERM "$runner"
    wait "$runner" || status=$?
    expect_equal "$status" 143
    while read -r child; do
        has_ended "$child"
    done <children
    grep -q '<error message="interrupted by signal 15' report.xml
}

a_timeout_says_what_each_job_waits_for() {
    expect_exit 4 agxsim run --realtime --timeout 8 --fault hang@job=2 --json -- \
        sh -c 'agx-selftest compute; sleep 100'
    expect_output '^job 2 is unfinished'
    expect_json '.waits[0] | .job == 2 and (.cause | contains("hang"))'
}

tap_test the_driver_survives_a_short_campaign
tap_test a_jammed_mailbox_fails_the_probe_without_a_warning
tap_test heap_growth_leaves_the_system_some_memory
tap_test shards_share_one_plan
tap_test a_failure_is_kept_and_its_command_repeats_it
tap_test a_fault_that_never_fires_is_skipped
tap_test a_command_that_cannot_start_is_bad_input
tap_test a_driver_that_fails_with_no_fault_ends_it
tap_test a_driver_that_does_not_unload_fails_the_audit stay
tap_test a_driver_that_does_not_unload_fails_the_audit no-exit
tap_test a_signal_leaves_results_and_no_guest
tap_test a_timeout_says_what_each_job_waits_for
tap_done
