"""Which row of the roster each submission belongs to. Between two students, nothing is guessed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.model import Platform, Submission
from grader.core.text import listing, quote
from grader.submissions.course.adjustments import Entry
from grader.submissions.course.identity import Directory, Person, is_same_name, words_of
from grader.submissions.course.roster import Roster, Student

# Their downloads and their gradebooks have an id in common.
_ONE_ID = (Platform.CANVAS, Platform.MOODLE, Platform.BLACKBOARD)
# The numbers in their downloads are of no use elsewhere, and may be another's by chance.
_INTERNAL_IDS = (Platform.MOODLE, Platform.BRIGHTSPACE)


class Matches(NamedTuple):
    submissions: list[Submission]
    students: dict[str, Student]  # by a submission's id
    unmatched: dict[str, str]  # with the reason
    in_doubt: frozenset[Student]  # One of the unmatched may be theirs.
    by_name: tuple[str, ...] = ()


class _Ground(IntEnum):
    NAME = 1
    ID = 2
    DECISION = 3


class _Claim(NamedTuple):
    students: list[Student]
    ground: _Ground = _Ground.ID
    doubt: str = ""


def match(
    roster: Roster,
    submissions: Sequence[Submission],
    platform: Platform | None,
    entries: Sequence[Entry] = (),
) -> Matches:
    finder = _Finder(roster, platform)
    submissions = list(finder.with_group_members(submissions))
    claims = {each.id: finder.claim(each) for each in submissions}
    by_id = Directory((Person((each.id,), ""), each.id) for each in submissions)
    for entry in (each for each in entries if each.roster_id):
        claims |= dict.fromkeys(by_id.with_id(entry.id), finder.decided(entry))
    claimants: dict[Student, list[str]] = {}
    for identifier, claim in claims.items():
        for student in claim.students:
            claimants.setdefault(student, []).append(identifier)
    students, unmatched = {}, {}
    for identifier, (found, ground, doubt) in claims.items():
        rivals = [each for each in claimants[found[0]] if each != identifier] if found else []
        rivals = [each for each in rivals if claims[each].ground >= ground]
        if doubt or not found:
            unmatched[identifier] = doubt or "It matches nobody on the roster."
        elif len(found) > 1:
            rows = listing(map(str, sorted(found, key=lambda each: each.row.line)), "or")
            unmatched[identifier] = f"It may belong to {rows}."
        elif rivals:
            unmatched[identifier] = f"The submission {listing(rivals)} also fits {found[0]}."
        else:
            students[identifier] = found[0]
    named = [_named(each, students.get(each.id)) for each in submissions]
    by_name = (
        each.person.name for id, each in students.items() if claims[id].ground is _Ground.NAME
    )
    in_doubt = frozenset(claimants) - set(students.values())
    return Matches(named, students, unmatched, in_doubt, tuple(by_name))


def _named(submission: Submission, student: Student | None) -> Submission:
    if student and student.is_marked_late:
        submission = replace(submission, is_marked_late=True)
    if student and student.person.name and submission.name == submission.id:
        return replace(submission, name=student.person.name)
    return submission


class _Finder:
    def __init__(self, roster: Roster, platform: Platform | None) -> None:
        self._roster, self._platform = roster, platform
        self._shares_id = platform is roster.layout.platform and platform in _ONE_ID
        self._everyone = Directory((each.person, each) for each in roster.students)
        self._by_own_id = Directory(
            (Person(each.person.ids[:1], ""), each) for each in roster.students
        )
        self._empty_groups: set[str] = set()

    def claim(self, submission: Submission) -> _Claim:
        if submission.id in self._empty_groups:
            return _Claim([])
        if self._shares_id and submission.is_from_platform:
            found = self._by_own_id.with_id(submission.id)
            if self._platform is Platform.MOODLE and found and _is_stranger(found[0], submission):
                return _Claim(found, doubt=f"Its number is that of {found[0]}, but not its name.")
            return _Claim(found)
        found = self._everyone.with_id(submission.id)
        if self._platform in _INTERNAL_IDS and submission.is_from_platform:
            found = [each for each in found if _may_be_called(each, submission.name)]
        found = list(dict.fromkeys(found + self._everyone.with_id(*submission.aliases)))
        namesakes = self._everyone.with_name(submission.name)
        if not found:
            return _Claim(namesakes, _Ground.NAME)
        # The id of one student with the name of another is a slip in one of them.
        is_at_odds = submission.name != submission.id and not set(found) & set(namesakes)
        return _Claim(found + namesakes if is_at_odds else found)

    def decided(self, entry: Entry) -> _Claim:
        found = self._everyone.with_id(entry.roster_id)
        if len(found) != 1:
            cause = (
                f"{len(found) or 'no'} students on the roster have the id {quote(entry.roster_id)}."
            )
            raise UserError(cause, "Write an id that only one row of it has.", entry.location)
        return _Claim(found, _Ground.DECISION)

    def with_group_members(self, submissions: Sequence[Submission]) -> Iterator[Submission]:
        """Moodle gives a group one folder, under a number that may also be some participant's."""
        is_moodle = self._shares_id and self._platform is Platform.MOODLE
        groups = {each.id: self._members(each) if is_moodle else [] for each in submissions}
        taken = Counter(member.person.ids[0] for members in groups.values() for member in members)
        for submission in submissions:
            members = [each for each in groups[submission.id] if taken[each.person.ids[0]] == 1]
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
        """The heading of the column for groups is translated, so any before the grade may be it."""
        layout, found = self._roster.layout, dict[str, list[Student]]()
        places = set(range(self._roster.column.position)) - {*layout.ids, *layout.names}
        for student in self._roster.students:
            for text in {" ".join(words_of(student.row[place])) for place in places} - {""}:
                found.setdefault(text, []).append(student)
        return found

    def _is_participant(self, submission: Submission) -> bool:
        """Older versions put the group's name in front of each member's."""
        name = "".join(words_of(submission.name))
        return any(
            each.person.name and name.endswith("".join(words_of(each.person.name)))
            for each in self._by_own_id.with_id(submission.id)
        )


def _is_stranger(student: Student, submission: Submission) -> bool:
    """With blind marking, the download has the word that is before each number in the worksheet."""
    if not student.person.name:
        return False
    known, name = words_of(student.person.name), "".join(words_of(submission.name))
    is_blind = bool(name) and "".join(words_of(student.person.ids[1])).startswith(name)
    return not (is_blind or any(word in name for word in known))


def _may_be_called(student: Student, name: str) -> bool:
    return not student.person.name or is_same_name(student.person.name, name)
