#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim show.
. tests/lib/inspection.sh

show() {
    expect_exit 0 agxsim show "$@"
}

lists_what_matters_by_default() {
    show "$compute"
    expect_output 'register-write +sgx.start_setting = 0x00000006$'
    expect_output 'to-host +endpoint 0x00 0x00100000000c000c  hello, versions 12 to 12$'
    expect_output 'published +compute-work@0xfffffc22[0-9a-f]+, channel 8$'
    expect_output 'job-ends +job 12: executed after '
    expect_equal "$(grep -cE 'mailbox|cursors|host-write' stdout)" 0
}

lists_every_event_when_asked() {
    show "$compute" --all --json
    expect_printed '[.events[] | select(.kind != "published")] | length' \
        "$(agxsim info --json "$compute" | jq .events)"
}

filters_by_kind_moment_and_job() {
    show "$compute" --json --kind Jobs --from job=2 --to job=3:end
    expect_printed '[.events[] | [.kind, .job]]' \
        '[["job-begins",2],["job-ends",2],["job-begins",3],["job-ends",3]]'
    show "$cube" --json --job 2 --kind job,publication
    expect_printed '[.events[] | .type // .kind]' '["tiler-work","fragment-work","job-begins","job-ends"]'
    show "$cube" --json --all --from 100 --limit 2
    expect_printed '[.events[].event]' '[100,101]'
    show "$compute" --job 1 --kind firmware-write
    expect_output '= 0x00000100  \*compute-work.host_stamp$'
}

# decodes_a_job CHIP
decodes_a_job() {
    record "$1" trace
    show trace --jobs --json
    expect_printed '[.jobs[] | [.kind, .result, .has_frame]]' \
        '[["compute","executed",false],["render","executed",true]]'
    show trace --job 1 --struct work
    expect_output '^compute-work: compute-work@0x'
    expect_output '^compute-lane.index_block: index-block@0x'
    expect_output 'register\[0x1a420\]'
    show trace --at ready --struct status-a --json
    expect_printed '.structures[0].fields[] | select(.name == "ready").value != "0x0"' true
    show trace --at init --struct root.status_a --json
    expect_printed '.structures[0].fields[] | select(.name == "ready").value' '"0x0"'
    show trace --job 2 --shaders --json
    expect_printed '[.problem, ([.programs[].stage] | contains(["vertex", "fragment", "end-of-tile"]))]' '[null,true]'
}

follows_pointers_as_deep_as_asked() {
    show "$compute" --job 1 --struct compute-work --depth 0 --json
    expect_printed '[.structures[].path]' '["compute-work","compute-work.user_times"]'
    local notifier
    notifier=$(jq -r '.structures[0].fields[] | select(.points_to == "notifier").value' stdout)
    show "$compute" --job 1 --struct "notifier@$notifier"
    expect_output '^  \+0x0010  opaque_0x10 +0x50$'
}

marks_bytes_that_no_field_claims() {
    show "$cube" --job 1 --struct work --json
    expect_printed .unclaimed_bytes 0
    record m4 trace
    agxsim show trace --job 1 --memory compute-work --json >work
    trace-edit trace edited --poke "$(($(jq -r .physical work) + 0x740))" --job 1 --value 0x1234
    show edited --job 1 --struct compute-work --depth 0
    expect_output '^\? \+0x0740  unclaimed\+0x740 +0x1234$'
    expect_output '^\? marks 4 bytes'
}

shaders_assemble_to_the_bytes_in_memory() {
    show "$compute" --job 1 --shaders --json
    jq -r '.programs[1].text' stdout >program.s
    agxsim asm program.s -o program.bin
    show "$compute" --job 1 --json --memory "$(jq -r '.programs[1].address' stdout)" \
        --size "$(jq '.programs[1].size' stdout)"
    expect_equal "$(jq -r .bytes stdout)" "$(od -An -v -tx1 program.bin | tr -d ' \n')"
}

names_the_last_writer() {
    show "$compute" --job 1 --kind footprint --json
    local address event
    read -r address event < <(jq -r 'first(.events[] | select(.kind == "job-output")) | "\(.address) \(.event)"' stdout)
    show "$compute" --job 1 --at job=1:end --writer "$address" --json
    expect_printed '[.last_write.kind, .last_write.event]' "[\"job-output\",$event]"
    show "$compute" --job 1 --writer "$address" --json
    expect_printed '.last_write.kind | startswith("host-")' true
    show "$compute" --writer status-a.ready --json
    expect_printed .last_change.kind '"firmware-write"'
    event=$(jq .last_write.event stdout)
    show "$compute" --json --address "pa:$(jq -r .physical stdout)"
    expect_printed '[.events[] | select(.kind | endswith("-write"))][-1].event' "$event"
}

shows_faults_and_unfinished_jobs() {
    record m4 trace --fault hang@job=2
    show trace
    expect_output 'fault-fired +hang@job=2'
    show trace --jobs --json
    expect_printed '.jobs[1].result' '"hung"'
}

shows_a_log_but_no_memory_of_it() {
    import_log log
    show log --all
    expect_output 'register-write +asc.control = 0x00000010$'
    expect_output 'ring-message .*: TA_2; head = 0x2$'
    expect_output 'to-host +endpoint 0x20 0x0042000000000000  wake-up$'
    refuses 'log: it is a log with no memory image, so it has no structures' show log --struct root
}

shows_a_trace_that_was_cut_short() {
    head -c -40 "$compute" >short
    show short --jobs
    expect_output '^ +12  compute'
}

bad_usage_names_its_cause() {
    refuses 'expected one trace' show
    refuses 'missing: .*No such file' show missing
    refuses 'it has no job 13' show "$compute" --job 13
    refuses "'soon' is not a moment" show "$compute" --at soon
    refuses 'it has no event 99999999' show "$compute" --at 99999999
    refuses "--kind: 'jab' is not one of all, register" show "$compute" --kind job,jab
    refuses "'rot' is no structure of the m4" show "$compute" --struct rot
    refuses '--shaders needs --job N' show "$compute" --shaders
    refuses '--kind does not go with --jobs' show "$compute" --jobs --kind job
    refuses 'GPU address 0x4000 of context 1 is ' show "$compute" --job 1 --memory 0x4000
    refuses 'no init message has come by then' show "$compute" --at 1
    expect_exit 2 bash -c "agxsim show '$compute' >/dev/full"
}

tap_test lists_what_matters_by_default
tap_test lists_every_event_when_asked
tap_test filters_by_kind_moment_and_job
tap_test decodes_a_job m4
tap_test decodes_a_job a18pro
tap_test follows_pointers_as_deep_as_asked
tap_test marks_bytes_that_no_field_claims
tap_test shaders_assemble_to_the_bytes_in_memory
tap_test names_the_last_writer
tap_test shows_faults_and_unfinished_jobs
tap_test shows_a_log_but_no_memory_of_it
tap_test shows_a_trace_that_was_cut_short
tap_test bad_usage_names_its_cause
tap_done
