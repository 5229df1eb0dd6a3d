#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The catalogue, bad specifications, and faults with no guest.
. tests/lib/tap.sh

the_catalogue_has_a_line_for_each_kind_and_the_manual_names_it() {
    expect_exit 0 agxsim faults
    local kind kinds
    kinds=$(agxsim faults --json | jq -r '.[].name')
    expect_equal "$(cut -d ' ' -f 1 stdout)" "$kinds"
    (($(wc -l <stdout) >= 20))
    for kind in $kinds; do
        grep -q "\`$kind\`" "$root/docs/faults.md" || fail "docs/faults.md lacks $kind"
    done
}

one_kind_can_be_looked_up() {
    expect_exit 0 agxsim faults --json Late-Wakeup
    expect_printed 'map([.name, .effect, .parameters.delay])' \
        '[["late-wakeup","harmless","1ms"]]'
    expect_exit 2 agxsim faults nap
    expect_output "there is no fault 'nap'. The kinds are hang, "
}

# is_refused SPEC CAUSE
is_refused() {
    local command
    for command in run 'serve --chip m4 --pty pty'; do
        # shellcheck disable=SC2086
        expect_exit 2 agxsim $command --fault "$1" --record trace -- true
        expect_output "$2"
        expect_output '^TRIGGER is job=N, '
        [[ ! -e trace ]]
    done
}

a_chip_refuses_what_it_lacks() {
    expect_exit 2 agxsim serve --chip a18pro --pty pty --fault "$1" -- true
    expect_output "the fault ${1%@*} acts on something that the model of the a18pro lacks"
}

a_qmp_socket_replaces_no_file() {
    echo precious >file
    expect_exit 2 agxsim run --qmp file -- true
    expect_output 'file exists, and is not a socket'
    expect_equal "$(<file)" precious
}

# serve_compute STATUS OPTION...
serve_compute() {
    expect_exit "$1" agxsim serve --chip m4 --pty pty "${@:2}" -- \
        agxsim replay --target m1n1:pty "$root/traces/compute.agxtrace"
}

a_stand_in_injects_records_and_repeats_a_fault() {
    serve_compute 1 --fault crash@job=3 --fault hang@job=99 --record crashed
    expect_output 'fault crash@job=3 fired on job 3 at '
    expect_output 'fault hang@job=99 never fired'
    serve_compute 1 --json --replay crashed
    expect_equal "$(tail -n 1 stderr | jq -c '[.jobs_replayed, (.faults[] | .spec, .recorded)]')" \
        '[2,"crash@job=3",true]'
    expect_exit 0 agxsim why crashed
    expect_output 'job 3 .* stopped by the injected fault crash@job=3'
}

tap_test the_catalogue_has_a_line_for_each_kind_and_the_manual_names_it
tap_test one_kind_can_be_looked_up
tap_test is_refused hang 'it has no @TRIGGER'
tap_test is_refused nap@now 'The kinds are hang, '
tap_test is_refused hang@job=0 "job is '0', not a number from 1"
tap_test is_refused crash@after=hang 'nothing sets off'
tap_test a_chip_refuses_what_it_lacks heap-growth@now
tap_test a_chip_refuses_what_it_lacks wrong-identity@boot=power
tap_test a_qmp_socket_replaces_no_file
tap_test a_stand_in_injects_records_and_repeats_a_fault
tap_done
