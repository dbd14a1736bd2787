"""This module edits the scratch copy of a source file where a toolchain here would refuse it."""

import re
from pathlib import Path

from grader.core.encoding import as_unix_text, decode, encode, guess_encoding, replace_stray_bytes
from grader.core.languages.model import Language
from grader.submissions.sources import SourceFile

_DECLARES_ENCODING = re.compile(rb"\A(?:.*\n)?[ \t]*#.{0,80}coding[:=]")
# No real Windows-1252 text has the bytes that UTF-8 uses for these letters and signs.
_WESTERN = re.compile("[\xa0-\xff\u2010-\u20ff]")


def normalize_source(root: Path, path: Path, notes: list[str]) -> None:
    """Rewrite a source file as UTF-8 with LF, which every toolchain accepts.

    A file that declares its own encoding, as Python allows, stays in that encoding.
    """
    original = (root / path).read_bytes()
    data = as_unix_text(original)
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    text = decode(data)
    repaired = replace_stray_bytes(text)
    if repaired != text and not _DECLARES_ENCODING.match(data):
        if _WESTERN.search(text) or guess_encoding(data, default="cp1252") == "utf-8":
            data = repaired.encode()
            notes.append(f"Some bytes of {path} are not UTF-8, so they were read as Windows-1252.")
        else:
            data = data.decode("cp1252", "replace").encode()
            notes.append(f"{path} is not UTF-8, so it was read as Windows-1252.")
    if data != original:
        (root / path).write_bytes(data)


def yield_to_driver(files: list[SourceFile], support_paths: list[Path]) -> None:
    """Let the suite's project link the author's files to its own entry point, if it has one."""
    entries = [file for file in files if file.language.syntax.spare_entry and file.entry]
    if any(file.path in support_paths for file in entries):
        for file in entries:
            if file.path not in support_paths:
                file.give_up_entry()


def repair_standard_headers(files: list[SourceFile]) -> None:
    """Write the names of standard headers in lower case, as in <Math.h>, which works on Windows."""
    own = {file.path.name for file in files}
    for file in files:
        pattern = file.language.syntax.standard_headers or "(?!)"
        if misspelt := {n for n in re.findall(pattern, file.text, re.I) if not n.islower()} - own:
            data = (file.root / file.path).read_bytes()
            for name in misspelt:
                data = re.sub(
                    rb"include[ \t]*<%s>" % re.escape(encode(name)),
                    lambda found: found[0].lower(),
                    data,
                )
            (file.root / file.path).write_bytes(data)


def apply_removals(root: Path, language: Language) -> None:
    """Cut out of a project's settings what an older toolchain cannot read."""
    for name, pattern in language.removals.items():
        if (path := root / name).is_file():
            text = re.sub(pattern, "", decode(path.read_bytes()), flags=re.MULTILINE)
            path.write_bytes(encode(text))
