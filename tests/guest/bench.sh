#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agx-bench, the model's timing as a guest sees it, and the summary's costs. All is in virtual time.
. tests/lib/machine.sh

# expect_measure NAME FILTER
expect_measure() {
    jq -e --arg name "$1" ".results[] | select(.name == \$name) | $2" stdout >/dev/null ||
        fail "$1 is not $2: $(cat stdout)"
}

shows_the_published_timing() {
    expect_exit 0 agxsim run -- agx-bench --json --samples 4
    expect_equal "$(jq -c '[.results[] | .samples == 4 and 0 < .min and .min <= .p50 and
        .p50 <= .p90 and .p90 <= .p99 and .p99 <= .max] | [length, all]' stdout)" '[8,true]'
    expect_measure render-to-compute '.p50 >= 47 and .p50 < 48'
    expect_measure empty-job-rate '1e6 / .p50 | . > 12.9 and . < 14'
    expect_measure submit-latency '.min > 13'
}

a_replay_has_the_recorded_timing() {
    local bench=(agx-bench --json --samples 1 submit-latency)
    expect_exit 0 agxsim run --record recorded -- "${bench[@]}"
    trace-edit recorded slow --job 2 --duration 5000000
    expect_exit 0 agxsim run --replay slow -- "${bench[@]}"
    expect_measure submit-latency '.p50 > 5000 and .p50 < 5100'
}

storms_take_their_shape_from_the_options() {
    expect_exit 0 agxsim run --json -- agx-bench job-rate --clients 3 --batch 5 --samples 6 --mapped 8
    expect_json '.jobs_executed == 3 * 5 * (6 + 1)'
    expect_output '^job-rate +jobs/s( +[0-9.]+){5}  cpu$'
}

the_summary_counts_costs_for_each_job() {
    expect_exit 0 agxsim run --json -- true
    expect_json '.per_job == null'
    tail -n 1 stderr >boot
    expect_exit 0 agxsim run --json -- agx-bench submit-latency --samples 99
    expect_json '.per_job | .doorbells >= 1 and .doorbells < 1.1 and .wakeups >= 1 and .wakeups < 1.1'
    # The driver takes a few more steps of its boot after the firmware is ready.
    # shellcheck disable=SC2016 # jq's variables
    tail -n 1 stderr | jq -e --slurpfile boot boot '
        def near(each; total): (each * 100 - (total - ($boot[0] | total))) | fabs < 40;
        near(.per_job.register_accesses; .register_reads + .register_writes) and
        near(.per_job.tlb_invalidations; .tlb_invalidations) and
        near(.per_job.cleaned_lines; .cleaned_bytes / 64)'
    expect_exit 0 agxsim run -- agx-bench submit-latency --samples 99
    expect_output 'for each job, boot apart: 1\.0. doorbells, [0-9.]+ register accesses, 1\.0. wake-ups, [0-9.]+ TLB invalidations, [0-9.]+ cleaned lines$'
}

refuses_bad_usage() {
    # shellcheck disable=SC2016 # for the guest's shell
    expect_exit 0 agxsim run -- sh -c 'for words in nothing "--samples 0" "--batch 65" "--clients 49"
        do agx-bench $words; echo $?; done'
    expect_equal "$(xargs <stdout)" '2 2 2 2'
    expect_output "there is no measure 'nothing'"
}

tap_test shows_the_published_timing
tap_test a_replay_has_the_recorded_timing
tap_test storms_take_their_shape_from_the_options
tap_test the_summary_counts_costs_for_each_job
tap_test refuses_bad_usage
tap_done
