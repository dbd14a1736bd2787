"""This module decides which files are put beside a student's, and which of those give way."""

from functools import cache
from importlib.resources import files as package_files
from pathlib import PurePosixPath

from grader.core.text import is_test_path
from grader.kinds.base import Target
from grader.kinds.unit_tests.finding import SOURCES
from grader.kinds.unit_tests.model import FileSet

LOADING_SECONDS = 3  # for a framework to start, on top of what the tests may use


@cache
def driver_files(ending: str) -> dict[str, bytes]:
    """Return the files of `drivers/` whose names end like this."""
    found = package_files("grader.kinds.unit_tests.drivers").iterdir()
    names = sorted((each for each in found if each.name.endswith(ending)), key=lambda at: at.name)
    return {each.name: each.read_bytes() for each in names}


def files_for(target: Target, files: FileSet) -> dict[str, bytes]:
    """Return the instructor's files. One that may be a skeleton yields to the student's."""
    own = {path.name for path in target.sources()}
    return {
        name: content
        for name, content in files.files
        if is_test_path(name)
        or not (name.endswith(SOURCES) and PurePosixPath(name).name in own)
        or b"junit" in content
        or b"def test" in content
    }


def misplaced(target: Target, files: FileSet) -> set[str]:
    """Return the student's source files that could be taken for a part of the tests."""
    tops = {name.partition("/")[0] for name, _ in files.files if "/" in name}
    tops = set(filter(is_test_path, tops))
    own = (path.as_posix() for path in target.sources())
    return {name for name in own if name.partition("/")[0].removesuffix(".py") in tops}
