"""This module adds what an export needs to install the grader elsewhere."""

import json
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from grader.commands.export import wheel
from grader.commands.export.bundle import OWN_FOLDER, Bundle
from grader.core import student_install
from grader.core.errors import UserError
from grader.core.model import Packages
from grader.core.text import quote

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


def add_grader(bundle: Bundle, url: str | None, unneeded: Sequence[str]) -> str:
    """Add the grader's wheel unless there is a URL, and return the argument for `pip install`."""
    if url:
        return f'"{wheel.DISTRIBUTION} @ {url}"'
    bundle.add(f"{OWN_FOLDER}/{wheel.NAME}", wheel.build_wheel(unneeded))
    return f"./{OWN_FOLDER}/{wheel.NAME}"


def add_install_script(
    bundle: Bundle, url: str | None, unneeded: Sequence[str], packages: Packages
) -> None:
    """Add the script that installs the grader on a student's computer."""
    settings = {
        "url": url and f"{wheel.DISTRIBUTION} @ {url}",
        "wheel": wheel.NAME,
        "skip": unneeded,
        "packages": packages.pip,
        "mark": student_install.MARK,
    }
    bundle.add_template(student_install.SCRIPT, "install", settings=json.dumps(settings, indent=1))
