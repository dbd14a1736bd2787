"""This benchmark measures what a long output costs `grader check`. See benchmarks/README.md."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

REPEATS = 5
LINES = "seq 100000"
# For each row: the command that gives the expected output, the submission, and its verdict.
ROWS = {
    "One right line": ("echo 1", "echo 1", "passed"),
    "100,000 right lines": (LINES, LINES, "passed"),
    "100,000 lines, the last wrong": (LINES, "seq 99999; echo x", "wrong output"),
    "100,000 lines, each slightly wrong": (LINES, f"{LINES} | sed s/$/./", "wrong output"),
    "Newlines for ever": ("echo 1", "yes ''", "output limit"),
    "A right line, then 8 million newlines": (
        "echo 1",
        "echo 1; yes '' | head -n 8000000",
        "passed",
    ),
    "8 million newlines, then a line": (
        "echo 1",
        "yes '' | head -n 8000000; echo 1",
        "wrong output",
    ),
}


def measure(answer: str, submission: str, verdict: str) -> tuple[float, int]:
    """Check a submission, and return the wall time and the peak memory of the largest process."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(f"{answer} > expected.txt", shell=True, cwd=folder, check=True)
        (folder / "suite.yaml").write_text("cases: [stdout_file: expected.txt]")
        (folder / "sample.sh").write_text(submission)
        command = [sys.executable, "-m", "grader", "check", ".", "sample.sh", "-o", "out"]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
            printed = process.stdout.read().decode()
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - start
    if f" {verdict} " not in printed:
        sys.exit(f"{submission} should be {verdict}:\n{printed}")
    return seconds, usage.ru_maxrss


def main() -> None:
    """Print each row's time and memory as ratios of those for one right line."""
    rounds = [{name: measure(*row) for name, row in ROWS.items()} for _ in range(REPEATS)]
    figures = {name: [median(costs[name][i] for costs in rounds) for i in (0, 1)] for name in ROWS}
    base_seconds, base_memory = next(iter(figures.values()))
    print("| Output | Time | Peak memory |\n| --- | --- | --- |")
    for name, (seconds, memory) in figures.items():
        print(f"| {name} | {seconds / base_seconds:.1f} | {memory / base_memory:.1f} |")
    print(f"\n1.0 is {base_seconds:.2f} s and {base_memory / 1024:.0f} MB.")


if __name__ == "__main__":
    main()
