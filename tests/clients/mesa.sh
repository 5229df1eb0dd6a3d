#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Debian's Mesa, which is for the M1 and M2, gets as far as its queue and no further.
. tests/lib/tap.sh

# One boot serves every test. drm.debug=3 logs each ioctl, its failure and the driver's reason.
the_clients_leave_no_report_and_no_leak() {
    expect_exit 0 agxsim run --sanitize --memory 1G --timeout 900 --add "$root/build/clients:/" \
        --append log_buf_len=4M --out "$scratch/out" <<'EOF'
set -e
echo 3 >/sys/module/drm/parameters/debug
observe() {
    name=$1
    shift
    dmesg -c >/dev/null
    "$@" >/out/$name.txt 2>&1
    dmesg >/out/$name.log
}
observe libdrm drmdevice
observe opengl eglinfo.aarch64-linux-gnu -B -p surfaceless
observe vulkan vulkaninfo --summary
rmmod agx
EOF
}

# Prints a line for each ioctl of CLIENT: its name, its result, and the reason for a refusal.
ioctls_of() {
    awk '/drm_ioctl\].* auth=/ { if (name) print name, result reason; name = $NF; result = 0; reason = "" }
        /drm_ioctl\].* ret=/ { result = substr($NF, 5) }
        sub(/.* refused: /, "") { reason = " " $0 }
        END { print name, result reason }' "$scratch/out/$1.log"
}

libdrm_finds_the_device() {
    grep -q 'apple,agx-t8132' "$scratch/out/libdrm.txt"
    grep -q '/dev/dri/renderD128' "$scratch/out/libdrm.txt"
}

mesa_names_the_gpu() {
    grep -F 'Apple M4 (G16G B1)' "$scratch/out/$1.txt"
}

every_call_before_the_queue_succeeds() {
    ioctls_of "$1" | sed '/^ASAHI_QUEUE_CREATE /,$d' >before
    expect_equal "$(grep '^ASAHI_' before | awk '!seen[$0]++' | xargs)" \
        "$(echo ASAHI_{GET_PARAMS,VM_CREATE,GEM_CREATE,VM_BIND,GEM_MMAP_OFFSET}' 0')"
}

# Mesa goes on to destroy the queue that it did not get.
only_the_queue_is_refused() {
    expect_equal "$(ioctls_of "$1" | awk '/^ASAHI_(QUEUE|SUBMIT)/ || (/^ASAHI_/ && $2)' | sort -u)" \
        "ASAHI_QUEUE_CREATE -22 this GPU's shader base is fixed at 2^40
ASAHI_QUEUE_DESTROY -2"
}

tap_test the_clients_leave_no_report_and_no_leak
tap_test libdrm_finds_the_device
for api in opengl vulkan; do
    tap_test mesa_names_the_gpu $api
    tap_test every_call_before_the_queue_succeeds $api
    tap_test only_the_queue_is_refused $api
done
tap_done
