"""This module turns the cases' points into a score: lateness first, then staff's adjustments."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.model import Late, Penalty, Submission
from grader.core.results import Adjustment, Grade, round_points
from grader.core.text import count, listing
from grader.submissions.course.adjustments import StudentAdjustments

_DAY = timedelta(days=1)


def require_clear_deadline(late: Late | None, submissions: Sequence[Submission]) -> None:
    """Refuse a deadline with no time zone if the submissions' times have one."""
    times = (submission.submitted for submission in submissions if submission.submitted)
    if late and not late.due.tzinfo and any(time.tzinfo for time in times):
        cause = "the download's times have a time zone, and the deadline has none."
        raise UserError(
            cause, "Under late, add a line such as timezone: Europe/Berlin.", late.location
        )


def notes_on_lateness(late: Late | None, submissions: Sequence[Submission]) -> list[str]:
    """Return notes for staff on submissions whose lateness cannot be worked out."""
    notes = []
    if marked := [submission.name for submission in submissions if submission.is_marked_late]:
        notes.append(
            f"The platform marks {listing(marked)} as LATE, with no time, so nothing is taken off."
        )
    untimed = [
        submission.name
        for submission in submissions
        if not (submission.submitted or submission.is_marked_late)
    ]
    if late and untimed and not marked:
        whose = "anyone" if len(untimed) == len(submissions) else listing(untimed)
        notes.append(f'The suite has "late", but no time of submission is known for {whose}.')
    return notes


def adjust_grade(
    grade: Grade, submission: Submission, late: Late | None, adjustments: StudentAdjustments
) -> Grade:
    """Return the grade with its late penalty, added points, set score and comment."""
    notes, steps = list(grade.notes), []
    is_late, remaining = submission.is_marked_late, grade.case_score
    if is_late:
        notes.append("The course platform marks this as LATE. No automatic penalty was applied.")
    if late and submission.submitted:
        days, reason = _lateness(late, submission.submitted, adjustments.extension_days)
        penalty = _penalty(late, days, grade.max_score)
        if days and penalty < days * _points(late.per_day, grade.max_score):
            reason += f" At most {count(round_points(penalty), 'point')} can be lost for that."
        if reason:
            steps.append(Adjustment("late", round_points(-min(penalty, remaining)), reason))
        is_late, remaining = days > 0, max(0, remaining - penalty)
    elif adjustments.extension_days:
        reason = (
            f"An extension of {count(round_points(adjustments.extension_days), 'day')} was granted."
        )
        steps.append(Adjustment("late", 0, reason))
    if changes := [entry.points for entry in adjustments.entries if entry.points]:
        total = max(sum(changes), -remaining)
        reason = "Adjusted by staff."
        if total > sum(changes):
            reason += " A score stops at 0."
        steps.append(Adjustment("points", round_points(total), reason))
    if adjustments.score is not None:
        reason = f"Staff set the score to {round_points(adjustments.score)}."
        steps.append(Adjustment("score", round_points(adjustments.score - remaining), reason))
    return replace(
        grade,
        notes=tuple(notes),
        submitted=submission.submitted,
        is_late=is_late,
        adjustments=tuple(steps),
        comment=adjustments.comment,
    )


def _lateness(late: Late, submitted: datetime, extension_days: float) -> tuple[int, str]:
    """Return the number of days late, and a sentence that explains it.

    Days go by the course's clock, so a day on which the clocks change still counts as one.
    """
    if submitted.tzinfo:
        submitted = submitted.astimezone(late.due.tzinfo)
    due = late.due.replace(tzinfo=None) + extension_days * _DAY
    days = max(0, math.ceil((submitted.replace(tzinfo=None) - due) / _DAY))
    if not (days or extension_days):
        return 0, ""
    times = f"handed in {submitted:%Y-%m-%d %H:%M}, due {due:%Y-%m-%d %H:%M}"
    if extension_days:
        times += f" with an extension of {count(round_points(extension_days), 'day')}"
    return days, f"{count(days, 'day')} late: {times}." if days else f"On time: {times}."


def _penalty(late: Late, days: int, max_score: float) -> float:
    cap = _points(late.at_most, max_score) if late.at_most else math.inf
    return min(days * _points(late.per_day, max_score), cap)


def _points(penalty: Penalty, max_score: float) -> float:
    return penalty.amount * max_score / 100 if penalty.is_percentage else penalty.amount
