"""This module holds what advice may know of one program: its code, and the visible cases."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from grader.core.advice import Advice, AdviceKind
from grader.core.encoding import decode
from grader.core.languages.grammars import grammar
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.grading.case_runner import CaseRunner
from grader.judge.explain.locations import student_location
from grader.kinds.base import CaseOutcome
from grader.kinds.source.outline import Outline
from grader.submissions.notebooks.module import cell_at, notebook_of

_LARGEST_FILE = 100_000  # bytes


class Place(NamedTuple):
    """A `Place` is a line of one of the author's files."""

    path: Path
    line: int


@dataclass
class AdviceContext:
    """Each source of advice reads the program from here. No hidden case is among these."""

    runner: CaseRunner
    cases: list[Case]  # those that run the code, with a case for each generated input
    failures: list[CaseOutcome]  # one of each cause first, with all that diagnosis has found
    has_all_cases: bool  # False: only some of the visible cases were chosen

    @property
    def language(self) -> Language:
        """Return the language of the code. For a Makefile, this is the one that it builds."""
        return self.runner.code().language

    @cached_property
    def files(self) -> dict[Path, Outline]:
        """Return the author's source files, parsed."""
        return {
            path: Outline(path, decode(content), grammar(self.language.grammar))
            for path, content in self.runner.code().own.items()
            if self.language.grammar and len(content) <= _LARGEST_FILE
        }

    @cached_property
    def _locations(self) -> dict[Place, str]:
        """Return the words by which messages name each line, such as "main.c, line 7"."""
        return {
            Place(path, line): (notebook_of(file.text) and cell_at(file.text, line))
            or f"{path.as_posix()}, line {line}"
            for path, file in self.files.items()
            for line in range(1, file.text.count("\n") + 2)
        }

    @cached_property
    def places(self) -> dict[str, Place]:
        """Return the line that each location in a message stands for."""
        return {location: place for place, location in self._locations.items()}

    def place_named(self, file: str, line: str) -> Place | None:
        """Return the line that a tool names, or None if it is not the author's."""
        return self.places.get(student_location(file, line, list(self.files)))

    def name_of(self, place: Place) -> tuple[str, int]:
        """Return the file and the line as the author knows them. A notebook's cell is a file."""
        file, _, line = self._locations[place].rpartition(", line ")
        return file, int(line)

    def code_at(self, place: Place) -> str:
        """Return the text of a line."""
        return self.files[place.path].text.split("\n")[place.line - 1].rstrip()

    def advice(
        self, kind: AdviceKind, place: Place, message: str, explains: list[CaseOutcome]
    ) -> Advice:
        """Return advice about a line, which seems to be the cause of these failures."""
        cases = tuple(each.case.name for each in explains)
        return Advice(kind, *self.name_of(place), message, cases=cases)
