"""This module describes a failed case as lines of text, for every report except the pages."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from grader.core.advice import Advice
from grader.core.evidence import ERROR_OUTPUT, Diff, DiffLine, Evidence, Transcript
from grader.core.findings import Finding
from grader.core.results import CaseResult, Verdict
from grader.core.text import escape
from grader.report import sections
from grader.report.invisible_chars import Piece, diff_line, legend, text_lines, transcript_lines
from grader.report.wording import HIDDEN, SMALLER, advice_sentence, labelled

_ROWS_AFTER_FIRST_DIFFERENCE = 5
_VERDICTS_OF_RUNS = frozenset(Verdict) - {Verdict.BUILD_FAILED, Verdict.SKIPPED}


class Heading(NamedTuple):
    """A `Heading` is a line that titles the lines below it."""

    text: str


class Quoted(NamedTuple):
    """A `Quoted` line is a program's text. Its gutter stops it from passing for the grader's."""

    pieces: Sequence[Piece]
    number: str = ""
    is_key: bool = False  # If its block must be cut short, this row stays.

    @property
    def gutter(self) -> str:
        """Return the margin to print before the text, with the line number if there is one."""
        return f"{self.number:>5} | "


Line = str | Heading | Quoted


def describe_failure(case: CaseResult, command: str) -> list[Line]:
    """Return the lines that explain a failed case, ending with the `command` that repeats it.

    A case without evidence, such as a redacted one, gets only its findings.
    """
    lines = describe_run(case.findings, case.evidence, case.generated)
    if case.evidence is None:
        return lines
    if case.counterexample and case.is_shrunk:
        smaller = describe_run(case.counterexample.findings, case.counterexample.evidence)
        lines += ["", Heading(SMALLER), *smaller]
    return [*lines, "", Heading("To repeat this case:"), f"  {escape(command)}"]


def failure_text(
    case: CaseResult, command: str, build_log: str, advice: Sequence[Advice] = ()
) -> str:
    """Return the verdict and whole explanation of a case that did not pass, as plain text.

    Of a grade's `advice`, it adds what is about this case and is not among its findings.
    """
    said = {finding.location for finding in case.findings}
    own = (each for each in advice if case.name in each.cases and each.location not in said)
    lines = [*map(advice_sentence, own), *describe_failure(case, command), *quoted_log(build_log)]
    if case.is_redacted and case.verdict in _VERDICTS_OF_RUNS:
        lines.append(HIDDEN)
    return "\n".join([f"{case.label.capitalize()}.", *map(plain, lines)])


def describe_run(
    findings: Iterable[Finding], evidence: Evidence | None, generated: bool = False
) -> list[Line]:
    """Return the findings, the run's input and output, and a legend for any signs used."""
    lines: list[Line] = [sentence(finding) for finding in findings]
    if evidence:
        if lines:
            lines.append("")
        lines += _evidence(evidence, generated)
    key = legend(piece for line in lines if isinstance(line, Quoted) for piece in line.pieces)
    return [*lines, key] if key else lines


def sentence(finding: Finding) -> str:
    """Return a finding's message with its label, and with control characters escaped."""
    return escape(labelled(finding), keep="\n")


def quoted_log(log: str) -> list[Quoted]:
    """Return a compiler's or runtime's message as quoted lines."""
    # javac puts its ^ as if a tab were one space.
    lines = escape(log.rstrip().replace("\r\n", "\n").replace("\t", " "), keep="\n").split("\n")
    return [Quoted([Piece(line)]) for line in lines] if log.strip() else []


def plain(line: Line) -> str:
    """Return a line as text without any styling."""
    if isinstance(line, Quoted):
        return (line.gutter + "".join(piece.text for piece in line.pieces)).rstrip(" ")
    return line.text if isinstance(line, Heading) else line


def _evidence(evidence: Evidence, generated: bool) -> Iterator[Line]:
    for given in sections.input_blocks(evidence, generated):
        yield from block(given.title, given.text, given.placeholder)
    if evidence.transcript:
        yield from _transcript(evidence.transcript)
    diff = evidence.diff
    is_about_errors = diff and diff.stream == ERROR_OUTPUT
    if diff and is_about_errors:
        yield from _both_sides(diff)
    for stream, sides in sections.output_pairs(evidence):
        if diff and diff.stream == stream:
            yield from _both_sides(diff)
        else:
            for side in sides[-1:] if is_about_errors else sides:
                yield from block(side.title, side.text, side.placeholder)
    if evidence.stderr.strip() and not is_about_errors:
        yield Heading("Your error output:")
        *earlier, last = quoted_log(evidence.stderr)
        yield from (*earlier, last._replace(is_key=True))
    if diff:
        yield diff.rule


def block(title: str, text: str, placeholder: str = "empty") -> Iterator[Line]:
    """Yield a heading and the quoted text. If there is no text, the heading has `placeholder`."""
    yield Heading(escape(f"{title}:" if text else f"{title}: ({placeholder})"))
    yield from map(Quoted, text_lines(text))


def _transcript(transcript: Transcript) -> Iterator[Line]:
    lines, title = transcript_lines(transcript), transcript.title
    has_typing = any(turn.kind == "typed" for turn in transcript.turns)
    note = ", with the program's input between « and »:" if has_typing else ":"
    yield Heading(title + note if lines else f"{title}{note} (nothing was printed)")
    for line in lines:
        pieces: list[Piece] = []
        for is_typed, run in groupby(line, lambda piece: piece.role == "typed"):
            group = list(run)
            pieces += [Piece("«"), *group, Piece("»")] if is_typed else group
        yield Quoted(pieces, is_key=line is lines[-1])
    if step := sections.failed_step(transcript):
        yield f"    ✗ {step}"


def _both_sides(diff: Diff) -> Iterator[Line]:
    first = next((index for index, row in enumerate(diff.rows) if row.differs), 0)
    shown = first + 1 + _ROWS_AFTER_FIRST_DIFFERENCE
    sides = {
        f"Expected {diff.stream}": [(row.expected, row.differs) for row in diff.rows],
        f"Your {diff.stream}": [(row.actual, row.differs) for row in diff.rows],
    }
    for title, side in sides.items():
        is_empty = not diff.continues and not any(line for line, _ in side)
        yield Heading(f"{title}: (empty)" if is_empty else f"{title}:")
        for line, differs in side[:shown]:
            if line:
                yield from _numbered_line(line, differs)
        if diff.continues or any(line for line, _ in side[shown:]):
            yield Quoted([Piece("…")])
        elif not is_empty and not side[-1][0]:
            yield Quoted([Piece("(it ends here)")], is_key=True)


def _numbered_line(line: DiffLine, differs: bool) -> Iterator[Line]:
    pieces = diff_line(line, differs)
    yield Quoted(pieces or [Piece("(blank line)" if differs else "")], str(line.number), differs)
    if any(piece.marked for piece in pieces):
        carets = "".join(
            ("^" if piece.marked else " ") * text_width(piece.text) for piece in pieces
        )
        yield Quoted([Piece(carets.rstrip())])


def text_width(text: str) -> int:
    """Return the number of columns that text takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum(map(_char_width, text))


def _char_width(char: str) -> int:
    if unicodedata.combining(char):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1
