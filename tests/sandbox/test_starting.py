"""This module tests the sandbox on machines where it starts badly, or not at all."""

import sys

import pytest
from harness import EXPECTS_OK, OK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a supervisor.")
CANNOT_START = "The process that watches programs cannot start here: "
OPENS_A_SOCKET = """
import socket
try: socket.socket()
except OSError: print("ok")
"""


def check(work, code, **options):
    work.suite(EXPECTS_OK)
    work.write({"main.py": code})
    return work.cli("check", "hw", "main.py", "-o", "out", **options)


@pytest.mark.parametrize("setting", ["no-subreaper", "no-subreaper no-namespaces"])
def test_a_supervisor_that_fails_gives_its_cause(work, setting):
    done = check(work, OK, setting=setting)
    assert done.returncode == 3
    assert (
        f"{CANNOT_START}PermissionError: Operation not permitted (at supervisor.py" in done.stderr
    )


def test_a_fork_server_that_cannot_load_gives_its_cause(work):
    # Only the fork server runs without the site module.
    broken = "import sys\nif sys.flags.no_site: raise ImportError('libffi is missing')\n"
    broken += "del sys.modules['ctypes']; sys.path.append(sys.path.pop(sys.path.index(HERE)))\n"
    broken += "import ctypes; sys.path.insert(0, sys.path.pop())"
    site = work.folder / "site"
    work.write({"ctypes.py": broken.replace("HERE", repr(str(site)))}, "site")
    work.forks = False
    done = check(work, OK, env={"PYTHONPATH": str(site)})
    assert done.returncode == 3
    assert f"{CANNOT_START}ImportError: libffi is missing" in done.stderr


@pytest.mark.usefixtures("confinable")
def test_seccomp_is_used_where_it_takes_no_flags(work):
    alone = "no-namespaces no-landlock"
    assert check(work, OPENS_A_SOCKET, setting=f"{alone} no-seccomp").returncode == 1
    assert check(work, OPENS_A_SOCKET, setting=f"{alone} plain-seccomp").returncode == 0
