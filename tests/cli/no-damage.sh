#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# No command that writes a file damages its input or an earlier output.
. tests/lib/traces.sh

# The output's name is the next word.
writers=(
    'extract input --job 2 -o'
    'minimize input --trials 3 -o'
    'replay input --record'
    'export input --format perfetto -o'
    'export input --format job --job 2 -o'
    'export input --format graphviz -o'
    'import input -o'
)

# Inside the folder `disk`, so that the test's own files are not in the way.
prepare() {
    mkdir disk
    if [[ $1 == import* ]]; then
        local i
        for ((i = 0; i < 400; i++)); do
            printf '[cpu0] [AGXTracer] >ep:21 %016x (TYPE=0x8)\n' $((i * 0x9e3779b97f4a7c15))
        done >disk/input
    else
        record_examples m4 disk/input
    fi
    echo earlier >disk/output
    chmod 600 disk/output
}

contents() {
    find disk ! -type d -printf '%p %m %l\n' -exec sha256sum {} + | sort
}

# write WORDS OUTPUT [LIMIT_KIB]: past the limit, a write fails as on a full disk.
write() (
    cd disk
    ulimit -f "${3-unlimited}"
    # shellcheck disable=SC2086 # It is several words.
    exec agxsim $1 "$2"
)

refuses_its_input_by_any_name() {
    prepare "$1"
    ln -s input disk/soft
    ln disk/input disk/hard
    contents >before
    local name
    for name in input ../disk/input soft hard; do
        expect_exit 2 write "$1" "$name"
        expect_output 'it is the input'
    done
    contents | diff before -
}

keeps_an_output_when_the_disk_is_full() {
    prepare "$1"
    contents >before
    expect_exit 2 write "$1" output 1
    expect_output 'File too large'
    expect_equal "$(grep -c '\.agxsim-' stderr)" 0
    contents | diff before -
    expect_exit 2 write "$1" /dev/full
    expect_output 'No space left'
}

keeps_an_output_when_the_input_is_bad() {
    prepare "$1"
    if [[ $1 == import* ]]; then
        echo nothing >disk/input
    else
        overwrite disk/input $(($(stat -c %s disk/input) / 2)) damage
    fi
    contents >before
    expect_exit 2 write "$1" output
    contents | diff before -
}

replaces_a_links_target_and_keeps_it_private() {
    prepare "$1"
    ln -s output disk/link
    expect_exit 0 write "$1" link
    [[ -L disk/link && $(stat -c '%a %s' disk/output) == 600\ ???* ]]
    expect_equal "$(find disk -type f | wc -l)" 2
}

# leaves_nothing_after SIGNAL WORDS
leaves_nothing_after() {
    prepare "$2"
    mkdir disk/tmp disk/folder
    cp "$root/examples/cube.job" disk
    find disk | sort >before
    local number
    number=$(kill -l "$1")
    # shellcheck disable=SC2086 # It is several words.
    expect_exit $((128 + number)) env -C disk --default-signal TMPDIR="$PWD/disk/tmp" \
        LD_PRELOAD="$root/build/tests/preload/signal-at-rename.so" SIGNAL_AT_RENAME="$number" agxsim $2
    find disk | sort | diff before -
    expect_equal "$(<disk/output)" earlier
}

# A run's stream would go to the very file that a killed run left.
spares_a_partial_recording_that_it_reads() {
    prepare replay
    cp disk/input disk/output.partial
    contents >before
    expect_exit 2 write 'run --replay output.partial --record' output
    expect_output 'output.partial: it is the input'
    contents | diff before -
    expect_exit 0 write 'replay output.partial --record' output
    cmp disk/input disk/output.partial
}

spares_the_files_of_a_snapshot() {
    prepare export
    agxsim export disk/input --format snapshot -o disk/snap
    contents >before
    local name
    for name in manifest.json ram.bin gpu-region.bin; do
        expect_exit 2 write 'import snap -o' "snap/$name"
        expect_output 'is part of the snapshot'
    done
    expect_exit 2 write 'import snap -o' output 1
    expect_exit 2 write 'export input --format snapshot -o' snap
    expect_exit 2 write 'export input --format snapshot -o' other 1
    contents | diff before -
}

for writer in "${writers[@]}"; do
    tap_test refuses_its_input_by_any_name "$writer"
    tap_test keeps_an_output_when_the_disk_is_full "$writer"
    tap_test keeps_an_output_when_the_input_is_bad "$writer"
    tap_test replaces_a_links_target_and_keeps_it_private "$writer"
    tap_test leaves_nothing_after INT "$writer output"
done
tap_test leaves_nothing_after TERM 'export input --format png -o folder'
tap_test leaves_nothing_after TERM 'export input --format snapshot -o folder'
tap_test leaves_nothing_after HUP 'job cube.job --frames folder'
tap_test leaves_nothing_after PIPE 'disasm cube.job -o output'
tap_test spares_a_partial_recording_that_it_reads
tap_test spares_the_files_of_a_snapshot
tap_done
