"""This module reads the `packages` key. Scripts hold its names, so only plain ones are allowed."""

import re

from grader.core.model import Packages
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.suite.schema import PackagesSpec

# No character of these is special inside double quotes, in a shell or in a workflow file.
_PIP = re.compile(r"[A-Za-z0-9][A-Za-z0-9._\[\],<>=!~*+ -]*")
_APT = re.compile(r"[a-z0-9][a-z0-9.+-]*[a-z0-9+]")
# pip or apt would take such a name for a file.
_FILE = re.compile(r"\.(whl|zip|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma|txt|deb)(\[.*)?$", re.I)


def read_packages(spec: PackagesSpec | None, node: Node) -> Packages:
    """Return the packages that the suite needs, each once and without spaces."""
    if spec is None:
        return Packages()
    for index, name in enumerate(spec.pip):
        if not _is_requirement(name):
            raise node.at("pip", index).error(
                f"{quote(name)} is not the name of a pip package.",
                'Write a name and any versions, such as numpy or "pandas>=2,<3" (with the quotes). '
                "Options, files and URLs are not allowed.",
            )
    for index, name in enumerate(spec.apt):
        if not _APT.fullmatch(name) or _FILE.search(name):
            raise node.at("apt", index).error(
                f"{quote(name)} is not the name of a Debian package.",
                "Write one name in small letters, such as valgrind, with no version or option.",
            )
    pip = (name.replace(" ", "") for name in spec.pip)
    return Packages(tuple(dict.fromkeys(pip)), tuple(dict.fromkeys(spec.apt)))


def _is_requirement(text: str) -> bool:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        Requirement(text)
    except InvalidRequirement:
        return False
    return bool(_PIP.fullmatch(text)) and not _FILE.search(text.strip())
