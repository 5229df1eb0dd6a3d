#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The driver and `agxsim run` on kernels that are not the guest's own.
. tests/lib/tap.sh

PATH=$PATH:/usr/sbin:/sbin
export ARCH=arm64 CROSS_COMPILE=${CROSS_COMPILE:-aarch64-linux-gnu-}
previous=$(realpath "$root/build/previous/kernel/build")
release=$(<"$previous/include/config/kernel.release")

debians_kernel_boots_to_a_shell_and_lacks_the_apple_options() {
    expect_exit 0 agxsim run --kernel "$root/build/debian/Image" <<<'uname -r'
    expect_output '^[0-9.]+.*-arm64-16k$'
    expect_output 'CONFIG_APPLE_MAILBOX'
    expect_output 'CONFIG_APPLE_RTKIT'
}

# As a distribution installs it.
install_previous() {
    make -s -C "$previous" INSTALL_MOD_PATH="$PWD/usr" modules_install
    mkdir boot
    gzip -1 <"$previous/arch/arm64/boot/Image" >"boot/vmlinuz-$release"
}

# passes_with MODULE
passes_with() {
    expect_exit 0 agxsim run --kernel "boot/vmlinuz-$release" --module "$1" -- \
        sh -c 'cut -d" " -f1 /proc/modules; agx-selftest compute'
    for module in apple_mailbox apple_rtkit drm gpu_sched drm_gpuvm; do
        expect_output "^$module\$"
    done
    expect_output '^ok 8 - compute'
}

the_previous_series_passes_with_compressed_modules() {
    install_previous
    expect_equal "$(find usr -name '*.ko')" ''
    xz <"$root/build/previous/agx.ko" >agx.ko.xz
    passes_with agx.ko.xz
}

its_build_tree_is_enough_for_the_whole_self_test() {
    expect_exit 0 agxsim run --kernel "$previous/arch/arm64/boot/Image" \
        --module "$root/build/previous/agx.ko" -- agx-selftest
}

dkms_builds_the_driver() {
    local trees=(--dkmstree "$PWD/dkms" --sourcetree "$PWD/sources" --installtree "$PWD/usr/lib/modules")
    install_previous
    mkdir dkms sources
    dkms add "${trees[@]}" "$root/driver"
    dkms build "${trees[@]}" "agx/$(<"$root/VERSION")" -k "$release" -a aarch64 \
        --kernelsourcedir "$previous" --directive "STRIP=no" --directive "sign_file=/nonexistent"
    passes_with "$(find dkms -path '*/module/agx.ko*')"
}

tap_test debians_kernel_boots_to_a_shell_and_lacks_the_apple_options
tap_test the_previous_series_passes_with_compressed_modules
tap_test its_build_tree_is_enough_for_the_whole_self_test
tap_test dkms_builds_the_driver
tap_done
