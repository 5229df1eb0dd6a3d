#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# The sources and the manual have the shape that the manual gives them.
. tests/lib/tap.sh

layers() {
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    sed -nE 's/^\| `([a-z0-9]+)` \|.*/\1/p' "$root/docs/architecture.md"
}

every_folder_is_a_layer() {
    expect_equal "$(layers | sort)" "$(find "$root/fwsim" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort)"
}

no_layer_includes_a_later_one() {
    local later layer
    for layer in $(layers); do
        later=$(layers | sed "0,/^$layer\$/d" | paste -sd'|')
        [[ -z $later ]] || expect_exit 1 grep -rE "#include \"($later)/" "$root/fwsim/$layer"
    done
}

the_driver_includes_nothing_of_the_simulator() {
    expect_exit 1 grep -rE '#include .*(fwsim|\.\./\.\./\.\.)' "$root/driver"
}

the_reference_has_every_command() {
    local command commands
    commands=$(agxsim --help | grep -oP '^  \K[a-z]+(?= )')
    for command in $commands; do
        grep -qE "^\| (\`[a-z]+\`, )?\`${command}[ \`]" "$root/docs/commands.md" || fail "no $command"
    done
}

anchors_of() {
    sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

every_link_leads_somewhere() {
    local page link file
    for page in "$root"/README.md "$root"/docs/*.md; do
        while read -r link; do
            file=$(dirname "$page")/${link%%#*}
            [[ $link != \#* ]] || file=$page
            if [[ ! -e $file ]] || { [[ $link == *#* ]] && ! grep -qxF -- "${link#*#}" <(anchors_of "$file"); }; then
                echo "${page##*/}: $link"
            fi
        done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^](//; s/)$//')
    done >broken
    expect_equal "$(<broken)" ''
}

tap_test every_folder_is_a_layer
tap_test no_layer_includes_a_later_one
tap_test the_driver_includes_nothing_of_the_simulator
tap_test the_reference_has_every_command
tap_test every_link_leads_somewhere
tap_done
