"""This module defines what is shown of a failed case. Its text is raw, so reports escape it."""

from typing import Literal

from msgspec import Struct

OUTPUT, ERROR_OUTPUT = "output", "error output"


class Span(Struct, frozen=True):
    """A `Span` is a piece of a line in a diff. It is marked if the other side differs there."""

    text: str
    marked: bool = False


class DiffLine(Struct, frozen=True):
    """A `DiffLine` holds one numbered line of an output."""

    number: int
    spans: tuple[Span, ...]


class DiffRow(Struct, frozen=True):
    """A `DiffRow` pairs an expected line with an actual line. Either may be missing."""

    expected: DiffLine | None
    actual: DiffLine | None
    differs: bool


class Diff(Struct, frozen=True):
    """A `Diff` shows both outputs side by side, around their first difference."""

    stream: str  # OUTPUT, ERROR_OUTPUT, or a file as `file_stream` names it
    rule: str  # how the outputs were compared, in words
    rows: tuple[DiffRow, ...]
    continues: bool  # More lines follow these rows.


def file_stream(name: str) -> str:
    """Return the name that a diff or a message uses for an output file."""
    return f"file {name}"


class Text(Struct, frozen=True, tag=True):
    """This section of the evidence shows something that the program was given."""

    key: str  # in results.json
    title: str
    text: str


class ExpectedActual(Struct, frozen=True, tag=True):
    """This section of the evidence sets what was expected beside what the program produced."""

    key: str  # in results.json
    title: str  # It follows "Expected" and "Your", as in "return value".
    expected: str | None
    actual: str | None  # None: the program produced none


class Turn(Struct, frozen=True):
    """A turn is one piece of a transcript. An aside is the grader's own remark."""

    text: str
    kind: Literal["printed", "typed", "aside"]


class Transcript(Struct, frozen=True, tag=True):
    """This section of the evidence shows what was printed and typed, in order."""

    title: str
    turns: tuple[Turn, ...]
    step: int = 0  # the first step that was not done, counted from 1; 0 if there is none
    due: str = ""  # that step, in words


# A kind of case describes its evidence with these, and `report` alone renders and escapes them.
Section = Text | ExpectedActual | Transcript


class Evidence(Struct, frozen=True):
    """The evidence shows what went into a failed case and what came out. Long texts are cut."""

    args: tuple[str, ...] = ()
    stdin: str = ""
    expected: str | None = None
    actual: str | None = None  # None: the case does not run the program
    stderr: str = ""
    diff: Diff | None = None
    files: tuple[tuple[str, str], ...] = ()
    output_files: tuple[ExpectedActual, ...] = ()  # The key of each is the file's name.
    has_checker: bool = False  # What is expected is then only one of the right answers.
    sections: tuple[Section, ...] = ()  # what the kind of case adds
    is_pattern: bool = False  # What is expected of the output and the files is a pattern.
    example: str = ""  # what the reference prints, where the case expects a pattern

    @property
    def transcript(self) -> Transcript | None:
        """Return the transcript among the sections, if there is one."""
        return next((part for part in self.sections if isinstance(part, Transcript)), None)
