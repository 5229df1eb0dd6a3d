#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
. tests/lib/tap.sh

hex() {
    od -An -v -tx1 "$@" | tr -d ' \n'
}

# example NUMBER: that block of assembly in the manual.
example() {
    awk -v wanted="$1" '/^```/ { inside = /asm/ && ++count == wanted; next } inside' \
        "$root/docs/assembly.md"
}

the_manuals_example_has_mesas_launch_program() {
    example 1 >vector-add.s
    grep '^agxsim ' "$root/docs/assembly.md" >commands
    expect_exit 0 bash -e commands
    expect_output 'setup.entry 0x100000003c0'
    expect_equal "$(hex -j 192 -N 76 vector-add.bin)" "$(printf %s 2c80020000008000 \
        3c80020004000000 6700542c02000000570002402600 6700542402000000570000402600 \
        77002a4100000000 7701aa07000000028000 f7002a00000000000000 0b240944)"
    example 2 | agxsim asm - -o loop.bin
}

any_file_survives_the_round_trip() {
    head -c 20001 "$root/build/bin/agxsim" >input
    agxsim disasm input -o text
    agxsim asm text -o output
    cmp input output
    agxsim disasm - </dev/null | agxsim asm - -o - | cmp - /dev/null
}

definitions_and_the_origin_reach_the_text() {
    echo '.byte a, b, .' >t.s
    agxsim asm t.s -o t.bin -D A=1 --define 'b = a + 1' --origin 'b * 8'
    expect_equal "$(hex t.bin)" 010210
    expect_exit 2 agxsim asm t.s -o t.bin -D a
    expect_output '-D a: expected NAME=VALUE'
    expect_exit 2 agxsim asm t.s -o t.bin --origin 12z
    expect_output "--origin: '12z' is not a 64-bit integer"
}

an_error_names_its_place_and_keeps_the_old_output() {
    printf 'stop\n  fadd r0, r1, 0.3\n' >bad.s
    echo old >out
    expect_exit 2 agxsim asm bad.s -o out
    expect_output "^agxsim asm: bad.s:2:16: 'fadd' cannot encode this value here$"
    expect_equal "$(cat out)" old
}

the_input_is_never_overwritten() {
    echo stop >t.s
    ln -s t.s link
    expect_exit 2 agxsim asm t.s -o link
    expect_output 'link: it is the input'
    expect_exit 2 agxsim asm - -o link <t.s
    expect_exit 2 agxsim disasm t.s -o ./t.s
    expect_equal "$(cat t.s)" stop
}

a_pipe_or_link_as_output_stays_what_it_is() {
    echo stop >t.s
    mkfifo pipe
    agxsim asm t.s -o pipe &
    expect_equal "$(hex <pipe)" 0e000000
    wait $!
    touch real
    ln -s real link
    agxsim asm t.s -o link
    [[ -p pipe && -L link && -s real ]]
}

bad_usage_and_bad_files_are_refused() {
    echo stop >t.s
    expect_exit 2 agxsim asm t.s
    expect_output 'expected one FILE and -o OUT'
    expect_exit 2 agxsim disasm
    expect_exit 2 agxsim disasm missing
    expect_output 'missing: No such file'
    expect_exit 2 agxsim asm . -o out
    expect_output 'Is a directory'
    expect_exit 2 agxsim asm t.s -o missing/out
    expect_output 'missing/out'
    expect_exit 2 agxsim disasm /dev/zero
    expect_output '/dev/zero: larger than 4 MiB'
}

tap_test the_manuals_example_has_mesas_launch_program
tap_test any_file_survives_the_round_trip
tap_test definitions_and_the_origin_reach_the_text
tap_test an_error_names_its_place_and_keeps_the_old_output
tap_test the_input_is_never_overwritten
tap_test a_pipe_or_link_as_output_stays_what_it_is
tap_test bad_usage_and_bad_files_are_refused
tap_done
