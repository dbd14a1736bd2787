"""This module finds JUnit's jars, and compiles the grader's driver for them."""

import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.build import Harness
from grader.core.errors import GraderFault, Unrunnable
from grader.core.languages.model import Language
from grader.kinds.base import Target
from grader.kinds.unit_tests.harness import driver_files
from grader.kinds.unit_tests.model import FOLDER, FileSet


class _Version(NamedTuple):
    marker: str  # a file that only its jars have
    jars: tuple[str, ...]  # as Debian and Ubuntu name them


VERSIONS = {
    4: _Version("org/junit/runner/Request.class", ("junit4", "hamcrest-core", "hamcrest-library")),
    5: _Version(
        "org/junit/jupiter/api/Test.class",
        (
            *("junit-jupiter-api", "junit-jupiter-engine", "junit-jupiter-params"),
            *("junit-platform-commons", "junit-platform-engine", "junit-platform-launcher"),
            *("opentest4j", "apiguardian-api", "univocity-parsers"),
        ),
    ),
}
SYSTEM_JARS = Path("/usr/share/java")
MAIN = f"{FOLDER}/GraderMain.java"
_QUICK_START = "-XDstringConcat=inline"  # Otherwise the JVM makes code for each + as it starts.


def version_of(name: str, files: FileSet) -> int:
    """Return the JUnit that a file is written for. One that only inherits follows the others."""
    own = dict(files.files).get(name, b"")
    text = own if b"junit." in own else b"".join(content for _, content in files.files)
    return 5 if b"org.junit.jupiter" in text else 4


def with_junit(language: Language, version: int, supplied: Iterable[Path]) -> Language:
    """Put JUnit on the class path: the suite's own, from there or `supplied`, or the machine's."""

    def is_junit(jar: Path) -> bool:
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
            return VERSIONS[version].marker in archive.namelist()
        return False

    if any(map(is_junit, language.classpath)):
        return language
    jars = [path for path in supplied if path.suffix == ".jar"]
    if not any(map(is_junit, jars)):
        jars = [SYSTEM_JARS / f"{name}.jar" for name in VERSIONS[version].jars]
    found = dict.fromkeys((*language.classpath, *(jar.resolve() for jar in jars if jar.exists())))
    return replace(language, classpath=tuple(found))


def compiled_driver(target: Target, version: int) -> dict[str, bytes]:
    """Return the driver's class files, which a class shares, and the source that starts them."""
    names = f"GraderJUnit{version}.java", "GraderReport.java"
    files = tuple((name, driver_files(".java")[name]) for name in names)
    try:
        folder = target.build_alone(Harness(files, names, flags=(_QUICK_START,))).folder
    except Unrunnable as error:
        said = error.log.partition("\n")[0].rpartition("error: ")[2] or error.reason
        raise GraderFault(
            f"The tests need JUnit {version} and Java 11 or later ({said}). Name JUnit's jars "
            f"under languages.java.classpath, or run: apt install junit{version}"
        ) from None
    classes = sorted(folder.rglob("*.class"))
    main = f"public static void main(String[] args) {{ GraderJUnit{version}.main(args); }}"
    return {
        MAIN: f"package grader.tests; public class GraderMain {{ {main} }}".encode(),
        **{path.relative_to(folder).as_posix(): path.read_bytes() for path in classes},
    }
