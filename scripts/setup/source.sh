# shellcheck shell=bash disable=SC2034,SC2153 # it shares variables with its caller
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Brings a project's source into the cache: the user's tree or tarball, else Debian's source
# package, else the upstream release. The caller describes the project in these variables:
#
#   NAME           the Debian source package
#   SERIES         the versions that will do, such as 7.3
#   SUITES         where Debian keeps them (an array)
#   DEBIAN_PATCHES "yes" to apply them
#   UPSTREAM_URL   the release tarball
#   USER_VARIABLE  the make variable that may name a tree or tarball
#   LANDMARK       a file that every such tree has

# shellcheck source=scripts/setup/debian.sh
. "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

# Sets SOURCE_KEY, which names the source, and SOURCE_STATE, which changes when a tree is edited.
identify_source() {
    USER_SOURCE=${!USER_VARIABLE:-}
    USER_SOURCE=${USER_SOURCE/#\~\//$HOME/}
    SOURCE_STATE=fixed
    if [[ -z $USER_SOURCE ]]; then
        SOURCE_KEY=$SERIES
    elif [[ -d $USER_SOURCE ]]; then
        [[ -e $USER_SOURCE/$LANDMARK ]] ||
            die "$USER_VARIABLE: $USER_SOURCE is not a $NAME tree: it has no $LANDMARK"
        USER_SOURCE=$(realpath "$USER_SOURCE")
        SOURCE_KEY=$(digest tree "$USER_SOURCE")
        SOURCE_STATE=$(find "$USER_SOURCE" -name .git -prune -o ! -type d -printf '%P %s %C@\n' |
            sha256sum)
    elif [[ -f $USER_SOURCE ]]; then
        USER_SOURCE=$(realpath "$USER_SOURCE")
        SOURCE_KEY=$(tarball_key "$USER_SOURCE")
    else
        die "$USER_VARIABLE: $USER_SOURCE: no such file or folder"
    fi
}

# By content. The answer is remembered, because reading a kernel's tarball takes a second.
tarball_key() {
    local memo
    memo=$CACHE/tarballs/$(digest "$1" "$(stat -c '%i %s %y %z' "$1")")
    [[ -s $memo ]] || write_stamp "$memo" "$(sha256sum <"$1" | cut -c1-16)"
    cat "$memo"
}

# provide_source ENTRY: makes ENTRY/source and ENTRY/version. The caller holds ENTRY's lock.
provide_source() {
    local entry=$1
    has_stamp "$entry/source.done" "$SOURCE_STATE" && return
    rm -f "$entry/source.done"
    mkdir -p "$entry"
    if [[ -d $USER_SOURCE ]]; then
        copy_tree "$entry"
    else
        rm -rf "$entry/source" "$entry/unpacked"
        if [[ -n $USER_SOURCE ]]; then
            unpack_tarball "$USER_SOURCE" "$entry"
            write_stamp "$entry/version" "$USER_SOURCE"
        else
            download_source "$entry"
        fi
    fi
    write_stamp "$entry/source.done" "$SOURCE_STATE"
    rm -rf "$entry/download"
}

# Changed files get the present time, so that the build notices them whatever their own time is.
copy_tree() {
    note "$NAME: copying $USER_SOURCE"
    logged "copying $USER_SOURCE" "$1/copy.log" rsync -rlE --checksum --delete --chmod=u+w \
        --exclude=.git --exclude=/build "$USER_SOURCE/" "$1/source/"
    write_stamp "$1/version" "$USER_SOURCE"
}

# unpack_tarball FILE ENTRY: the tree may be at the top or in one folder.
unpack_tarball() {
    local top
    note "$NAME: unpacking ${1##*/}"
    mkdir "$2/unpacked"
    logged "unpacking $1" "$2/unpack.log" tar -C "$2/unpacked" --no-same-owner -xf "$1"
    for top in "$2/unpacked" "$2"/unpacked/*; do
        [[ -e $top/$LANDMARK ]] || continue
        mv "$top" "$2/source"
        rm -rf "$2/unpacked"
        return
    done
    die "$1 does not hold a $NAME tree: it has no $LANDMARK"
}

download_source() {
    local entry=$1 version
    note "$NAME: downloading $SERIES"
    rm -rf "$entry/download"
    mkdir "$entry/download"
    if version=$(cd "$entry/download" &&
        debian_download deb-src "$NAME" "$SERIES" "${SUITES[@]}" 2>"$entry/download.log"); then
        unpack_debian_source "$entry"
        write_stamp "$entry/version" "Debian $version"
        return
    fi
    note "$NAME: no Debian archive has it; downloading $UPSTREAM_URL"
    curl --fail --location --silent --show-error --retry 3 --connect-timeout 20 \
        --output "$entry/download/${UPSTREAM_URL##*/}" "$UPSTREAM_URL" ||
        die "cannot download $NAME $SERIES (apt's log is $entry/download.log);" \
            "give a tree or tarball with $USER_VARIABLE="
    unpack_tarball "$entry/download/${UPSTREAM_URL##*/}" "$entry"
    write_stamp "$entry/version" "$UPSTREAM_URL"
}

unpack_debian_source() {
    if [[ $DEBIAN_PATCHES == yes ]]; then
        note "$NAME: unpacking"
        # apt has checked the files against the archive's signed index.
        logged "unpacking $NAME" "$1/unpack.log" \
            dpkg-source --no-check --no-copy -x "$1"/download/*.dsc "$1/source"
    else
        unpack_tarball "$(find "$1/download" -name '*.orig.tar.*' ! -name '*.asc')" "$1"
    fi
}
