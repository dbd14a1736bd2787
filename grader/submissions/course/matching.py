"""This module matches submissions to rows of the roster. It never guesses between two students."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.submission import Platform, Submission
from grader.core.text import listing, quote
from grader.submissions.course.adjustments import AdjustmentRow
from grader.submissions.course.identity import Directory, Person, is_same_name, words_of
from grader.submissions.course.roster import Roster, Student

# On these platforms, downloads and gradebooks have an id in common.
_SHARED_IDS = (Platform.CANVAS, Platform.MOODLE, Platform.BLACKBOARD)
# The numbers in these platforms' downloads are internal, and may equal another student's id.
_INTERNAL_IDS = (Platform.MOODLE, Platform.BRIGHTSPACE)


class Matches(NamedTuple):
    """`Matches` says which student each submission belongs to, or why that is not known."""

    submissions: list[Submission]
    students: dict[str, Student]  # by a submission's id
    unmatched: dict[str, str]  # the reason, by a submission's id
    in_doubt: frozenset[Student]  # students who may own an unmatched submission
    by_name: tuple[str, ...] = ()


class _Basis(IntEnum):
    NAME = 1
    ID = 2
    ROSTER_ID = 3


class _Claim(NamedTuple):
    students: list[Student]
    basis: _Basis = _Basis.ID
    doubt: str = ""


def match(
    roster: Roster,
    submissions: Sequence[Submission],
    platform: Platform | None,
    entries: Sequence[AdjustmentRow] = (),
) -> Matches:
    """Match each submission to one student, by an adjustment's roster_id, by id or by name.

    A Moodle group's submission becomes one submission for each member.
    """
    finder = _StudentFinder(roster, platform)
    submissions = list(finder.with_group_members(submissions))
    claims = {submission.id: finder.claim(submission) for submission in submissions}
    by_id = Directory((Person((key,), ""), key) for key in claims)
    for entry in entries:
        if entry.roster_id:
            claims |= dict.fromkeys(by_id.with_id(entry.id), finder.claim_by_roster_id(entry))
    claimants: dict[Student, list[str]] = {}
    for identifier, claim in claims.items():
        for student in claim.students:
            claimants.setdefault(student, []).append(identifier)
    students, unmatched = {}, {}
    for identifier, (found, basis, doubt) in claims.items():
        rivals = [other for other in claimants[found[0]] if other != identifier] if found else []
        rivals = [other for other in rivals if claims[other].basis >= basis]
        if doubt or not found:
            unmatched[identifier] = doubt or "It matches nobody on the roster."
        elif len(found) > 1:
            rows = listing(map(str, sorted(found, key=lambda student: student.row.line)), "or")
            unmatched[identifier] = f"It may belong to {rows}."
        elif rivals:
            unmatched[identifier] = f"The submission {listing(rivals)} also fits {found[0]}."
        else:
            students[identifier] = found[0]
    named = [
        _with_roster_details(submission, students.get(submission.id)) for submission in submissions
    ]
    by_name = (
        student.person.name for key, student in students.items() if claims[key].basis is _Basis.NAME
    )
    in_doubt = frozenset(claimants) - set(students.values())
    return Matches(named, students, unmatched, in_doubt, tuple(by_name))


def _with_roster_details(submission: Submission, student: Student | None) -> Submission:
    if not student:
        return submission
    status = student.status
    if status.unsubmitted:
        note = f"The course platform lists this as {quote(status.unsubmitted)}. It was graded."
        submission = replace(submission, notes=(*submission.notes, note))
    if not (submission.submitted or submission.is_marked_late):
        submission = replace(
            submission,
            submitted=status.submitted,
            is_marked_late=status.is_late,
            late_by=status.late_by,
        )
    if student.person.name and submission.name == submission.id:
        return replace(submission, name=student.person.name)
    return submission


class _StudentFinder:
    def __init__(self, roster: Roster, platform: Platform | None) -> None:
        self._roster, self._platform = roster, platform
        self._shares_id = platform is roster.layout.platform and platform in _SHARED_IDS
        self._everyone = Directory((student.person, student) for student in roster.students)
        self._by_own_id = Directory(
            (Person(student.person.ids[:1], ""), student) for student in roster.students
        )
        self._empty_groups: set[str] = set()

    def claim(self, submission: Submission) -> _Claim:
        if submission.id in self._empty_groups:
            return _Claim([])
        if self._shares_id and submission.is_from_platform:
            found = self._by_own_id.with_id(submission.id)
            if (
                self._platform is Platform.MOODLE
                and found
                and _has_other_name(found[0], submission)
            ):
                return _Claim(found, doubt=f"Its number is that of {found[0]}, but not its name.")
            return _Claim(found)
        found = self._everyone.with_id(submission.id)
        if self._platform in _INTERNAL_IDS and submission.is_from_platform:
            found = [student for student in found if _may_be_called(student, submission.name)]
        found = list(dict.fromkeys(found + self._everyone.with_id(*submission.aliases)))
        namesakes = self._everyone.with_name(submission.name)
        if not found:
            return _Claim(namesakes, _Basis.NAME)
        # The id of one student with the name of another means that one of the two is mistyped.
        is_conflict = submission.name != submission.id and not set(found) & set(namesakes)
        return _Claim(found + namesakes if is_conflict else found)

    def claim_by_roster_id(self, entry: AdjustmentRow) -> _Claim:
        found = self._everyone.with_id(entry.roster_id)
        if len(found) != 1:
            cause = (
                f"{len(found) or 'no'} students on the roster have the id {quote(entry.roster_id)}."
            )
            raise UserError(
                cause, "Write an id that only one row of the roster has.", entry.location
            )
        return _Claim(found, _Basis.ROSTER_ID)

    def with_group_members(self, submissions: Sequence[Submission]) -> Iterator[Submission]:
        """Yield the submissions, with a copy for each member in place of a Moodle group's.

        Moodle gives a group one folder, under a number that may also be some participant's.
        """
        is_moodle = self._shares_id and self._platform is Platform.MOODLE
        groups = {
            submission.id: self._members(submission) if is_moodle else []
            for submission in submissions
        }
        taken = Counter(member.person.ids[0] for members in groups.values() for member in members)
        for submission in submissions:
            members = [
                member for member in groups[submission.id] if taken[member.person.ids[0]] == 1
            ]
            note = f"Handed in by {submission.name}, a group of {len(members)}."
            for member in members:
                name, notes = member.person.name or member.id, (*submission.notes, note)
                yield replace(submission, id=member.id, name=name, notes=notes)
            is_group = (
                taken and submission.is_from_platform and not self._is_participant(submission)
            )
            if is_group and not members:
                submission = replace(submission, id=f"group {submission.id}")
                self._empty_groups.add(submission.id)
            if not members:
                yield submission

    def _members(self, submission: Submission) -> list[Student]:
        if self._is_participant(submission):
            return []
        return self._by_other_cell.get(" ".join(words_of(submission.name)), [])

    @cached_property
    def _by_other_cell(self) -> dict[str, list[Student]]:
        """Index the students by each cell before the grade that is not an id or a name.

        The heading of the column for groups is translated, so any of these may hold the group.
        """
        layout, found = self._roster.layout, dict[str, list[Student]]()
        indexes = set(range(self._roster.column.position)) - {*layout.ids, *layout.names}
        for student in self._roster.students:
            for text in {" ".join(words_of(student.row[index])) for index in indexes} - {""}:
                found.setdefault(text, []).append(student)
        return found

    def _is_participant(self, submission: Submission) -> bool:
        """Return True if the submission has one student's number and name.

        Older versions of Moodle put the group's name in front of each member's.
        """
        name = "".join(words_of(submission.name))
        return any(
            student.person.name and name.endswith("".join(words_of(student.person.name)))
            for student in self._by_own_id.with_id(submission.id)
        )


def _has_other_name(student: Student, submission: Submission) -> bool:
    """Return True if the submission's name has no word of the student's name.

    With blind marking, the download has the word that is before each number in the worksheet, and
    that counts as a match.
    """
    if not student.person.name:
        return False
    known, name = words_of(student.person.name), "".join(words_of(submission.name))
    is_blind = bool(name) and "".join(words_of(student.person.ids[1])).startswith(name)
    return not (is_blind or any(word in name for word in known))


def _may_be_called(student: Student, name: str) -> bool:
    return not student.person.name or is_same_name(student.person.name, name)
