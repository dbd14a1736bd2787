"""This module has the words and signs that the terminal and the pages share."""

from collections.abc import Sequence

from grader.core.advice import Advice, AdviceKind
from grader.core.class_results import (
    Cause,
    Change,
    Gradebook,
    GradebookIssue,
    Isolation,
    Protection,
    Results,
    SuspectCase,
)
from grader.core.findings import FOR_STAFF, HINTS, Finding, FindingKind
from grader.core.languages import built_in
from grader.core.model import MEGABYTE
from grader.core.results import CaseResult, Grade, Problem, Verdict, Withheld, round_points
from grader.core.submission import Submission
from grader.core.text import count, escape, listing, quote

WHY_BY_HAND = "These students may have lost points because of how the grader read their files."

# Each verdict has its own shape, so that readers need not rely on colour.
SIGNS = {
    Verdict.PASSED: "✓",
    Verdict.WRONG_OUTPUT: "✗",
    Verdict.CRASHED: "!",
    Verdict.TIMEOUT: "T",
    Verdict.MEMORY_LIMIT: "M",
    Verdict.OUTPUT_LIMIT: "O",
    Verdict.BUILD_FAILED: "B",
    Verdict.SKIPPED: "\N{EN DASH}",
    Verdict.ERROR: "?",
    Verdict.UNMARKED: "…",
}
WHERE_TO_REPEAT = "To repeat a case, run its command in the assignment's folder, with your program."
HIDDEN = "This case is hidden, so its input and output are not shown."
STAFF_ONLY = "For staff only: "
SMALLER = "A smaller input that fails in the same way:"
# Each protection has a name, and words for what a program can do without it.
PROTECTIONS = {
    Protection.READING: ("Reading files", "read the answers and your files"),
    Protection.ENVIRONMENT: ("Environment", "see your environment variables"),
    Protection.WRITING: ("Changing files", "change your files"),
    Protection.ATTRIBUTES: ("Permissions", "change your files' permissions or dates"),
    Protection.STATE: ("State between cases", "carry state from one case to the next"),
    Protection.NETWORK: ("Network", "use the network"),
    Protection.SOCKETS: ("Unix sockets", "use your Unix sockets"),
    Protection.SIGNALS: ("Signals", "signal your processes"),
    Protection.TRACING: ("Tracing", "trace your processes"),
}


def describe_isolation(isolation: Isolation) -> str:
    """Return a sentence that says what programs can reach under this isolation."""
    if isolation.level == "full":
        return "Programs are confined: they cannot reach the answers, your files or the network."
    if isolation.level == "none":
        return "Programs are not confined: they can reach the answers, your files and the network."
    risks = [
        risk for protection, (_, risk) in PROTECTIONS.items() if protection in isolation.missing
    ]
    return f"Programs are only partly confined here: they can {listing(risks)}."


def usage(case: CaseResult) -> str:
    """Return the run's CPU time and peak memory, as far as they were measured."""
    figures = [] if case.time is None else [f"{case.time:.2f} s"]
    if case.memory and case.memory >= MEGABYTE:
        figures.append(f"{case.memory / MEGABYTE:.0f} MB")
    return ", ".join(figures)


def tone(verdict: Verdict) -> str:
    """Return a verdict's tone, which is both a terminal style and a CSS class."""
    tones = {Verdict.PASSED: "good", Verdict.SKIPPED: "quiet", Verdict.ERROR: "warning"}
    return tones.get(verdict, "bad" if verdict.is_failure else "quiet")


def language_title(grade: Grade) -> str:
    """Return the submission's languages as people write them, or "" if none is known."""
    names = dict.fromkeys(filter(None, (grade.language, *grade.languages.values())))
    return ", ".join(built_in()[name].title if name in built_in() else name for name in names)


def problem_title(grade: Grade, problem: Problem) -> str:
    """Return the words that say what could not be built, and so what was not run."""
    if problem.kind == "missing":
        return f"The program {problem.program} is missing, so it was not run"
    build = f"The build of {problem.program}" if problem.program else "The build"
    of_program = (case for case in grade.automatic if problem.program in ("", case.program))
    if all(case.name in problem.cases for case in of_program):
        return f"{build} failed, so {'it' if problem.program else 'the program'} was not run"
    names = listing((quote(c.name) for c in grade.cases if c.name in problem.cases), most=4)
    return f"{build} failed for {names or 'hidden cases'}"


def program_scores(grade: Grade) -> list[tuple[str, str, str]]:
    """Return the name, outcome and tone of each program, or [] unless there are several."""
    rows = []
    for name in grade.programs if len(grade.programs) > 1 else ():
        part = grade.part(name)
        state = f"{part.passed} of {count(len(part.cases), 'case')} passed"
        if part.build_problems and all(map(part.is_blocked, part.cases)):
            state = "missing" if part.build_problems[0].kind == "missing" else "build failed"
        state += f", {part.score} of {count(part.max_score, 'point')}"
        tone = "good" if part.passes_all else "bad"
        outcome = (state, tone) if part.is_judged else ("not graded", "warning")
        rows.append((name or "the other cases", *outcome))
    return rows


def labelled(finding: Finding) -> str:
    """Return a finding's message, with a label in front if it is a hint or only for staff."""
    if finding.kind in HINTS:
        return f"Hint: {finding.message}"
    return STAFF_ONLY + finding.message if finding.kind == FOR_STAFF else finding.message


def advice_sentence(advice: Advice) -> str:
    """Return advice with its place in front, unless it names that itself."""
    is_placed = advice.kind in (AdviceKind.SUSPECT_LINE, AdviceKind.ENDLESS_LOOP, AdviceKind.CRASH)
    return escape(advice.message if is_placed else f"{advice.location}: {advice.message}")


def also_failed(first: CaseResult, others: int) -> str:
    """Return the words that say that `others` more cases fail like the case `first`."""
    if first.is_redacted and not first.known_mistakes:
        return f"{count(others, 'more hidden case')} failed"
    verb = "fails" if others == 1 else "fail"
    return f"{count(others, 'more case')} {verb} in the same way"


def further_hints(cases: Sequence[CaseResult], indexes: list[int]) -> list[tuple[str, str]]:
    """Return (case name, hint) for each distinct hint that the first of these cases lacks."""
    hints: dict[str, str] = {}
    for case in (cases[index] for index in indexes):
        hints |= {
            f.message: case.name
            for f in case.findings
            if f.kind == FindingKind.HINT and f.message not in hints
        }
    return [(name, hint) for hint, name in hints.items() if name != cases[indexes[0]].name]


def group_notes(grade: Grade, group: str | None) -> list[str]:
    """Return the reasons why a group's cases were skipped or earn no points."""
    members = [case for case in grade.cases if case.group == group]
    skipped = members[0].findings[:1] if members[0].verdict is Verdict.SKIPPED else ()
    forfeits = [
        finding
        for case in members
        for finding in case.findings
        if finding.kind == FindingKind.ALL_OR_NOTHING
    ]
    return [finding.message for finding in (*skipped, *forfeits[:1])]


def suspect_warning(results: Results, suspect: SuspectCase) -> str:
    """Return the sentence that says why a case's expected output may be wrong."""
    name = quote(results.grades[0].cases[suspect.case].name)
    agree = f"{len(suspect.members)} of the {suspect.ran} programs that ran"
    return f"On {name}, {agree} agree with each other, and not with the expected output."


def cases_of(results: Results, cause: Cause) -> str:
    """Return the words that say where a mistake shows."""
    first, *others = (results.grades[0].cases[index].name for index in cause.cases)
    label = f"after {quote(cause.label, 40)}, " if cause.label else ""
    more = f" and {count(len(others), 'more case')}" if others else ""
    return f"{label}in {quote(first, 40)}{more}"


def how_to_hint(cause: Cause) -> str:
    """Return the instruction that comes before a cause's entry for `mistakes:`."""
    step = f"{cause.first_step}, and " if cause.first_step else ""
    return f'To give a hint for this mistake, {step}paste this under "mistakes:" in the suite'


def withheld(hidden: Withheld) -> str:
    """Return the sentence that tells a student which hidden cases a pack leaves out."""
    cases, points = count(hidden.cases, "hidden case"), count(round_points(hidden.points), "point")
    return f"Your real grade also counts {cases}, worth {points}, which this pack leaves out."


def cases_passed(grade: Grade) -> str:
    """Return the words that say how many of the automatic cases passed."""
    total = len(grade.automatic)
    return f"{grade.passed} of {count(total, 'case')} passed" if total else "Nothing is run"


def score_summary(grade: Grade) -> str:
    """Return the sentences that give the number of passed cases and the score."""
    score = (
        still_to_mark(grade) if grade.unmarked else f"Score: {grade.score} of {grade.max_score}."
    )
    return f"{cases_passed(grade)}. {score}"


def still_to_mark(grade: Grade) -> str:
    """Return the sentences that give the score so far, and say what staff have yet to mark."""
    waiting = round_points(sum(case.max_score for case in grade.unmarked))
    so_far = f"Score so far: {grade.case_score} of {round_points(grade.max_score - waiting)}. "
    names = listing(quote(case.name) for case in grade.unmarked)
    left = f"Staff will mark {names}, worth {count(waiting, 'point')}."
    return so_far + left if grade.is_judged and waiting < grade.max_score else left


def points_of(case: CaseResult) -> str:
    """Return a case's points as in "1/2", or "" if it has none yet."""
    return f"{case.score}/{case.max_score}" if case.verdict.has_points else ""


def left_to_mark(results: Results) -> str:
    """Return the sentences that say how many submissions are left to mark, or "" if none is."""
    left, total = sum(grade.awaits_marks for grade in results.grades), len(results.grades)
    verb, whose = ("is", "It gets") if left == 1 else ("are", "They get")
    amount = f"{left} of {count(total, 'submission')} {verb} left to mark."
    return f"{amount} {whose} no score until then." if left else ""


def why_incomplete(grade: Grade) -> str:
    """Return the message of the first case that could not be graded. There must be one."""
    return next(case.findings[0].message for case in grade.cases if case.verdict is Verdict.ERROR)


def not_graded(grade: Grade) -> str:
    """Return the sentence that tells a student why there is no score."""
    return f"Not graded, through no fault of yours: {why_incomplete(grade)}"


def who(student: Grade | GradebookIssue | Change | Submission) -> str:
    """Return a student's name, with the id if it differs, since two students may share a name."""
    return student.name if student.name == student.id else f"{student.name} ({student.id})"


def tags(grade: Grade) -> list[str]:
    """Return the tags to show beside a score: "late", "adjusted" and "check marks"."""
    labels = ["late"] if grade.is_late else []
    labels += ["check marks"] if grade.stale_marks else []
    if any(adjustment.kind != "late" for adjustment in grade.adjustments):
        labels.append("adjusted")
    return labels


def score_or_none(score: float | None) -> str:
    """Return a score as text, or "none" if there is no score."""
    return "none" if score is None else str(score)


def signed(points: float) -> str:
    """Return points as text, with a plus sign if they are positive."""
    return f"+{points}" if points > 0 else str(points)


def gradebook_summary(gradebook: Gradebook) -> str:
    """Return the sentence that says how many grades gradebook.csv has, and in which column."""
    scale = f", out of {round_points(gradebook.maximum)}" if gradebook.maximum else ""
    column = quote(gradebook.column, 200)
    return f"gradebook.csv has {count(gradebook.filled, 'grade')} in the column {column}{scale}."


def regrade_summary(results: Results) -> str:
    """Return the sentences that say how many scores a regrade changed, and any new maximum."""
    assert results.regrade
    changed = sum(change.kind == "score" for change in results.regrade.changes)
    before, now = results.regrade.max_before, results.grades[0].max_score
    maximum = f" The maximum went from {before} to {now}." if before != now else ""
    return f"{count(changed, 'score') if changed else 'No score'} changed.{maximum}"


def change_reasons(change: Change, most: int) -> str:
    """Return why a student's score changed in a regrade, naming at most `most` reasons."""
    if change.kind != "score":
        return "a new submission" if change.kind == "new" else "no longer in the class"
    cases = [
        f"{quote(case.name)} ({score_or_none(case.before)} to {score_or_none(case.after)})"
        for case in change.cases
    ]
    steps = dict.fromkeys(
        "lateness" if kind == "late" else "an adjustment" for kind in change.steps
    )
    return listing([*steps, *cases], most=most)


def tone_of_change(change: Change) -> str:
    """Return the tone for a changed score: good if it rose, and a warning if it is gone."""
    if change.before is None or change.after is None:
        return "warning" if change.after is None else ""
    return "good" if change.after > change.before else "bad"
