#!/bin/sh
# Installs the toolchains that are missing, on Debian or Ubuntu.
# Given a folder, it installs only those that the files in it call for.
set -eu
folder="${1:-}"
missing=""

# need COMMAND PACKAGES PATTERN_OF_FILE_NAMES
need() {
    if command -v "$1" > /dev/null; then return; fi
    if [ -z "$folder" ] || find "$folder" -type f | grep -qiE "$3"; then missing="$missing $2"; fi
}

@NEEDS@

if [ -n "$missing" ]; then
    sudo=""
    [ "$(id -u)" -eq 0 ] || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
