"""This module writes all the edits of a compiled program into one copy, each behind a switch.

One build can then run any of them. Each edit gets lines of its own, so that the compiler's errors
say which edits to leave out.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.grading.advice.edits import Edit
from grader.grading.advice.sites import Role, Site


class Dialect(NamedTuple):
    """A `Dialect` has the code by which a language reaches its driver."""

    at: str  # a function that is given a site's number, and returns true
    edit: str  # the number of the edit in use
    truth: str  # It makes the value after it a truth value.


C, JAVA = (
    Dialect("grader_at", "grader_edit", "!!"),
    Dialect("grader_probe.Probe.at", "grader_probe.Probe.edit", ""),
)
# These give the start of a switch, one of its edits, and its end.
_STATEMENT = "{{ {at};", "if ({test}) {{ {code} }} else", "{{ {code} }} }}"
_EXPRESSION = "(!{at} ? {truth}({code}) :", "{test} ? {truth}({code}) :", "{truth}({code}))"
Owner = Edit | int | None  # what a line belongs to: an edit, a site's own code, or neither


def with_switches(
    text: str, sites: Mapping[int, Site], edits: Mapping[Edit, int], dialect: Dialect
) -> tuple[str, list[Owner]]:
    """Return a file's text with its numbered sites and edits, and the owner of each line."""
    pieces: list[tuple[str, Owner]] = []
    done = 0
    for number, site in sites.items():
        pieces.append((text[done : site.span.start], None))
        pieces += _switch(text, number, site, edits, dialect)
        done = site.span.end
    pieces.append((text[done:], None))
    owners = [owner for piece, owner in pieces for _ in piece.split("\n")]
    return "\n".join(piece for piece, _ in pieces), owners


def touches(edit: Edit, site: Site) -> bool:
    """Return True if one of an edit's changes lies within the site."""
    start, end, _ = site.span
    return edit.path == site.path and any(start <= c.start and c.end <= end for c in edit.changes)


def _switch(
    text: str, number: int, site: Site, edits: Mapping[Edit, int], dialect: Dialect
) -> Iterator[tuple[str, Owner]]:
    start, end, _ = site.span
    truth = dialect.truth if site.role is Role.CONDITION else ""
    opening, variant, closing = _STATEMENT if site.role is Role.STATEMENT else _EXPRESSION
    own = {"at": f"{dialect.at}({number})", "truth": truth, "code": text[start:end]}
    yield opening.format(**own), number
    for edit in (each for each in edits if touches(each, site)):
        test, code = f"{dialect.edit} == {edits[edit]}", edit.applied_to(text, start, end)
        yield variant.format(test=test, truth=truth, code=code), edit
    yield closing.format(**own), number
