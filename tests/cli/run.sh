#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Bad usage of `agxsim run`, which it refuses before it needs a guest.
. tests/lib/tap.sh

# refuses MESSAGE OPTION...
refuses() {
    expect_exit 2 agxsim run "${@:2}" -- true
    expect_output "^agxsim run: $1"
    expect_equal "$(cat stdout)" ''
}

help_lists_every_option_that_the_manual_does() {
    expect_exit 0 agxsim run --help
    expect_equal "$(grep -oP '^  \K--[a-z-]+' stdout | sort)" \
        "$(grep -oP '^\| .\K--[a-z-]+' "$root/docs/run.md" | sort)"
}

refuses_a_command_line_that_the_kernel_would_cut() {
    refuses '--append: the kernel has room for 1800 bytes' --append "$(printf '%01801d' 0)"
}

names_itself_when_its_help_is_lost() {
    expect_exit 2 sh -c 'agxsim --help >/dev/full'
    expect_output '^agxsim: cannot write the output'
}

says_what_is_not_built() {
    mkdir bin
    cp "$root/build/bin/agxsim" bin
    expect_exit 2 bin/agxsim run -- true
    expect_output "$PWD/kernel/Image has not been built; run make"
}

tap_test help_lists_every_option_that_the_manual_does
tap_test refuses 'Unknown option --bogus' --bogus
tap_test refuses "--on-miss: 'skip' is not fail, execute or retire" --replay t --on-miss skip
tap_test refuses '--on-miss needs --replay' --on-miss execute
for seed in -1 x '' 1.5 18446744073709551616; do
    tap_test refuses "--seed: '$seed' is not a number" --seed="$seed"
done
for cpus in 0 17; do
    tap_test refuses "--cpus: '$cpus' is not a number from 1 to 16" --cpus "$cpus"
done
for size in 127M 65G 1T lots 99999999999999999999G; do
    tap_test refuses "--memory: '$size' is not a size from 128M to 64G" --memory "$size"
done
for seconds in -1 nan inf 5m soon; do
    tap_test refuses "--timeout: '$seconds' is not a number of seconds" --timeout="$seconds"
done
tap_test refuses '--no-module contradicts' --no-module --module x.ko
tap_test refuses '--no-module contradicts' --no-module --module-args a=1
tap_test refuses 't is named by two options' --replay t --junit t
tap_test refuses 'x.ko is named by two options' --module x.ko --record x.ko
tap_test refuses 'in is named by two options' --add ./in:/data --kernel-log in
tap_test refuses 'log is named by two options' --kernel-log log --junit ./log
tap_test refuses_a_command_line_that_the_kernel_would_cut
tap_test says_what_is_not_built
tap_test names_itself_when_its_help_is_lost
tap_done
