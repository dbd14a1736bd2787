"""Do Kattis packages' submissions get the verdicts of their folders? Usage: kattis.py PACKAGE..."""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import grader

# The verdicts of which each folder needs one, and those that it also allows.
_CRASHES = {"crashed", "memory_limit"}
_RULES = {
    "accepted": ({"passed"}, set()),
    "wrong_answer": ({"wrong_output"}, {"passed"}),
    "time_limit_exceeded": ({"timeout"}, {"passed", "wrong_output"}),
    "run_time_error": (_CRASHES, {"passed", "wrong_output", "timeout"}),
    "partially_accepted": ({"passed"}, {"wrong_output", "timeout", *_CRASHES}),
}


def agrees(folder: str, grade: grader.Grade) -> bool:
    needed, allowed = _RULES[folder]
    found = {case.verdict for case in grade.cases}
    is_partial = 0 < grade.score < grade.max_score
    return (
        bool(found & needed)
        and found <= needed | allowed
        and (is_partial or "partial" not in folder)
    )


def main() -> None:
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
