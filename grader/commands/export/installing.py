"""This module adds what an export needs to install the grader elsewhere."""

import re
from urllib.parse import urlsplit

from grader.commands.export import wheel
from grader.commands.export.bundle import OWN_FOLDER, Bundle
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


def apt_advice(packages: Packages) -> str:
    """Return the paragraph of CHECKING.md on the system's packages, or "" if there are none."""
    if not packages.apt:
        return ""
    return (
        "\nThis assignment also needs the packages below. On Debian or Ubuntu, run this command.\n"
        "On another system, install them in its usual way.\n\n"
        f"```sh\nsudo apt-get update && sudo apt-get install {' '.join(packages.apt)}\n```\n"
    )


def add_grader(bundle: Bundle, url: str | None, for_students: bool) -> str:
    """Add the grader's wheel unless there is a URL, and return the argument for `pip install`."""
    if url:
        return f'"{wheel.DISTRIBUTION} @ {url}"'
    bundle.add(f"{OWN_FOLDER}/{wheel.NAME}", wheel.build_wheel(for_students))
    return f"./{OWN_FOLDER}/{wheel.NAME}"
