"""This module writes a suite file, and moves a case's long or binary data to separate files."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.core.encoding import as_unix_text, decode, without_bom
from grader.core.yaml_writer import Keys, NoFinalNewline, OneLine, as_yaml, has_invisible

# These limit each text that is written in the suite file itself.
_MAX_BYTES, _MAX_LINES = 1500, 30
_MAX_INLINE_BYTES = (
    4 << 20
)  # This limits all such texts together, as a suite file has a maximum size.


def suite_text(keys: Keys, cases: list[Keys], heading: Iterable[str] = ()) -> bytes:
    """Return a suite file's bytes. Each line of `heading` becomes a comment: escape it first."""
    comments = "".join(f"# {line}".rstrip() + "\n" for line in heading)
    entries = "\n".join(as_yaml({"cases": [case]}).removeprefix("cases:\n") for case in cases)
    return f"{comments}{as_yaml(keys)}\ncases:\n{entries}".encode()


class CaseFiles:
    """`CaseFiles` turns a case's data into suite keys.

    Data that would be hard to read in YAML is collected in `files`, under paths inside `folder`.
    """

    def __init__(self, folder: str) -> None:
        self.files: dict[str, bytes] = {}
        self._folder = PurePosixPath(folder)
        self._taken: set[str] = set()
        self._inline_bytes = 0

    def streams(self, name: str, stdin: bytes, stdout: bytes | None) -> Keys:
        """Return the keys that give a case's input and expected output."""
        keys: Keys = {}
        if (text := self._short_text(stdin)) is not None and (value := _as_stdin(text)) is not None:
            if value:
                keys["stdin"] = value
        else:
            keys["stdin_file"] = self._add(name, ".in", stdin)
        if stdout is not None and (text := self._short_text(stdout)) is not None:
            keys["stdout"] = text
        elif stdout is not None:
            keys["stdout_file"] = self._add(name, ".out", stdout)
        if ("stdin_file" in keys and as_unix_text(stdin) != stdin) or (
            stdout and "stdout_file" in keys and without_bom(stdout) != stdout
        ):
            keys["binary"] = True
        return keys

    def named(self, name: str, files: Iterable[tuple[str, bytes]]) -> Keys:
        """Return the value of a case's `files` or `output_files` key."""
        keys: Keys = {}
        for file, content in files:
            text = self._short_text(content)
            keys[file] = (
                OneLine(file=self._add(f"{name} {file}", ".dat", content)) if text is None else text
            )
        return keys

    def _short_text(self, data: bytes) -> str | None:
        """Return the data as text, or None if it belongs in a separate file."""
        if len(data) > _MAX_BYTES or data.count(b"\n") > _MAX_LINES:
            return None
        self._inline_bytes += len(data)
        text = decode(data)
        is_readable = not has_invisible(re.sub("[\t\r]", "", text))
        return (
            text if is_readable and (self._inline_bytes <= _MAX_INLINE_BYTES or not text) else None
        )

    def _add(self, name: str, suffix: str, content: bytes) -> str:
        """Add a file and return its path, which is valid and unique on any file system."""
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:60].strip("-") or "case"
        if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):  # Windows reserves these names.
            stem += "-case"
        file, number = stem + suffix, 1
        while file in self._taken:
            number += 1
            file = f"{stem}-{number}{suffix}"
        self._taken.add(file)
        self.files[str(self._folder / file)] = content
        return str(self._folder / file)


def _as_stdin(text: str) -> str | None:
    """Return the `stdin` value that loads as this text, or None if only a file can hold it."""
    if text.endswith("\n") or not text:
        return text[:-1] if text.count("\n") == 1 and len(text) > 1 else text
    fits_a_block = not (has_invisible(text) or " \n" in text or text.endswith(" "))
    return NoFinalNewline(text) if fits_a_block else None
