# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# For tests of scripts/setup: a cache, an apt and sources of their own, all small and fake.

. tests/lib/tap.sh

export setup=$root/scripts/setup

# fake NAME: a program, with the script on standard input. Each call is a line of the file `calls`.
fake() {
    { echo '#!/bin/bash'; echo "echo \"$1 \$*\" >>'$PWD/calls'"; cat; } >"bin/$1"
    chmod +x "bin/$1"
}

# No test may reach the system's apt, sudo or cache, or the network.
isolate() {
    mkdir bin
    touch calls
    unset KERNEL_SRC QEMU_SRC SPARSE_SRC BUSYBOX_SRC
    export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache TEST=$PWD
    export {KERNEL,QEMU,SPARSE,BUSYBOX}_URL="file://$PWD/upstream.tar.gz"
    fake apt-get </dev/null
    fake apt-cache </dev/null
    fake dpkg <<<"[[ \$1 != --compare-versions ]] || exec /usr/bin/dpkg \"\$@\""
    fake sudo <<<'exec "$@"'
}

# expect_calls COUNT REGEX
expect_calls() {
    expect_equal "$2: $(grep -cE -- "$2" calls)" "$2: $1"
}

# The names and contents of a tree.
fingerprint() {
    (cd "$1" && find . -type f -printf '%p %T@ ' -exec cksum {} \; | sort)
}
