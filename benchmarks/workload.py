"""This module generates classes of distinct bridge-hands programs. See benchmarks/README.md."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "reference/bridge-hands/samples"
_DECK = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]
_NEEDED_HEADERS = ["iostream", "set", "sstream", "string", "vector"]
_SPARE_HEADERS = ["algorithm", "cctype", "cstdio", "iomanip", "map"]
_SOURCES = {
    "c": ("right_c.c", "main.c"),
    "cpp": ("right_cpp.cpp", "main.cpp"),
    "java": ("right_java/Bridge.java", "Bridge.java"),
    "python": ("right_python.py", "main.py"),
}
# These edits make the samples print exactly what `diff` expects.
_TIDYING = {"cpp": ("'\\t'", "' '"), "python": ('"10"))', '"10").rstrip(), sep=" " * bool(ranks))')}
_MISTAKES = {
    "c": [
        ('"10"', '"T"'),
        ("rank = 12; rank >= 0; rank--", "rank = 0; rank < 13; rank++"),
        ("while (fgets", "if (fgets"),
        ("rank >= 0", "rank > 0"),
        ('"DIAMONDS"', '"Diamonds"'),
        ('"K", "A"}', '"K"}'),  # It reads past an array.
        ("    if (count == 0) return;", "    if (!*duplicate) return;"),  # It crashes.
    ],
    "cpp": [('"10"', '"T"'), ("AKQJT98765432", "23456789TJQKA")],
    "java": [('"10"', '"T"'), ("while (input", "if (input")],
    "python": [('"10"', '"T"'), ("AKQJT98765432", "23456789TJQKA")],
}
_VALIDATOR = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        int count = 0;
        for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n")) count++;
        if (count && count != 13) return 1;
    }
}
"""


class Workload(NamedTuple):
    """A `Workload` is a generated class, and the suite to grade it with."""

    language: str
    suite: Path  # a folder with suite.yaml, and NN.in and NN.ans for each case
    students: Path  # holds a folder for each student, with one file in it
    right: frozenset[str]  # the students whose programs have no mistake

    @property
    def file_name(self) -> str:
        """Return the name of each student's source file."""
        return _SOURCES[self.language][1]

    @property
    def names(self) -> list[str]:
        """Return the students' names, sorted."""
        return sorted(path.name for path in self.students.iterdir())


def write_suite(
    folder: Path, cases: int = 30, tools: str = "c", sources: tuple = (), advice: bool = True
) -> Path:
    """Write a suite of random cases, and return its folder.

    `tools` is the language of the reference and the validator, which run when an input is shrunk.
    Each of `sources` is the `source` of one more case.
    """
    folder.mkdir(parents=True)
    rng, reference = random.Random(1), ROOT / "reference/bridge-hands/bridge.py"
    names = [f"{number:02}" for number in range(1, cases + 1)]
    for index, name in enumerate(names):
        hands = "".join(" ".join(rng.sample(_DECK, 13)) + "\n" for _ in range(1 + index % 10))
        answer = subprocess.check_output([sys.executable, reference], input=hands.encode())
        (folder / f"{name}.in").write_text(hands)
        (folder / f"{name}.ans").write_bytes(answer)
    if tools == "c":
        own = {"reference.c": (SAMPLES / "right_c.c").read_text(), "validator.c": _VALIDATOR}
    else:
        validator = ROOT / "cases/bridge-hands/whole_hands.py"
        own = {"reference.py": reference.read_text(), "validator.py": validator.read_text()}
    for name, text in own.items():
        (folder / name).write_text(text)
    listed = [{"name": n, "stdin_file": f"{n}.in", "stdout_file": f"{n}.ans"} for n in names]
    listed += [{"source": source} for source in sources]
    suite = dict(zip(("reference", "validator"), own, strict=True), name="Bridge", cases=listed)
    suite |= {} if advice else {"advice": False}
    (folder / "suite.yaml").write_text(json.dumps(suite, indent=1))
    return folder


def write_class(
    folder: Path,
    suite: Path,
    language: str,
    size: int,
    third_fail: bool = False,
    mixed_headers: bool = False,
) -> Workload:
    """Write `size` distinct programs. With `third_fail`, every third one has a mistake."""
    right = set()
    for number in range(size):
        name, text = f"sample{number:04}", _distinct(language, number)
        text = _with_other_headers(text, number) if mixed_headers else text
        if third_fail and number % 3 == 1:
            mistakes = _MISTAKES[language]
            text = _edited(text, *mistakes[number // 3 % len(mistakes)])
        else:
            right.add(name)
        (folder / name).mkdir(parents=True)
        (folder / name / _SOURCES[language][1]).write_text(text)
    return Workload(language, suite, folder, frozenset(right))


def _distinct(language: str, number: int) -> str:
    """Return the sample's source, changed so that no two numbers compile to the same program."""
    text = (SAMPLES / _SOURCES[language][0]).read_text()
    if language in _TIDYING:
        text = _edited(text, *_TIDYING[language])
    return _edited(text, "show(", f"show{number}(")


def _with_other_headers(text: str, number: int) -> str:
    """Vary the headers. A fifth include the whole library; the others start with iostream."""
    rng = random.Random(number)
    first, *others = _NEEDED_HEADERS + rng.sample(_SPARE_HEADERS, rng.randrange(3))
    rng.shuffle(others)
    headers = ["bits/stdc++.h"] if number % 5 == 4 else [first, *others]
    usual = "".join(f"#include <{name}>\n" for name in _NEEDED_HEADERS)
    return _edited(text, usual, "".join(f"#include <{name}>\n" for name in headers))


def _edited(text: str, old: str, new: str) -> str:
    if old not in text:
        sys.exit(f"The sample has changed: it no longer has {old!r}.")
    return text.replace(old, new)


if __name__ == "__main__":  # for a profiler: FOLDER LANGUAGE SIZE [fail]
    top, language, size, *fail = sys.argv[1:]
    write_class(
        Path(top, "class"), write_suite(Path(top, "suite")), language, int(size), bool(fail)
    )
