"""This module puts classes and resources where JUnit tests look for them, as an IDE would."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from grader.core.encoding import decode, encode
from grader.kinds.unit_tests.outline import java_code, replace_spans

_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")


def package_of(text: str) -> str:
    """Return the package that Java source declares, or "" if it declares none."""
    found = _PACKAGE.search(java_code(text))
    return found[1] if found else ""


def resources_in(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """Yield each data file with its path on the class path, if it has one."""
    packages = {
        PurePosixPath(name).parent: package_of(decode(text)).split(".")
        for name, text in files.items()
        if name.endswith(".java")
    }
    for name, content in files.items():
        path = PurePosixPath(name)
        for folder in () if name.endswith(".java") else path.parents:
            if folder.name == "resources" or folder in packages:
                inner = path.relative_to(folder)
                yield str(PurePosixPath(*packages.get(folder, ()), inner)), content


def in_tests_package(
    own: Mapping[Path, bytes], tests: Mapping[str, bytes]
) -> Iterator[tuple[str, bytes]]:
    """Yield the student's files with a new package line, if they are not where the tests look."""
    texts = {path: decode(content) for path, content in own.items()}
    packages = {path: package_of(text) for path, text in texts.items()}
    codes = [java_code(decode(text)) for name, text in tests.items() if name.endswith(".java")]
    sought: dict[str, set[str]] = {}  # for each of the student's packages
    for path, package in packages.items():
        stem = re.escape(path.stem)
        for code in (code for code in codes if re.search(rf"\b{stem}\b", code)):
            imported = re.findall(rf"\bimport\s+(?:static\s+)?([\w.]+)\.{stem}\b", code)
            is_found = package and re.search(rf"\b{re.escape(package)}\.(\*|{stem}\b)", code)
            wanted = [package] if is_found else imported or [package_of(code)]
            sought.setdefault(package, set()).update(wanted)
    for path, package in packages.items():
        if len(wanted := list(sought.get(package, ()))) != 1 or wanted[0] in packages.values():
            continue
        if not wanted[0].startswith(("java.", "org.junit")):
            old = _PACKAGE.search(java_code(texts[path]))
            line = f"package {wanted[0]};" if wanted[0] else ""
            start, end = old.span() if old else (0, 0)
            yield path.as_posix(), encode(replace_spans(texts[path], [(start, end, line)]))
