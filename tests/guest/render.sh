#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Renders through the module and the model: a heap that overflows, and agx-demo.

. tests/lib/machine.sh

capped=(--module-args heap_max_blocks=11)

# passes_and_replays ARGUMENT...: records a run, and requires a replay to print and count the same.
# The replay's output stays in stdout and stderr.
passes_and_replays() {
    local counts='[.frames, .heap_growths, .partial_renders, .memory_limits]' recorded
    expect_exit 0 agxsim run --json --record run.agxtrace "$@"
    expect_equal "$(grep '# SKIP' stdout)" ''
    recorded=$(tail -n 1 stderr | jq -c "$counts")
    mv stdout recorded
    expect_exit 0 agxsim run --json --replay run.agxtrace "$@"
    diff recorded stdout
    expect_equal "$(tail -n 1 stderr | jq -c "$counts")" "$recorded"
    expect_json '.jobs_executed == 0 and .jobs_replayed > 0'
}

growth_and_partial_renders_give_the_same_pixels() {
    passes_and_replays -- agx-selftest heap
    expect_json '.heap_growths >= 3 and .partial_renders == 0 and .memory_limits == 0'
    grep '^# digest' stdout >grown

    passes_and_replays "${capped[@]}" -- agx-selftest heap
    expect_json '.heap_growths == 0 and .partial_renders >= 3 and .memory_limits == 0'
    grep '^# digest' stdout | diff grown -
}

the_memory_limit_fails_one_fence() {
    passes_and_replays "${capped[@]}" -- agx-selftest limit
    expect_json '.memory_limits == 1 and .heap_growths == 0'
}

the_same_scene_fits_a_heap_that_can_grow() {
    expect_exit 0 agxsim run --json -- agx-selftest limit
    expect_output '^ok 1 .* # SKIP the heap can grow$'
    expect_json '.memory_limits == 0 and .heap_growths > 0'
}

one_turn_of_the_cube_answers_a_longer_run() {
    expect_exit 0 agxsim run --record turn.agxtrace --frames a -- \
        agx-demo cube --frames 60 --size 70x50
    expect_output '^cube: 60 frames of 70x50 in [0-9.]+ s: [0-9.]+ frames a second by .*MONOTONIC$'
    expect_equal "$(sha256sum a/* | cut -d ' ' -f 1 | sort -u | wc -l)" 60

    expect_exit 0 agxsim run --json --replay turn.agxtrace --frames b -- \
        agx-demo --size 70X50 --fps 50 Cube --frames 70
    expect_json '.jobs_replayed == 70 and .jobs_executed == 0'
    expect_output ' in 1\.40[0-9] s: (49\.[0-9]|50\.0) frames a second'
    cmp a/frame-000060.png b/frame-000060.png
    cmp a/frame-000010.png b/frame-000070.png
}

# The recording holds no job, so each is retired without running.
renders_that_do_not_run_are_noticed() {
    expect_exit 0 agxsim run --record none.agxtrace -- true
    expect_exit 1 agxsim run --replay none.agxtrace --on-miss retire -- \
        sh -c 'agx-demo cube || agx-selftest heap'
    expect_output '^agx-demo: frame 0 shows no cube'
    expect_equal "$(grep '^ok ' stdout)" ''
    expect_output '^# colour: pixel 0,0, layer 0, sample 0: expected 0x[0-9a-f]+, got 0xa5a5a5a5$'
    expect_output '^# wrong result: depth: 60000 of 60000 samples differ$'
}

the_demo_refuses_bad_usage() {
    expect_exit 0 agxsim run --no-module <<'EOF'
for words in --help cube '' sphere 'cube cube' 'cube --nonsense' 'cube --frames 0' \
    'cube --size 640' 'cube --size 15x16' 'cube --size 16x8193' 'cube --size 16x16x16' \
    'cube --fps 0'; do
    agx-demo $words
    echo "status $?"
done
EOF
    expect_equal "$(sed -n 's/^status //p' stdout | xargs)" '0 1 2 2 2 2 2 2 2 2 2 2'
    expect_output '^Usage: agx-demo cube '
    expect_output "^agx-demo: there is no scene 'sphere'; see 'agx-demo --help'$"
    expect_output "the height in --size takes a number from 16 to 8192, not '8193'"
}

tap_test growth_and_partial_renders_give_the_same_pixels
tap_test the_memory_limit_fails_one_fence
tap_test the_same_scene_fits_a_heap_that_can_grow
tap_test one_turn_of_the_cube_answers_a_longer_run
tap_test renders_that_do_not_run_are_noticed
tap_test the_demo_refuses_bad_usage
tap_done
