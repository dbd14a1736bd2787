"""This module checks that programs can use the suite's pip packages. It installs nothing."""

import os
import re
import shlex
import subprocess
import sys
from functools import partial

import msgspec
from msgspec import Struct

from grader.core.build import Access
from grader.core.errors import GraderFault
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.memo import Memo
from grader.core.model import TOOL_LIMITS, Packages, Suite
from grader.core.student_install import how_to_install, is_student_install
from grader.core.text import listing
from grader.grading.build.toolchains import Toolchains
from grader.sandbox.bounds import bounds_for
from grader.sandbox.pool import Sandbox
from grader.sandbox.protocol import Job
from grader.sandbox.scratch import scratch_folder

_INTERPRETER = re.compile(r"(?:.*[/\\])?(?:python|pypy)[\d.]*(?:\.exe)?")
_PROBE = """\
import json, os, sys, sysconfig
from importlib import metadata, util

def version(name):
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None

is_managed = os.path.exists(os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED"))
print(json.dumps({
    "versions": [version(name) for name in sys.argv[1:]],
    "folder": sysconfig.get_path("purelib"),
    "is_open": sys.prefix != sys.base_prefix or not is_managed,
    "has_pip": bool(util.find_spec("pip")),
}))
"""


class _Installed(Struct):
    versions: list[str | None]
    folder: str  # where pip would install
    is_open: bool  # The system lets pip install there.
    has_pip: bool


class PackageCheck:
    """A `PackageCheck` asks each Python once, in the sandbox, which packages it can see."""

    def __init__(self, sandbox: Sandbox, toolchains: Toolchains) -> None:
        self._sandbox, self._toolchains = sandbox, toolchains
        self._checked = Memo[None]()

    def require_all(self, suite: Suite) -> None:
        """Raise `GraderFault` if a program in any allowed language would lack a pip package."""
        for language in suite.languages:
            self.require(language, suite)

    def require(self, language: Language, suite: Suite) -> None:
        """Raise `GraderFault` if a program in this language would lack one of the pip packages."""
        if not suite.packages.pip:
            return
        allowed = {each.name: each for each in suite.languages}
        language = allowed.get(language.name, language)  # A checker is built without its changes.
        words = (word for part in language.run for word in _words(part))
        name = next((w for w in words if _INTERPRETER.fullmatch(w) and not _is_own(w)), None)
        if name is None:
            if language.name != "python" and "python" in allowed:
                return  # The packages are for the students who write Python.
            language, name = built_in()["python"], "python3"
        python = self._toolchains.resolve(language, (name,))[0]
        access = self._sandbox.access(self._toolchains.needs(language), suite.private)
        check = partial(self._check, python, name, access, suite.packages)
        self._checked.get((python, access, suite.packages), check)

    def _check(self, python: str, name: str, access: Access, packages: Packages) -> None:
        from packaging.requirements import Requirement

        wanted = packages.pip
        requirements = [Requirement(text) for text in wanted]
        command = python, "-c", _PROBE, *(each.name for each in requirements)
        with scratch_folder() as home:
            (home / "empty").mkdir()
            run = self._sandbox.run(
                Job(command, home / "empty", {}, access, bounds_for(TOOL_LIMITS))
            )
        try:
            installed = msgspec.json.decode(run.stdout, type=_Installed)
        except msgspec.MsgspecError:
            cause = f"{python} cannot list its packages"
            raise GraderFault(f"{cause}. It must be Python 3.8 or later.") from None
        lacking = [
            text + (f" (it has {version})" if version else "")
            for text, each, version in zip(wanted, requirements, installed.versions, strict=True)
            if not (version and _is_allowed(version, str(each.specifier)))
        ]
        if lacking:
            raise GraderFault(
                f"The suite needs {listing(lacking, most=20)}, which programs cannot find in "
                f"{python}. Packages in your home folder's .local do not count. "
                + _how_to_install(python, name, installed, packages.pip_arguments)
            )


def _words(part: str) -> list[str]:
    """Split a part of a command, since it may be a script for sh -c."""
    return [part] if os.path.isfile(part) else part.split()


def _is_own(word: str) -> bool:
    """Return True for a path in the submission."""
    return "/" in word and not os.path.isabs(word)


def _is_allowed(version: str, specifier: str) -> bool:
    from packaging.specifiers import SpecifierSet
    from packaging.version import InvalidVersion

    try:
        return not specifier or SpecifierSet(specifier).contains(version, prereleases=True)
    except InvalidVersion:
        return False


def _how_to_install(python: str, name: str, installed: _Installed, packages: str) -> str:
    if is_student_install() and not os.path.isabs(name):
        return how_to_install()
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    if installed.is_open and os.access(installed.folder, os.W_OK) and installed.has_pip:
        # With -I, pip does not count what only your own account can see as installed.
        return f"Run this, and try again:\n  {join([python, '-I', '-m', 'pip'])} install {packages}"
    environment = "~/grader-packages"
    then = f"put {environment}/bin/python3 in the suite's run command"
    return (
        f"Run this, and {then if os.path.isabs(name) else 'try again in the same terminal'}:\n"
        f"  {join([python, '-m', 'venv'])} {environment} && "
        f"{environment}/bin/python3 -I -m pip install {packages} && "
        f'export PATH="$HOME/grader-packages/bin:$PATH"'
    )
