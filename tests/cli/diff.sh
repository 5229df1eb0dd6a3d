#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim diff. Recordings of the driver are compared in tests/guest/diff.sh.
. tests/lib/inspection.sh

a_trace_equals_itself() {
    expect_exit 0 agxsim diff --strict "$cube" "$cube"
    expect_output '^outputs +equal in all 60$'
    expect_output '^no differences$'
}

# the_order_of_jobs_is_no_difference CHIP
the_order_of_jobs_is_no_difference() {
    record "$1" a
    record-jobs "$1" b "$root"/examples/{triangle,vector-add}.job
    expect_exit 0 agxsim diff --json a b
    expect_printed '[.aspects | .jobs, .outputs | .compared]' '[2,2]'
    expect_exit 1 agxsim diff --strict a b
}

# an_output_is_told_by_address CHIP
an_output_is_told_by_address() {
    record "$1" a
    trace-edit a b --job 1 --flip 0x80
    expect_exit 1 agxsim diff a b
    expect_output '^  output 0x[0-9a-f]+: (..)( .. .. ..) -> ..\2  \[job 1; 1 byte in all\]$'
    expect_output '^1 difference$'
    expect_exit 0 agxsim diff a b --ignore OUTPUT
    expect_exit 0 agxsim diff a b --only registers,structures
    expect_exit 0 agxsim diff a b --job 2
}

a_register_is_told_by_name() {
    trace-edit "$compute" b --register 0x300d04000 --value 0x0a021000
    expect_exit 1 agxsim diff --json "$compute" b
    expect_differences 'read sgx.version: 0x0a021100, 0x0a021000'
}

an_unexplained_write_is_told_by_object() {
    trace-edit "$compute" b --write status-b --offset $((0x4fa0)) --value 5
    expect_exit 1 agxsim diff --json "$compute" b
    expect_differences 'firmware-write status-b.recovery_generation: null, 0500000000000000'
}

timing_is_judged_only_when_asked() {
    trace-edit "$compute" b --job 3 --duration 1000000
    expect_exit 0 agxsim diff --json "$compute" b
    expect_printed '.timing | [.differs, .b.farthest_job, .b.farthest_ns]' '[false,3,1000000]'
    expect_exit 1 agxsim diff "$compute" b --timing 50%
    expect_output '^no differences; timing differs by more than 50%$'
    expect_exit 0 agxsim diff "$compute" b --timing 100000
}

two_jobs_of_one_trace_differ_in_an_input() {
    expect_exit 1 agxsim diff --json "$cube" "$cube" --job 2:3
    expect_printed '[.differences[] | [.aspect, .a.job, .b.job]]' '[["inputs",2,3],["outputs",2,3]]'
    mv stdout found
    local bytes
    bytes=$(jq -r '.differences[0].b.value' found | tr -d ' ')
    expect_exit 0 agxsim show "$cube" --json --job 3 --memory "$(jq -r '.differences[0].field' found)" \
        --size $((${#bytes} / 2))
    expect_printed .bytes "\"$bytes\""
}

an_extracted_job_equals_its_original() {
    agxsim extract "$compute" --job 5 -o alone
    expect_exit 0 agxsim diff "$compute" alone --job 5:1
}

a_fault_shows_in_the_job_and_the_reports() {
    record m4 a
    record m4 b --fault hang@job=1
    expect_exit 1 agxsim diff a b
    expect_output '^  job result: finished -> (hung|unfinished)  \[job 1\]$'
    expect_output '^  fault-fired hang@job=1: only in B'
}

two_chips_are_compared_by_their_jobs() {
    record m4 a
    record a18pro b
    expect_exit 0 agxsim diff --json a b --only structures,inputs,outputs
    expect_printed '.aspects | [.structures.not_compared, .outputs.compared]' '["the chips differ",2]'
}

logs_are_compared_line_by_line() {
    import_log a
    import_log b 's/900004/900008/g'
    expect_exit 0 agxsim diff a b
    expect_exit 1 agxsim diff --strict a b
    import_log b 's/= 0x10/= 0x11/; s/c0b/c0f/; 5d; s/0x2$/0x3/'
    expect_exit 1 agxsim diff --json a b
    expect_differences 'write asc.control: 0x00000010, 0x00000011' \
        'to-firmware endpoint 0x21: 0x0083000000000008 (doorbell, class 2 tiler), null' \
        'TA_2 head: 0x2, 0x3' \
        'mapping 0x1500000000 in context 1: 0xe0000000000c0b, 0xe0000000000c0f'
    expect_exit 1 agxsim diff a "$cube"
    expect_output '^jobs +not compared: A does not record them$'
    refuses 'record nothing in common' diff a "$cube" --only jobs
}

the_list_can_be_cut() {
    expect_exit 1 agxsim diff "$compute" "$cube" --only jobs --limit 1
    expect_output '^  job: compute, only in A  \[12 times, from job 1\]$'
    expect_output '^  and 1 more; '
}

bad_usage_names_its_cause() {
    cp "$compute" corrupt
    overwrite corrupt 2000 damage
    refuses 'expected two traces' diff "$compute"
    refuses 'missing: .*No such file' diff "$compute" missing
    refuses 'corrupt: corrupt' diff "$compute" corrupt
    refuses "--only: 'colour' is not one of" diff "$compute" "$compute" --only colour
    refuses "--timing: '-3' is not a percentage" diff "$compute" "$compute" --timing=-3
    refuses "--job: '' is not a number" diff "$compute" "$compute" --job 1:
    refuses 'compute.agxtrace: it has no job 13' diff "$cube" "$compute" --job 13:13
    TMPDIR=/nowhere refuses /nowhere diff "$compute" "$compute"
    (trap '' XFSZ && ulimit -f 8 && refuses 'cannot use a temporary file.*too large' diff "$cube" "$cube")
}

tap_test a_trace_equals_itself
for chip in m4 a18pro; do
    tap_test the_order_of_jobs_is_no_difference $chip
    tap_test an_output_is_told_by_address $chip
done
tap_test a_register_is_told_by_name
tap_test an_unexplained_write_is_told_by_object
tap_test timing_is_judged_only_when_asked
tap_test two_jobs_of_one_trace_differ_in_an_input
tap_test an_extracted_job_equals_its_original
tap_test a_fault_shows_in_the_job_and_the_reports
tap_test two_chips_are_compared_by_their_jobs
tap_test logs_are_compared_line_by_line
tap_test the_list_can_be_cut
tap_test bad_usage_names_its_cause
tap_done
