#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim info, on the stored sample of each format version and on files that are no traces.
. tests/lib/tap.sh

sample=$root/tests/data/format-1.agxtrace

summarises_format_1() {
    expect_exit 0 agxsim info "$sample"
    expect_output 'format 1, .*, complete$'
    expect_output '^provenance +model, chip m4, firmware mBoot-18000.161.10, seed 9$'
    expect_output '^jobs +3: 0 replayed, 3 executed, 0 retired without running, 0 unfinished$'
}

prints_json_with_the_path_as_text() {
    local name=$'a "b"\\\n-é.agxtrace'
    cp "$sample" "$name"
    expect_exit 0 agxsim info --json "$name"
    expect_equal "$(jq -j .path stdout)" "$name"
    expect_printed '[.format_version, .complete, .provenance, .jobs.executed]' \
        '[1,true,"model",3]'
}

opens_a_file_that_was_cut_short() {
    head -c -20 "$sample" >cut.agxtrace
    expect_exit 0 agxsim info cut.agxtrace
    expect_output 'cut short; read up to its last whole chunk'
    expect_output '3 executed'
}

refuses() {
    expect_exit 2 agxsim info "$1"
    expect_output "^agxsim info: $1: $2"
    [[ ! -s stdout ]]
}

names_what_is_wrong_with_a_file() {
    refuses missing 'cannot open it: No such file'
    : >empty
    refuses empty 'not a trace: it is empty'
    mkdir folder
    refuses folder 'not a trace: it is a folder'
    mkfifo fifo
    refuses fifo 'not a trace: it is not a regular file'
    echo 'some text that is long enough' >foreign
    refuses foreign 'not a trace: it does not start with'
    cp "$sample" newer
    overwrite newer 8 '\x02'
    refuses newer 'its format, version 2, is newer than this agxsim'
    cp "$sample" corrupt
    overwrite corrupt 400 damage
    refuses corrupt 'corrupt: the chunk at byte [0-9]+ fails its checksum'
    cat "$sample" "$sample" >doubled
    refuses doubled 'corrupt: other data follows its end'
}

refuses_bad_usage() {
    expect_exit 2 agxsim info
    expect_exit 2 agxsim info --colour "$sample"
    expect_exit 2 agxsim no-such-command
    expect_output "unknown command 'no-such-command'"
}

reports_output_that_cannot_be_written() {
    local status=0
    agxsim info "$sample" >/dev/full 2>stderr || status=$?
    expect_equal "$status" 2
    grep -q 'cannot write the output' stderr
}

tap_test summarises_format_1
tap_test prints_json_with_the_path_as_text
tap_test opens_a_file_that_was_cut_short
tap_test names_what_is_wrong_with_a_file
tap_test refuses_bad_usage
tap_test reports_output_that_cannot_be_written
tap_done
