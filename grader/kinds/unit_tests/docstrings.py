"""This module takes the doctests out of a Python file, whose code may well be the solution."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from grader.core.encoding import as_unix_text, decode, encode
from grader.kinds.unit_tests.outline import parse_python

_Documented = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
_TEST = re.compile(r"^(?:async +)?def test|^class Test|^class .*TestCase|^ +def test", re.MULTILINE)


def has_examples(content: bytes) -> bool:
    """Return True if a text has a doctest's prompt at the start of a line."""
    return bool(re.search(rb"""(?m)^[ \t]*(?:r?["']{3})?>>> """, as_unix_text(content)))


def as_doctest_files(name: str, content: bytes) -> dict[str, bytes]:
    """Return a text file for each docstring with examples. Any other test file stays as it is."""
    path, text = PurePosixPath(name), decode(content)
    is_documented = path.suffix == ".py" and has_examples(content) and not _TEST.search(text)
    if not (tree := parse_python(text) if is_documented else None):
        return {name: content}
    # Only a file that is named as a test can have helpers. In any other, they are the answers.
    kinds = (ast.Import, ast.ImportFrom, ast.Assign, ast.FunctionDef, ast.ClassDef)
    helpers = [
        node for node in tree.body if isinstance(node, kinds if "test" in path.stem else kinds[:2])
    ]
    return {
        f"{path.with_suffix('.doctests')}/{title or path.stem}.txt": encode(
            f"{_prelude(examples, helpers)}{examples}\n"
        )
        for title, examples in _docstrings(tree, "")
    }


def _docstrings(node: ast.Module | _Documented, title: str) -> Iterator[tuple[str, str]]:
    if has_examples(encode(text := ast.get_docstring(node) or "")):
        yield title, text
    for child in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        # A student need not have the solution's private helpers.
        if isinstance(child, _Documented) and not re.match(r"_(?!_\w+__$)", child.name):
            yield from _docstrings(child, f"{title}.{child.name}".lstrip("."))


def _prelude(examples: str, helpers: Sequence[ast.stmt]) -> str:
    """Return examples that run those of the file's imports and helpers that the examples use."""
    code = " ".join(re.findall(r"(?m)^\s*(?:>>>|\.\.\.) (.*)", examples))
    used: list[str] = []
    for node in reversed(helpers):
        targets = [*getattr(node, "names", ()), *getattr(node, "targets", ())]
        names = [ast.unparse(each).split()[-1].partition(".")[0] for each in targets]
        if {*re.findall(r"\w+", code), "*"}.intersection(names or [getattr(node, "name", "")]):
            used.insert(0, source := ast.unparse(node))
            code += f" {source}"
    return "".join(">>> " + source.replace("\n", "\n... ") + "\n\n" for source in used)
