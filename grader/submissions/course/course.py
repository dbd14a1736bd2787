"""This module joins a class to its roster and adjustments."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.core.class_results import Results
from grader.core.model import Late
from grader.core.results import Grade, round_points
from grader.core.submission import Platform, Submission
from grader.core.text import listing, quote
from grader.submissions.course import policy
from grader.submissions.course.adjustments import AdjustmentRow, StudentAdjustments, assign
from grader.submissions.course.gradebook import fill
from grader.submissions.course.identity import Directory, Person
from grader.submissions.course.matching import Matches, match
from grader.submissions.course.roster import Roster, RosterSource, Student, read_roster

_Holder = str | Student  # a submission's id, or a student who has no submission


class CourseInputs(Struct, frozen=True):
    """`CourseInputs` holds what a `Course` is made from, in a form that can be stored."""

    submissions: tuple[Submission, ...]
    platform: Platform | None
    late: Late | None
    roster: RosterSource | None
    entries: tuple[AdjustmentRow, ...]


class Course:
    """A `Course` checks the roster and adjustments before grading, and applies them after it."""

    def __init__(
        self,
        submissions: Sequence[Submission],
        platform: Platform | None,
        late: Late | None,
        roster: Roster | None,
        entries: Sequence[AdjustmentRow],
    ) -> None:
        policy.require_clear_deadline(late, submissions)
        self._platform, self._late, self._roster = platform, late, roster
        no_matches = Matches(list(submissions), students={}, unmatched={}, in_doubt=frozenset())
        self._matches = match(roster, submissions, platform, entries) if roster else no_matches
        self.submissions = self._matches.submissions
        self.people = self._directory()
        self._adjustments = assign(entries, self.people)
        source = roster.source if roster else None
        self.inputs = CourseInputs(tuple(submissions), platform, late, source, tuple(entries))

    @classmethod
    def from_inputs(cls, inputs: CourseInputs) -> "Course":
        """Make the course again. No file is read."""
        roster = read_roster(*inputs.roster) if inputs.roster else None
        return cls(inputs.submissions, inputs.platform, inputs.late, roster, inputs.entries)

    def _directory(self) -> Directory[_Holder]:
        people: list[tuple[Person, _Holder]] = []
        taken = {submission.id for submission in self.submissions}
        for submission in self.submissions:
            own_ids = [
                submission.id,
                *(alias for alias in submission.aliases if alias not in taken),
            ]
            if self._platform is Platform.MOODLE:
                own_ids.append(f"Participant {submission.id}")
            people.append((Person(tuple(own_ids), submission.name), submission.id))
        owners = {student: key for key, student in self._matches.students.items()}
        for student in self._roster.students if self._roster else ():
            ids = student.person.ids
            if student in self._matches.in_doubt:
                ids = tuple(key for key in ids if key not in self._matches.unmatched)
            people.append((student.person._replace(ids=ids), owners.get(student, student)))
        return Directory(people)

    def apply(self, results: Results) -> Results:
        """Return the results with lateness and adjustments applied, and the gradebook filled in."""
        grades = tuple(
            policy.adjust_grade(
                grade,
                submission,
                self._late,
                self._adjustments.get(submission.id, StudentAdjustments()),
            )
            for grade, submission in zip(results.grades, self.submissions, strict=True)
        )
        notes = (*results.notes, *self._notes(grades[0].max_score))
        results = replace(results, grades=grades, notes=notes, participants=self._participants())
        if not self._roster:
            return results
        students = self._matches.students
        unmarked = {students.get(g.id) for g in grades if g.awaits_marks and not g.has_fault}
        scores, maximum = self._scores(grades), grades[0].max_score
        gradebook = fill(self._roster, self._matches, scores, maximum, unmarked)
        full_names = {
            grade.id: name
            for grade in grades
            if grade.id in students and " " not in grade.name
            if (name := students[grade.id].person.name)
        }
        return replace(results, gradebook=gradebook, full_names=full_names)

    def _scores(self, grades: Sequence[Grade]) -> dict[Student, float | None]:
        scores: dict[Student, float | None] = {
            holder: adjustments.score
            for holder, adjustments in self._adjustments.items()
            if isinstance(holder, Student) and adjustments.score is not None
        }
        for grade in grades:
            if student := self._matches.students.get(grade.id):
                scores[student] = grade.score if grade.complete else None
        return scores

    def _notes(self, max_score: float) -> Iterator[str]:
        yield from policy.notes_on_lateness(self._late, self.submissions)
        if self._roster:
            yield from self._roster.notes
            yield from self._notes_on_statuses(self._roster)
        roster_source = self._roster and self._roster.layout.platform
        if roster_source and self._platform not in (
            roster_source,
            None,
            Platform.GRADESCOPE,
            Platform.GIT,
        ):
            yield f"The download is from {self._platform}, but the roster is from {roster_source}."
        if self._matches.by_name:
            names = listing(self._matches.by_name)
            yield f"With no id in common, the roster was matched by name for {names}."
        for holder, adjustments in self._adjustments.items():
            for entry in adjustments.entries:
                row = f"{entry.location.path.name}:{entry.location.line}"
                if holder is None:
                    yield f"{row} is not applied: no student matches {quote(entry.id)}."
                elif isinstance(holder, Student) and adjustments.score is None:
                    yield f"{row} is not applied: no submission is known for {quote(entry.id)}."
                elif isinstance(holder, Student) and entry.comment:
                    yield f"The comment in {row} is not shown: its student has no submission."
                elif (entry.score or 0) > max_score:
                    maximum = round_points(max_score)
                    yield f"{row} sets a score above the suite's maximum of {maximum}."
        if self._participants() and not self._has_worksheet:
            yield (
                "If the students handed in as groups, do not upload feedback.zip yet: "
                "grade again with Moodle's grading worksheet as --roster."
            )

    def _notes_on_statuses(self, roster: Roster) -> Iterator[str]:
        if self._late and roster.layout.is_translated:
            yield (
                "Lateness can be counted only from a worksheet in English. "
                "Set your language in Moodle to English, and download the worksheet again."
            )
        names: dict[str, list[str]] = {}
        for submission in self.submissions:
            student = self._matches.students.get(submission.id)
            if student and student.status.unsubmitted:
                names.setdefault(student.status.unsubmitted, []).append(submission.name)
        for state, group in names.items():
            everyone = listing(group, most=len(group))
            yield f"Graded {everyone}, although the roster says {quote(state)}."

    @property
    def _has_worksheet(self) -> bool:
        return bool(self._roster and self._roster.layout.platform is Platform.MOODLE)

    def _participants(self) -> dict[str, str]:
        if self._has_worksheet:
            students = self._matches.students.items()
            return {key: student.person.ids[0] for key, student in students if student.person.ids}
        ids = [submission.id for submission in self.submissions if submission.is_from_platform]
        # Only the default group has no number.
        is_usable = self._platform is Platform.MOODLE and all(map(str.isdecimal, ids))
        return {number: number for number in ids} if is_usable else {}
