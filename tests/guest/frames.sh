#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The cube's frames, from the guest to files and to the window.
. tests/lib/display.sh

cube=(agx-demo cube --frames 30)
recorded=$scratch/recorded

# demo: `make demo`, with all that it needs taken as built.
demo() {
    expect_exit 0 env -u MAKEFLAGS make -C "$root" -o all demo DEMO_FRAMES="$PWD/frames"
}

the_cube_gives_30_different_pictures() {
    mkdir "$recorded"
    cd "$recorded"
    expect_exit 0 agxsim run --json --record c.agxtrace --frames a -- "${cube[@]}"
    expect_json '.jobs_executed == 30 and .frames == 30 and .reports == []'
    expect_json '.heap_growths == 0 and .partial_renders == 0 and .memory_limits == 0'
    expect_equal "$(ls -A a)" "$(printf 'frame-%06d.png\n' {1..30})"
    expect_equal "$(sha256sum a/* | cut -c 1-64 | sort -u | wc -l)" 30
    local picture colours
    for picture in a/*; do
        colours=$(pngtopnm "$picture" | ppmhist -noheader | wc -l)
        ((colours > 2)) || fail "$picture has $colours colours"
    done
}

a_replay_gives_the_same_pictures() {
    expect_exit 0 agxsim run --replay "$recorded/c.agxtrace" --frames b -- "${cube[@]}"
    expect_output 'jobs: 30 replayed, 0 executed, 0 retired .* misses: 0; frames: 30; heap growths: 0;'
    diff -r "$recorded/a" b
}

taking_frames_changes_nothing_in_the_guest() {
    expect_exit 0 agxsim run --json --record c.agxtrace -- "${cube[@]}"
    cmp "$recorded/c.agxtrace" c.agxtrace
    cmp "$recorded/stdout" stdout
    expect_json ".frames == 30 and .virtual_ns == $(tail -n 1 "$recorded/stderr" | jq .virtual_ns)"
}

the_window_shows_the_frame_and_closes_in_order() {
    start_display
    open_window --record t.agxtrace --frames a -- \
        sh -c 'agx-demo cube --frames 3 --size 320x256; sleep 1000'
    eventually test -e a/frame-000003.png
    expect_shown a/frame-000003.png 2 24 24
    close_window Escape
    agxsim info --json t.agxtrace | jq -e .complete
}

without_a_display_the_run_goes_on() {
    expect_exit 0 agxsim run --view -- agx-demo cube --frames 2 --size 64x64
    expect_output '^agxsim run: no display'
    expect_output '; frames: 2;'
}

the_demo_without_a_display_names_a_picture() {
    demo
    expect_output 'jobs: 60 replayed, 0 executed'
    cmp "$(sed -n 's/^A picture of the cube: //p' stdout)" "$recorded/a/frame-000001.png"
}

the_demo_with_a_display_replays_turn_after_turn() {
    start_display
    demo
    expect_output 'jobs: 300 replayed, 0 executed'
    expect_equal "$(grep -c 'no display' stderr)" 0
    cmp frames/frame-000{007,247}.png
}

tap_test the_cube_gives_30_different_pictures
tap_test a_replay_gives_the_same_pictures
tap_test taking_frames_changes_nothing_in_the_guest
tap_test the_window_shows_the_frame_and_closes_in_order
tap_test without_a_display_the_run_goes_on
tap_test the_demo_without_a_display_names_a_picture
tap_test the_demo_with_a_display_replays_turn_after_turn
tap_done
