"""This module runs small programs that test which protections and limits hold on this machine."""

import os
import socket
import sys
from contextlib import ExitStack, suppress
from importlib.resources import files
from pathlib import Path

from msgspec.structs import replace

from grader.core.class_results import Isolation, Protection
from grader.core.encoding import decode
from grader.core.errors import GraderFault
from grader.core.model import MEGABYTE, Limits
from grader.grading.build.installations import installation
from grader.sandbox.bounds import bounds_for
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import UNCONFINED, Job, Stop
from grader.sandbox.scratch import scratch_folder

_GENEROUS = bounds_for(Limits(time=20))
_SMALL = bounds_for(
    Limits(time=5, memory=64 * MEGABYTE, output=MEGABYTE, disk=MEGABYTE, processes=8)
)
_SLEEP = "time.sleep(0.5)"
# Each of these programs ends by itself if its limit fails.
_LIMITS = {
    "CPU time": (Stop.CPU, replace(_SMALL, cpu=0.1), "while time.process_time() < 3: pass"),
    "Wall-clock time": (Stop.WAITING, replace(_SMALL, waiting=0.3), "time.sleep(3)"),
    "Memory": (Stop.MEMORY, _SMALL, f"held = b'x' * (128 << 20); {_SLEEP}"),
    "Output": (Stop.OUTPUT, _SMALL, "print('x' * (2 << 20))"),
    "Written files": (Stop.DISK, _SMALL, "for name in 'abc': open(name, 'w').write('x' * 500_000)"),
    "Processes": (
        Stop.PROCESSES,
        _SMALL,
        f"for _ in range(16): threading.Thread(target=lambda: {_SLEEP}).start()",
    ),
}
_OPEN_EACH = """
for file; do (: < "$file") || (: >> "$file") && echo open || echo closed; done 2> /dev/null
"""
_DETACH = """
subprocess.Popen([sys.executable, "-ISc", "import time; time.sleep(9)", sys.argv[1]],
                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
os._exit(0)
"""


def try_isolation(sandbox: Sandbox) -> Isolation:
    """Run a program that tries each forbidden action, and return which protections are missing."""
    if sandbox.wanted == UNCONFINED:
        return Isolation()
    probe = (files("grader.sandbox.linux") / "isolation_probe.py").read_text("utf-8")
    with scratch_folder() as folder, ExitStack() as stack:
        allowed, outside = _create_targets(folder)
        arguments = (str(allowed), str(outside), str(os.getpid()), str(_listen(allowed, stack)))
        try:
            run = sandbox.run(_python_job(sandbox, folder, probe, arguments, allowed))
        except GraderFault as error:
            raise _cannot_confine_error(str(error)) from None
    # Without confinement, an attempt may still fail by chance, as when the network is down.
    if sandbox.mechanisms == UNCONFINED:
        return Isolation()
    if not run.succeeded:
        raise _cannot_confine_error(decode(run.stderr).strip().rpartition("\n")[2])
    return Isolation(frozenset(map(Protection, decode(run.stdout).split())))


def _cannot_confine_error(reason: str) -> GraderFault:
    fix = "To run programs unconfined, add --no-isolation."
    return GraderFault(f"a confined program does not run on this machine. {reason}\n  Fix: {fix}")


def reachable_files(sandbox: Sandbox, private: frozenset[Path], files: list[Path]) -> list[Path]:
    """Return those of `files` that a confined program can open, to read or to write."""
    command = ("/bin/sh", "-c", _OPEN_EACH, "sh", *map(str, files))
    with scratch_folder() as folder:
        access = sandbox.access(frozenset(), private)
        run = sandbox.run(Job(command, folder, env={}, access=access, bounds=_GENEROUS))
    answers = run.stdout.split()
    if not run.succeeded or len(answers) != len(files):
        raise GraderFault(f"a confined program does not run here. {decode(run.stderr).strip()}")
    return [file for file, answer in zip(files, answers, strict=True) if answer != b"closed"]


def try_limits(sandbox: Sandbox) -> dict[str, bool]:
    """Run a program that exceeds each limit, and return for each limit whether it held."""
    holds = {}
    with scratch_folder() as folder:
        for name, (stop, bounds, code) in _LIMITS.items():
            job = _python_job(sandbox, folder, f"import threading, time\n{code}")
            holds[name] = sandbox.run(replace(job, bounds=bounds)).stop is stop
    return holds


def ends_detached_processes(sandbox: Sandbox) -> bool:
    """Return True if the sandbox ends a child process that has detached from its program."""
    import psutil

    with scratch_folder() as folder:
        code, mark = f"import os, subprocess, sys{_DETACH}", folder.name
        run = sandbox.run(_python_job(sandbox, folder, code, (mark,)))
    processes = psutil.process_iter(["cmdline"])
    survivors = [process for process in processes if mark in (process.info["cmdline"] or ())]
    for survivor in survivors:
        with suppress(psutil.Error):
            survivor.kill()
    return not (run.status or survivors)


def _python_job(
    sandbox: Sandbox, folder: Path, code: str, arguments: tuple[str, ...] = (), *allowed: Path
) -> Job:
    env = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    needed = {*installation(Path(sys.executable)), *allowed}
    needed |= {Path(path) for path in env.get("LD_LIBRARY_PATH", "").split(":") if path}
    access = sandbox.access(frozenset(needed), frozenset(path / "secret" for path in allowed))
    (empty := folder / "empty").mkdir(exist_ok=True)
    command = (sys.executable, "-I", "-S", "-c", code, *arguments)
    return Job(command, folder=empty, env=env, access=access, bounds=_GENEROUS)


def _create_targets(folder: Path) -> tuple[Path, Path]:
    """Create two folders for the probe to try.

    They are open to everyone, so that only confinement, and never file permissions, stops the
    probe.
    """
    targets = folder / os.urandom(8).hex(), folder / os.urandom(8).hex()
    for target in targets:
        target.mkdir()
        for name in ("secret", "victim"):
            (target / name).touch()
            (target / name).chmod(0o666)
        target.chmod(0o777)
    folder.chmod(0o711)
    return targets


def _listen(folder: Path, stack: ExitStack) -> int:
    """Listen on a Unix socket in `folder` and on a loopback port, and return the port.

    Errors are ignored: if the grader cannot set up a socket, no program can reach one either.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            folder_fd = os.open(folder, os.O_PATH)  # A socket's path must be short.
            stack.callback(os.close, folder_fd)
            local = stack.enter_context(socket.socket(socket.AF_UNIX))
            local.bind(f"/proc/self/fd/{folder_fd}/socket")
            (folder / "socket").chmod(0o666)
            local.listen()
    try:
        port: int = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
    except OSError:
        return 0
    return port
