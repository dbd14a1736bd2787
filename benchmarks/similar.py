"""This benchmark measures the time and memory of `grader similar` as a class grows.

See benchmarks/README.md.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contenders import GRADER

LINES = 200
_STATEMENTS = (
    "{a} = {e};",
    "if ({e} {c} {e}) {a} += {e};",
    "for (int i = 0; i < {n}; i++) {a} = {e};",
    "while ({a} {c} {n}) {a} = {e};",
    'printf("{w} {w}: %d\\n", {e});',
    "table[{a} % {n}] = {e};",
    "if (!({e})) return {e};",
)


def program(seed: int) -> str:
    """Return a made-up C program. It is never run, so it need not make sense."""
    chance = random.Random(seed)

    class Parts(dict[str, object]):
        def __missing__(self, key: str) -> object:
            return {
                "a": lambda: chance.choice("abcd"),
                "c": lambda: chance.choice(["<", "<=", "==", "!=", ">"]),
                "n": lambda: chance.randrange(200),
                "w": lambda: f"word{chance.randrange(500)}",
                "e": lambda: chance.choice(
                    ["{a}", "{n}", "{a} + {n}", "({a} - {a}) * {n}", "abs({a}) / {n}", "table[{a}]"]
                ).format_map(self),
            }[key]()

    lines = []
    while len(lines) < LINES:
        body = (f"    {chance.choice(_STATEMENTS).format_map(Parts())}" for _ in range(17))
        name = f"step{len(lines)}" if lines else "main"
        lines += [f"int {name}(int a, int b, int c, int d) {{", *body, "    return a;", "}"]
    return "\n".join(lines) + "\n"


def measure(folder: Path, size: int) -> tuple[float, int]:
    """Compare a class that has one copy in it. Return the wall time, and the peak memory."""
    students, output = folder / f"class-{size}", folder / f"reports-{size}"
    students.mkdir()
    for number in range(size):
        (students / f"sample{number}.c").write_text(program(number % (size - 1)))
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([GRADER, "similar", folder, students, "-o", output], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    first = list(csv.reader((output / "similar.csv").read_text().splitlines()))[1]
    if status or set(first[:2]) != {"sample0", f"sample{size - 1}"}:
        sys.exit("The copy is not the first pair.")
    return seconds, usage.ru_maxrss * 1024


def main() -> None:
    """Print a table row for 100 submissions, and one for 1,000."""
    print("| Submissions | Time | Ratio | Peak memory |\n" + "| --- " * 4 + "|")
    with tempfile.TemporaryDirectory() as name:
        folder, first = Path(name), 0.0
        (folder / "suite.yaml").write_text("cases: [{stdout: anything}]\n")
        for size in (100, 1000):
            seconds, peak = measure(folder, size)
            first = first or seconds
            print(f"| {size:,} | {seconds:.1f} s | {seconds / first:.1f} | {peak / 1e6:.0f} MB |")


if __name__ == "__main__":
    main()
