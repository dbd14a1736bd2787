"""How an export gets the grader and the toolchains onto another machine."""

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
# Nothing in it means anything between double quotes, to a shell or in a workflow.
_URL = re.compile(r"(?:git\+)?(?:https?|ssh|file)://[A-Za-z0-9._~:/?#@%&+=,-]+")


def check_url(url: str) -> None:
    if not _URL.fullmatch(url):
        raise UserError(
            f"{quote(url, 200)} is no URL. A name on PyPI may be anybody's package.",
            "Give an https:// address of a wheel, or a git+https:// one. Write any space, quote "
            "or other such character as a %-escape.",
        )
    if urlsplit(url).password:
        raise UserError("the URL holds a password, which students would see.", "Use a public one.")


def add_grader(bundle: Bundle, url: str | None) -> str:
    """Return what pip is to install, from the export's folder."""
    if url:
        return f'"{wheel.DISTRIBUTION} @ {url}"'
    bundle.add(f"{OWN_FOLDER}/{wheel.NAME}", wheel.wheel())
    return f"./{OWN_FOLDER}/{wheel.NAME}"


def add_toolchains(bundle: Bundle, languages: Iterable[Language]) -> None:
    lines = []
    for language in {each.name: each for each in languages}.values():
        names = (*language.extensions, *(f"/{name}" for name in language.project_files))
        pattern = re.sub("([.+])", r"[\1]", f"({'|'.join(names)})$")
        lines += [shlex.join(["need", *each, pattern]) for each in language.packages.items()]
        if not language.packages:
            bundle.notes.append(f"If {language.title} needs installing, add that to {TOOLCHAINS}.")
    bundle.add_template(TOOLCHAINS, "toolchains.sh", needs="\n".join(lines))
