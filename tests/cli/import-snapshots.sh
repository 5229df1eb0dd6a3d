#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim import, on snapshot folders: one written to the public layout, and exported ones.
. tests/lib/traces.sh
. tests/lib/saved-text.sh

manifest=$root/tests/data/snapshot-manifest.json

# make_snapshot [SED_SCRIPT]: jq would round the manifest's numbers.
make_snapshot() {
    mkdir -p snap
    truncate -s 32K snap/ram.bin
    truncate -s 16K snap/page.bin
    sed "${1-}" "$manifest" >snap/manifest.json
}

expect_refusal() {
    expect_exit 2 agxsim import snap -o trace
    expect_output "^agxsim import: snap: .*$1"
    [[ ! -e trace ]]
}

# refuses SED_SCRIPT CAUSE
refuses() {
    make_snapshot "$1"
    expect_refusal "$2"
}

imports_the_public_layout() {
    make_snapshot
    expect_exit 0 agxsim import --json snap --firmware-build mBoot-1 -o trace
    expect_printed '[.format, .chip, .has_memory, .pages]' \
        '["m1n1-snapshot","a18pro",true,6]'
    expect_equal "$(agxsim info --json trace | jq -c '[.provenance, .firmware_build]')" \
        '["hardware","mBoot-1"]'
    expect_equal "$(trace-events trace | grep -v '^1[67] ' | xargs)" \
        '3 20 810c2000004000 56 20 810c200000c000 3 21 83000000000002'

    as_saved_with_crlf <"$manifest" | as_saved_with_a_bom >snap/manifest.json
    agxsim import snap/manifest.json --firmware-build mBoot-1 -o again
    cmp trace again
}

# The job is still in its queue, so the model runs it. Its recording then has it as any other.
replays_the_job_that_a_snapshot_holds() {
    record-jobs "$1" whole "$root/examples/$2.job"
    agxsim export whole --format snapshot --job 1 -o snap
    agxsim import snap -o trace
    expect_equal "$(agxsim info --json trace | jq -c '[.provenance, .chip]')" "[\"model\",\"$1\"]"

    expect_exit 0 agxsim replay --json trace --record answered
    expect_printed '[.model_jobs, .differed]' '[1,0]'
    expect_same_output trace whole
    agxsim extract answered --job 1 -o alone
    expect_same_output alone whole
}

# The tests' driver keeps its cursors in memory, and agx.ko in the on-chip RAM.
replays_a_snapshot_with_cursors_on_the_chip() {
    agxsim export "$root/traces/$1.agxtrace" --format snapshot --job 1 -o snap
    agxsim import snap -o trace
    expect_exit 0 agxsim replay --json trace --record answered
    expect_printed '[.model_jobs, .findings]' '[1,0]'
    agxsim extract "$root/traces/$1.agxtrace" --job 1 -o alone
    expect_same_output answered alone
}

mappings_in() {
    tr -d ' ' <"$1" | grep -oE '"va":[0-9]+,"pa":[0-9]+,"pte":[0-9]+' | sort -u
}

rebuilds_tables_that_were_not_saved() {
    make_snapshot
    agxsim import snap -o trace
    agxsim export trace --format snapshot -o again
    [[ $(mappings_in "$manifest") ]]
    diff <(mappings_in "$manifest") <(mappings_in again/manifest.json)
}

# Each of these files would be accepted, were it inside.
names_no_file_outside_its_folder() {
    truncate -s 32K ram.bin
    truncate -s 16K page.bin
    local name
    for name in ../ram.bin "$PWD/ram.bin" sub/../../ram.bin '\\u002e\\u002e/ram.bin'; do
        refuses "s,\"ram.bin\",\"$name\"," "it is outside the snapshot's folder"
    done
    refuses 's,"page.bin","../page.bin",' 'fixed_regions\[0\]: .* is outside'
    refuses 's,"ram_file","tables_file": "../page.bin"\, &,' 'is outside'
}

follows_no_link() {
    make_snapshot
    mv snap/ram.bin .
    ln -s ../ram.bin snap/ram.bin
    expect_refusal 'may not use symbolic links'
    ln -s .. snap/up
    refuses 's,"ram.bin","up/ram.bin",' 'may not use symbolic links'
    mv snap/manifest.json .
    ln -s ../manifest.json snap/
    expect_refusal "'manifest.json': a snapshot may not use symbolic links"
}

takes_a_file_in_a_subfolder_and_a_link_to_the_snapshot() {
    make_snapshot 's,"ram.bin","./sub/ram.bin",'
    mkdir snap/sub
    mv snap/ram.bin snap/sub
    ln -s snap latest
    expect_exit 0 agxsim import latest -o trace
}

names_what_is_wrong() {
    mkdir snap
    expect_refusal "'manifest.json': No such file"
    mkfifo snap/pipe
    refuses 's,"ram.bin","pipe",' 'not a regular file'
    refuses 's,initdata-v2,initdata-v3,' 'its format is "m1n1-agx-g17p-initdata-v3"'
    refuses '/"init_message"/d' '"init_message" is missing'
    refuses 's,"index": 1,"index": 2,' 'blob_pages\[1\]: ram.bin has no page 2'
    refuses 's,"index": 1,"index": "1",' '"index" is not a whole number'
    refuses 's,"original_pa": 1,&1,' 'is not the physical address of a page'
    refuses 's,"unsupported_entries": \[,&1,' 'entries that were not captured'
    refuses 's,"table_pages": \[[0-9]*\,,"table_pages": [,' 'too few pages'
    refuses "s,\[\],$(printf '[%.0s' {1..40})," 'nested more than 32 deep'
    refuses "\$d" 'manifest.json: '
    refuses "\$s/\$/\\x00more/" 'is zero, so it is not JSON'
    make_snapshot
    overwrite snap/ram.bin 0 x
    expect_refusal 'blob_pages\[0\]: "sha256" does not match the bytes in ram.bin'
}

a_second_object_is_refused() {
    mkdir twice
    echo '{}{}' >twice/manifest.json
    expect_exit 2 agxsim import twice -o t.agxtrace
    expect_output 'line 1: text follows the JSON object'
}

tap_test imports_the_public_layout
for chip in m4 a18pro; do
    tap_test replays_the_job_that_a_snapshot_holds "$chip" vector-add
    tap_test replays_the_job_that_a_snapshot_holds "$chip" triangle
done
tap_test replays_a_snapshot_with_cursors_on_the_chip compute
tap_test replays_a_snapshot_with_cursors_on_the_chip cube
tap_test rebuilds_tables_that_were_not_saved
tap_test names_no_file_outside_its_folder
tap_test follows_no_link
tap_test takes_a_file_in_a_subfolder_and_a_link_to_the_snapshot
tap_test names_what_is_wrong
tap_test a_second_object_is_refused
tap_done
