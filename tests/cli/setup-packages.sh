#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
. tests/lib/setup.sh

# as_user UID: on a system where "one" is installed and provides "virtual".
as_user() {
    isolate
    printf 'installed one virtual (= 1), other\nconfig-files two\n' >status
    printf '\xef\xbb\xbf# comment\r\none\r\n\r\n  Two # why\nvirtual\nthree' >list
    fake id <<<"echo $1"
    fake dpkg-query <<<"cat '$PWD/status'"
    fake apt-get <<'END'
[[ $* == *install* ]] || exit 0
mkdir "$TEST/busy" || exit 100
sleep 0.3
printf 'installed %s\n' "$@" >>"$TEST/status"
rmdir "$TEST/busy"
END
}

installs_what_is_missing_once() {
    as_user 0
    expect_exit 0 "$setup/host-packages" list
    expect_output 'installing .*: two three$'
    expect_exit 0 "$setup/host-packages" list
    expect_equal "$(cat stdout stderr)" ''
    expect_calls 1 '^apt-get .* update'
    expect_calls 1 '^apt-get .* install .*recommends two three$'
    expect_calls 0 '^sudo'
}

uses_sudo_when_not_root() {
    as_user 1000
    expect_exit 0 "$setup/host-packages" list
    expect_output 'installing with sudo .*: two three$'
    expect_calls 1 '^sudo .*apt-get .* install'
}

names_the_command_when_sudo_refuses() {
    as_user 1000
    fake sudo <<<'exit 1'
    expect_exit 2 "$setup/host-packages" list
    expect_output 'as root, run: apt-get install two three$'
}

shows_why_apt_failed() {
    as_user 0
    fake apt-get <<<'echo "E: disk full"; exit 100'
    expect_exit 2 "$setup/host-packages" list
    expect_output 'E: disk full'
}

two_makes_run_apt_once() {
    as_user 0
    "$setup/host-packages" list &
    "$setup/host-packages" list
    wait $!
    expect_calls 1 '^apt-get .* install'
}

names_the_packages_where_there_is_no_apt() {
    as_user 0
    rm bin/apt-get
    for tool in dirname realpath nproc sed mkdir mv; do
        ln -s "$(command -v $tool)" bin
    done
    expect_exit 0 env PATH="$PWD/bin" "$setup/host-packages" list
    expect_output 'no apt; install .*: one two virtual three$'
}

tap_test installs_what_is_missing_once
tap_test uses_sudo_when_not_root
tap_test names_the_command_when_sudo_refuses
tap_test shows_why_apt_failed
tap_test two_makes_run_apt_once
tap_test names_the_packages_where_there_is_no_apt
tap_done
