"""A class with its roster and adjustments: checked before the grading, and applied after it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.core.model import Late, Platform, Submission
from grader.core.results import Grade, Results, round_points
from grader.core.text import listing, quote
from grader.submissions.course import policy
from grader.submissions.course.adjustments import Allowance, Entry, assign
from grader.submissions.course.gradebook import fill
from grader.submissions.course.identity import Directory, Person
from grader.submissions.course.matching import Matches, match
from grader.submissions.course.roster import Roster, Student

_Holder = str | Student  # a submission's id, or one who has none


class Course:
    def __init__(
        self,
        submissions: Sequence[Submission],
        platform: Platform | None,
        late: Late | None,
        roster: Roster | None,
        entries: Sequence[Entry],
    ) -> None:
        policy.require_clear_deadline(late, submissions)
        self._platform, self._late, self._roster = platform, late, roster
        nobody = Matches(list(submissions), {}, {}, frozenset())
        self._matches = match(roster, submissions, platform, entries) if roster else nobody
        self.submissions = self._matches.submissions
        self._allowances = assign(entries, self._directory())

    def _directory(self) -> Directory[_Holder]:
        people: list[tuple[Person, _Holder]] = []
        taken = {each.id for each in self.submissions}
        for each in self.submissions:
            own = [each.id, *(alias for alias in each.aliases if alias not in taken)]
            own += [f"Participant {each.id}"] * (self._platform is Platform.MOODLE)
            people.append((Person(tuple(own), each.name), each.id))
        owners = {student: each for each, student in self._matches.students.items()}
        for student in self._roster.students if self._roster else ():
            ids = student.person.ids
            if student in self._matches.in_doubt:
                ids = tuple(each for each in ids if each not in self._matches.unmatched)
            people.append((student.person._replace(ids=ids), owners.get(student, student)))
        return Directory(people)

    def apply(self, results: Results) -> Results:
        grades = tuple(
            policy.adjusted(grade, each, self._late, self._allowances.get(each.id, Allowance()))
            for grade, each in zip(results.grades, self.submissions, strict=True)
        )
        notes = (*results.notes, *self._notes(grades[0].max_score))
        results = replace(results, grades=grades, notes=notes, participants=self._participants())
        if not self._roster:
            return results
        gradebook = fill(self._roster, self._matches, self._scores(grades), grades[0].max_score)
        return replace(results, gradebook=gradebook)

    def _scores(self, grades: Sequence[Grade]) -> dict[Student, float | None]:
        scores: dict[Student, float | None] = {
            holder: given.score
            for holder, given in self._allowances.items()
            if isinstance(holder, Student) and given.score is not None
        }
        for grade in grades:
            if student := self._matches.students.get(grade.id):
                scores[student] = grade.score if grade.complete else None
        return scores

    def _notes(self, max_score: float) -> Iterator[str]:
        yield from policy.notes_on_lateness(self._late, self.submissions)
        theirs = self._roster and self._roster.layout.platform
        if theirs and self._platform not in (theirs, None, Platform.GRADESCOPE, Platform.GIT):
            yield f"The download is from {self._platform}, but the roster is from {theirs}."
        if self._matches.by_name:
            names = listing(self._matches.by_name)
            yield f"With no id in common, the roster was matched by name for {names}."
        for holder, given in self._allowances.items():
            for entry in given.entries:
                row = f"{entry.location.path.name}:{entry.location.line}"
                if holder is None:
                    yield f"{row} is not applied: no student goes by {quote(entry.id)}."
                elif isinstance(holder, Student) and given.score is None:
                    yield f"{row} is not applied: no submission is known for {quote(entry.id)}."
                elif isinstance(holder, Student) and entry.comment:
                    yield f"The comment in {row} is on no page: its student has no submission."
                elif (entry.score or 0) > max_score:
                    most = round_points(max_score)
                    yield f"{row} sets a score above the suite's maximum of {most}."
        if self._participants() and not self._has_worksheet:
            yield (
                "If the students handed in as groups, do not upload feedback.zip yet: "
                "grade again with Moodle's grading worksheet as --roster."
            )

    @property
    def _has_worksheet(self) -> bool:
        return bool(self._roster and self._roster.layout.platform is Platform.MOODLE)

    def _participants(self) -> dict[str, str]:
        if self._has_worksheet:
            students = self._matches.students.items()
            return {each: student.person.ids[0] for each, student in students if student.person.ids}
        ids = [each.id for each in self.submissions if each.is_from_platform]
        # Only the default group has no number.
        is_usable = self._platform is Platform.MOODLE and all(map(str.isdecimal, ids))
        return {each: each for each in ids} if is_usable else {}
