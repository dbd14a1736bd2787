"""Writing YAML that people can read, and that the loader takes back byte for byte."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.core.encoding import as_unix_text, decode, without_bom
from grader.core.yaml_writer import Keys, OneLine, Unended, as_yaml, has_invisible

_MOST_BYTES, _MOST_LINES = 1500, 30  # of a text that is written in the suite file itself
_MOST_INLINE = 4 << 20  # of all such texts: a suite file has a limit


def suite_text(keys: Keys, cases: list[Keys], heading: Iterable[str] = ()) -> bytes:
    """Each line of `heading` becomes a comment, and must have been escaped."""
    comments = "".join(f"# {line}".rstrip() + "\n" for line in heading)
    entries = (as_yaml({"cases": [case]}).removeprefix("cases:\n") for case in cases)
    return f"{comments}{as_yaml(keys)}\ncases:\n{chr(10).join(entries)}".encode()


class CaseFiles:
    """Gives the keys for a case's bytes. What would not read well goes to a file in `folder`."""

    def __init__(self, folder: str) -> None:
        self.files: dict[str, bytes] = {}
        self._folder, self._taken, self._inline = PurePosixPath(folder), set[str](), 0

    def streams(self, name: str, stdin: bytes, stdout: bytes | None) -> Keys:
        keys: Keys = {}
        if (text := self._short_text(stdin)) is not None and (typed := _as_stdin(text)) is not None:
            keys |= {"stdin": typed} if typed else {}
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
        keys: Keys = {}
        for file, content in files:
            text = self._short_text(content)
            keys[file] = (
                OneLine(file=self._add(f"{name} {file}", ".dat", content)) if text is None else text
            )
        return keys

    def _short_text(self, data: bytes) -> str | None:
        if len(data) > _MOST_BYTES or data.count(b"\n") > _MOST_LINES:
            return None
        self._inline += len(data)
        text = decode(data)
        is_fit = not has_invisible(re.sub("[\t\r]", "", text))
        return text if is_fit and (self._inline <= _MOST_INLINE or not text) else None

    def _add(self, name: str, suffix: str, content: bytes) -> str:
        """The name is fit for any file system, and differs from the others in more than case."""
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:60].strip("-") or "case"
        stem += "-case" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem))
        file, number = stem + suffix, 1
        while file in self._taken:
            number += 1
            file = f"{stem}-{number}{suffix}"
        self._taken.add(file)
        self.files[str(self._folder / file)] = content
        return str(self._folder / file)


def _as_stdin(text: str) -> str | None:
    """None if only a file can hold it."""
    if text.endswith("\n") or not text:
        return text[:-1] if text.count("\n") == 1 and len(text) > 1 else text
    fits_a_block = not (has_invisible(text) or " \n" in text or text.endswith(" "))
    return Unended(text) if fits_a_block else None
