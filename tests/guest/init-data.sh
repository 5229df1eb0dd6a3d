#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# What the module really hands to the firmware has the proven driver's digests. The bytes are read
# from a recording, through the recorded page tables, as they stood at the named message.
. tests/lib/tap.sh

trace=$scratch/boot.agxtrace
init_message=0x00810c2000100000
control_doorbell=0x0084000000000011
first_work_doorbell=0x0083000000000001
seed_offset=$((0xb754))

known_digest() {
    sed -n "/^\[$1\]/,/^$/s/^sha256 = //p" "$root/tests/data/driver-digests.ini"
}

the_module_boots_the_firmware() {
    expect_exit 0 agxsim run --record "$trace" -- true
}

# handed_over IMAGE MESSAGE SPACE ADDRESS SIZE
handed_over() {
    trace-memory "$trace" "${@:2}" >image
    if [[ $1 == bundle ]]; then
        [[ $(od -An -tx4 -j $seed_offset -N 4 image) != *00000000 ]] || fail 'the seed is not random'
        dd if=/dev/zero of=image bs=1 seek=$seed_offset count=4 conv=notrunc status=none
    fi
    expect_equal "$(sha256sum <image)" "$(known_digest "$1")  -"
}

tap_test the_module_boots_the_firmware
while read -r image message space address size; do
    tap_test handed_over "$image" "$message" "$space" "$address" "$size"
done <<END
handoff            $init_message        handoff  0                  0x4000
root               $init_message        firmware 0xfffffc2000100000 0xc8
bundle             $init_message        firmware 0xfffffc20c04d8000 0x24000
region-c           $init_message        firmware 0xfffffc20000f8000 0x4000
status-a           $init_message        firmware 0xfffffc200003f180 0x20
status-b           $init_message        firmware 0xfffffc2000030000 0xeaf0
compute-pool       $init_message        firmware 0xfffffc20c05e8000 0x100
counter-page       $init_message        firmware 0xfffffc20001b0000 0x4000
resume-records     $init_message        firmware 0xfffffc20001b8000 0x4000
boot-queue         $init_message        firmware 0xfffffc20c0004980 0xb0
boot-queue-cursors $init_message        firmware 0xfffffc20000150c0 0x60
boot-queue-ring    $init_message        firmware 0xfffffc20c00150c0 0x10
boot-queue-jobs    $init_message        firmware 0xfffffc2000000030 0x18
boot-queue-context $init_message        firmware 0xfffffc20c0508080 0x40
boot-barrier       $init_message        firmware 0xfffffc20c0520080 0x40
opening-page-list  $control_doorbell    1        0x7000000000       0x400000
compute-page-list  $control_doorbell    1        0x7002cc0000       0x18000
opening-pool       $control_doorbell    firmware 0xfffffc20c0528000 0x80
control-records    $control_doorbell    firmware 0xfffffc20c04f5f00 0xc0
status-b-opened    $control_doorbell    firmware 0xfffffc2000030000 0xeaf0
boot-channel-slot  $first_work_doorbell firmware 0xfffffc20c04ee240 0x18
END
tap_done
