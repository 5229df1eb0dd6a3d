# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# What the set-up scripts share: messages, the cache, and long steps. See docs/setup.md.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
# The builds that run from here must not inherit the project's own make variables.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES CC CFLAGS CPPFLAGS LDFLAGS V

CACHE=$(realpath -m "${XDG_CACHE_HOME:-$HOME/.cache}/agxsim")
JOBS=${JOBS:-$(nproc)}
CROSS_COMPILE=${CROSS_COMPILE:-aarch64-linux-gnu-}
PROGRESS_SECONDS=20

note() {
    printf '  SETUP   %s\n' "$*" >&2
}

die() {
    printf 'setup: %s\n' "$*" >&2
    exit 2
}

# digest WORD...
digest() {
    printf '%s\0' "$@" | sha256sum | cut -c1-16
}

# Prints a list without its comments, blank lines, byte-order mark and carriage returns.
list_entries() {
    sed -E '1s/^\xef\xbb\xbf//; s/#.*//; s/^[[:space:]]+|[[:space:]]+$//g; /^$/d' -s "$@"
}

# lock FILE WHAT: holds the lock until this shell and its children have ended.
lock() {
    local descriptor
    mkdir -p "$(dirname "$1")" || die "cannot write to the cache; set XDG_CACHE_HOME"
    exec {descriptor}>>"$1"
    flock -n "$descriptor" && return
    note "$2: waiting for another make, which is working on it"
    flock "$descriptor"
}

# Kbuild and QEMU's configure cannot work in such a folder, and do not say so clearly.
require_plain_cache_path() {
    [[ $CACHE != *[[:space:]:]* ]] ||
        die "the cache's path '$CACHE' has a space or colon; set XDG_CACHE_HOME to one without"
}

# has_stamp FILE TEXT
has_stamp() {
    [[ -f $1 && $(<"$1") == "$2" ]]
}

# write_stamp FILE TEXT: leaves the file's time alone if it already says so.
write_stamp() {
    has_stamp "$1" "$2" && return
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "$2" >"$1.$$"
    mv "$1.$$" "$1"
}

# publish FILE COPY: by rename, and only if they differ.
publish() {
    cmp -s "$1" "$2" && return
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2.$$"
    mv "$2.$$" "$2"
}

# point LINK TARGET
point() {
    [[ $(readlink "$1") == "$2" ]] && return
    mkdir -p "$(dirname "$1")"
    ln -sfn "$2" "$1"
}

# logged WHAT LOG COMMAND...: shows the command's output only if it fails.
logged() {
    local what=$1 log=$2
    shift 2
    "$@" >"$log" 2>&1 </dev/null || fail_with_log "$what" "$log"
}

fail_with_log() {
    tail -n 30 "$2" >&2
    die "$1 failed; the whole log is $2"
}

# announce WHAT CPU_SECONDS
announce() {
    local cores
    cores=$(nproc)
    ((cores < JOBS)) || cores=$JOBS
    note "$1: building; expect about $((($2 / cores + 59) / 60)) min on $cores idle cores, once"
}

# with_progress WHAT LOG STEPS COMMAND...: like logged, for a command that prints a line per step.
with_progress() {
    local what=$1 log=$2 steps=$3
    shift 3
    "$@" 2>&1 </dev/null | tee "$log" | show_progress "$what" "$steps" ||
        fail_with_log "$what" "$log"
}

show_progress() {
    local what=$1 steps=$2 finished=0 start=$SECONDS shown=$SECONDS left
    while read -r _; do
        finished=$((finished + 1))
        ((SECONDS - shown >= PROGRESS_SECONDS)) || continue
        shown=$SECONDS
        ((finished < steps)) || steps=$((finished + 1))
        left=$(((SECONDS - start) * (steps - finished) / finished))
        note "$what: $((100 * finished / steps))%, about $(((left + 59) / 60)) min left"
    done
}
