"""This module computes the statistics of a class. It leaves out grades with a fault.

While anybody is left to mark, only the automatic cases count, so that all are measured alike.
"""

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
    maximum: float
    is_before_marking: bool


class Band(NamedTuple):
    """A `Band` is one bar of the histogram: a range of percentages, and how many are in it."""

    label: str
    students: int


class PassRate(NamedTuple):
    """A `PassRate` counts how many submissions passed one case, and how many never ran it."""

    number: int  # of the case in the suite, from 0
    case: CaseResult
    passed: int
    not_run: int
    total: int


def _scores(grades: Sequence[Grade]) -> tuple[list[float], float]:
    """Return the scores to describe, and the most that one can be."""
    if not any(grade.awaits_marks for grade in grades):
        return [grade.score for grade in grades if grade.complete], grades[0].max_score
    judged = (grade.automatic for grade in grades if grade.is_judged and grade.automatic)
    scores = [round_points(sum(case.score for case in cases)) for cases in judged]
    return scores, round_points(sum(case.max_score for case in grades[0].automatic))


def summary(grades: Sequence[Grade]) -> Summary | None:
    """Return the summary of the scores, or None if there are none."""
    scores, maximum = _scores(grades)
    if not scores:
        return None
    mean, middle = (round_points(round(average(scores), 1)) for average in (fmean, median))
    full_marks = sum(score >= maximum for score in scores)
    return Summary(mean, middle, full_marks, maximum, any(grade.awaits_marks for grade in grades))


def histogram(grades: Sequence[Grade]) -> list[Band]:
    """Return a band for each tenth of the maximum score, and one more for full marks."""
    scores, maximum = _scores(grades)
    students = Counter(
        int(round(_BANDS * score / maximum, 9)) if score < maximum else _BANDS for score in scores
    )
    labels = [f"{low}\N{EN DASH}{low + 9}" for low in range(0, 100, 100 // _BANDS)] + ["100"]
    return [Band(label, students[band]) for band, label in enumerate(labels)]


def pass_rates(grades: Sequence[Grade]) -> list[PassRate]:
    """Return the pass rate of each automatic case, in the order of the suite."""
    judged = [grade for grade in grades if grade.is_judged]
    rates = []
    for index, case in enumerate(grades[0].cases):
        if case.rubric is not None or not judged:
            continue
        verdicts = Counter(grade.cases[index].verdict for grade in judged)
        not_run = verdicts[Verdict.SKIPPED] + verdicts[Verdict.BUILD_FAILED]
        rates.append(PassRate(index, case, verdicts[Verdict.PASSED], not_run, len(judged)))
    return rates
