# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# For tests of the window. None of them reaches the user's own display.

. tests/lib/machine.sh

unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

# A display that lasts as long as the test.
start_display() {
    Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>display 2>xvfb.log &
    xvfb=$!
    trap 'kill $(jobs -p) 2>/dev/null || true; wait "$xvfb" || true' EXIT
    eventually test -s display
    DISPLAY=:$(cat display)
    export DISPLAY
}

find_window() {
    window=$(xdotool search --onlyvisible --class agxsim)
}

# open_window OPTION...: sets the variables agxsim and window.
open_window() {
    agxsim run --view "$@" >stdout 2>stderr &
    agxsim=$!
    eventually find_window
    xdotool windowmove --sync "$window" 0 0
}

# shows PNG ZOOM LEFT TOP: whether the screen has exactly these pixels there.
shows() {
    pngtopnm "$1" | pamenlarge "$2" >expected.ppm || return
    local width height
    read -r width height < <(pamfile -size expected.ppm)
    xwd -silent -root | xwdtopnm -quiet | pamdepth 255 |
        pamcut "$3" "$4" "$width" "$height" >shown.ppm && cmp -s shown.ppm expected.ppm
}

# expect_shown PNG ZOOM LEFT TOP
expect_shown() {
    local deadline=$((SECONDS + 60))
    until shows "$@"; do
        ((SECONDS < deadline)) || fail "the window never showed: $*"
        sleep 0.2
    done
}

# close_window KEY: expects a clean end.
close_window() {
    local qemu
    qemu=$(pgrep -P "$agxsim")
    xdotool windowfocus --sync "$window" key "$1"
    eventually has_ended "$agxsim"
    wait "$agxsim"
    has_ended "$qemu"
    expect_output '^agxsim run: the window was closed$'
}
