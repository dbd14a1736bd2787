#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It leaves the image's own Python alone,
# since Gradescope's harness needs that.
set -euo pipefail
umask 022
cd "$(dirname "$0")"
[ -f suite.yaml ] || cd source
root="$(dirname "$PWD")"

sh checks/toolchains.sh

is_new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; }

with_venv() {
    "$1" -c 'import ensurepip' 2> /dev/null && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-venv ca-certificates
}

python=python3
with_venv "$python"
if ! is_new_enough "$python"; then
    # Fetch the version that the suite was exported with, from conda-forge. Students get it too.
    scratch="$(mktemp -d)"
    python3 -m venv "$scratch"
    "$scratch/bin/pip" install --quiet --only-binary :all: 'py-rattler<0.31'
    XDG_CACHE_HOME="$scratch/cache" "$scratch/bin/python" - "$root/python" << 'END'
import asyncio, os, sys
import rattler

async def install(prefix):
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["python @PYTHON@.*"], virtual_packages=system)
    await rattler.install(records, prefix, show_progress=False)

asyncio.run(install(sys.argv[1]))
os._exit(0)  # Its threads can crash an orderly exit.
END
    rm -rf "$scratch"
    python="$root/python/bin/python3"
fi

"$python" -m venv env
env/bin/pip install --quiet @INSTALL@
env/bin/grader --version
chmod go= .
