#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
. tests/lib/tap.sh

passes() {
    expect_exit 0 agxsim job "$root/$1"
    expect_output '^expectations +([1-9][0-9]*) of \1 met'
}

frames_are_pngs_that_do_not_depend_on_threads() {
    expect_exit 0 agxsim job "$root/examples/cube.job" --frames new/one --threads 1
    expect_output '^frame +new/one/frame.png'
    expect_exit 0 agxsim job "$root/examples/cube.job" --frames many --threads 5
    cmp new/one/frame.png many/frame.png
    expect_equal "$(png-pixel many/frame.png 639 359)" '640x360 16 24 48 255'
}

frames_have_red_first_and_a_file_for_each_layer() {
    expect_exit 0 agxsim job "$root/tests/data/format-1-render.job" --frames .
    expect_equal "$(png-pixel frame.png 1 1)" '8x8 255 0 0 255'
    printf '%s\n' 'agxsim-job 1' 'image i rgba16f 3x2 layers=2 samples=4' \
        'pass colour=i clear=0.5,2,-1,1' 'program p {' stop '}' 'vertex p' 'fragment p' \
        'draw points count=0' | agxsim job - --frames .
    expect_equal "$(png-pixel i-layer-1.png 2 1)" '3x2 128 255 0 255'
}

a_difference_is_named_and_still_gives_frames() {
    sed 's/u8 32 32 32/u8 32 33 32/' "$root/examples/triangle.job" >wrong.job
    expect_exit 1 agxsim job wrong.job --frames .
    expect_output 'wrong.job:[0-9]+:[0-9]+: frame pixel 0,0\[1\] at 0x[0-9a-f]+ is 32, expected 33'
    expect_output '3 of 4 met'
    test -s frame.png
}

a_failure_is_status_1_unless_it_is_expected() {
    printf '%s\n' 'agxsim-job 1' 'compute stream=0x4000' >fault.job
    expect_exit 1 agxsim job fault.job
    expect_output 'fault.job: fault: .*0x4000'
    echo 'expect outcome=fault' | tee -a fault.job | cat "$root/examples/vector-add.job" - >fine.job
    expect_exit 0 agxsim job fault.job
    expect_exit 1 agxsim job fine.job
    expect_output "outcome is 'done', expected 'fault'"
}

json_has_the_verdict() {
    sed 's/covered=18432/covered=1/' "$root/examples/triangle.job" >'a "b".job'
    expect_exit 1 agxsim job --json 'a "b".job' --frames out
    expect_output '"file" : "a \\"b\\".job"'
    expect_output '"passed" : false'
    expect_output '"covered_pixels" : 18432'
    expect_output '"first_difference" : ".*18432 pixels are covered, expected 1"'
    expect_output '"out/frame.png"'
}

saved_text_reads_like_clean_text() {
    local example=$root/examples/cube.job variant
    agxsim job "$example" >clean
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$example"; } >windows.job
    tr '\n' '\r' <"$example" >mac.job
    tr '[:lower:]' '[:upper:]' <"$example" >upper.job
    sed 's/  */\t/g; s/=/ = /g; s/,/, /g; G' "$example" >spaced.job
    for variant in windows mac upper spaced; do
        agxsim job $variant.job | cmp - clean
    done
}

bad_input_is_status_2() {
    expect_exit 2 agxsim job
    expect_exit 2 agxsim job missing.job
    expect_output 'missing.job'
    expect_exit 2 agxsim job "$root/examples/cube.job" --threads -1
    : >empty.job
    expect_exit 2 agxsim job empty.job
    expect_output "empty.job:1:1: a job starts with the line 'agxsim-job 1'"
    echo 'agxsim-job 2' >new.job
    expect_exit 2 agxsim job new.job
    expect_output 'new.job:1:12: version 2 is newer'
    expect_exit 2 agxsim job "$root/examples/cube.job" --frames new.job/below
    expect_output 'cannot make the folder new.job/below'
}

for job in examples/*.job tests/data/format-*.job; do
    tap_test passes "$job"
done
tap_test frames_are_pngs_that_do_not_depend_on_threads
tap_test frames_have_red_first_and_a_file_for_each_layer
tap_test a_difference_is_named_and_still_gives_frames
tap_test a_failure_is_status_1_unless_it_is_expected
tap_test json_has_the_verdict
tap_test saved_text_reads_like_clean_text
tap_test bad_input_is_status_2
tap_done
