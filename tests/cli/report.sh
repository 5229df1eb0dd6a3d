#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# agxsim report, on archives made here. tests/guest/kit.sh gives it agx-kit's own.
. tests/lib/tap.sh
. tests/lib/kit.sh

write_results() {
    write_kit_results "$1"
    cp "$root/traces/compute.agxtrace" "$1/selftest.agxtrace"
}

# report STATUS: on the folder "own", beside an archive as write_results makes it.
report() {
    [[ -e other.tar ]] || { write_results other && pack_kit_results other; }
    pack_kit_results own
    expect_exit "$1" agxsim report own.tar --beside other.tar "${@:2}"
}

# row SECTION NAME: of the last JSON report.
row() {
    jq -c --arg name "$2" ".$1[] | select(.name == \$name) | [.value, .beside, .ok]" stdout
}

sets_two_runs_side_by_side() {
    write_results own
    sed -i 's/"p50": 10/"p50": 25/' own/bench.json
    report 0
    expect_output '^  25.0 us +10.0 us +bind p50 \(x2.50\)$'
    expect_output '^  skipped +skipped +second$'
    expect_output '^provenance: model; .*: 0$'
    report 0 --json
    expect_equal "$(row latencies 'bind p50')" '[25,10,true]'
    expect_equal "$(row tests first)" '["ok","ok",true]'
    expect_equal "$(jq '.fidelity[0].value' stdout)" \
        "$(agxsim replay --json own/selftest.agxtrace | jq .score)"
}

# fails_for SECTION NAME FILE SED_SCRIPT
fails_for() {
    write_results own
    sed -i "$4" "own/$3"
    report 1 --json
    expect_printed '[.[] | arrays[] | select(.ok | not) | .name]' "[\"$2\"]"
    [[ $(row "$1" "$2") ]]
    report 1
    expect_output "^! .* $2\$"
}

only_the_trace_gives_the_provenance() {
    write_results own
    echo provenance=hardware >>own/machine.txt
    echo provenance=hardware >>own/machine.txt
    report 0 --json
    expect_equal "$(jq -r .provenance stdout)" model
    echo 'not a trace' >own/selftest.agxtrace
    report 1 --json
    expect_equal "$(jq -r .provenance stdout)" unknown
    expect_output 'none: selftest.agxtrace: not a trace'
}

names_stay_text() {
    write_results own
    printf '1..1\nok 1 - "a"\\ \033[2J\377é\n' >own/selftest.tap
    report 0 --json
    expect_equal "$(jq -r '.tests[0].name' stdout)" $'"a"\\ ?[2J\xef\xbf\xbdé'
}

# reads_a_console SED_SCRIPT
reads_a_console() {
    write_results own
    report 0 --json
    jq 'del(.path)' stdout >expected
    print_kit_console own.tar | sed "$1" >console
    expect_exit 0 agxsim report --json console --beside other.tar
    jq 'del(.path)' stdout | cmp - expected
}

refuses_what_it_cannot_read() {
    write_results own
    report 0
    : >empty
    head -c 2000 own.tar >cut.tar
    { head -c 1030 own.tar && printf X && tail -c +1032 own.tar; } >damaged.tar
    print_kit_console own.tar | sed 5d >lossy
    print_kit_console own.tar | sed '$d' >unfinished
    tar -cf foreign.tar empty
    mkdir many && touch many/{1..257} && pack_kit_results many
    printf '[%.0s' {1..100000} >own/bench.json && pack_kit_results own

    local cause
    for cause in 'missing: No such file' 'empty: it is neither' 'cut.tar: .*cut short' \
        'damaged.tar: corrupt: the entry at byte 1024' 'lossy: .*fails its checksum' \
        'unfinished: .*cut short' "foreign.tar: not agx-kit's" 'many.tar: .*limit of 256' \
        'own.tar: bench.json is not'; do
        expect_exit 2 agxsim report "${cause%%:*}"
        expect_output "^agxsim report: $cause"
    done
}

tap_test sets_two_runs_side_by_side
tap_test fails_for binaries agx.ko sums.txt 's/2  /3  /'
tap_test fails_for tests first selftest.tap 's/^ok 1/not ok 1/'
tap_test fails_for tests 'all that were planned' selftest.tap '/^ok 2/d'
tap_test fails_for steps load steps.txt 's/load=0/load=1/'
tap_test only_the_trace_gives_the_provenance
tap_test names_stay_text
tap_test reads_a_console ''
tap_test reads_a_console '1s/^/\xef\xbb\xbf/; s/$/\r\n/'
tap_test reads_a_console 's/^/[12:00:01] \x1b[32m/; s/$/\x1b[0m/'
tap_test refuses_what_it_cannot_read
tap_done
