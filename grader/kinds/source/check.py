"""This module checks a student's files against a case's rules, and says what breaks them."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader.core.encoding import as_unix_text, decode
from grader.core.languages.grammars import grammar
from grader.core.text import cut_short, listing
from grader.kinds.source.index import Index
from grader.kinds.source.macros import preprocessed
from grader.kinds.source.outline import Outline
from grader.kinds.source.rules import Rule
from grader.kinds.source.search import Search

_MOST_PLACES = 3  # for each rule


class Breach(NamedTuple):
    """A `Breach` is one way in which the code breaks a rule."""

    rule: Rule
    does: str  # It completes "line 7", or is a whole sentence if there is no line.
    why: str
    path: Path = Path()
    line: int = 0


def index_of(own: Mapping[Path, bytes], given: Mapping[Path, bytes], name: str) -> Index:
    """Parse the student's files and the suite's, with the grammar of this name."""
    texts = preprocessed({path: _text(data) for path, data in own.items()}, grammar(name))
    outlines = [Outline(path, text, grammar(name)) for path, text in texts.items()]
    return Index(outlines, [_given_outline(path, data, name) for path, data in given.items()])


@lru_cache(maxsize=64)  # A whole class has the same ones.
def _given_outline(path: Path, data: bytes, name: str) -> Outline:
    return Outline(path, _text(data), grammar(name))


def _text(data: bytes) -> str:
    return decode(as_unix_text(data)).replace("\r", "\n")


def line_of(data: bytes, line: int) -> str:
    """Return one line of a file, without the spaces around it."""
    return cut_short(_text(data).split("\n")[line - 1].strip(), 200)


def breaches(
    index: Index,
    within: str,
    required: tuple[Rule, ...],
    forbidden: tuple[Rule, ...],
    tested: frozenset[str],
) -> Iterator[Breach]:
    """Yield what breaks the rules. `tested` has the names that the suite's cases call."""
    search = Search(index, within)
    files = listing((str(file.path) for file in index.own), most=4)
    if not search.has_start:
        similar = get_close_matches(within, search.names(), n=1)
        why = f"Check the spelling of {similar[0]}." if similar else "This task asks for one."
        does = f"The grader found no function named {within} in {files}."
        yield Breach(Rule("defines", within), does, why)
        return
    lacking = [rule for rule in required if not search.matches(rule)]
    asked = f"This task asks for {listing(rule.noun for rule in lacking)}." if lacking else ""
    search = Search(index, within, follows_doubts=False)  # A doubt is in the student's favour.
    for rule in forbidden:
        # A student may well name a function of their own "sort", unless the task names it too.
        allows_own = not within or rule.text == within or rule.text not in tested
        found = [each for each in search.matches(rule) if not (each.is_own_function and allows_own)]
        places = {(each.item.file.path, each.item.span.line): each for each in reversed(found)}
        why = asked or f"This task does not allow that{f' in {within}' * bool(within)}."
        for (path, line), match in list(reversed(places.items()))[:_MOST_PLACES]:
            yield Breach(rule, match.does, why, path, line)
    for rule in lacking:
        subject = f"In {files}, {within}" if within else f"Your code in {files}"
        does = f"{subject} {rule.lack}."
        if within and rule.kind == "recursion":
            does = f"{subject} never calls itself, and calls no function that does."
        yield Breach(rule, does, f"This task asks for {rule.noun}.")
