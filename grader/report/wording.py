"""Words and signs that the terminal and the pages share."""

from collections.abc import Sequence

from grader.core.languages import built_in
from grader.core.model import MEGABYTE, Submission
from grader.core.results import (
    FOR_STAFF,
    HINTS,
    CaseResult,
    Change,
    Cluster,
    Finding,
    FindingKind,
    Grade,
    Gradebook,
    GradebookIssue,
    Isolation,
    Protection,
    Results,
    SuspectCase,
    Verdict,
    Withheld,
    round_points,
)
from grader.core.text import count, listing, quote

# Each verdict has its own shape, so that none is told by colour alone.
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
}
HIDDEN = "This case is hidden, so its input and output are not shown."
STAFF_ONLY = "For staff only: "
SMALLER = "A smaller input that fails in the same way:"
# For each: its name, and what a program can do without it.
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


def exposure(isolation: Isolation) -> str:
    if isolation.level == "full":
        return "Programs are confined: they cannot reach the answers, your files or the network."
    if isolation.level == "none":
        return "Programs are not confined: they can reach the answers, your files and the network."
    risks = [risk for each, (_, risk) in PROTECTIONS.items() if each in isolation.missing]
    return f"Programs are only partly confined here: they can {listing(risks)}."


def usage(case: CaseResult) -> str:
    """What the run took, as far as that was measured."""
    figures = [] if case.time is None else [f"{case.time:.2f} s"]
    figures += (
        [f"{case.memory / MEGABYTE:.0f} MB"] if case.memory and case.memory >= MEGABYTE else []
    )
    return ", ".join(figures)


def tone(verdict: Verdict) -> str:
    tones = {Verdict.PASSED: "good", Verdict.SKIPPED: "quiet", Verdict.ERROR: "warning"}
    return tones.get(verdict, "bad")


def language_title(grade: Grade) -> str:
    known = built_in().get(grade.language or "")
    return known.title if known else grade.language or ""


def labelled(finding: Finding) -> str:
    label = "Hint: " if finding.kind in HINTS else STAFF_ONLY * (finding.kind == FOR_STAFF)
    return label + finding.message


def also_failed(first: CaseResult, others: int) -> str:
    if first.is_redacted and not first.known_mistakes:
        return f"{count(others, 'more hidden case')} failed"
    return f"{count(others, 'more case')} fail{'s' * (others == 1)} in the same way"


def further_hints(cases: Sequence[CaseResult], way: list[int]) -> list[tuple[str, str]]:
    """The name and hint of each case that has one of its own, but for the first of `way`."""
    hints: dict[str, str] = {}
    for case in (cases[place] for place in way):
        hints |= {
            f.message: case.name
            for f in case.findings
            if f.kind == FindingKind.HINT and f.message not in hints
        }
    return [(name, hint) for hint, name in hints.items() if name != cases[way[0]].name]


def group_notes(grade: Grade, group: str | None) -> list[str]:
    """Why its cases were skipped, or earn nothing."""
    members = [case for case in grade.cases if case.group == group]
    skipped = members[0].findings[:1] if members[0].verdict is Verdict.SKIPPED else ()
    forfeits = [
        each
        for case in members
        for each in case.findings
        if each.kind == FindingKind.ALL_OR_NOTHING
    ]
    return [each.message for each in (*skipped, *forfeits[:1])]


def suspicion(results: Results, suspect: SuspectCase) -> str:
    name = quote(results.grades[0].cases[suspect.case].name)
    agree = f"{len(suspect.members)} of the {suspect.ran} programs that ran"
    return f"On {name}, {agree} agree with each other, and not with the expected output."


def how_to_hint(cluster: Cluster) -> str:
    step = f"{cluster.first_step}, and " * bool(cluster.first_step)
    return f'To give them all a hint, {step}paste under "mistakes:" in the suite'


def withheld(hidden: Withheld) -> str:
    cases, points = count(hidden.cases, "hidden case"), count(round_points(hidden.points), "point")
    return f"This pack cannot see {cases}, worth {points}, which the real grade also counts."


def tally(grade: Grade) -> str:
    passed = f"{grade.passed} of {count(len(grade.cases), 'case')} passed."
    return f"{passed} Score: {grade.score} of {grade.max_score}."


def why_incomplete(grade: Grade) -> str:
    return next(case.findings[0].message for case in grade.cases if case.verdict is Verdict.ERROR)


def not_graded(grade: Grade) -> str:
    return f"Not graded, through no fault of yours: {why_incomplete(grade)}"


def who(student: Grade | GradebookIssue | Change | Submission) -> str:
    """Two students may have one name."""
    return student.name if student.name == student.id else f"{student.name} ({student.id})"


def marks(grade: Grade) -> list[str]:
    is_adjusted = any(each.kind != "late" for each in grade.adjustments)
    return ["late"] * grade.is_late + ["adjusted"] * is_adjusted


def score_or_none(score: float | None) -> str:
    return "none" if score is None else str(score)


def signed(points: float) -> str:
    return f"+{points}" if points > 0 else str(points)


def gradebook_summary(gradebook: Gradebook) -> str:
    scale = f", out of {round_points(gradebook.maximum)}" if gradebook.maximum else ""
    column = quote(gradebook.column, 200)
    return f"gradebook.csv has {count(gradebook.filled, 'grade')} under {column}{scale}."


def regrade_summary(results: Results) -> str:
    assert results.regrade
    changed = sum(each.kind == "score" for each in results.regrade.changes)
    before, now = results.regrade.max_before, results.grades[0].max_score
    maximum = f" The maximum went from {before} to {now}." * (before != now)
    return f"{count(changed, 'score') if changed else 'No score'} changed.{maximum}"


def through(change: Change, most: int) -> str:
    if change.kind != "score":
        return "a new submission" if change.kind == "new" else "no longer in the class"
    cases = [
        f"{quote(each.name)} ({score_or_none(each.before)} to {score_or_none(each.after)})"
        for each in change.cases
    ]
    steps = dict.fromkeys(
        "lateness" if kind == "late" else "an adjustment" for kind in change.steps
    )
    return listing([*steps, *cases], most=most)


def tone_of_change(change: Change) -> str:
    if change.before is None or change.after is None:
        return "warning" if change.after is None else ""
    return "good" if change.after > change.before else "bad"
