"""This module computes the statistics of a class. It leaves out incomplete grades."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from grader.core.results import CaseResult, Grade, Verdict, round_points

_BANDS = 10


class Summary(NamedTuple):
    """A `Summary` has the mean and median score, and the number of students with full marks."""

    mean: float
    median: float
    full_marks: int


class Band(NamedTuple):
    """A `Band` is one bar of the histogram: a range of percentages, and how many are in it."""

    label: str
    students: int


class PassRate(NamedTuple):
    """A `PassRate` counts how many submissions passed one case, and how many never ran it."""

    case: CaseResult
    passed: int
    not_run: int
    total: int


def summary(grades: Sequence[Grade]) -> Summary | None:
    """Return the summary of the scores, or None if no grade is complete."""
    scores = [grade.score for grade in grades if grade.complete]
    if not scores:
        return None
    mean, middle = (round_points(round(average(scores), 1)) for average in (fmean, median))
    return Summary(mean, middle, sum(score >= grades[0].max_score for score in scores))


def histogram(grades: Sequence[Grade]) -> list[Band]:
    """Return a band for each tenth of the maximum score, and one more for full marks."""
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
    """Return the pass rate of each case, in the order of the suite."""
    judged = [grade for grade in grades if grade.is_judged]
    rates = []
    for index, case in enumerate(grades[0].cases):
        verdicts = Counter(grade.cases[index].verdict for grade in judged)
        not_run = verdicts[Verdict.SKIPPED] + verdicts[Verdict.BUILD_FAILED]
        rates.append(PassRate(case, verdicts[Verdict.PASSED], not_run, len(judged)))
    return rates
