#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim import, on logs that have every form of line. The kinds are those of docs/trace-format.md.
. tests/lib/traces.sh
. tests/lib/saved-text.sh

logs=$root/tests/data/logs

# expect_events LOG [OPTION...]: standard input has the events, and comments after them.
expect_events() {
    expect_exit 0 agxsim import --json "$logs/$1" "${@:2}" -o trace
    diff <(sed 's/ *#.*//') <(trace-events trace)
}

duration_ns() {
    agxsim import "$@" -o trace >/dev/null
    agxsim info --json trace | jq .duration_ns
}

reads_every_form_of_a_hypervisor_log() {
    expect_events hypervisor.log <<'END'
1 300d04000 4 a021100       # its twin adds nothing
2 302600044 4 10
2 300d60000 8 7
2 300d60008 8 8             # a twin that stands alone
1 302600048 4 2d
2 302600044 4 0             # told twice
2 302600044 4 10
1 302600400 4 5
48 1 10 1500d50000
4 0 100000000c000c          # told twice
2 302608800 8 200000000c000c
2 302608808 8 0
3 0 200000000c000c          # told three times
3 0 50002a00000002
4 2a 70000000000001         # by the name under which it was started
4 1 10400000000000
3 ff 30000000000009
3 25 123456789abcdef
4 25 fedcba9876543210
3 20 810fa0000b0000
3 21 83000000000002
3 21 83000000000002         # sent twice
3 21 84000000000011
4 20 42000000000000
50 3 0 1100000000 2 c0000812344c8b
50 3 1 1000000000 80 812340003
50 3 3 0 6 3000812330001
49 3 1100008000 812344000 c0000812344c8b
49 3 1100008000 0 0
51 2 0 11
5 2 3000001100008
48 1 8 c00
48 0 8 1000
3 37 2400000202
END
    expect_printed '[.format, .chip, .chip_assumed, .has_memory]' '["hypervisor-log","m4",false,false]'
    expect_printed '[.lines, .skipped, .first_skipped, .foreign_messages]' '[46,4,1,1]'
}

finds_messages_in_raw_accesses_and_the_chip_by_its_addresses() {
    expect_events hypervisor-a18pro.log <<'END'
2 482608800 8 83000000000002
2 482608808 8 21
3 21 83000000000002
1 482e08830 8 9000000000000
1 482e08838 8 10120000000020
57 20 9000000000000
56 21 89000000000000
END
    expect_printed '[.chip, .skipped]' '["a18pro",0]'
}

takes_only_the_tracer_that_is_asked_for() {
    expect_events hypervisor.log --tracer dcp <<<'3 37 2400000202'
    expect_exit 2 agxsim import "$logs/hypervisor.log" --tracer isp -o trace
    expect_output 'no line of it that --tracer selects'
}

puts_a_panic_ring_in_order() {
    expect_events panic.log <<'END'
48 0 4 a
48 0 4 27701
48 0 4 23301
3 0 30000000000005
4 0 40000000000005
3 21 83000000000002
52 0 0 0 0 0 0 0 0 0 0 0 0
4 20 42000000000000
END
    expect_printed '[.format, .chip_assumed, .skipped]' '["panic-log",true,5]'
}

turns_the_directions_of_the_firmwares_own_list() {
    expect_events panic-firmware.log <<'END'
3 21 83000000000002
4 20 42000000000000
3 0 30000000000005
END
}

times_count_from_the_first_tick() {
    expect_equal "$(duration_ns "$logs/hypervisor.log")" 2000
    expect_equal "$(duration_ns "$logs/hypervisor.log" --counter-hz 1000000)" 2000000
    expect_equal "$(duration_ns "$logs/panic.log")" 401000
}

reads_the_same_however_it_was_saved() {
    expect_import_however_saved "$logs/$1"
}

reads_a_pipe_and_any_letter_case() {
    agxsim import "$logs/hypervisor.log" -o plain
    tr '[:lower:]' '[:upper:]' <"$logs/hypervisor.log" | agxsim import - -o upper
    diff <(trace-events plain) <(trace-events upper)
}

says_that_a_log_cannot_be_replayed() {
    expect_exit 0 agxsim import "$logs/hypervisor.log" -o trace
    expect_output '34 events, 14 of them messages; 4 of 46 lines skipped, the first at line 1'
    local command
    for command in replay check why 'extract --job 1 -o out' 'minimize -o out'; do
        # shellcheck disable=SC2086 # It is several words.
        expect_exit 2 agxsim $command trace
        expect_output 'trace: it is a log, which has no memory image: it can be shown and compared'
    done
    [[ ! -e out ]]
}

refuses_what_is_no_log() {
    : >empty
    echo 'Segmentation fault' >prose
    local input
    for input in empty prose "$root/tests/data/format-1.agxtrace"; do
        expect_exit 2 agxsim import "$input" -o trace
        expect_output "$input: no line of it is from an m1n1 hypervisor log"
    done
    expect_exit 2 agxsim import missing -o trace
    expect_output 'missing: No such file'
    truncate -s 2G huge
    expect_exit 2 agxsim import huge -o trace
    expect_output 'huge: larger than 1024 MiB'
    expect_exit 2 agxsim import "$logs/panic.log" --chip m1 -o trace
    expect_exit 2 agxsim import "$logs/panic.log" --firmware-build "$(printf %064d 0)" -o trace
    expect_output 'room for 63 bytes'
    expect_exit 2 agxsim import "$logs/panic.log"
    [[ ! -e trace ]]
}

tap_test reads_every_form_of_a_hypervisor_log
tap_test finds_messages_in_raw_accesses_and_the_chip_by_its_addresses
tap_test takes_only_the_tracer_that_is_asked_for
tap_test puts_a_panic_ring_in_order
tap_test turns_the_directions_of_the_firmwares_own_list
tap_test times_count_from_the_first_tick
for log in "$logs"/*.log; do
    tap_test reads_the_same_however_it_was_saved "${log##*/}"
done
tap_test reads_a_pipe_and_any_letter_case
tap_test says_that_a_log_cannot_be_replayed
tap_test refuses_what_is_no_log
tap_done
