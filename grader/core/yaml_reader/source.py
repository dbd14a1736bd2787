"""This module reads the text of a suite file, however it was saved."""

import re
from dataclasses import dataclass
from pathlib import Path

from grader.core.encoding import as_unix_text, decode, guess_encoding
from grader.core.errors import FileLocation, UserError
from grader.core.model import MEGABYTE
from grader.core.text import escape_character, line_number

LARGEST = 16 * MEGABYTE
# YAML refuses most of these, and would read the rest as line breaks.
_FORBIDDEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Source:
    """A `Source` holds a file's text, and makes errors that point at a line of it."""

    path: Path
    text: str

    def line_start(self, offset: int) -> int:
        """Return the offset at which the line that holds `offset` starts."""
        return self.text.rfind("\n", 0, offset) + 1

    def line_from(self, offset: int) -> str:
        """Return the text from `offset` to the end of its line, up to 1,000 characters."""
        end = self.text.find("\n", offset, offset + 1000)
        return self.text[offset : offset + 1000 if end < 0 else end]

    def error(self, offset: int, cause: str, fix: str) -> UserError:
        """Return an error that quotes the line that holds `offset`."""
        excerpt = self.line_from(self.line_start(offset))[:100]
        return UserError(
            cause, fix, FileLocation(self.path, line_number(self.text, offset), excerpt)
        )


def read_source(path: Path) -> Source:
    """Read a file in UTF-8, UTF-16 or UTF-32. Refuse it if YAML cannot hold its characters."""
    try:
        with path.open("rb") as file:
            data = file.read(2 * LARGEST + 3)  # Room for the same text in UTF-16.
    except OSError as error:
        cause = f"the suite cannot be read: {error.strerror}."
        raise UserError(cause, "Check the file's permissions.", FileLocation(path)) from None
    # The mark tells `as_unix_text` the encoding of a file that was saved without one.
    mark = "\ufeff".encode(guess_encoding(data, default="utf-8"))
    text = as_unix_text(mark + data.removeprefix(mark)).replace(b"\r", b"\n")
    if len(text) > LARGEST or len(data) > 2 * LARGEST + 2:
        raise UserError(
            "the suite is larger than 16 MB.",
            "Move long inputs and outputs into files, and name them in stdin_file and stdout_file.",
            FileLocation(path),
        )
    source = Source(path, decode(text).lstrip("\ufeff"))
    if not (bad := _FORBIDDEN.search(source.text)):
        return source
    shown = escape_character(bad[0])
    if "\ud800" <= bad[0] <= "\udfff":
        cause = f"the file is not UTF-8: it holds the byte {shown}."
        raise source.error(bad.start(), cause, "Save it again with the encoding UTF-8.")
    raise source.error(
        bad.start(),
        f"YAML cannot hold the character {shown} as it is.",
        f'Remove it, or write it as an escape between double quotes: "{shown}".',
    )
