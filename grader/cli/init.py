"""`grader init` creates a small assignment to start from."""

from argparse import Namespace
from pathlib import Path

from grader.cli.status import Status
from grader.cli.terminal import Terminal
from grader.commands.output_folder import write_new_suite
from grader.core import bundled
from grader.core.shell import command_line
from grader.core.text import as_argument
from grader.suite.json_schema import json_schema

_PARTS = {
    "suite.yaml": "the cases",
    "README.md": "the task, for students",
    "solution.py": "the reference solution, which gives the expected outputs",
    "solution/": "the reference solution",
    "tests/": "the unit tests",
    "starter/": "the files that students start from",
    "given/": "the files that students may not change",
    "schema.sql": "the tables",
    "samples/": "sample submissions, right and wrong",
    "suite.schema.json": "lets an editor complete and check suite.yaml",
}


def run(options: Namespace) -> Status:
    """Write an example assignment, and print the commands that try it."""
    bundled.require_samples()
    folder: Path = options.folder
    example = bundled.STARTER / options.example
    write_new_suite(folder, _files_of(example))
    title = (example / "README.md").read_text("utf-8").partition("\n")[0].removeprefix("# ")
    wrong = max(
        at.name for at in (example / "samples").iterdir() if not at.name.startswith(("right", "_"))
    )
    terminal = Terminal()
    terminal.line("Wrote the assignment ", (title, "strong"), f" to {folder}:")
    for name, purpose in _PARTS.items():
        if (folder / name).exists():
            terminal.line(f"  {name:<19}", (purpose, "quiet"))
    terminal.line()
    terminal.line("Try it as it is, then make it your own:")
    suite = as_argument(folder)
    for arguments in (
        ["verify", suite],
        ["check", suite, as_argument(folder / "samples" / wrong)],
        ["grade", suite, as_argument(folder / "samples")],
    ):
        terminal.line(f"  {command_line(*arguments)}")
    return Status.OK


def _files_of(example: Path) -> dict[Path, bytes]:
    paths = (
        path for path in sorted(example.rglob("*")) if path.is_file() and path.suffix != ".pyc"
    )
    files = {path.relative_to(example): path.read_bytes() for path in paths}
    return files | {Path("suite.schema.json"): json_schema().encode()}
