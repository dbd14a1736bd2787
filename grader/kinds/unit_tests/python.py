"""This module sets up a run of Python tests: pytest's, unittest's or doctests."""

import importlib.util
import json
import re
import sys
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

from grader.core.build import Build, Harness
from grader.core.encoding import decode
from grader.core.errors import GraderFault
from grader.core.languages import built_in
from grader.core.student_install import describe_missing, is_student_install
from grader.kinds.base import Target
from grader.kinds.unit_tests.harness import LOADING_SECONDS, driver_files, files_for, misplaced
from grader.kinds.unit_tests.model import FOLDER, FileSet, Request, file_of

# If one of these cannot be imported, the machine lacks it. No student is meant to write it.
LIBRARIES = (
    *("numpy", "pandas", "scipy", "matplotlib", "sklearn", "sympy", "networkx", "torch", "PIL"),
    *("hypothesis", "mock", "parameterized", "timeout_decorator", "freezegun", "nose", "pexpect"),
    *("requests", "flask", "bs4", "yaml", "otter", "check50", "pytest_mock", "pytest_check"),
)
_PYTEST = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "colorama")
_MAIN, _NO_SETTINGS = f"{FOLDER}/run_tests.py", f"{FOLDER}/pytest.ini"

_MODULE = re.compile(
    r"^[ \t>]*(?:import (\w+)|from (\w+)[\w.]* import\b)|[\"' /](\w+)\.py[\"' ]", re.M
)


def prepare(target: Target, request: Request) -> tuple[Build, dict[str, bytes]]:
    """Return the program with the tests and the driver in place, and the files of the request."""
    files, unwanted = files_for(target, request.files), misplaced(target, request.files)
    sources = {at: text for at, text in target.sources().items() if at.as_posix() not in unwanted}
    unwanted |= {at.as_posix() for at in sources if at.name == "conftest.py"} | {"__init__.py"}
    own = [at.as_posix() for at in sources if at.as_posix() not in {*unwanted, *files}]
    words = {word for text in files.values() for word in re.findall(r"\w+", decode(text))}
    # A suite that names its own interpreter has chosen that one's packages too.
    lent = _own_pytest() if target.language.run[0] == built_in()["python"].run[0] else {}
    added = {f"{FOLDER}/grader_tests/{name}": text for name, text in driver_files(".py").items()}
    added |= {_MAIN: b"from grader_tests.start import main\nmain()\n", _NO_SETTINGS: b"[pytest]\n"}
    harness = Harness(
        files=tuple((files | added).items()),
        sources=(_MAIN,),
        reads=tuple(at.parent if at.name == "__init__.py" else at for at in lent.values()),
        without=tuple(sorted(unwanted)),
    )
    wanted = set(map(file_of, request.ids))
    fields = {
        "tests": [name for name in request.test_files if name in wanted or not wanted],
        "ids": request.ids,
        "own": own,
        "folders": (folders := _import_folders(own, words)),
        "modules": [
            at.stem
            for at in map(PurePosixPath, own)
            if str(at.parent) in folders and at.stem in words
        ],
        "settings": next((name for name in files if name.endswith("pytest.ini")), _NO_SETTINGS),
        "stand_ins": not request.has_solution,
        "libraries": LIBRARIES,
        "lent": {name: str(path) for name, path in lent.items()},
        "time": request.limits.time,
        "loading_time": request.limits.time + LOADING_SECONDS,
    }
    return target.build(harness), {f"{FOLDER}/request.json": json.dumps(fields).encode()}


@lru_cache(maxsize=64)
def imports_of(files: FileSet) -> tuple[str, ...]:
    """Return the modules that the tests import or start, and that must be the student's."""
    texts = (decode(text) for name, text in files.files if not name.endswith(".java"))
    named = (found[found.lastindex or 0] for text in texts for found in _MODULE.finditer(text))
    given = {Path(part).stem for name, _ in files.files for part in name.split("/")}
    given |= {*sys.stdlib_module_names, *LIBRARIES, "pytest", "gradescope_utils"}
    return tuple(sorted(set(named) - given))


def _import_folders(own: list[str], words: set[str]) -> list[str]:
    """Return the folders to import from, outermost first. A package that tests name is not one."""
    paths = list(map(PurePosixPath, own))
    packages = {at.parent for at in paths if at.name == "__init__.py" and at.parent.name in words}
    folders = {at for path in paths for at in path.parents}
    free = (at for at in folders if packages.isdisjoint((at, *at.parents)))
    # A module that the tests name must get its own neighbours, and not those of an old folder.
    named = {str(at.parent) for at in paths if at.stem in words}
    return sorted(map(str, free), key=lambda at: (at != ".", at not in named, at.count("/"), at))


@cache
def _own_pytest() -> dict[str, Path]:
    """Return where the grader's own pytest is, and the packages that it needs."""
    if is_student_install() and not importlib.util.find_spec("pytest"):
        raise GraderFault(describe_missing("pytest"))
    specs = filter(None, map(importlib.util.find_spec, _PYTEST))
    return {spec.name: Path(spec.origin) for spec in specs if spec.origin}
