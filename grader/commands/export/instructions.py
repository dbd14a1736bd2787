"""This module adds the page that tells a student how to install the grader and check a program."""

import re

from grader.commands.export.bundle import Bundle, fill_template
from grader.core.encoding import as_unix_text, decode
from grader.core.model import Case, Packages
from grader.core.shell import case_argument, case_id
from grader.core.text import quote

_README, _OWN_PAGE = "readme.md", "CHECKING.md"
_START = b"<!-- grader export adds the rest of this page. -->"
_NAMED_SUITE = re.compile(r"(?m)(?:^[ $]*|`)(grader check \w[\w-]*)(?![\w.-])")


def add_instructions(bundle: Bundle, cases: list[Case], packages: Packages) -> None:
    """Add the instructions to a statement in README.md, or else give them a page of their own."""
    name = next((case for case in cases if not case.is_manual), cases[0]).name
    example = case_id(name) if "|" in name else case_argument(name)  # A bar ends a table's cell.
    text = fill_template("CHECKING.md", case=f'"{example}"', apt=_apt_advice(packages)).encode()
    page = next((name for name in bundle.files if name.lower() == _README), _OWN_PAGE)
    if page != _OWN_PAGE:
        statement = statement_in(bundle.files[page])
        text = b"\n\n".join([statement, _START, text])
        if command := _NAMED_SUITE.search(decode(statement)):
            bundle.notes.append(
                f"{page} says {quote(command[1])}. In a pack, the command is just grader check."
            )
    bundle.add(page, text)
    bundle.notes.append(f"{page} tells students how to install the grader and check a program.")


def statement_in(page: bytes) -> bytes:
    """Return a page without the instructions that an export has added to it."""
    return as_unix_text(page).partition(_START)[0].rstrip()


def _apt_advice(packages: Packages) -> str:
    """Return the paragraph on the system's packages, or "" if there are none."""
    if not packages.apt:
        return ""
    return (
        "\nThis assignment also needs the packages below. On Debian or Ubuntu, run this command.\n"
        "On another system, install them in its usual way.\n\n"
        f"```sh\nsudo apt-get update && sudo apt-get install {' '.join(packages.apt)}\n```\n"
    )
