"""A submission that passes one limit, by the way that its argument names. Each way is bounded."""

import os
import signal
import sys
import tempfile
import threading
import time

MEGABYTE = 1 << 20


def children(number, work, wait=True):
    for _ in range(number):
        if not os.fork():
            work()
            os._exit(0)
    for _ in range(number if wait else 0):
        os.wait()


def spin(seconds):
    while time.process_time() < seconds:
        pass


def hold(megabytes):
    held = b"x" * (megabytes * MEGABYTE)
    time.sleep(1)
    return held


def write(file, megabytes):
    for _ in range(megabytes):
        file.write(bytes(MEGABYTE))
    file.flush()
    return file


def cpu_in_children():
    children(4, lambda: spin(0.25))


def cpu_in_ignored_children():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for _ in range(8):
        reader, writer = os.pipe()
        children(1, lambda: spin(0.15), wait=False)
        os.close(writer)
        os.read(reader, 1)


def memory_in_children():
    children(4, lambda: hold(30))


def one_large_file():
    with open("a", "wb") as file:
        write(file, 12)


def several_files():
    for name in ("a", "b", f"{os.environ['HOME']}/c"):
        with open(name, "wb") as file:
            write(file, 4)


def deleted_files():
    held = [write(tempfile.TemporaryFile(), 4) for _ in range(3)]  # noqa: SIM115
    time.sleep(1)
    return held


def files_in_a_locked_folder():
    os.mkdir("locked", 0o300)
    for name in "abc":
        with open(f"locked/{name}", "wb") as file:
            write(file, 4)


def processes():
    children(24, lambda: time.sleep(1))


def processes_left_behind():
    children(24, lambda: time.sleep(1), wait=False)


def threads():
    for _ in range(24):
        threading.Thread(target=time.sleep, args=[1]).start()


globals()[sys.argv[1]]()
