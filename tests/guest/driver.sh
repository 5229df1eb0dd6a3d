#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The module in the guest: what it hands to the firmware, what it refuses, and how it ends.
. tests/lib/tap.sh

programs=$root/build/tests/driver/guest

# guest OPTION... -- COMMAND...: with the scenarios, and the kernel's log in kernel.log.
guest() {
    agxsim run --add "$programs/scenario:/" --add "$programs/kernels.bin:/" \
        --kernel-log kernel.log "$@"
}

expect_log() {
    grep -aqE -- "$1" kernel.log && return
    tail -n 25 kernel.log
    fail "the kernel did not log: $1"
}

# word FILE OFFSET
word() {
    od -An -tu4 -j "$(($2))" -N 4 "$1" | tr -d ' '
}

dump_boot_objects() {
    expect_exit 0 guest --out "$1" "${@:2}" -- \
        sh -c 'cp /sys/kernel/debug/dri/302600000.gpu/firmware/* /out'
}

seed_and_board_values_reach_the_firmware() {
    dump_boot_objects first
    dump_boot_objects second --seed 2 --board m4-max-power-mw=30000 --board sgx-gpu-ppm-kp=0.5
    [[ $(word first/bundle 0xb754) != "$(word second/bundle 0xb754)" ]] || fail 'the same seed'
    expect_equal "$(word second/region-c 0x84)" 30000
    expect_equal "$(word second/bundle 0x5e1c)" $((0x3f000000))
}

# refuses_board NAME=VALUE MESSAGE
refuses_board() {
    expect_exit 1 guest --json --board "$1" -- true
    expect_log "device tree: .*$2"
    expect_output '"outcome" *: *"module-unbound"'
    expect_output '"doorbells" *: *0\b'
}

# A function for the guest: the pages on the free lists, or in the CPUs' caches of them, once
# kmalloc has given back what it only keeps for later.
# shellcheck disable=SC2016
free_pages='free() {
    for cache in /sys/kernel/slab/kmalloc-*; do echo 1 >$cache/shrink; done
    awk "/pages free|count:/ { pages += \$NF } END { print pages }" /proc/zoneinfo
}'

# scenario NAME OPTION...: afterwards the module unloads, and its memory is back.
scenario() {
    # shellcheck disable=SC2016
    expect_exit 0 guest --no-module "${@:2}" -- sh -ec "$free_pages"'
        before=$(free)
        insmod /agx.ko
        /scenario "$0"
        rmmod agx
        sleep 2
        echo "$((before - $(free))) pages are missing"
        test $((before - $(free))) -lt 256' "$1"
    ! grep -a 'device lost\|stays allocated' kernel.log || fail 'the device was lost'
}

a_hang_loses_the_device_but_not_the_kernel() {
    expect_exit 0 guest -- sh -ec '/scenario hang; rmmod agx'
    expect_log 'device lost: none of [0-9]+ commands has finished in 10 s'
    expect_log 'its memory stays allocated'
}

# heap_after_overflow BLOCKS_ALLOWED STATE: the scenario itself checks what was drawn.
heap_after_overflow() {
    expect_exit 0 guest --module-args "heap_max_blocks=$1" -- /scenario render-overflow
    expect_output "^heap 7: $2 renders 2 scenes 0$"
    expect_output '^pools: leased 1 of 57$'
}

render_pools_run_out() {
    expect_exit 0 guest --module-args spill_buffers=8 -- /scenario render-pools
}

# While the module stays, as it does after a real client.
a_client_that_has_gone_leaves_no_heap() {
    # shellcheck disable=SC2016
    expect_exit 0 guest -- sh -ec "$free_pages"'
        before=$(free)
        /scenario render-close-early
        test $((before - $(free))) -lt 256'
    expect_output '^pools: leased 0 of 57$'
    expect_output '^spares: .* heaps [12] '
    ! grep '^heap\|^queue' stdout || fail 'something is left'
}

parameters_stay_in_range() {
    # shellcheck disable=SC2016
    expect_exit 0 guest -- sh -c 'cd /sys/module/agx/parameters
        for value in 10 6580 -1 x; do echo $value >heap_max_blocks; done
        for value in 7 25; do echo $value >spill_buffers; done
        cat heap_max_blocks spill_buffers'
    expect_equal "$(xargs <stdout)" '2193 24'
}

# traced STATUS SCRIPT OPTION...: prints the driver's trace events, and the dump if there is one.
traced() {
    expect_exit "$1" guest "${@:3}" -- sh -ec "
        echo 1 >/sys/kernel/tracing/events/agx/enable
        $2
        sleep 1
        sed -n 's/.*: agx_//p' /sys/kernel/tracing/trace | sed 's/ queue=[0-9]*//'
        cat /sys/class/devcoredump/*/data 2>/dev/null || echo 'no dump'"
}

tracepoints_follow_a_render() {
    traced 0 '/scenario render-overflow >/dev/null'
    diff - stdout <<'END'
submit: job=1 renders=1 computes=0
publish: render=0
heap_grow: heap=7 request=0 added=22 blocks=33
retire: render=0
signal: job=1 error=0
submit: job=2 renders=1 computes=0
publish: render=1
retire: render=1
signal: job=2 error=0
no dump
END
}

the_memory_limit_fails_one_queue() {
    traced 0 '/scenario render-limit' --module-args heap_max_blocks=11
    expect_output '^heap_grow: heap=7 request=0 added=0 blocks=11$'
    expect_output '^memory_limit: render=1$'
    expect_output '^no dump$'
}

a_hang_is_dumped() {
    traced 0 '/scenario hang'
    expect_output '^device_lost: error=-110 none of'
    expect_output '^device: lost, none of [0-9]+ commands has finished in 10 s$'
    expect_output '^  oldest compute 1: job 2 '
    expect_output '^00000: 03 00 00 00 02 00 '
}

a_fault_is_dumped() {
    traced 3 '/scenario render-fault'
    expect_output 'the run has a finding: gpu-fault'
    expect_output '^device: lost, the firmware reports a fault$'
    expect_output '^    tiler: event 32 stamp 0xc00 host stamp 0xb00 '
    expect_output '^render slot 0xfffffc2200000000:$'
}

# The model is given an impossible producer cursor, and that channel's doorbell.
a_crash_is_dumped() {
    traced 3 'devmem 0x300d60050 32 0x200
        devmem 0x302608800 64 0x008300000000000a
        devmem 0x302608808 64 0x21'
    expect_output '^device: lost, the firmware crashed$'
    expect_output '^crash log:$'
    expect_output '^00000: 45 48 4c 43 '
}

a_firmware_that_has_run_is_not_started_again() {
    expect_exit 0 guest -- sh -ec 'rmmod agx; insmod /agx.ko; test ! -e /dev/dri/renderD128'
    expect_log 'the firmware has been started before'
}

patched_module_works() {
    expect_exit 0 guest --module "$root/build/tests/modules/$1.ko" -- \
        sh -ec '/scenario timestamps; /scenario render-barriers; /scenario render-overflow'
}

tap_test seed_and_board_values_reach_the_firmware
tap_test refuses_board firmware-build=mBoot-1 'only mBoot-18000.161.10 is supported'
tap_test refuses_board m4-freq-b=0,338,618 'apple,m4-freq-b has 3 cells, not 11'
tap_test refuses_board m4-max-power-mw= 'apple,m4-max-power-mw is missing'
tap_test refuses_board sgx-gpu-perf-base-pstate=11 'base-pstate is 11, outside 1 to 10'
for name in crowd recycle timestamps close-early killed unbind; do
    tap_test scenario "$name"
done
tap_test scenario pools --memory 3G
for name in crowd overtake barriers scratch import; do
    tap_test scenario "render-$name"
done
tap_test render_pools_run_out
tap_test heap_after_overflow 2193 'blocks 33 requests 1 refusals 0'
tap_test heap_after_overflow 12 'blocks 12 requests 3 refusals 2'
tap_test heap_after_overflow 11 'blocks 11 requests 2 refusals 2'
tap_test a_client_that_has_gone_leaves_no_heap
tap_test the_memory_limit_fails_one_queue
tap_test parameters_stay_in_range
tap_test tracepoints_follow_a_render
tap_test a_hang_is_dumped
tap_test a_fault_is_dumped
tap_test a_crash_is_dumped
tap_test a_hang_loses_the_device_but_not_the_kernel
tap_test a_firmware_that_has_run_is_not_started_again
for name in other-pages other-addresses other-batching changed; do
    tap_test patched_module_works "$name"
done
tap_done
