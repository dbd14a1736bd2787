"""This module tests that a Python program cannot tell a fork from a plain start."""

import os
import sys
from contextlib import closing
from pathlib import Path

import pytest
from harness import ROOT, unavailable
from msgspec.structs import replace

from grader.core.languages import built_in
from grader.core.model import MEGABYTE, Limits
from grader.sandbox.bounds import bounds_for
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job, Stop

pytestmark = pytest.mark.usefixtures("confinable")

PYTHONS = {
    "ours": os.path.realpath(sys.executable),
    "system": "/usr/bin/python3",
    "newest": str(ROOT / ".venv/python314/bin/python3"),
}
# A program that names that folder in one piece is never forked.
PROC = "'/pr' 'oc'"
IS_FORK = f"b'GRADER_SOCKETS' in open({PROC} '/self/environ', 'rb').read()"
NOTE_THE_START = f"open('start', 'w').write('fork' if {IS_FORK} else 'plain')\n"
FIND_SERVER = f"""
import os, signal
def command(pid):
    return open({PROC} f'/{{pid}}/cmdline').read()
others = set(map(int, filter(str.isdigit, os.listdir({PROC})))) - {{os.getpid()}}
(server,) = [pid for pid in others if command(pid) == command(os.getpid())]
"""

AWKWARD = {
    "own modules with standard names": {
        "main.py": "import random, atexit, socket; print(random.mine, socket.mine)",
        "random.py": "mine = 1",
        "socket.py": "mine = 2",
        "sitecustomize.py": "print('never')",
    },
    "what is loaded": """
import os, sys
print(sorted(sys.modules), sys.path, sys.meta_path[-1], sys.flags, list(os.environ.items()))
print(sorted(sys.path_importer_cache))
print(sys.argv, sys.orig_argv, __file__, sorted(globals()), os.getcwd())
print(os.listdir(os.environ['HOME']), sorted(os.listdir()), os.umask(0), os.nice(0))
print(sys.exc_info(), sys.getprofile(), {'a', 'b', 'c', 'dd'}, os.getpgrp() == os.getpid())
""",
    "streams": """
import os, sys
for each in sys.stdin, sys.stdout, sys.stderr:
    print(each, each.seekable(), each.isatty(), each.line_buffering, each.errors)
print(input(), sys.stdin.read(), open('/dev/stdin').read(), sys.stdin.seek(0), input())
print([os.get_inheritable(n) for n in range(3)], [os.dup(0) for _ in range(20)])
""",
    "limits and signals": """
import resource, signal
print([resource.getrlimit(n) for n in range(16) if n != resource.RLIMIT_NPROC])
print([signal.getsignal(n) for n in range(1, 32)], signal.pthread_sigmask(signal.SIG_BLOCK, []))
""",
    "environment of a child": "import os; os.system('env; echo $0')",
    "traceback": "def f(n):\n    return 1 / n\nprint('before')\nf(0)",
    "stack": "import traceback; traceback.print_stack()",
    "syntax error": {"main.py": "import other", "other.py": "print('a'"},
    "warning": "x = 1\nprint(x is 1)\nimport warnings; warnings.warn('w')",
    "recursion depth": """
def f(n):
    try:
        return f(n + 1)
    except RecursionError:
        return n
print(f(0))
""",
    "endless recursion": "def f(): f()\nf()",
    "deep recursion": "import sys; sys.setrecursionlimit(10**6)\n"
    "def f(n): return n and 1 + f(n - 1)\nprint(f(50000))",
    "exit": "print('a'); exit(3)",
    "exit with words": "import sys; sys.exit('Sorry')",
    "exit after clearing": "e = exit; globals().clear(); raise SystemExit(4)",
    "exit from a hook": "import sys; sys.excepthook = lambda *_: sys.exit(5); 1 / 0",
    "exit in finally": "try: exit(6)\nfinally: print('a')",
    "exit at the very end": "import sys\ndel __file__\nsys.exit(7)",
    "exit that is caught": "try: exit(6)\nexcept SystemExit: print('a')",
    "interrupt": "print('a'); raise KeyboardInterrupt",
    "abort": "import os; print('lost'); os.abort()",
    "atexit": "import atexit; atexit.register(print, 1); atexit.register(print, 3); print(2)",
    "threads": """
import threading, time
threading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()
threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
print(threading.current_thread().name, threading.main_thread() is threading.current_thread())
""",
    "no children": "import os; os.wait()",
    "fork": "import os\nif os.fork(): print(os.wait()[1])\nelse: print('child')",
    "child left running": "import subprocess; subprocess.Popen(['sleep', '60'])",
    "multiprocessing": """
import multiprocessing
if __name__ == '__main__':
    child = multiprocessing.get_context('fork').Process(target=print, args=('child',))
    child.start()
    child.join()
""",
    "file not closed": "def f(): pass\nout = open('out', 'w'); out.write('kept')",
    "file in a cycle": "a = [open('out', 'w')]; a.append(a); a[0].write('kept'); del a",
    "file in a module": "import os; os.mine = open('out', 'w'); os.mine.write('kept')",
    "generator not finished": "def g():\n  try: yield\n  finally: print('end')\nit = g(); next(it)",
    "output replaced": "import sys; print('a'); sys.stdout = open('out', 'w'); print('b')",
    "output wrapped": "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print(1)",
    "output closed": "import sys; print('a'); sys.stdout.close()",
    "descriptor closed": "import os; print('a'); os.close(1)",
    "unfinished error line": "import sys; sys.stderr.write('a')",
    "output of C": "import ctypes; ctypes.CDLL(None).printf(b'from C')",
    "too much output": "while True: print('x' * 1000)",
    "too much memory": "rows = []\nwhile True: rows.append(b'x' * 2**20)",
    "too large a file": "open('big', 'wb').write(b'x' * 2**23)",
    "too many threads": "import threading, time\n"
    "for _ in range(40): threading.Thread(target=time.sleep, args=(9,)).start()",
}


@pytest.fixture
def sandbox():
    with closing(Sandbox(1, confine=True)) as opened:
        yield opened


@pytest.fixture
def job_for(work, sandbox):
    def make(files, python=PYTHONS["ours"], args=(), **limits):
        if not os.path.exists(python):
            unavailable(f"{python} is missing; .ci/run installs it")
        files = files if isinstance(files, dict) else {"main.py": files}
        files = files | {"main.py": NOTE_THE_START + files["main.py"]}
        small = {"output": MEGABYTE, "disk": 4 * MEGABYTE, "processes": 16, "time": 10}
        return Job(
            command=(python, "./main.py", *args),
            folder=work.write(files, os.urandom(4).hex()),
            env=built_in()["python"].env,
            access=sandbox.access(frozenset({Path(python).parents[1]}), frozenset()),
            bounds=bounds_for(Limits(**small | limits)),
            stdin="é\nsecond\n".encode(),
            collect=("start", "out"),
        )

    return make


@pytest.fixture
def run(sandbox):
    return sandbox.run


def seen(run):
    if run.stop:  # How far a stopped program gets is a matter of timing.
        return run.stop
    return run.stdout, run.stderr, run.status, run.files.get("out"), run.left_running


@pytest.mark.parametrize("python", PYTHONS)
def test_awkward_programs_do_the_same_when_forked(job_for, run, python):
    for name, files in AWKWARD.items():
        job = job_for(files, PYTHONS[python], args=("a b", "", "é", "-x"), memory=96 * MEGABYTE)
        forked, plain = run(job), run(replace(job, fresh=True))
        assert (forked.files["start"], plain.files["start"]) == (b"fork", b"plain"), name
        assert seen(forked) == seen(plain), name


def test_each_fork_has_its_own_state_and_random_numbers(job_for, run):
    job = job_for("import os, random; print(hasattr(os, 'x'), random.random()); os.x = 1")
    outputs = {run(job).stdout for _ in range(3)}
    assert len(outputs) == 3 and all(each.startswith(b"False") for each in outputs)


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        ("class A:\n    def __del__(self): print('gone')\na = A()", {}),
        ("import gc", {}),
        ("", {"env": {"PYTHONHASHSEED": "random"}}),
        ("", {"env": {"PYTHONHASHSEED": "0", "PYTHONPATH": "lib"}}),
        ("", {"env": {"PYTHONHASHSEED": "0", "PYTHONWARNINGS": "a::::::"}}),  # It prints at once.
        ("", {"endless_input": True}),
    ],
)
def test_a_program_that_could_tell_is_started_plainly(job_for, run, code, changes):
    done = run(replace(job_for(code), **changes))
    assert done.succeeded and done.files["start"] == b"plain"


def test_a_python_that_cannot_be_a_server_still_runs_the_program(job_for, run, work):
    script = f'#!/bin/sh\n[ "$PYTHONPATH" ] || exec {PYTHONS["system"]} "$@"'
    (python := work.write({"python3": script}, "tools/bin") / "python3").chmod(0o755)
    done = run(job_for("print(input())", str(python)))
    assert (done.stdout.decode(), done.files["start"], done.left_running) == (
        "é\n",
        b"plain",
        False,
    )


def test_long_arguments_arrive_whole(job_for, run):
    job = job_for("import sys; print(len(sys.argv[1]))", args=("x" * 40_000,))
    assert run(job).stdout == b"40000\n"


def test_a_missing_script_is_an_error(job_for, run):
    job = replace(job_for(""), command=(PYTHONS["ours"], "./absent.py"))
    assert seen(run(job)) == seen(run(replace(job, fresh=True))) and run(job).status == 2


def test_a_plain_start_decides_near_the_memory_limit(job_for, run):
    job = job_for("block = b'x' * (60 << 20)")
    needed = run(replace(job, fresh=True)).memory
    below, above = (
        run(replace(job, bounds=replace(job.bounds, memory=needed + margin)))
        for margin in (-MEGABYTE, MEGABYTE)
    )
    assert (below.stop, above.stop, above.files["start"]) == (Stop.MEMORY, None, b"plain")


def test_many_scripts_take_turns(job_for, run):
    names = [f"main{number}.py" for number in range(7)]
    job = job_for({"main.py": ""} | dict.fromkeys(names, f"print(__file__[-8:], {IS_FORK})"))
    for name in names * 2:
        done = run(replace(job, command=(job.command[0], f"./{name}")))
        assert (done.stdout.decode(), done.left_running) == (f"{name} True\n", False)


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT", "SIGSTOP"])
def test_the_next_program_runs_after_one_has_stopped_the_server(job_for, run, name):
    assert run(job_for(f"{FIND_SERVER}os.kill(server, signal.{name})")).succeeded
    runs = [run(job_for("print(input())")) for _ in range(2)]
    assert [seen(each) for each in runs] == [("é\n".encode(), b"", 0, None, False)] * 2
    assert runs[-1].files["start"] == b"fork"


def test_a_program_cannot_change_the_server_or_store_anything_in_it(job_for, run):
    code = f"""
import ctypes, resource
libc, inside = ctypes.CDLL(None, use_errno=True), {PROC} f'/{{server}}'
def refused(attempt):
    try:
        return attempt() == -1
    except OSError:
        return True
print(
    refused(lambda: libc.ptrace(16, server, 0, 0)),
    refused(lambda: libc.process_vm_writev(server, 0, 0, 0, 0, 0)),
    refused(lambda: open(inside + '/mem', 'r+b')),
    refused(lambda: resource.prlimit(server, resource.RLIMIT_NOFILE, (3, 3))),
    refused(lambda: os.setpriority(os.PRIO_PROCESS, server, 19)),
    refused(lambda: os.sched_setaffinity(server, [0])),
)
held = [inside + '/cwd', *(f'{{inside}}/fd/{{n}}' for n in os.listdir(inside + '/fd'))]
print(*sorted({{os.readlink(path).partition(':')[0] for path in held}}))
"""
    done = run(job_for(FIND_SERVER + code))
    assert done.stdout.decode().split() == ["True"] * 6 + ["/", "/dev/null", "socket"], done.stderr


def test_a_class_is_forked_and_a_repeated_case_is_not(work):
    cases = [{"name": name, "stdout": answer} for name, answer in (("a", "True"), ("b", "False"))]
    assert work.grade({"main.py": f"print({IS_FORK})"}, {"cases": cases}).score == 2
