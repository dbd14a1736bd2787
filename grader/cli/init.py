"""`grader init`: a small assignment to start from."""

import os
import shlex
from argparse import Namespace
from pathlib import Path

from grader import bundled
from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.errors import UserError
from grader.suite.editors import json_schema
from grader.suite.load import FILE_NAMES
from grader.text import listing, quote

_PARTS = {
    "suite.yaml": "the cases",
    "README.md": "the task, for students",
    "solution.py": "the reference, which gives the expected outputs",
    "samples/": "sample submissions, right and wrong",
    "suite.schema.json": "lets an editor complete and check suite.yaml",
}


def run(options: Namespace) -> Status:
    folder: Path = options.folder
    _write(folder, _starter_files())
    terminal = Terminal()
    terminal.line("Wrote the assignment ", ("Absolute value", "strong"), f" to {folder}:")
    for name, purpose in _PARTS.items():
        terminal.line(f"  {name:<19}", (purpose, "quiet"))
    terminal.line()
    terminal.line("Try it as it is, then make it your own:")
    for command, *inside in (("verify",), ("check", "samples/no_sign.py"), ("grade", "samples")):
        paths = [str(folder / name) for name in ("", *inside)]
        paths = [f"./{path}" if path.startswith("-") else path for path in paths]
        terminal.line(f"  {shlex.join(['grader', command, *paths])}")
    return Status.OK


def _starter_files() -> dict[Path, bytes]:
    paths = (path for path in sorted(bundled.STARTER.rglob("*.*")) if path.suffix != ".pyc")
    files = {path.relative_to(bundled.STARTER): path.read_bytes() for path in paths}
    return files | {Path("suite.schema.json"): json_schema().encode()}


def _write(folder: Path, files: dict[Path, bytes]) -> None:
    names = {*(path.parts[0] for path in files), *FILE_NAMES}
    if taken := sorted(name for name in names if os.path.lexists(folder / name)):
        cause = f"{quote(str(folder), 200)} already has {listing(taken)}, so nothing was written."
        raise UserError(cause, "Name a new folder, or move those away.")
    try:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(content)
    except OSError as error:
        cause = f"the folder {quote(str(folder), 200)} cannot be written: {error.strerror}."
        raise UserError(cause, "Name a new folder, in a place where you may write.") from None
