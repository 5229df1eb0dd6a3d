#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The agx-m4 machine: its device tree, what it forwards to the model, reset, and repeatability.
. tests/lib/machine.sh

gpu=/soc/gpu@302600000
mailbox=/soc/mailbox@302608000
pmgr=/soc/power-management@380700000
power=$pmgr/power-controller@250

# qemu_command COMMAND... SCRIPT: sets the array `qemu`.
qemu_command() {
    local text
    text=$(TMPDIR=$PWD "$1" "${@:2:$#-2}" --print-qemu -- sh -c "${*: -1}")
    eval "qemu=($text)"
}

dump_tree() {
    qemu_command bare "$@" true
    "${qemu[@]}" -machine dumpdtb=tree.dtb </dev/null
}

# expect_property TYPE NODE NAME VALUE
expect_property() {
    expect_equal "$2 $3 $(fdtget -t "$1" tree.dtb "$2" "$3")" "$2 $3 $4"
}

phandle() {
    fdtget -t x tree.dtb "$1" phandle
}

has_the_mac_minis_devices() {
    dump_tree
    expect_property s /aliases gpu $gpu
    expect_property s /soc compatible simple-bus
    expect_property x /soc nonposted-mmio ''
    expect_property x /soc dma-ranges '0 0 0 0 ffffffff ffffc000'
    expect_property s $gpu compatible apple,agx-t8132
    expect_property x $gpu reg '3 2600000 0 88000 3 0 0 4000000'
    expect_property s $gpu reg-names 'asc sgx'
    expect_property x $gpu mboxes "$(phandle $mailbox)"
    expect_property x $gpu power-domains "$(phandle $power)"
    expect_property s $gpu status okay
    expect_property s $mailbox compatible 'apple,t8103-asc-mailbox apple,asc-mailbox-v4'
    expect_property x $mailbox reg '3 2608000 0 4000'
    expect_property s $mailbox interrupt-names 'send-empty send-not-empty recv-empty recv-not-empty'
    expect_property x $mailbox power-domains "$(phandle $power)"
    expect_property s $pmgr compatible 'apple,t8132-pmgr apple,t8103-pmgr syscon simple-mfd'
    expect_property x $pmgr reg '3 80700000 0 14000'
    expect_property s $power compatible 'apple,t8132-pmgr-pwrstate apple,t8103-pmgr-pwrstate'
    expect_property x $power reg '250 4'
}

has_the_mac_minis_memory() {
    local node phandles=()
    dump_tree --memory 16G
    expect_equal "$(fdtget -l tree.dtb / | grep '^memory')" memory@10000000000
    expect_property x /memory@10000000000 reg '100 0 4 0'
    expect_property x /reserved-memory/uat-ttbs reg '103 fffb8000 0 4000'
    expect_property x /reserved-memory/uat-pagetables reg '103 fff78000 0 40000'
    expect_property x /reserved-memory/uat-l2 reg '103 fff74000 0 4000'
    expect_property x /reserved-memory/uat-handoff reg '103 fff70000 0 4000'
    expect_property x /reserved-memory/gpu-firmware reg '100 1150000 0 13c000'
    for node in uat-ttbs uat-pagetables uat-l2 uat-handoff gpu-firmware; do
        phandles+=("$(phandle /reserved-memory/$node)")
    done
    expect_property x $gpu memory-region "${phandles[*]}"
    expect_property s $gpu memory-region-names 'ttbs pagetables l2 handoff firmware'
    expect_property bx $gpu apple,sgx-ttbat-phys-addr-base 'ee ff f 4'
    expect_property bx $gpu apple,sgx-gfx-handoff-base '0 0 f7 ff 3 1 0 0'
}

has_the_loaders_values() {
    dump_tree
    expect_property s $gpu apple,firmware-build mBoot-18000.161.10
    expect_property x $gpu apple,rtkit-private-vm-region 'fffffc00 0 20 0'
    expect_property x $gpu apple,chip-revision 11
    expect_property x $gpu apple,m4-core-mask 3ff
    expect_property u $gpu apple,m4-max-power-mw 37237
    expect_property u $gpu apple,m4-freq-b '0 338 618 796 928 952 1053 1152 1204 1326 1578'
    expect_property bx $gpu apple,sgx-gpu-pwr-sample-period-aic-clks '40 d 3 0'
    expect_property bx $gpu apple,sgx-meta-sw-interrupt \
        '48 40 1 81 3 0 0 0 48 42 1 81 3 0 0 0 0 40 0 0'
    expect_property bx $gpu apple,sgx-procedural-antialiasing ''
    expect_equal "$(fdtget -t bx tree.dtb $gpu apple,sgx-perf-states | wc -w)" 128
}

takes_board_overrides() {
    dump_tree --board apple,m4-freq-a='<0 100, 0x200>' --board ' firmware-build = a,b=c' \
        --board sgx-gpu-perf-base-pstate=010 --board sgx-gpu-new-gain=1.5 \
        --board m4-max-power-mw= --board handoff=0x10040000000,0x8000
    expect_property u $gpu apple,m4-freq-a '0 100 512'
    expect_property s $gpu apple,firmware-build a,b=c
    expect_property bx $gpu apple,sgx-gpu-perf-base-pstate 'a 0 0 0'
    expect_property bx $gpu apple,sgx-gpu-new-gain '0 0 c0 3f'
    expect_property x /reserved-memory/uat-handoff reg '100 40000000 0 8000'
    expect_property bx $gpu apple,sgx-gfx-handoff-base '0 0 0 40 0 1 0 0'
    expect_exit 1 fdtget tree.dtb $gpu apple,m4-max-power-mw
}

the_registers_agree_with_the_board() {
    expect_exit 0 probe none --board m4-core-mask=0x3bd -- \
        sh -c 'devmem 0x300d04000; devmem 0x300e01500'
    expect_equal "$(cat stdout)" $'0x0A021100\n0x000003BD'
}

a_large_kernel_stays_clear_of_the_firmware() {
    cp "$root/build/kernel/Image" Image
    head -c 60M /dev/zero | tr '\0' x >>Image
    expect_exit 0 bare --kernel Image -- devmem 0x10001150000 64
    expect_equal "$(cat stdout)" 0x0000000000000000
}

# traced EVENT ACTION: leaves the events' arguments in the file `events`.
traced() {
    qemu_command probe "$2" true
    "${qemu[@]}" -trace "$1" -D trace </dev/null >console
    sed "s/^.*$1 //" trace >events
}

forwards_outer_shareable_invalidations() {
    traced agx_gpu_invalidate_tlb broadcast
    expect_equal "$(cat events)" "$(for n in {0..9}; do echo "kind $n operand 0x$n"; done)"
}

forwards_cleans_by_physical_address() {
    traced agx_gpu_clean_cache clean
    expect_equal "$(grep 'address 0x100bff7[0-3]' events)" \
        $'address 0x100bff71040 size 64\naddress 0x100bff73fc0 size 64'
}

# The first boot leaves a mark in memory that Linux is not given.
a_reset_makes_the_gpu_cold() {
    local mark=0x10060000000 handoff=0x100bff70000 control=0x302600044
    qemu_command probe none --append "mem=1G" "
        echo state \$(devmem $handoff) \$(devmem $control)
        [ \$(devmem $mark) = 0x0000600D ] && exit
        devmem $mark 32 0x600d; devmem $handoff 32 1; devmem $control 32 0x10
        echo state \$(devmem $handoff) \$(devmem $control)
        sleep 1; reboot -f"
    timeout 120 "${qemu[@]}" -action reboot=reset </dev/null >console
    expect_equal "$(grep ^state console | tr -d '\r')" \
        "$(printf 'state 0x%08X 0x%08X\n' 0 0 1 16 0 0)"
}

survives_any_access() {
    # shellcheck disable=SC2016 # for the guest's shell
    expect_exit 0 probe none -- sh -c '
        for address in 0x300000000 0x303fffff8 0x302608838 0x380713ff8 0xa000000 0xa000008 0x0; do
            for width in 8 16 32 64; do
                devmem $address $width; devmem $address $width 0xff
            done
        done >/dev/null 2>&1
        devmem 0xa000004 32 0xffffffff
        echo survived'
    expect_equal "$(cat stdout)" survived
}

the_dirty_log_misses_no_write() {
    qemu_command agxsim run --record t.agxtrace 'agx-selftest compute'
    "${qemu[@]}" -trace agx_dirty_log_collect -D logged </dev/null >console
    mv t.agxtrace logged.agxtrace
    LD_PRELOAD=$root/build/tests/preload/no-dirty-log.so \
        "${qemu[@]}" -trace agx_dirty_log_collect -D compared </dev/null >console
    grep -q ' [1-9][0-9]* pages' logged
    [[ ! -s compared ]]
    cmp logged.agxtrace t.agxtrace
}

# Several processes that sleep, wake and print the time, and the kernel's randomness.
# shellcheck disable=SC2016 # for the guest's shell
busy_guest='for i in 1 2 3 4; do
        for j in 1 2 3 4 5 6 7 8; do usleep ${i}50; grep "^now" /proc/timer_list; done &
    done
    head -c 200000 /dev/urandom; wait; ls -lR /in; devmem 0x300d04000'

# Stops and continues QEMU over and over, as a loaded host does.
disturb() {
    local qemu
    qemu=$(eventually pgrep -P "$1")
    while ! has_ended "$qemu" && kill -STOP "$qemu" && kill -CONT "$qemu"; do
        sleep 0.002
    done
}

runs_repeat_exactly() {
    mkdir -p in elsewhere
    echo text >in/file
    probe none --add in:/in --record first.agxtrace -- sh -c "$busy_guest" >first

    cp -r in elsewhere/other
    chmod -R go= elsewhere/other
    touch -d 2001-01-01 elsewhere/other/file
    mkfifo pipe
    (sleep 3; cat) <pipe >second &
    env -C elsewhere TZ=Asia/Tokyo agxsim run --module "$probe_module" --module-args action=none \
        --add other:/in --record a-longer-name --kernel-log log -- sh -c "$busy_guest" >pipe &
    disturb $!
    wait
    cmp first second
    cmp first.agxtrace elsewhere/a-longer-name

    probe none --add in:/in --seed 2 -- sh -c "$busy_guest" >third
    expect_exit 1 cmp first third
}

tap_test has_the_mac_minis_devices
tap_test has_the_mac_minis_memory
tap_test has_the_loaders_values
tap_test takes_board_overrides
tap_test the_registers_agree_with_the_board
tap_test a_large_kernel_stays_clear_of_the_firmware
tap_test forwards_outer_shareable_invalidations
tap_test forwards_cleans_by_physical_address
tap_test a_reset_makes_the_gpu_cold
tap_test survives_any_access
tap_test the_dirty_log_misses_no_write
tap_test runs_repeat_exactly
tap_done
