"""This module defines what the pages show of a student's files. Their text is raw."""

from msgspec import Struct

from grader.core.text import escape


class SubmittedFile(Struct, frozen=True):
    """A `SubmittedFile` is a file that a student handed in, or one cell of a notebook."""

    name: str  # A cell is named as in "hw1.ipynb, cell 3".
    size: int
    text: str = ""
    why_not_shown: str = ""  # If this is set, the file is only listed.
    is_code: bool = False
    # These are the names that messages use for it, each as (program, name).
    known_as: tuple[tuple[str, str], ...] = ()

    @property
    def lines(self) -> list[str]:
        """Return the file's lines, without their newlines."""
        return self.text.removesuffix("\n").split("\n")


class Comment(Struct, frozen=True, omit_defaults=True):
    """A `Comment` is a marker's remark on one line, or on the whole submission."""

    text: str
    file: str = ""
    line: int = 0
    quote: str = ""  # the line as the page shows it, by which it is found after a change

    def place_in(self, files: tuple[SubmittedFile, ...]) -> tuple[int, int] | None:
        """Return the index of the file and the number of the line, or None if it is not there."""
        places = [
            (file.name != self.file, abs(number - self.line), index, number)
            for index, file in enumerate(files if self.file else ())
            if not file.why_not_shown
            for number, text in enumerate(file.lines, 1)
            if escape(text, keep="\t").strip() == self.quote.strip()
        ]
        # A line such as "}" says too little to be recognised anywhere else.
        is_found = places and (min(places)[:2] == (False, 0) or len(places) == 1)
        return min(places)[2:] if is_found else None
