"""This module adds what an export needs to install the grader and the compilers elsewhere."""

import re
import shlex
import sys
from collections.abc import Iterable
from urllib.parse import urlsplit

from grader.commands.export import wheel
from grader.commands.export.bundle import OWN_FOLDER, Bundle
from grader.core.errors import UserError
from grader.core.languages.model import Language
from grader.core.text import quote

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
TOOLCHAINS = f"{OWN_FOLDER}/toolchains.sh"
# None of these characters is special inside double quotes, in a shell or in a workflow file.
_URL = re.compile(r"(?:git\+)?(?:https?|ssh|file)://[A-Za-z0-9._~:/?#@%&+=,-]+")


def check_url(url: str) -> None:
    """Refuse an --install-from value that is not a plain URL, or that holds a password."""
    if not _URL.fullmatch(url):
        raise UserError(
            f"{quote(url, 200)} is not a URL. A name on PyPI could be anybody's package.",
            "Give an https:// address of a wheel, or a git+https:// one. Write any space, quote "
            "or other such character as a %-escape.",
        )
    if urlsplit(url).password:
        raise UserError("the URL holds a password, which students would see.", "Use a public one.")


def add_grader(bundle: Bundle, url: str | None) -> str:
    """Add the grader's wheel unless there is a URL, and return the argument for `pip install`."""
    if url:
        return f'"{wheel.DISTRIBUTION} @ {url}"'
    bundle.add(f"{OWN_FOLDER}/{wheel.NAME}", wheel.build_wheel())
    return f"./{OWN_FOLDER}/{wheel.NAME}"


def add_toolchains(bundle: Bundle, languages: Iterable[Language]) -> None:
    """Add the script that installs the compilers and interpreters for these languages."""
    lines = []
    for language in {language.name: language for language in languages}.values():
        names = (*language.extensions, *(f"/{name}" for name in language.project_files))
        pattern = re.sub("([.+])", r"[\1]", f"({'|'.join(names)})$")
        for command, packages in language.packages.items():
            lines.append(shlex.join(["need", command, packages, pattern]))
        if not language.packages:
            bundle.notes.append(f"If {language.title} needs installing, add that to {TOOLCHAINS}.")
    bundle.add_template(TOOLCHAINS, "toolchains.sh", needs="\n".join(lines))
