#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# How the kernel and QEMU are fetched, cached and resumed.
. tests/lib/setup.sh

# Its image is its file `code`. A step kills the whole set-up if the file kill-STEP exists.
fake_linux() {
    isolate
    export CROSS_COMPILE=fake-
    fake fake-gcc <<<'echo 12'
    fake step <<<"! rm \"\$TEST/kill-\$1\" 2>/dev/null || kill -KILL 0"
    fake tar <<<"/bin/tar \"\$@\" && step unpack"
    echo CONFIG_A=y >config
    mkdir -p linux/arch/arm64
    touch linux/arch/arm64/Kconfig
    echo first >linux/code
    sed 's/^    /\t/' >linux/Makefile <<'END'
allnoconfig:
    step configure; test ! -e .config; grep -v ABSENT $(KCONFIG_ALLCONFIG) >$(O)/.config
Image:
    step compile; sleep 0.2; mkdir -p $(O)/arch/arm64/boot; cp code $(O)/arch/arm64/boot/Image
modules:
headers_install:
    step headers; mkdir -p $(INSTALL_HDR_PATH)/include
mrproper:
    cd a-folder-that-was-stripped
    rm .config
END
    /bin/tar czf upstream.tar.gz linux
}

# expect_kernel FOLDER CONTENT
expect_kernel() {
    expect_exit 0 "$setup/kernel" "$1" config
    expect_equal "$(cat "$1/Image")" "$2"
    [[ -e $1/ready && -e $1/source/code && -e $1/build/.config && -d $1/headers ]]
}

takes_the_newest_of_the_series_from_debian() {
    fake_linux
    fake apt-cache <<<"printf 'linux | %s | x\n' 7.3.9-1 7.3.10-1 7.30.1-1 7.4.1-1 7.2.9-1"
    fake apt-get <<'END'
case $* in
indextargets*) printf '%s\n' 'main nodistro file:/other' 'main bookworm file:/mirror' ;;
*update) cat apt/sources.list >>"$TEST/calls" ;;
*source*) mv "$TEST/upstream.tar.gz" linux_7.3.10.orig.tar.gz ;;
esac
END
    expect_kernel a first
    expect_calls 1 '^deb-src .* file:/mirror trixie-backports main'
    expect_calls 1 ' source .* linux=7.3.10-1$'
    expect_calls 0 file:/other
}

falls_back_to_upstream_and_then_needs_no_network() {
    fake_linux
    expect_kernel a first
    expect_output 'no Debian archive has it'
    expect_output 'expect about [0-9]+ min'
    rm upstream.tar.gz
    touch -d 2001-01-01 a/ready
    echo '# a comment is no input' >>config
    : >calls
    expect_kernel a first
    expect_kernel second-checkout first
    expect_calls 0 '^(apt|step)'
    [[ a/ready -ot config ]]
}

other_options_get_another_build_of_the_same_source() {
    fake_linux
    expect_kernel a first
    echo CONFIG_B=y >>config
    expect_kernel b first
    expect_calls 1 '^step unpack'
    expect_equal "$(cat a/build/.config)" CONFIG_A=y
    grep -q CONFIG_B b/build/.config
}

an_option_that_does_not_stick_is_an_error() {
    fake_linux
    echo CONFIG_ABSENT=y >>config
    expect_exit 2 "$setup/kernel" a config
    expect_output 'did not take effect: CONFIG_ABSENT=y$'
}

resumes_after_a_kill_at() {
    fake_linux
    touch "kill-$1"
    expect_exit 137 setsid "$setup/kernel" a config
    [[ ! -e a/ready ]]
    expect_kernel a first
    [[ $1 == unpack ]] || expect_calls 1 '^step unpack'
}

two_checkouts_build_once() {
    fake_linux
    "$setup/kernel" a config &
    expect_kernel b first
    wait $!
    cmp a/Image b/Image
    expect_calls 1 '^step compile'
}

follows_a_users_tree_and_leaves_it_alone() {
    fake_linux
    touch linux/.config
    local before
    before=$(fingerprint linux)
    KERNEL_SRC=linux expect_kernel a first
    expect_equal "$(fingerprint linux)" "$before"

    echo other >linux/code
    touch -d 2001-01-01 linux/code a/ready
    KERNEL_SRC=linux expect_kernel a other
    [[ a/ready -nt linux/code ]]
    expect_kernel a first
}

knows_a_tarball_by_its_content() {
    fake_linux
    cp upstream.tar.gz 'my linux.tgz'
    KERNEL_SRC='my linux.tgz' expect_kernel a first
    KERNEL_SRC=upstream.tar.gz expect_kernel a first
    expect_calls 1 '^step compile'
    echo other >linux/code
    /bin/tar -C linux -czf 'my linux.tgz' .
    KERNEL_SRC='my linux.tgz' expect_kernel a other
}

# refuses_source SOURCE MESSAGE
refuses_source() {
    fake_linux
    head -c 100 upstream.tar.gz >cut.tar.gz
    /bin/tar cf other.tar config
    rm upstream.tar.gz
    KERNEL_SRC=$1 expect_exit 2 "$setup/kernel" a config
    expect_output "$2"
}

# Its program is the list of what it was built from.
fake_qemu() {
    isolate
    mkdir -p qemu/{hw/arm,python/wheels} {a,b}/hw
    touch qemu/{hw/arm/boot.c,python/wheels/meson-1.whl} fwsim.h libfwsim.so.0
    echo '# list' | tee qemu/hw/meson.build >qemu/hw/Kconfig
    echo "    'hw/arm'," >qemu/meson.build
    echo a >a/hw/gpu.c
    echo b >b/hw/gpu.c
    fake configure <<'END'
printf '%s\n' 'rule link' "  command = cat \$in >\$out; chmod +x \$out" \
    'build qemu-system-aarch64: link ../source/hw/agx/gpu.c' 'build build.ninja: phony' >build.ninja
END
    cp bin/configure qemu
}

# expect_qemu CHECKOUT CONTENT
expect_qemu() {
    QEMU_SRC=qemu expect_exit 0 "$setup/qemu" "$1/program" "$1/state" "$1/hw" fwsim.h libfwsim.so.0
    expect_equal "$(cat "$1/program")" "$2"
}

checkouts_share_qemus_tree_and_keep_their_own_device() {
    fake_qemu
    local before
    before=$(fingerprint qemu)
    expect_qemu a a
    expect_qemu b b
    expect_qemu a a
    expect_equal "$(cat stderr)" ''
    echo edited >a/hw/gpu.c
    touch -d 2001-01-01 a/hw/gpu.c
    expect_qemu a edited
    expect_qemu b b
    expect_calls 1 '^configure'
    expect_equal "$(fingerprint qemu)" "$before"
    expect_equal "$(cat a/state/source/{meson.build,hw/meson.build,hw/Kconfig} | grep agx)" \
        "    'hw/agx',"$'\n'"subdir('agx')"$'\nsource agx/Kconfig'
}

tap_test takes_the_newest_of_the_series_from_debian
tap_test falls_back_to_upstream_and_then_needs_no_network
tap_test other_options_get_another_build_of_the_same_source
tap_test an_option_that_does_not_stick_is_an_error
for step in unpack configure compile headers; do
    tap_test resumes_after_a_kill_at $step
done
tap_test two_checkouts_build_once
tap_test follows_a_users_tree_and_leaves_it_alone
tap_test knows_a_tarball_by_its_content
tap_test refuses_source absent 'KERNEL_SRC: absent: no such file or folder'
tap_test refuses_source bin 'KERNEL_SRC: bin is not a linux tree'
tap_test refuses_source cut.tar.gz 'unpacking .*cut.tar.gz failed'
tap_test refuses_source other.tar 'other.tar does not hold a linux tree'
tap_test refuses_source '' 'cannot download linux 7.3.*KERNEL_SRC='
tap_test checkouts_share_qemus_tree_and_keep_their_own_device
tap_done
