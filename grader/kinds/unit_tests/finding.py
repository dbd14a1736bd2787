"""This module finds the test files that an entry names, and the files that they need."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.core.encoding import as_unix_text, decode, encode, replace_stray_bytes
from grader.core.model import Suite
from grader.core.text import is_test_path
from grader.kinds.unit_tests.docstrings import as_doctest_files, has_examples

SOURCES = (".py", ".java")
# pytest reads these from the folders above a test, without being told to.
_SETTINGS = ("conftest.py", "pytest.ini", "__init__.py")
_DOCTESTS = (".txt", ".rst", ".md", ".doctest")
_PYTHON_TESTS = re.compile(r"test.*\.py|.*_tests?\.py")
_JAVA_TESTS = re.compile(r"\b(?:org\.junit|junit\.framework)\.|\bextends\s+\w*Test")
_QUOTED = re.compile(r""""([^"\n]+)"|'([^'\n]+)'""")
_GAP = re.compile(r"\{[^}]*\}|%\w|^(?=\.\w+$)")  # where a name is put together at run time


class Found(NamedTuple):
    """These are one entry's files, by their paths from `root`, as the working folder has them."""

    root: Path
    test_files: tuple[str, ...]
    files: dict[str, bytes]  # the tests, and all that they need


def find_tests(path: Path, suite: Suite) -> Found:
    """Return the tests in a file or folder, and those files beside them that they name."""
    home, solutions = suite.path.resolve().parent, suite.solutions
    folder = path if path.is_dir() else path.parent
    roots = [each for each in (*solutions, home) if folder.is_relative_to(each)]
    root = max(roots, key=lambda each: len(each.parts), default=folder.parent)
    nearby = list(_files_in(folder, recurse=folder != home))
    tests = _test_files(nearby) if path.is_dir() else [path]
    texts = {
        name: text
        for test in tests
        for name, text in as_doctest_files(test.relative_to(root).as_posix(), _read(test)).items()
    }
    if folder == home:  # The solution and the class may lie here too, so only data is taken.
        nearby = [at for at in nearby if at.suffix not in SOURCES or is_test_path(at.name)]
    named = {
        word.removeprefix("./").partition("/")[0]
        for text in texts.values()
        for word in _quoted(text)
    }
    for top in (each for each in root.iterdir() if each.name in named):
        data = list(_files_in(top)) if top.is_dir() else [top]
        nearby += [] if any(at.suffix in (*SOURCES, ".zip") for at in data) else data
    for sources in (
        at for at in (folder, *folder.parents) if at.name == "java" and root in at.parents
    ):
        nearby += _files_in(sources.with_name("resources"))  # as Maven and Gradle keep them
    above = [at for at in (folder, *folder.parents) if at.is_relative_to(root)]
    nearby += [at / name for at in above for name in _SETTINGS if (at / name).is_file()]

    def is_free(file: Path) -> bool:
        inner = [file.relative_to(each) for each in solutions if file.is_relative_to(each)]
        is_solution = not all(is_test_path(each.as_posix()) for each in inner)
        return not (is_solution or file in suite.private or file in tests)

    others = {at.relative_to(root).as_posix(): at for at in filter(is_free, nearby)}
    files = _Files(texts, others)
    return Found(root, tuple(texts), {name: files[name] for name in needed_by(texts, files)})


class _Files(Mapping[str, bytes]):
    """This reads a file only when it is asked for, since most files near the tests are not."""

    def __init__(self, texts: dict[str, bytes], paths: dict[str, Path]) -> None:
        self._texts, self._paths = texts, paths

    def __getitem__(self, name: str) -> bytes:
        return self._texts[name] if name in self._texts else _read(self._paths[name])

    def __iter__(self) -> Iterator[str]:
        return iter({**self._texts, **self._paths})

    def __len__(self) -> int:
        return len({*self._texts, *self._paths})


def needed_by(test_files: Iterable[str], files: Mapping[str, bytes]) -> list[str]:
    """Return the test files, and the files that they name, directly or through others."""
    needed = list(test_files)
    tests = set(needed)
    for name in needed:
        content = files[name] if name in tests or name.endswith(SOURCES) else b""
        words = set(re.findall(r"\w+", decode(content)))
        patterns = _patterns_in(content)
        folders = PurePosixPath(name).parents
        for other in sorted(files.keys() - set(needed)):
            path = PurePosixPath(other)
            if path.name in _SETTINGS:
                is_needed = (
                    name.endswith(".py") and path.parent in folders and other != "__init__.py"
                )
            elif path.suffix in SOURCES:
                is_needed = path.stem in words or path.name in patterns
            else:  # Data is named by its own name, or by that of a folder below the test's.
                names = [at.name for at in (path, *path.parents) if at not in folders]
                is_needed = any(fnmatchcase(one, each) for one in names for each in patterns)
            needed += [other] * is_needed
    return needed


def names_data(files: Mapping[str, bytes], name: str) -> bool:
    """Return True if some code names this data file by more than its folder or its extension."""
    path = PurePosixPath(name)
    codes = (content for other, content in files.items() if other.endswith(SOURCES))
    patterns = (each for code in codes for each in _patterns_in(code) if each[:2] != "*.")
    is_named = (fnmatchcase(path.name, each) or each == path.stem for each in patterns)
    return path.suffix not in SOURCES and path.name not in _SETTINGS and any(is_named)


def _patterns_in(code: bytes) -> set[str]:
    """Return the names of files that the code's strings could stand for."""
    names = (_GAP.sub("*", posixpath.basename(word.rstrip("/"))) for word in _quoted(code))
    return {name for name in names if re.search(r"[^\W\d]", name)}


def read_folder(folder: Path) -> dict[str, bytes]:
    """Return every file of a folder that an export has written."""
    return {at.relative_to(folder).as_posix(): at.read_bytes() for at in _files_in(folder)}


def is_test_file(name: str, read: Callable[[], bytes]) -> bool:
    """Return True if the frameworks would look for tests in this file of a folder."""
    if name.endswith(".java"):
        return bool(_JAVA_TESTS.search(decode(as_unix_text(read()))))
    if name.endswith(_DOCTESTS):
        return not name.lower().startswith("readme") and has_examples(read())
    return bool(_PYTHON_TESTS.fullmatch(name))


def _test_files(files: list[Path]) -> list[Path]:
    modules = (file for file in files if file.suffix == ".py" and has_examples(_read(file)))
    return [file for file in files if is_test_file(file.name, file.read_bytes)] or list(modules)


def _files_in(folder: Path, recurse: bool = True) -> Iterator[Path]:
    for path in sorted(folder.glob("**/*" if recurse else "*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(
            each.startswith((".", "__pycache__", "__MACOSX")) for each in parts
        ):
            yield path


def _read(path: Path) -> bytes:
    content = path.read_bytes()
    is_code = path.suffix in SOURCES or (path.suffix in _DOCTESTS and has_examples(content))
    if not is_code:
        return content
    text = as_unix_text(content).replace(b"\r", b"\n")  # Compilers end a line there too.
    # A Python file may declare an encoding of its own.
    return text if path.suffix == ".py" else encode(replace_stray_bytes(decode(text)))


def _quoted(content: bytes) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(decode(content))]
