"""This module matches an exception with `raises`, and tells a deliberate one from a bug."""

import re
from pathlib import PurePath

from grader.core.encoding import decode
from grader.kinds.base import Target
from grader.kinds.call.dialects import PYTHON, Dialect

# These mean that the reference is unfinished or has found a fault in itself.
_NEVER_SUPPLIED = ("NotImplementedError", "AssertionError", "SystemExit")
# A reference or a case in one language may name an exception for submissions in another.
_EQUIVALENTS = [
    dict(zip(("python", "java", "cpp", "javascript"), row.split(), strict=True))
    for row in (
        "ValueError IllegalArgumentException invalid_argument RangeError",
        "IndexError IndexOutOfBoundsException out_of_range RangeError",
        "KeyError NoSuchElementException out_of_range RangeError",
        "ZeroDivisionError ArithmeticException domain_error RangeError",
        "TypeError IllegalArgumentException invalid_argument TypeError",
        "Exception Exception exception Error",
        "RuntimeError RuntimeException runtime_error Error",
    )
]


def class_name(name: str) -> str:
    """Return the name of a class without its module, package, namespace or outer class."""
    return re.split(r"[.:$]", name.partition("<")[0])[-1]


def exceptions_for(expected: str, dialect: Dialect) -> list[str]:
    """Return the classes that satisfy `raises` in a language, the most usual one first."""
    name = class_name(expected)
    if dialect is PYTHON and name in ("IOError", "EnvironmentError"):
        return [name, "OSError"]
    # Java has an Error of its own, which is not JavaScript's.
    if name == "Error" or any(row.get(dialect.name) == name for row in _EQUIVALENTS):
        return [name]
    rows = (row for row in _EQUIVALENTS if name in row.values() and dialect.name in row)
    return [*(row[dialect.name] for row in rows), name]


def is_deliberate(name: str, stderr: str, reference: Target) -> bool:
    """Return True if the reference names the class, and the trace leads to a raise or a throw.

    C++ has no trace, and a notebook's names no file. There, some throw must name the class.
    """
    texts = {path.name: decode(content) for path, content in reference.parts().items()}
    code = "\n".join(texts.values())
    if name in _NEVER_SUPPLIED or not name.isidentifier() or not re.search(rf"\b{name}\b", code):
        return False
    frames = re.finditer(reference.language.symptoms.frame, stderr, re.MULTILINE)
    lines = [
        "".join(texts[file].split("\n")[int(frame["line"]) - 1 :][:1])
        for frame in frames
        if (file := PurePath(frame["file"]).name) in texts
    ]
    if not lines:
        return bool(re.search(rf"\b(?:throw|raise)\s+[\w:]*\b{name}\b", code))
    return any(re.search(r"\b(?:raise|throw)\b", line) for line in lines)
