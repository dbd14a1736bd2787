"""Small programs that each pass one limit, to see that the limit holds on this machine."""

import os
import sys

from grader.model import MEGABYTE
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job, Stop
from grader.sandbox.scratch import environment, scratch_folder

# Each ends by itself, should its limit fail. The number is the CPU time that it is given.
_PROBES = {
    "CPU time limit": (Stop.CPU, 0.1, "import time\nwhile time.process_time() < 3: pass"),
    "Waiting limit": (Stop.WAITING, 5, "import time; time.sleep(3)"),
    "Memory limit": (Stop.MEMORY, 5, "import time; held = b'x' * (128 << 20); time.sleep(0.2)"),
    "Output limit": (Stop.OUTPUT, 5, "print('x' * (2 << 20))"),
}


def try_limits(sandbox: Sandbox) -> dict[str, bool]:
    holds = {}
    with scratch_folder() as home:
        for name, (stop, cpu, code) in _PROBES.items():
            job = Job(
                tuple(map(os.fsencode, (sys.executable, "-I", "-S", "-c", code))),
                os.fsencode(home),
                environment(home, {}),
                stdin=b"",
                cpu=cpu,
                waiting=0.3,
                memory=64 * MEGABYTE,
                output=MEGABYTE,
            )
            holds[name] = sandbox.run(job).stop is stop
    return holds
