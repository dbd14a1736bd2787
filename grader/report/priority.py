"""This module decides what a student should fix first."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.core.advice import Advice, AdviceKind
from grader.core.evidence import Evidence
from grader.core.findings import Finding, FindingKind
from grader.core.results import CaseResult, Grade, Problem, Verdict
from grader.core.text import count, cut_short, escape, quote
from grader.judge.explain.causes import group_by_cause
from grader.report.failure import Quoted, plain, sentence
from grader.report.invisible_chars import Piece
from grader.report.wording import advice_sentence, problem_title

_HIDDEN = "This case is hidden. Read the task again for inputs that you have not tried."
_ROWS_FROM_DIFFERENCE = 3
# Diagnosis adds these to a case, and they hold for a smaller input too.
_OF_THE_WHOLE_CASE = (
    FindingKind.UNSTABLE_OUTPUT,
    FindingKind.UNDEFINED_BEHAVIOUR,
    FindingKind.END_OF_INPUT,
)


class CodeLine(NamedTuple):
    """A `CodeLine` is one line of a student's file."""

    file: int  # its index in `Grade.files`
    number: int
    text: str


class FirstFix(NamedTuple):
    """A `FirstFix` is the one thing to fix first. The terminal and the pages show the same."""

    heading: str
    remarks: tuple[str, ...] = ()  # on the code: advice, or why it does not build
    code: CodeLine | None = None
    findings: tuple[Finding, ...] = ()  # about `example`
    example: Evidence | None = None  # the smallest run that shows the failure
    case: int | None = None  # the index of the case that the example comes from
    advice: Advice | None = None

    @property
    def lines(self) -> list[str]:
        """Return all but the heading and the example, as plain text."""
        code = [plain(quoted_code(self.code))] if self.code else []
        findings = list(map(sentence, self.findings))
        return [*self.remarks, *code, *findings] if self.remarks else [*findings, *code]


def quoted_code(code: CodeLine) -> Quoted:
    """Return a line of code without its indentation, for a report in plain text."""
    return Quoted(
        [Piece(escape(cut_short(code.text.expandtabs(4).strip(), 200)))], str(code.number)
    )


def code_at(grade: Grade, program: str, location: str) -> CodeLine | None:
    """Return the line that a location such as "main.c, line 7" names, if its file is shown."""
    name, _, line = location.rpartition(", line ")
    for index, file in enumerate(grade.files if line.isdecimal() else ()):
        if (program, name) in file.known_as and file.text and 0 < int(line) <= len(file.lines):
            return CodeLine(index, int(line), file.lines[int(line) - 1])
    return None


def rank_causes(grade: Grade) -> list[list[int]]:
    """Return the indexes of the failed cases, grouped by cause, in the order to fix them.

    Larger groups come first, except that hidden and then ungraded cases come last.
    The cases that failed only through `Grade.problems` are left out, since those are shown once.
    """

    def rank(indexes: list[int]) -> tuple[bool, bool, int]:
        first = grade.cases[indexes[0]]
        return first.verdict is Verdict.ERROR, first.hidden, -len(indexes)

    groups = (
        [i for i in group if not grade.is_blocked(grade.cases[i])]
        for group in group_by_cause(grade.cases)
    )
    return sorted(filter(None, groups), key=rank)


def fix_heading(grade: Grade, problem: Problem, is_first: bool = True) -> str:
    """Return the heading that tells a student to fix a problem."""
    if problem.program or len(problem.cases) < len(grade.automatic):
        first = "Fix this first: " if is_first else "Fix this too: "
        title = problem_title(grade, problem)
        return f"{first}{title[0].lower()}{title[1:]}."
    return "Fix this first: the build fails."


def first_to_fix(grade: Grade) -> FirstFix | None:
    """Return the first thing to fix, or None if the student has nothing to fix.

    A failure whose line is known comes before a larger one whose line is not.
    """
    if problem := next(iter(grade.build_problems), None):
        return FirstFix(fix_heading(grade, problem), remarks=(problem.reason,))
    causes = [each for each in rank_causes(grade) if grade.cases[each[0]].verdict.is_failure]
    if not causes:
        return None
    advice = next((each for each in grade.advice if each.cases), None)
    named = {case.name: index for index, case in enumerate(grade.cases)}
    alike = [named[name] for name in advice.cases] if advice else causes[0]
    is_any = not (advice and advice.kind == AdviceKind.CRASH)  # Its values are from the first.
    first = min(alike, key=lambda each: _example_rank(grade.cases[each])) if is_any else alike[0]
    case = grade.cases[first]
    if case.hidden and not advice:  # Whatever the code shows is then the only lead.
        advice = next((each for each in grade.advice if each.program == case.program), None)
    others = 0 if case.is_redacted else len(alike) - 1
    more = f", and {count(others, 'more case')} like it" if others else ""
    findings = _findings(case, advice)
    location = advice.location if advice else next((f.location for f in findings if f.location), "")
    return FirstFix(
        heading=f"Fix this first: {quote(case.name, 40)}{more}.",
        remarks=(_HIDDEN,) * case.is_redacted + ((advice_sentence(advice),) if advice else ()),
        code=code_at(grade, case.program, location),
        findings=findings,
        example=_brief(case.counterexample.evidence if case.counterexample else case.evidence),
        case=first,
        advice=advice,
    )


def further_advice(grade: Grade, first: FirstFix | None) -> list[Advice]:
    """Return the advice that the first thing to fix does not show."""
    return [each for each in grade.advice if not (first and each == first.advice)]


def _example_rank(case: CaseResult) -> tuple[bool, bool, bool, int]:
    """Rank a case as an example: visible, with a known mistake, unstable, then the shortest."""
    evidence = case.counterexample.evidence if case.counterexample else case.evidence
    is_stable = all(each.kind != FindingKind.UNSTABLE_OUTPUT for each in case.findings)
    return case.hidden, not case.known_mistakes, is_stable, len(evidence.stdin) if evidence else 0


def _findings(case: CaseResult, advice: Advice | None) -> tuple[Finding, ...]:
    """Return the first cause in the example, unless the advice has said it, and the best hint."""
    causes = case.causes
    if case.counterexample and causes and causes[0].kind not in _OF_THE_WHOLE_CASE:
        causes = case.counterexample.findings or causes
    # A limit says only that the program was stopped, and the next finding may say why.
    shown = causes[:1] + tuple(
        each for each in causes[1:2] if each.kind == FindingKind.END_OF_INPUT
    )
    new = (
        each
        for each in shown[-1 if advice else 0 :]
        if not (advice and each.location == advice.location)
    )
    # A case's own hint is about its subject, which may have nothing to do with this failure.
    is_on_subject = not advice and case.verdict is not Verdict.CRASHED
    hints = [each for each in case.findings if each.kind == FindingKind.HINT]
    hints = [*case.known_mistakes, *(hints if is_on_subject or case.hidden else ())]
    return (*hints[:1], *new) or (() if advice else case.findings[:1])


def _brief(evidence: Evidence | None) -> Evidence | None:
    """Return the evidence with only the rows of its diff that are next to the first difference."""
    if not (evidence and evidence.diff):
        return evidence
    rows = evidence.diff.rows
    first = next((index for index, row in enumerate(rows) if row.differs), 0)
    kept = rows[max(first - 1, 0) : first + _ROWS_FROM_DIFFERENCE]
    continues = evidence.diff.continues or first + _ROWS_FROM_DIFFERENCE < len(rows)
    return replace(evidence, diff=replace(evidence.diff, rows=kept, continues=continues))
