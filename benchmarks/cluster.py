"""This benchmark measures what a submission costs on a Dask cluster. See benchmarks/README.md.

The cluster is a scheduler and two workers of one thread each, all on the loopback address.
"""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
from contenders import GRADER, grader, passed_in, warm_up
from distributed import Client
from workload import Workload, write_class, write_suite

FEW, MANY = 20, 420  # The difference leaves out what is paid once.
DASK = str(Path(sys.executable).with_name("dask"))


def start(stack: ExitStack, *arguments: str) -> psutil.Popen:
    """Start a `dask` command, which is terminated when `stack` closes."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = [DASK, *arguments, "--host", "127.0.0.1", "--no-dashboard"]
    process = stack.enter_context(psutil.Popen(command, **quiet))
    stack.callback(process.terminate)
    return process


def measure_costs(
    workload: Workload, folder: Path, address: str, daemons: list[psutil.Popen]
) -> list[float]:
    """Grade a class locally and on the cluster, and return five costs.

    They are the two wall times, the CPU times of `grade` and the scheduler, and the reports' bytes.
    """
    local = grader(workload, folder)
    command = [GRADER, "grade", workload.suite, workload.students, "--no-cache", "-o", "far"]
    before, start = sum(daemons[0].cpu_times()[:2]), os.times().elapsed
    process = subprocess.Popen(
        [*command, "--cluster", address],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    usage = os.wait4(process.pid, 0)[2]
    seconds, scheduler = os.times().elapsed - start, sum(daemons[0].cpu_times()[:2]) - before
    if passed_in(folder / "far", "") != local.passed:
        sys.exit("The cluster's verdicts are not the local run's.")
    written = sum(path.stat().st_size for path in (folder / "far").rglob("*") if path.is_file())
    return [local.seconds, seconds, usage.ru_utime + usage.ru_stime, scheduler, written]


def main() -> None:
    """Print the cost of each further submission as a Markdown table."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    print("| Each further submission | Local | Cluster | Ratio | `grade` | Scheduler | Reports |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        suite = write_suite(folder / "suite")
        warm_up(folder, suite)
        daemons = [start(stack, "scheduler", "--port", str(port))]
        daemons += (start(stack, "worker", address, "--nthreads=1", "--no-nanny") for _ in range(2))
        with Client(address) as client:
            client.wait_for_workers(2)
        for title, fail in (("All right", False), ("A third fail", True)):
            few, many = (
                measure_costs(
                    write_class(folder / f"{n}{fail}", suite, "c", n, fail),
                    Path(tempfile.mkdtemp(dir=folder)),
                    address,
                    daemons,
                )
                for n in (FEW, MANY)
            )
            local, remote, client, scheduler, written = (
                1000 * (b - a) / (MANY - FEW) for a, b in zip(few, many, strict=True)
            )
            cores = f"{2 * local:.0f} ms | {2 * remote:.0f} ms | {remote / local:.2f}"
            serial = f"{client:.1f} ms | {scheduler:.1f} ms"
            print(f"| {title} | {cores} | {serial} | {written / 1e6:.0f} KB |")


if __name__ == "__main__":
    main()
