"""This benchmark measures what confinement adds to a case and a check. See benchmarks/README.md."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

REPEATS = 9
FEW, MANY = 1, 1001
PROGRAM = '#include <stdio.h>\nint main(void) { puts("ok"); }\n'
MODES = {"Unconfined": ["--no-isolation"], "Confined": []}


def time_check(folder: Path, cases: int, flags: list[str]) -> float:
    """Return the seconds that `grader check` takes on a tiny C program with this many cases."""
    command = [sys.executable, "-m", "grader", "check", f"{cases}.yaml", "a.c", "-j1", "--no-cache"]
    start = time.perf_counter()
    subprocess.run([*command, *flags], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    """Print the confined times as ratios of the unconfined ones."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "a.c").write_text(PROGRAM)
        for cases in (FEW, MANY):
            (folder / f"{cases}.yaml").write_text(json.dumps({"cases": [{"stdout": "ok"}] * cases}))
        time_check(folder, FEW, ["-o", "out"])
        if json.loads((folder / "out/results.json").read_bytes())["isolation"] != "full":
            sys.exit("This machine does not offer full isolation.")
        rounds = [
            {
                (mode, n): time_check(folder, n, flags)
                for n in (FEW, MANY)
                for mode, flags in MODES.items()
            }
            for _ in range(REPEATS)
        ]
    figures = {
        mode: (
            median((times[mode, MANY] - times[mode, FEW]) / (MANY - FEW) for times in rounds),
            median(times[mode, FEW] for times in rounds),
        )
        for mode in MODES
    }
    base_case, base_check = figures["Unconfined"]
    print("| | Each further case | A whole check of one case |\n| --- | --- | --- |")
    for mode, (case, whole) in figures.items():
        print(f"| {mode} | {case / base_case:.2f} | {whole / base_check:.2f} |")
    print(f"\n1.00 is {1000 * base_case:.1f} ms and {base_check:.2f} s.")


if __name__ == "__main__":
    main()
