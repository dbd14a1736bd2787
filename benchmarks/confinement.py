"""What confinement adds to a case of a tiny C program, and to a whole `grader check`."""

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
WAYS = {"Unconfined": ["--no-isolation"], "Confined": []}


def check(folder: Path, cases: int, flags: list[str]) -> float:
    command = [sys.executable, "-m", "grader", "check", f"{cases}.yaml", "a.c", "-j1", "--no-cache"]
    start = time.perf_counter()
    subprocess.run([*command, *flags], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "a.c").write_text(PROGRAM)
        for cases in (FEW, MANY):
            (folder / f"{cases}.yaml").write_text(json.dumps({"cases": [{"stdout": "ok"}] * cases}))
        check(folder, FEW, ["-o", "out"])
        if json.loads((folder / "out/results.json").read_bytes())["isolation"] != "full":
            sys.exit("This machine does not offer full isolation.")
        rounds = [
            {(way, n): check(folder, n, flags) for n in (FEW, MANY) for way, flags in WAYS.items()}
            for _ in range(REPEATS)
        ]
    figures = {
        way: (
            median((each[way, MANY] - each[way, FEW]) / (MANY - FEW) for each in rounds),
            median(each[way, FEW] for each in rounds),
        )
        for way in WAYS
    }
    base_case, base_check = figures["Unconfined"]
    print("| | Each further case | A whole check of one case |\n| --- | --- | --- |")
    for way, (case, whole) in figures.items():
        print(f"| {way} | {case / base_case:.2f} | {whole / base_check:.2f} |")
    print(f"\n1.00 is {1000 * base_case:.1f} ms and {base_check:.2f} s.")


if __name__ == "__main__":
    main()
