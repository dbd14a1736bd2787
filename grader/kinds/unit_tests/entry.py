"""This module reads the keys of an entry that names tests, and the files that they lead to."""

import dataclasses
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import Case, Needs, Suite, SuiteProgram
from grader.core.text import is_test_path, listing, quote
from grader.core.yaml_reader.programs import read_program
from grader.core.yaml_writer import Keys
from grader.kinds.base import CaseKind, CopyProgram, KindKeys, ParseContext, kind_of
from grader.kinds.unit_tests.finding import find_tests, read_folder
from grader.kinds.unit_tests.junit_driver import version_of, with_junit
from grader.kinds.unit_tests.model import FileSet, file_of
from grader.kinds.unit_tests.python import imports_of

_FILE_TYPES = (".py", ".java", ".txt", ".rst", ".md", ".doctest")


class _Keys(Struct):
    tests: Annotated[
        str | None, Meta(description="A file or folder of pytest, unittest, doctest or JUnit tests")
    ] = None
    select: Annotated[
        list[str] | None, Meta(description="The names of the tests to take, as in test_big*")
    ] = None
    test: Annotated[str | None, Meta(description="One test's id, as `grader export` writes it")] = (
        None
    )


@dataclass(frozen=True)
class TestEntry(CaseKind):
    """An entry names a file or folder of tests. Once they are listed, it stands for one of them."""

    source: SuiteProgram
    select: tuple[str, ...] = ()
    title: str = ""  # It goes in front of each test's name.
    id: str = ""
    # `configure` fills in the rest.
    root: Path = Path()  # the folder that the working folder stands for
    test_files: tuple[str, ...] = ()
    files: FileSet = FileSet("", ())

    keys = KindKeys(_Keys, synonyms=dict.fromkeys(("pytest", "unittest", "junit"), "tests"))

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the keys `tests`, `select` and `test`."""
        spec, node = context.spec, context.node
        if spec.tests is None:
            for key in (key for key in ("select", "test") if getattr(spec, key) is not None):
                raise node.at(key).error(
                    f"{key} needs tests.", "Write tests: and a file or folder."
                )
            return None
        source = read_program("test", spec.tests, node.at("tests"))
        if spec.test and not (source.path / file_of(spec.test)).is_file():
            fix = "To take some tests of a file, use select."
            raise node.at("test").error(f"{quote(spec.test)} is not an exported test's id.", fix)
        if not source.path.is_dir() and source.path.suffix not in _FILE_TYPES:
            fix = f"Name a folder, or a file that ends in {listing(_FILE_TYPES, 'or')}."
            raise node.at("tests").error(f"{quote(spec.tests)} is not a file of tests.", fix)
        return cls(source, tuple(spec.select or ()), spec.name.strip(), spec.test or "")

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return the test's id, and a folder with just the files that are present while it runs."""
        folder = replace(self.source, path=Path(self.files.name), files=self.files.files)
        return {"tests": copy_program(folder), "test": self.id}

    @classmethod
    def configure(cls, suite: Suite) -> Suite:
        """Read the tests' files, and allow only languages in which some case can be passed."""
        exported = cache(lambda path: FileSet(path.name, tuple(read_folder(path).items())))

        def with_files(case: Case) -> Case:
            if not isinstance(entry := case.kind, cls):
                return case
            if entry.id:
                files = exported(entry.source.path)
                filled = dataclasses.replace(entry, files=files, test_files=(file_of(entry.id),))
            else:
                root, test_files, found = find_tests(entry.source.path, suite)
                files = FileSet("", tuple(found.items()))
                filled = dataclasses.replace(entry, root=root, test_files=test_files, files=files)
            _check_languages(filled, suite)
            return replace(case, kind=filled)

        cases = tuple(map(with_files, suite.cases))
        entries = [case.kind for case in cases if isinstance(case.kind, cls)]
        frameworks = {
            framework_of(name, each.files) for each in entries for name in each.test_files
        }
        languages = []
        for language in suite.languages:
            for version in (4, 5) if language.name == "java" else ():
                language = (
                    with_junit(language, version, suite.supplied_files())
                    if f"junit{version}" in frameworks
                    else language
                )
            if any(kind_of(case).supports(language) for case in cases):
                languages.append(language)
        private = suite.private | {each.source.path for each in entries}
        return replace(suite, cases=cases, languages=tuple(languages), private=private)

    @property
    def is_listed(self) -> bool:
        """Return True if this stands for one test."""
        return bool(self.id)

    @property
    def needs(self) -> Needs:
        """Say which files are the instructor's. The program is imported, and not started."""
        names = (name for name, _ in self.files.files if is_test_path(name))
        paths = (self.root / name for name in {*self.test_files, *names}) if self.root.parts else ()
        pip = ("pytest",) if self.supports(built_in()["python"]) else ()
        return Needs(entry_point=False, paths=tuple(paths), modules=imports_of(self.files), pip=pip)

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return the test's id."""
        return (self.id,)

    def supports(self, language: Language) -> bool:
        """Return True for the language that the tests are written in."""
        names = (file_of(self.id),) if self.id else self.test_files
        return language.name in map(language_of, names)


def _check_languages(entry: TestEntry, suite: Suite) -> None:
    if not entry.test_files:
        fix = "Name files such as test_stack.py, StackTest.java, or a text file with >>> examples."
        raise UserError("this folder has no test files.", fix, entry.source.location)
    for name in set(map(language_of, entry.test_files)) - {each.name for each in suite.languages}:
        cause = f"these tests are for {built_in()[name].title}, which the suite does not allow."
        raise UserError(cause, f"Add {name} to languages.", entry.source.location)


def entry_of(case: Case) -> TestEntry:
    """Return the kind of a case that is known to be a test."""
    assert isinstance(case.kind, TestEntry)
    return case.kind


def language_of(test_file: str) -> str:
    """Return the name of the language that a file's tests are for."""
    return "java" if test_file.endswith(".java") else "python"


@lru_cache(maxsize=256)
def framework_of(test_file: str, files: FileSet) -> str:
    """Return the framework that runs a file. Only tests of one framework can share a process."""
    return f"junit{version_of(test_file, files)}" if language_of(test_file) == "java" else "pytest"
