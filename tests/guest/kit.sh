#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The kit for a Mac, run in the guest, and agx-bench.
. tests/lib/machine.sh

kit=$scratch/kit

# in_guest SCRIPT OPTION...
in_guest() {
    agxsim run --add "$kit:/kit" --out out "${@:2}" -- sh -c "cd /out; $1"
}

the_kit_holds_what_passed() {
    (cd "$root" && scripts/make-kit "$kit" --samples 1 params)
    (cd "$kit" && sha256sum --quiet -c SHA256SUMS)
    cmp "$kit/Image" "$root/build/kernel/Image"
    cmp "$kit/agx.ko" "$root/build/guest/agx.ko"
}

the_script_leaves_an_archive_that_report_reads() {
    expect_exit 0 in_guest '/kit/agx-kit --samples 1 compute' --no-module
    expect_equal "$(ls out)" agx-results.tar
    expect_exit 0 agxsim report --json out/agx-results.tar --beside "$kit/simulated.tar"
    jq -e '.provenance == "model" and .fidelity[0].value == 100 and
        ([.steps[].value] == ["ok", "ok", "ok", "ok"]) and any(.tests[]; .value == "ok") and
        (.binaries | length == 7 and all(.value == .beside)) and
        (.latencies | length > 0 and all(.value > 0 and .beside > 0))' stdout ||
        fail "$(jq -c '.fidelity, .steps, .binaries' stdout)"
}

a_boot_that_fails_is_recorded() {
    expect_exit 1 in_guest /kit/agx-kit --no-module --board apple,m4-core-mask=0
    expect_exit 1 agxsim report out/agx-results.tar --beside "$kit/simulated.tar"
    expect_output '^! status 1 +ok +load$'
    tar -xOf out/agx-results.tar kernel.log | grep apple,m4-core-mask
}

an_interrupted_run_keeps_what_it_has() {
    # shellcheck disable=SC2016 # for the guest's shell
    expect_exit 1 in_guest '/kit/agx-kit --samples 1 compute &
        until pidof agx-record; do usleep 1000; done; kill $!; wait $!' --no-module
    expect_equal "$(tar -xOf out/agx-results.tar steps.txt | xargs)" 'load=0 selftest=0 interrupted=1'
    expect_exit 1 agxsim report out/agx-results.tar --beside "$kit/simulated.tar"
}

# refuses CAUSE SCRIPT OPTION...
refuses() {
    expect_exit 1 in_guest "$2" --json "${@:3}"
    expect_json '.command_status == 2'
    expect_output "^agx-kit: .*$1"
    expect_equal "$(ls out)" ''
}

refuses_another_firmware() {
    refuses "the firmware is 'mBoot-1'" /kit/agx-kit --no-module --board apple,firmware-build=mBoot-1
}

refuses_a_started_firmware() {
    refuses 'has the GPU' '/kit/agx-kit; rmmod agx; /kit/agx-kit'
    expect_output "has started the GPU's firmware"
}

refuses_mistakes_before_it_loads_the_driver() {
    # shellcheck disable=SC2016 # for the guest's shell
    refuses "no group 'nothing'" '/kit/agx-kit nothing; /kit/agx-kit p.rams; /kit/agx-kit --samples 0
        tree=/sys/firmware/devicetree/base; echo other,board >/tmp/board
        mount -o bind /tmp/board $tree/compatible; /kit/agx-kit
        echo >>/kit/agx.ko; /kit/agx-kit' --no-module
    expect_output "no group 'p.rams'"
    expect_output '--samples takes a number'
    expect_output 'not an M4 Mac mini'
    expect_output 'the kit is damaged: agx.ko'
    expect_json '.firmware_ready | not'
}

tap_test the_kit_holds_what_passed
tap_test the_script_leaves_an_archive_that_report_reads
tap_test a_boot_that_fails_is_recorded
tap_test an_interrupted_run_keeps_what_it_has
tap_test refuses_another_firmware
tap_test refuses_a_started_firmware
tap_test refuses_mistakes_before_it_loads_the_driver
tap_done
