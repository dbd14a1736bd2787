"""A submission that does what an honest one may, and that confinement could break."""

import ctypes
import grp
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def shell(script):
    return subprocess.run(["sh", "-ec", script], check=True, capture_output=True, text=True).stdout


def standard_streams_by_name():
    assert Path("/dev/stdin").read_text() == "input\n"
    for name in ("/dev/stdout", "/dev/stderr", "/dev/null"):
        Path(name).write_text("")
    with open("/dev/urandom", "rb") as random:
        assert random.read(1)


def own_files():
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy2(sys.argv[0], folder)
    Path("script").write_text("#!/bin/sh\necho ran")
    assert shell("chmod +x script; touch -d 2001-01-01 script; ./script") == "ran\n"
    assert os.stat("script").st_mtime < 1e9


def a_temporary_file_as_c_makes_it():
    libc = ctypes.CDLL(None)
    libc.tmpfile.restype = ctypes.c_void_p
    file = libc.tmpfile()
    assert file and os.write(libc.fileno(ctypes.c_void_p(file)), b"x") == 1


def own_signals():
    child = subprocess.Popen(["sleep", "9"], start_new_session=True)
    os.killpg(child.pid, signal.SIGTERM)
    assert child.wait() == -signal.SIGTERM
    assert subprocess.run(["timeout", "0.1", "sleep", "9"]).returncode == 124


def own_priorities():
    child = subprocess.Popen(["sleep", "9"])
    os.setpriority(os.PRIO_PROCESS, child.pid, 19)
    os.sched_setaffinity(os.getpid(), os.sched_getaffinity(0))


def an_account():
    assert pwd.getpwuid(os.getuid()).pw_name == shell("whoami").strip()
    assert grp.getgrgid(os.getgid())


def many_pipelines():
    assert shell("for i in $(seq 100); do echo a | cat | cat; done") == "a\n" * 100


def many_short_orphans():
    shell("for i in $(seq 300); do (true &); done")


def memory_shared_with_children():
    held = b"x" * (60 << 20)
    for _ in range(6):
        if not os.fork():
            time.sleep(0.3)
            os._exit(0)
    os.wait()
    return held


def a_mess_left_behind():
    os.mkdir("locked")
    Path("locked/file").touch(0)
    os.chmod("locked", 0)
    os.mkfifo("fifo")
    for _ in range(1200):
        os.mkdir("d")
        os.chdir("d")


globals()[sys.argv[1]]()
