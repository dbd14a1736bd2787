"""The class in numbers. An incomplete grade is counted in none of them."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from grader.core.results import CaseResult, Grade, Verdict, round_points

_BANDS = 10


class Summary(NamedTuple):
    mean: float
    median: float
    full_marks: int


class Band(NamedTuple):
    label: str
    students: int


class PassRate(NamedTuple):
    case: CaseResult
    passed: int
    not_run: int
    total: int


def summary(grades: Sequence[Grade]) -> Summary | None:
    scores = [grade.score for grade in grades if grade.complete]
    if not scores:
        return None
    mean, middle = (round_points(round(average(scores), 1)) for average in (fmean, median))
    return Summary(mean, middle, sum(score >= grades[0].max_score for score in scores))


def histogram(grades: Sequence[Grade]) -> list[Band]:
    """Tenths of the maximum, and a band of its own for full marks."""
    students = Counter(
        int(round(_BANDS * grade.score / grade.max_score, 9))
        if grade.score < grade.max_score
        else _BANDS
        for grade in grades
        if grade.complete
    )
    labels = [f"{low}\N{EN DASH}{low + 9}" for low in range(0, 100, 100 // _BANDS)] + ["100"]
    return [Band(label, students[band]) for band, label in enumerate(labels)]


def pass_rates(grades: Sequence[Grade]) -> list[PassRate]:
    complete = [grade for grade in grades if grade.is_judged]
    rates = []
    for place, case in enumerate(grades[0].cases):
        verdicts = Counter(grade.cases[place].verdict for grade in complete)
        not_run = verdicts[Verdict.SKIPPED] + verdicts[Verdict.BUILD_FAILED]
        rates.append(PassRate(case, verdicts[Verdict.PASSED], not_run, len(complete)))
    return rates
