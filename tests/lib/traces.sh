# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# For tests of the commands that play traces.

. tests/lib/tap.sh

# record_examples CHIP TRACE [OPTION...]: a compute job, a render and another compute job.
record_examples() {
    record-jobs "$1" "$2" "$root"/examples/{vector-add,triangle,reduction}.job "${@:3}"
}

# expect_agreement TRACE JOBS
expect_agreement() {
    expect_exit 0 agxsim replay --json "$1"
    expect_printed '[.score, .differed, .findings, .answers["job-outputs"].agreed]' "[100,0,0,$2]"
}

# expect_same_output TRACE TRACE: the model's jobs write the same bytes for both.
expect_same_output() {
    local digest
    expect_exit 0 agxsim replay --json "$1"
    digest=$(jq -e .output_digest stdout)
    expect_exit 0 agxsim replay --json "$2"
    expect_printed .output_digest "$digest"
}
