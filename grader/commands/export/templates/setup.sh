#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It leaves the image's own Python alone,
# since Gradescope's harness needs that.
set -euo pipefail
umask 022
cd "$(dirname "$0")"
[ -f suite.yaml ] || cd source
root="$(dirname "$PWD")"

# run_autograder has this PATH too, so the tools that are checked are the ones that will grade.
export PATH="$root/toolchains/bin:/usr/local/bin:/usr/bin:/bin:$PATH"
sh checks/toolchains.sh "" "$root/toolchains" > /dev/null

python="$(readlink -f "$(command -v python3)")"
if ! "$python" -c 'import ensurepip' 2> /dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-venv ca-certificates
fi
"$python" -m venv env
env/bin/pip install --quiet @INSTALL@
env/bin/grader --version

# Programs cannot read this folder, so the suite's packages get an environment outside it.
packages=(@PIP@)
if [ "${#packages[@]}" -gt 0 ]; then
    "$python" -m venv --system-site-packages "$root/packages"
    "$root/packages/bin/python3" -I -m pip install --quiet "${packages[@]}"
fi
chmod go= .
