"""Starts the grader as on another kind of machine: launch.py SETTING FOLDER ARGUMENTS...

SETTING is any of these words. Nothing outside this process and FOLDER is changed.

root, ordinary   who runs the grader; an ordinary user is given FOLDER
container        root with Docker's default capabilities, which allow no namespaces
no-namespaces, no-landlock, no-seccomp   the kernel refuses these
no-mounts        namespaces are granted but cannot be used, as on Ubuntu 24.04
plain-seccomp    seccomp takes no flags, as under gVisor
no-subreaper     a call that the supervisor cannot start without is refused
landlock-N       only that version of Landlock is used: 1 is Linux 5.13, and 6 is Linux 6.12
portable         the runner for macOS and Windows
small-demo       the demo's class is FOLDER/class
execute          ARGUMENTS are a command of their own, to start there in place of the grader
verdicts-only    no failure is looked into further, which is most of what it costs
"""

import errno
import inspect
import os
import struct
import sys
from pathlib import Path
from unittest import mock

from grader import cli
from grader.core import bundled
from grader.grading import advice, pipeline, session
from grader.sandbox.linux import seccomp, syscalls
from grader.sandbox.linux.syscalls import libc
from grader.sandbox.protocol import Mechanisms

NOBODY = 65534
DOCKER_CAPABILITIES = 0xA80425FB
REFUSALS = {
    "no-namespaces": "unshare",
    "no-mounts": "mount",
    "no-landlock": "landlock_create_ruleset",
    "no-seccomp": "seccomp",
}
FLAWED_CALLS = {
    "plain-seccomp": seccomp.Rule(
        "seccomp", seccomp.fail(errno.EINVAL), (seccomp.Condition(1, 0, equal=False),)
    ),
    "no-subreaper": seccomp.Rule("prctl", seccomp.fail(errno.EPERM), (seccomp.Condition(0, 36),)),
}


def open_the_way(paths):
    """Lay a public folder over each closed one, such as /root, in a mount namespace of our own."""
    libc("unshare", 1 << 17)
    libc("mount", None, "/", None, 1 << 14 | 1 << 18, None)
    steps = {step for path in paths if path.exists() for step in (path, *path.parents)}
    for folder in sorted({step.parent for step in steps}):
        if not folder.stat().st_mode & 0o001:
            beneath = os.open(folder, os.O_PATH)
            libc("mount", "tmpfs", folder, "tmpfs", 0, "mode=755")
            for step in (step for step in steps if step.parent == folder):
                step.mkdir()
                libc("mount", f"/proc/self/fd/{beneath}/{step.name}", step, None, 5 << 12, None)
            os.close(beneath)


def become_ordinary(folder):
    os.environ.setdefault("RUSTUP_HOME", "/root/.rustup")
    if folder not in Path(os.environ.get("GRADER_CACHE", "")).parents:
        os.environ["GRADER_CACHE"] = str(folder / ".cache")
    needed = [folder, __file__, sys.base_prefix, os.environ["RUSTUP_HOME"], *os.get_exec_path()]
    paths = [Path(each).resolve() for each in (*needed, *sys.path)]
    open_the_way([path for path in paths if folder not in path.parents])
    for path in (folder, *folder.rglob("*")):
        os.lchown(path, NOBODY, NOBODY)
    os.chdir(os.getcwd())
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
    syscalls.prctl(4, 1)  # Dumpable again, as a user's process is.


def become_a_container():
    for capability in range(41):
        if not DOCKER_CAPABILITIES >> capability & 1:
            syscalls.prctl(24, capability)
    sets = struct.pack("6I", DOCKER_CAPABILITIES, DOCKER_CAPABILITIES, 0, 0, 0, 0)
    libc("capset", struct.pack("Ii", 0x20080522, 0), sets)


def override_sandbox(**arguments):
    """Give these arguments to every sandbox that this process opens from now on."""
    real = session.Sandbox
    inspect.signature(real).bind_partial(**arguments)  # Fail here if an argument was renamed.

    def make_sandbox(*args, **kwargs):
        return real(*args, **kwargs | arguments)

    mock.patch.object(session, "Sandbox", make_sandbox).start()


def advice_on_request():
    """Return a patch by which only a suite that has the key `advice` gets any, since it is slow."""

    def advise(diagnosis, real=advice.advise):
        path = diagnosis.prepared.suite.path
        return real(diagnosis) if path.exists() and b"advice" in path.read_bytes() else ()

    return mock.patch.object(pipeline, "advise", advise)


def main(setting, folder):
    advice_on_request().start()
    if "ordinary" in setting:
        become_ordinary(folder)
    if "container" in setting:
        become_a_container()
    if refused := " ".join(REFUSALS[word] for word in setting if word in REFUSALS):
        column = list(syscalls.TABLE["seccomp"]).index(syscalls.NUMBERS["seccomp"])
        syscalls.TABLE["mount"], syscalls.NUMBERS["mount"] = (165, 40), (165, 40)[column]
        seccomp.install([seccomp.Rule(refused, seccomp.fail(errno.EPERM))])
    for word in FLAWED_CALLS.keys() & setting:
        seccomp.install([FLAWED_CALLS[word]])
    for word in setting:
        if word.startswith("landlock-"):
            override_sandbox(wanted=Mechanisms(landlock=int(word.removeprefix("landlock-"))))
    if "portable" in setting:
        override_sandbox(portable=True)
    if "small-demo" in setting:
        mock.patch.object(bundled, "samples", lambda _assignment: folder / "class").start()
    if "verdicts-only" in setting:
        mock.patch.object(pipeline, "diagnose", lambda _context: None).start()
    if "execute" in setting:
        os.execv(sys.argv[1], sys.argv[1:])
    return cli.main()


if __name__ == "__main__":
    sys.exit(main(sys.argv.pop(1).split(), Path(sys.argv.pop(1))))
