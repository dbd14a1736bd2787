#!/bin/sh
# Installs the compilers, interpreters and system packages that the suite needs, on Debian or Ubuntu.
# Usage: toolchains.sh [FOLDER [TARGET]]
#
# Given a FOLDER, it installs only the languages that the files in it call for. A missing tool comes from apt.
# If a tool is then too old, a newer one comes from conda-forge and goes into TARGET.
# The script prints one line: a folder that must be put first on PATH.
set -eu
umask 022
exec 3>&1 >&2
folder="${1:-}"
target="${2:-$(mktemp -d)}"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$target/bin"
chmod 755 "$target"
PATH="$target/bin:$PATH"
missing=""

is_wanted() { [ -z "$folder" ] || find "$folder" -type f | grep -qiE "$1"; }

apt_install() {
    sudo=""
    [ "$(id -u)" -eq 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# need COMMAND PACKAGES PATTERN_OF_FILE_NAMES
need() {
    if ! command -v "$1" > /dev/null && is_wanted "$3"; then missing="$missing $2"; fi
}

# need_package PACKAGE
need_package() {
    dpkg-query -W -f '${Status}' "$1" 2> /dev/null | grep -q 'ok installed' || missing="$missing $1"
}

# has_version VERSION COMMAND PATTERN_THAT_ENDS_IN_THE_VERSION
has_version() {
    found="$(cd / && LC_ALL=C sh -c "$2" 2>&1 | grep -oE "$3" | head -n 1 | grep -oE '[0-9.]+$')" &&
        printf '%s\n' "$1" "$found" | sort -C -V
}

# fetch FOLDER VERSION PACKAGES
fetch() {
    if [ ! -d "$scratch/env" ]; then
        python3 -c 'import ensurepip' 2> /dev/null || apt_install python3-venv ca-certificates
        python3 -m venv "$scratch/env" || return
        "$scratch/env/bin/pip" install --quiet --only-binary :all: 'py-rattler<0.31' || return
    fi
    XDG_CACHE_HOME="$scratch/cache" "$scratch/env/bin/python" - "$@" << 'END'
import asyncio, os, sys
import rattler

async def install(prefix, version, packages):
    main, *others = packages.split()
    system = rattler.VirtualPackage.detect()

    def solve(versions):
        return rattler.solve(["conda-forge"], [f"{main} {versions}", *others], virtual_packages=system)

    try:
        records = await solve(f"{version}.*")  # A later version may reject what this one accepts.
    except rattler.exceptions.SolverError:
        records = await solve(f">={version}")
    await rattler.install(records, prefix, show_progress=False)

status = 0
try:
    asyncio.run(install(*sys.argv[1:]))
except Exception as error:
    print(error, file=sys.stderr, flush=True)
    status = 1
os._exit(status)  # Its threads can crash an orderly exit.
END
}

# at_least PACKAGES VERSION COMMAND PATTERN_OF_THE_VERSION COMMANDS PATTERN_OF_FILE_NAMES
at_least() {
    if ! is_wanted "$6" || has_version "$2" "$3" "$4"; then return; fi
    name="${1%% *}"
    echo "The suite needs $name $2 or later, and this system has ${found:-none}. Fetching it."
    if fetch "$target/$name" "$2" "$1"; then
        # Only these commands go on PATH, so that no package hides another language's tools.
        for each in $5; do ln -sf "$target/$name/bin/$each" "$target/bin/$each"; done
        if has_version "$2" "$3" "$4"; then return; fi
    fi
    echo "Cannot install $name $2 or later from conda-forge, and right programs may fail without it."
    echo "Fix: use an image that has it, export on a machine with an older version,"
    echo "or list only the other languages under \"languages\" in the suite."
    exit 1
}

@NEEDS@

# shellcheck disable=SC2086
[ -z "$missing" ] || apt_install $missing

@VERSIONS@

echo "$target/bin" >&3
