# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
#
# Downloads from the Debian archive that this machine's apt uses. The apt state is private, so
# other suites and architectures need no root and leave the system's alone.

# The archives that offer a Debian release under its plain name; add-on repositories rarely do.
debian_mirrors() {
    command -v apt-get >/dev/null || return 0
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format '$(COMPONENT) $(RELEASE) $(REPO_URI)' |
        awk '$1 == "main" && !seen[$3]++ &&
            $2 ~ /^(bookworm|trixie|forky|sid|(old)*stable|testing|unstable)$/ { print $3 }'
}

# private_apt PROGRAM ARGUMENT...: with its state under the current folder.
private_apt() {
    "$1" -q -o "Dir::Etc::sourcelist=$PWD/apt/sources.list" -o Dir::Etc::sourceparts=- \
        -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt/cache" \
        -o Dir::State::status=/dev/null -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
        -o Acquire::Languages=none -o Acquire::Retries=3 -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

# read_indexes deb|deb-src MIRROR SUITE...
read_indexes() {
    local suite keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    mkdir -p apt/lists/partial apt/cache/archives/partial
    for suite in "${@:3}"; do
        echo "$1 [signed-by=$keyring] $2 $suite main"
    done >apt/sources.list
    private_apt apt-get update >&2
}

# newest_in_series PACKAGE SERIES: an empty series takes any version.
newest_in_series() {
    local version best=
    for version in $(private_apt apt-cache madison "$1" | cut -d'|' -f2); do
        [[ -z $2 || ${version#*:} == "$2"[.+~-]* ]] || continue
        if [[ -z $best ]] || dpkg --compare-versions "$version" gt "$best"; then
            best=$version
        fi
    done
    [[ -n $best ]] && echo "$best"
}

# debian_download deb|deb-src PACKAGE SERIES SUITE...
# Downloads into the current folder and prints the version. Fails if no archive has it.
debian_download() {
    local type=$1 package=$2 series=$3 mirror suite version
    local fetch=(download)
    [[ $type == deb ]] || fetch=(source --download-only --only-source)

    for mirror in $(debian_mirrors); do
        for suite in "${@:4}"; do
            read_indexes "$type" "$mirror" "$suite" || continue
            version=$(newest_in_series "$package" "$series") || continue
            private_apt apt-get "${fetch[@]}" "$package=$version" >&2 || continue
            echo "$version"
            return 0
        done
    done
    return 1
}

# debian_unpack_binary PACKAGE SUITE FOLDER: the arm64 package. FOLDER appears by rename.
debian_unpack_binary() {
    local work=$3.download
    rm -rf "$work"
    mkdir -p "$work"
    (cd "$work" && debian_download deb "$1" '' "$2") >"$3.log" 2>&1 || return 1
    dpkg-deb -x "$work"/*.deb "$work/root" && mv "$work/root" "$3" && rm -rf "$work"
}

# debian_download_with_dependencies 'SUITE...' PACKAGE...
# Leaves the arm64 packages in apt/cache/archives under the current folder.
debian_download_with_dependencies() {
    local mirror suites
    read -ra suites <<<"$1"
    for mirror in $(debian_mirrors); do
        read_indexes deb "$mirror" "${suites[@]}" &&
            private_apt apt-get install --yes --download-only --no-install-recommends \
                -o Debug::NoLocking=true -o "Dir::State::extended_states=$PWD/apt/states" \
                "${@:2}" &&
            return
    done
    echo "no Debian archive in this machine's apt configuration has them" >&2
    return 1
}
