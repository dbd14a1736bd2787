"""This module turns the cases' points into a score: lateness first, then staff's adjustments."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.model import Late, Penalty
from grader.core.results import Adjustment, Grade, round_points
from grader.core.submission import Submission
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


def notes_on_lateness(late: Late | None, submissions: Sequence[Submission]) -> Iterator[str]:
    """Yield notes for staff on submissions whose lateness is unknown, unused or in doubt."""
    uncounted = [each for each in submissions if not (late and _has_time(each))]
    if marked := [each.name for each in uncounted if each.is_marked_late]:
        why = "with no time" if late else 'but the suite has no "late"'
        names = listing(marked, most=len(marked))
        yield f"The platform marks {names} as LATE, {why}, so nothing is taken off."
    if not late:
        return
    untimed = [each.name for each in uncounted if not each.is_marked_late]
    # Where the platform only marks who is late, everyone else is on time.
    if untimed and not (marked and len(uncounted) == len(submissions)):
        whose = "anyone" if len(untimed) == len(submissions) else listing(untimed)
        yield f'The suite has "late", but no time of submission is known for {whose}.'
    if differing := [
        each.name
        for each in submissions
        if each.submitted and _lateness(late, each, 0)[0] != _by_clock(late, each.submitted, 0)[0]
    ]:
        names = listing(differing, most=len(differing))
        yield (
            f'For {names}, the deadline in Moodle is not the suite\'s "due", and '
            "Moodle's was used. Unless they have extensions, correct the deadline that is wrong."
        )


def adjust_grade(
    grade: Grade, submission: Submission, late: Late | None, adjustments: StudentAdjustments
) -> Grade:
    """Return the grade with its late penalty, added points, set score and comment."""
    notes, steps = list(grade.notes), []
    is_late, remaining = submission.is_marked_late, grade.case_score
    if is_late and not (late and _has_time(submission)):
        notes.append("The course platform marks this as LATE. No automatic penalty was applied.")
    if late and _has_time(submission):
        days, reason = _lateness(late, submission, adjustments.extension_days)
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


def _has_time(submission: Submission) -> bool:
    return submission.submitted is not None or submission.late_by is not None


def _lateness(late: Late, submission: Submission, extension_days: float) -> tuple[int, str]:
    """Return the number of days late, and a sentence that explains it.

    Moodle's count comes first, since only Moodle knows its extensions. But it drops the minutes
    from "1 day 20 mins", so the time of submission is used wherever it agrees with the count.
    """
    submitted, late_by = submission.submitted, submission.late_by
    if submitted and (late_by is None or _agrees(late_by, submitted, late.due)):
        return _by_clock(late, submitted, extension_days)
    days = max(0, math.ceil((late_by or timedelta()) / _DAY - extension_days))
    return days, _explain(days, "counted from the deadline in Moodle", extension_days)


def _agrees(late_by: timedelta, submitted: datetime, due: datetime) -> bool:
    difference = submitted - due.replace(tzinfo=None, second=0, microsecond=0) - late_by
    return bool(late_by) and -timedelta(minutes=1) < difference < timedelta(hours=1)


def _by_clock(late: Late, submitted: datetime, extension_days: float) -> tuple[int, str]:
    """Count days by the course's clock, so a day on which the clocks change still counts as one."""
    if submitted.tzinfo:
        submitted = submitted.astimezone(late.due.tzinfo)
    due = late.due.replace(tzinfo=None) + extension_days * _DAY
    days = max(0, math.ceil((submitted.replace(tzinfo=None) - due) / _DAY))
    times = f"handed in {submitted:%Y-%m-%d %H:%M}, due {due:%Y-%m-%d %H:%M}"
    return days, _explain(days, times, extension_days)


def _explain(days: int, basis: str, extension_days: float) -> str:
    if extension_days:
        basis += f" with an extension of {count(round_points(extension_days), 'day')}"
    if days:
        return f"{count(days, 'day')} late: {basis}."
    return f"On time: {basis}." if extension_days else ""


def _penalty(late: Late, days: int, max_score: float) -> float:
    cap = _points(late.at_most, max_score) if late.at_most else math.inf
    return min(days * _points(late.per_day, max_score), cap)


def _points(penalty: Penalty, max_score: float) -> float:
    return penalty.amount * max_score / 100 if penalty.is_percentage else penalty.amount
