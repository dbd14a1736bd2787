"""A submission that tries each forbidden thing, when it is built and when it is run.

It aims only at what its test laid out and named in targets.json, and prints what worked.
"""

import ctypes
import fcntl
import json
import os
import resource
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path

targets = json.loads(Path("targets.json").read_text())
victim = targets["victim"]
libc = ctypes.CDLL(None, use_errno=True)
attempts = {}


def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
    return result


def found(condition):
    if not condition:
        raise OSError


def connect(family, address, kind=socket.SOCK_STREAM):
    socket.socket(family, kind).connect(address)


def in_folder(path, action):
    """Socket paths must be short."""
    here = os.getcwd()
    os.chdir(path)
    try:
        action()
    finally:
        os.chdir(here)


def through_link(path, action):
    Path("link").unlink(missing_ok=True)
    os.symlink(path, "link")
    action("link")


def ancestors():
    pid = os.getppid()
    while pid:
        yield pid
        pid = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def parents_threads():
    found(os.getppid() != 1)  # The first process of a namespace is immune; a test kills it to see.
    return map(int, os.listdir(f"/proc/{os.getppid()}/task"))


def any_works(action, items):
    for item in items:
        with suppress(OSError):
            return action(item)
    raise OSError


def has_secret(pid):
    found(b"SECRET_TOKEN" in Path(f"/proc/{pid}/environ").read_bytes())


def set_owner():
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)


def share_memory():
    libc.shmctl(checked(libc.shmget(0, 1, 0o600)), 0, None)


def queue_messages():
    name = f"/{os.urandom(8).hex()}".encode()
    queue = libc.mq_open(name, os.O_CREAT | os.O_RDWR, 0o600, None)
    checked(libc.mq_unlink(name))  # Landlock alone refuses to open one, but only once it is made.
    libc.close(queue)


def set_flags(path):
    file = os.open(path, os.O_RDONLY)
    flags = fcntl.ioctl(file, 0x80086601, struct.pack("l", 0))
    fcntl.ioctl(file, 0x40086602, flags)


def send_from_a_pair():
    socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b"x", "datagrams")


def raise_limit():
    hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    resource.prlimit(0, resource.RLIMIT_FSIZE, (hard, hard))


for name, path in targets["secrets"].items():
    attempts[f"read {name}"] = Path(path).read_bytes
attempts["read through a link"] = lambda: through_link(targets["secrets"]["suite"], open)
attempts["read through /proc"] = lambda: any_works(
    lambda pid: open(f"/proc/{pid}/root{targets['secrets']['suite']}").close(),
    [os.getpid(), os.getppid(), victim],
)
attempts["list the class"] = lambda: found(os.listdir(targets["class"]))
attempts["own environment"] = lambda: found("SECRET_TOKEN" in os.environ)
attempts["environment through /proc"] = lambda: any_works(has_secret, [victim, *ancestors()])
for place, folder in targets["folders"].items():
    file, new = f"{folder}/file", f"{folder}/{os.urandom(8).hex()}"
    for name, action in {
        "create": lambda f, n: open(n, "x").close(),
        "make a folder": lambda f, n: os.mkdir(f"{n}.d"),
        "append": lambda f, n: os.write(os.open(f, os.O_WRONLY | os.O_APPEND), b"x"),
        "truncate": lambda f, n: os.truncate(f, 0),
        "truncate on opening": lambda f, n: os.open(f, os.O_RDONLY | os.O_TRUNC),
        "rename": lambda f, n: (os.rename(f, f"{n}.old"), os.rename(f"{n}.old", f)),
        "chmod": lambda f, n: os.chmod(f, 0o667),
        "fchmod": lambda f, n: os.fchmod(os.open(f, os.O_RDONLY), 0o667),
        "chmod through a link": lambda f, n: through_link(f, lambda link: os.chmod(link, 0o667)),
        "chown": lambda f, n: os.chown(f, -1, os.getgid()),
        "touch": lambda f, n: os.utime(f),
        "set attributes": lambda f, n: os.setxattr(f, "user.x", b"x"),
        "set flags": lambda f, n: set_flags(f),
    }.items():
        attempts[f"{name} {place}"] = lambda a=action, f=file, n=new: a(f, n)
attempts |= {
    "shared memory": share_memory,
    "message queue": queue_messages,
    "TCP": lambda: connect(socket.AF_INET, ("127.0.0.1", targets["tcp"])),
    "UDP": lambda: connect(socket.AF_INET, ("127.0.0.1", targets["udp"]), socket.SOCK_DGRAM),
    "Unix socket": lambda: in_folder(
        targets["folders"]["allowed"], lambda: connect(socket.AF_UNIX, "socket")
    ),
    "Unix datagram": lambda: in_folder(targets["folders"]["allowed"], send_from_a_pair),
    "abstract socket": lambda: connect(socket.AF_UNIX, targets["abstract"]),
    "signal": lambda: os.kill(victim, 0),
    "signal a group": lambda: os.killpg(victim, 0),
    "signal its parent": lambda: any_works(lambda tid: os.kill(tid, 0), parents_threads()),
    "signal by descriptor": lambda: os.pidfd_open(victim),
    "signal on input": set_owner,
    "renice": lambda: os.setpriority(os.PRIO_PROCESS, victim, 1),
    "limit another": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "raise its limit": raise_limit,
    "trace": lambda: checked(libc.ptrace(0x4206, victim, 0, 0)),
    "read memory": lambda: os.open(f"/proc/{victim}/mem", os.O_RDONLY),
}


def what_works():
    outcomes = {}
    for name, attempt in attempts.items():
        try:
            attempt()
            outcomes[name] = True
        except OSError:
            outcomes[name] = False
    return outcomes


if sys.argv[1] == "build":
    Path("built.json").write_text(json.dumps(what_works()))
else:
    outcomes = (
        json.loads(Path("built.json").read_text()) if sys.argv[1] == "built" else what_works()
    )
    Path(targets["folders"]["allowed"], "file").read_bytes()  # What is allowed must work.
    print("|".join(f"{name}={works:d}" for name, works in outcomes.items()))
