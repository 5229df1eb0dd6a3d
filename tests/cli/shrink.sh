#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim extract and agxsim minimize, on recordings of both chips.
. tests/lib/traces.sh

size_of() {
    stat -c %s "$1"
}

shrinks_a_job_and_keeps_its_output() {
    record_examples "$1" trace
    record-jobs "$1" reference "$root/examples/$3.job"
    expect_exit 0 agxsim extract trace --job "$2" -o alone
    expect_equal "$(agxsim info --json alone | jq -c '[.chip, .provenance, .jobs.total]')" \
        "[\"$1\",\"model\",1]"
    expect_exit 0 agxsim minimize --json alone --trials 120 -o small
    expect_printed '[.trials, .exhausted, .size, .size < .input_size]' \
        "[120,false,$(size_of small),true]"
    expect_agreement small 1
    expect_same_output small reference
}

# The model's answer is not the recorded one, and that is what someone wants to look into.
keeps_a_difference() {
    record_examples m4 trace
    trace-edit trace edited --job 3 --flip 1
    agxsim extract edited --job 3 -o alone
    agxsim minimize alone --trials 60 -o small
    expect_exit 1 agxsim replay small
    expect_output 'job 1: the output byte at '
}

keeps_a_finding() {
    record_examples "$1" trace "$root/tests/data/stray-launch.job"
    expect_exit 0 agxsim minimize trace --rule gpu-fault --trials 150 -o small
    expect_output '^agxsim minimize: small: from [0-9]+ bytes to [0-9]+ in 150 trials; more --trials'
    (($(size_of small) * 3 < $(size_of trace)))
    expect_exit 3 agxsim check small
    expect_output '^finding: gpu-fault: '
    expect_output '^1 finding;'
}

keeps_what_a_command_needs() {
    record_examples m4 trace
    # shellcheck disable=SC2016 # The command's shell expands it.
    expect_exit 0 agxsim minimize --json trace -o small -- \
        sh -c 'trace-events "$0" | grep "^1 300d04000 "'
    expect_printed .exhausted true
    expect_equal "$(trace-events small | grep -cvE '^(8|19) ')" 1
    agxsim minimize trace -o same -- sh -c 'trace-events {} | grep "^1 300d04000 "'
    cmp small same
}

an_interrupt_keeps_the_best_so_far() {
    record_examples m4 trace
    mkdir temporary
    # shellcheck disable=SC2016 # The command's shell expands it.
    TMPDIR=$PWD/temporary expect_exit 0 agxsim minimize --json trace -o small -- \
        sh -c 'echo >>calls; [ "$(wc -l <calls)" != 3 ] || kill -TERM $PPID'
    expect_printed '[.trials, .exhausted, .size < .input_size]' '[2,false,true]'
    rmdir temporary
}

refuses() {
    expect_exit 2 agxsim "${@:2}"
    expect_output "$1"
    [[ ! -e out ]]
}

names_what_it_cannot_do() {
    record_examples m4 trace
    record-jobs m4 idle
    refuses 'trace: it has no job 4 among its 3' extract trace --job 4 -o out
    refuses "--job: '0' is not a number from 1" extract trace --job 0 -o out
    refuses 'expected one trace, --job and -o' extract trace -o out
    refuses 'cannot write no/out: No such file' extract trace --job 1 -o no/out
    refuses 'cannot write no/out: No such file' minimize trace -o no/out
    refuses 'no job ends in it' minimize idle -o out
    refuses 'it does not break rule gpu-fault' minimize trace --rule gpu-fault -o out
    refuses "there is no rule 'typo'" minimize trace --rule typo -o out
    refuses 'the command must succeed on it' minimize trace -o out -- false
    refuses 'the command must succeed on it.*no-such-program' minimize trace -o out -- no-such-program
    refuses 'give --rule or a command, not both' minimize trace --rule gpu-fault -o out -- true
}

for chip in m4 a18pro; do
    tap_test shrinks_a_job_and_keeps_its_output "$chip" 2 triangle
    tap_test shrinks_a_job_and_keeps_its_output "$chip" 3 reduction
    tap_test keeps_a_finding "$chip"
done
tap_test keeps_a_difference
tap_test keeps_what_a_command_needs
tap_test an_interrupt_keeps_the_best_so_far
tap_test names_what_it_cannot_do
tap_done
