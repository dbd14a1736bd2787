"""This script checks that Kattis submissions get the verdicts that their folders name.

Usage: kattis.py PACKAGE... See benchmarks/README.md.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import grader

# For each folder: the verdicts of which one must occur, and the others that may occur.
_CRASHES = {"crashed", "memory_limit"}
_RULES = {
    "accepted": ({"passed"}, set()),
    "wrong_answer": ({"wrong_output"}, {"passed"}),
    "time_limit_exceeded": ({"timeout"}, {"passed", "wrong_output"}),
    "run_time_error": (_CRASHES, {"passed", "wrong_output", "timeout"}),
    "partially_accepted": ({"passed"}, {"wrong_output", "timeout", *_CRASHES}),
}


def agrees(folder: str, grade: grader.Grade) -> bool:
    """Return True if a grade has the verdicts that a submission in this folder should get."""
    needed, allowed = _RULES[folder]
    found = {case.verdict for case in grade.cases}
    is_partial = 0 < grade.score < grade.max_score
    return (
        bool(found & needed)
        and found <= needed | allowed
        and (is_partial or "partial" not in folder)
    )


def main() -> None:
    """Import each package, grade its submissions, and print whether each agrees."""
    tally: Counter[str] = Counter()
    for package in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as suite:
            command = [sys.executable, "-m", "grader", "import", str(package), "-o", suite]
            subprocess.run(command, check=True, capture_output=True)
            for original in sorted(package.glob("submissions/*/*")):
                path, outcome = Path(suite, original.relative_to(package)), "not carried over"
                if path.exists():
                    grade = grader.check(suite, path)
                    outcome = "agrees" if agrees(path.parent.name, grade) else "DISAGREES"
                    tally[f"in {grade.language}"] += 1
                tally[outcome] += 1
                print(f"{outcome:<17}{package.name}/{original.parent.name}/{original.name}")
    print(dict(sorted(tally.items())))


if __name__ == "__main__":
    main()
