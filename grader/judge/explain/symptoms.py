"""This module lists the separate things that are wrong with a submission, to compare a class by.

A wrong number is a symptom of its own, so a student who also misspells a word still shares it.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

from grader.core.findings import Finding, FindingKind
from grader.core.model import Case
from grader.core.results import CaseResult, Grade, Problem, Verdict
from grader.core.text import cut_short, first_sentence
from grader.judge.compare import MODES, forgives, strip_ignored
from grader.judge.compare.equality import NUMBER, Equality

# The summaries of these kinds, such as "extra lines", say too little to name a mistake.
_VAGUE = (
    FindingKind.WRONG_VALUE,
    FindingKind.EXTRA_LINES,
    FindingKind.MISSING_LINES,
    FindingKind.MISSING_TEXT,
    FindingKind.EXTRA_TEXT,
    FindingKind.WORD_ORDER,
)
_MOVED = (FindingKind.LINE_ORDER, FindingKind.WORD_ORDER)
# These parts of a compiler's message differ between students who make the same slip.
_PARTICULARS = re.compile(
    r"""['"`\u2018]\w+['"`\u2019]|\d+|[\w-]+\.\w+|(?<=variable )\w+| before .*|.,. or """
)
_MOST_NUMBERS, _MOST_WRONG, _MOST_GUESSES, _WIDTH = 200, 4, 12, 120


class Scope(IntEnum):
    """A `Scope` says how far a symptom reaches. In a tie, the first names a mistake best."""

    NUMBER = 1  # one wrong number in one case
    PROGRAM = 2  # It looks the same in every case, as a crash or a misspelt word does.
    CASE = 3  # any other difference in one case


class Symptom(NamedTuple):
    """A `Symptom` is one thing that is wrong. Students share it if their keys are equal."""

    key: Hashable
    summary: str
    scope: Scope
    case: int
    slot: str = ""  # what a wrong number stands for in every case; "any" for another wrong value
    # The rest is for a wrong number.
    printed: str = ""
    is_guess: bool = False  # The output has other numbers too, so this may not be the answer.
    label: str = ""  # the words before it in the expected line


def symptoms_of(cases: Sequence[Case], grade: Grade) -> list[Symptom]:
    """Return the symptoms of a grade, which must have its details."""
    position = {case.name: index for index, case in enumerate(cases)}
    found = [
        _of_problem(each, min(map(position.__getitem__, each.cases)))
        for each in grade.build_problems
    ]
    first_with: dict[str, int] = {}
    for index, (case, result) in enumerate(zip(cases, grade.cases, strict=True)):
        if not result.signature or grade.is_blocked(result):
            continue
        if result.verdict is Verdict.WRONG_OUTPUT:
            found += _of_output(case, result, index)
            continue
        named = (f.summary for f in result.causes if f.kind != FindingKind.UNDEFINED_BEHAVIOUR)
        summary = next(filter(None, named), result.label)
        # One exception has many causes. The first case that raises it tells them apart.
        first = first_with.setdefault(f"{case.program} {summary}", index)
        found.append(Symptom((summary, first), summary, Scope.PROGRAM, index))
    # Each student fails first on another generated input, so those say less than a written case.
    written = [s for s in found if s.scope is Scope.PROGRAM or not grade.cases[s.case].generated]
    return written or found


def _of_problem(problem: Problem, case: int) -> Symptom:
    error = re.sub(r" at [^:]*, line \d+(?=:)", "", problem.reason, count=1)
    summary = cut_short(first_sentence(error), _WIDTH)
    without_names = _PARTICULARS.sub("", summary)
    summary = f"{problem.program}: {summary}" if problem.program not in summary else summary
    return Symptom((problem.program, without_names), summary, Scope.PROGRAM, case)


def _of_output(case: Case, result: CaseResult, index: int) -> Iterator[Symptom]:
    numbers = list(_wrong_numbers(case, result, index))
    yield from numbers
    is_explained = any(not each.is_guess for each in numbers)
    vague = []
    for finding in result.causes:
        if is_explained and _is_about_a_number(finding):
            continue
        if finding.kind == FindingKind.EXTRA_TEXT and '"' in finding.summary:
            # Every student words a prompt differently.
            yield Symptom((case.program, finding.kind), finding.summary, Scope.PROGRAM, index)
        elif finding.kind in _VAGUE or not finding.summary:
            vague.append(finding)
        else:
            yield Symptom((case.program, finding.summary), finding.summary, Scope.PROGRAM, index)
    # A wrong value says most. Lines that are extra or missing often only follow from it.
    if first := min(vague, key=lambda each: each.kind != FindingKind.WRONG_VALUE, default=None):
        is_swap = first.kind == FindingKind.WRONG_VALUE and first.summary
        said = re.sub(r" \([^()]*\)(?=\.$)", "", first.message.partition("\n")[0]).rstrip(".")
        summary = first.summary if is_swap else cut_short(said, _WIDTH)
        key = index, re.sub(r"(?i)lines? \d+(?: to \d+)?", "", summary)
        if result.signature and not (is_swap or '"' in summary):  # It quotes nothing to go by.
            key = index, result.signature.digest
        slot = "any" if first.kind == FindingKind.WRONG_VALUE else ""
        yield Symptom(key, summary, Scope.CASE, index, slot)


def _is_about_a_number(finding: Finding) -> bool:
    is_swap = re.fullmatch(rf'"?{NUMBER}"? instead of "?{NUMBER}"?', finding.summary)
    return finding.kind == FindingKind.WRONG_VALUE or bool(is_swap)


def _wrong_numbers(case: Case, result: CaseResult, index: int) -> Iterator[Symptom]:
    evidence, kinds = result.evidence, {finding.kind for finding in result.causes}
    is_in_order = not (kinds & set(_MOVED) or forgives(case.compare, "a\nb", "b\na"))
    if not (evidence and evidence.expected and evidence.actual and is_in_order):
        return
    if evidence.has_checker or MODES[case.compare.mode].takes_pattern:
        return
    expected = strip_ignored(evidence.expected, case.compare)
    due = list(re.finditer(NUMBER, expected))[:_MOST_NUMBERS]
    actual = strip_ignored(evidence.actual, case.compare)
    printed = re.findall(NUMBER, actual)[:_MOST_NUMBERS]
    is_guess, equality = len(due) != len(printed), Equality(case.compare)
    pairs = _guessed_pairs(due, printed, actual) if is_guess else enumerate(printed)
    wrong = [
        (place, number)
        for place, number in pairs
        if not equality.same_number(due[place][0], number)
        if FindingKind.NUMBER_FORMAT not in kinds or not _is_rounded(due[place][0], number)
    ]
    for place, number in wrong[: _MOST_GUESSES if is_guess else _MOST_WRONG]:
        label = _label_of(due[place])
        slot = label or (str(place) if len(due) <= _MOST_WRONG else "a table")
        key = index, hash(expected), place, repr(float(number))
        summary = cut_short(f"{number} instead of {due[place][0]}", _WIDTH)
        yield Symptom(key, summary, Scope.NUMBER, index, slot, key[-1], is_guess, label)


def _label_of(number: re.Match[str]) -> str:
    """Return the nearest words before a number in its line, or "" if there are none."""
    before = re.split(NUMBER, number.string[: number.start()].rpartition("\n")[2])
    return next((text.strip() for text in reversed(before) if re.search(r"\w", text)), "")


def _guessed_pairs(
    due: list[re.Match[str]], printed: list[str], actual: str
) -> Iterator[tuple[int, str]]:
    """Yield the place of each expected number, with the printed ones that may stand for it."""
    labels, placed = list(map(_label_of, due)), set()
    for place, label in enumerate(labels):
        found = re.findall(rf"(?i){re.escape(label)}\s*({NUMBER})", actual) if label else []
        if len(found) == labels.count(label) == 1:
            placed.add(place)
            yield place, found[0]
    matcher = SequenceMatcher(None, [each[0] for each in due], printed, autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        if change == "replace" and end - start <= _MOST_WRONG:
            places = [place for place in range(start, end) if place not in placed]
            near = reversed(printed[first:last])  # An answer comes after the prompts.
            yield from ((place, number) for number in near for place in places)
    if len(due) == 1 and printed and not placed:  # The input may be echoed before it.
        yield 0, printed[-1]


def _is_rounded(due: str, printed: str) -> bool:
    decimals = min(15, *(len(each.partition(".")[2]) for each in (due, printed)))
    return abs(float(due) - float(printed)) * 10.0**decimals < 1
