"""This module finds the string in the code that a wrong piece of the output comes from."""

import re

from grader.core.advice import Advice, AdviceKind
from grader.core.encoding import decode
from grader.core.findings import FindingKind
from grader.core.syntax_tree import span_of
from grader.core.text import quote
from grader.grading.advice.context import AdviceContext, Place
from grader.kinds.base import CaseOutcome

# These stand for something else when the string is printed.
_PLACEHOLDER = re.compile(r"""%[-+ #0-9.l]*[a-zA-Z]|\{[^{}]*\}|\\.|^\w*["']+|["']+$""")
_SHORTEST = 3  # characters


def find_printed_text(context: AdviceContext, failed: CaseOutcome) -> list[Advice]:
    """Return advice on the one string in the first wrong line that no case expects."""
    evidence = failed.result.evidence
    rows = evidence.diff.rows if evidence and evidence.diff else ()
    line = next((row.actual for row in rows if row.differs), None)
    if not (line and evidence) or any(
        each.kind == FindingKind.CRASH for each in failed.result.causes
    ):
        return []
    printed = "".join(span.text for span in line.spans)
    marked = [span.marked for span in line.spans for _ in span.text]
    # A text that some case expects is not wrong in itself.
    expected = "\n".join(decode(case.stdout or b"") for case in context.cases)
    found = {
        Place(path, span_of(node).line): piece
        for path, file in context.files.items()
        for node in file.matching({"kind": file.grammar.literals[0]})
        for piece in _PLACEHOLDER.split(node.text())
        if len(piece.strip()) >= _SHORTEST and piece not in expected
        if (start := printed.find(piece)) >= 0
        if any(marked[start : start + len(piece)]) or not any(marked)
    }
    if len(found) != 1:
        return []
    ((place, piece),) = found.items()
    message = (
        f"The text {quote(piece, 40)} comes from here, but no visible case expects it as it is."
    )
    alike = [
        each
        for each in context.failures
        if each.result.evidence and piece in (each.result.evidence.actual or "")
    ]
    return [context.advice(AdviceKind.PRINTED_TEXT, place, message, alike)]
