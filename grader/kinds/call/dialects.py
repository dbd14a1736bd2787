"""This module holds what a call needs to know of each language: its words and its syntax."""

from typing import NamedTuple

from grader.core.languages.model import Language
from grader.kinds.base import Target


class Dialect(NamedTuple):
    """A dialect is one of the languages in which a call can be made."""

    name: str
    title: str
    none: str
    how_to_define: str
    foreign: str  # matches syntax that this language does not have, in code with blanked strings
    guard: str = "Move the code that runs before the call into main."
    verb: str = "throw"  # "" if it has no exceptions
    is_compiled: bool = True


_PYTHONS = (
    r"\b(?:True|False|None|elif|def)\b|\blambda\b[^:]*:|:=|\bfor\s+\w[\w, ]*\sin\b|\s(?:is|if)\s+\w"
    r"|\s(?:and|or)\s|\bnot\s|\bf[\"']|^\s*from\s|\bimport\s[^;\n]*$|\[[^\]?{]*:[^\]]*\]"
)
_SCRIPTS = r"=>|===|\b(?:let|await)\s|\bundefined\b|`|'[^'\n]{2,}'|\{\s*[\w\"' ]+:(?!:)"
_LIST = r"(?:^|[(,=])\s*\[(?![^\]]*\]\s*[({=])"  # A lambda of C++ starts like one.
_JAVAS = r"\w\[\] +\w|\b(?:List|Map|Set|Arrays|Integer|System)\.[a-z]|\bString +\w+ *="
_CS = r"\b(?:NULL|nullptr)\b|\bstd::|[(,]\s*&"

PYTHON = Dialect(
    "python",
    "Python",
    "None",
    "Define it at the top level of your file, with no indentation.",
    rf"{_CS}|{_JAVAS}|\bundefined\b|\b(?:Math|JSON|Object|Array)\.[a-z]",
    guard='Move the code that is not part of a function under: if __name__ == "__main__":',
    verb="raise",
    is_compiled=False,
)
JAVASCRIPT = Dialect(
    "javascript",
    "JavaScript",
    "null",
    "Define it at the top level of your file, outside any function.",
    rf"{_PYTHONS}|{_CS}|{_JAVAS}|::|->|\[\]\s*\{{"
    r"|\b(?!(?:let|const|var)\b)\w+>?[ *&]+\w+(?:\[\d*\])*\s*=[^=>]",
    guard="Move the code that is not part of a function under: if (require.main === module). "
    "In an ES module, write: if (process.argv[1] === import.meta.filename)",
    is_compiled=False,
)
JAVA = Dialect(
    "java",
    "Java",
    "null",
    "Define it in your class, with the name and the parameters that the task gives.",
    rf"{_PYTHONS}|{_SCRIPTS}|{_LIST}|{_CS}|\b(?:const|auto|struct|bool)\s|\(\s*\{{|\w \w+\[\d",
)
_IN_C = "Define it with the name and the parameters that the task gives."
_NOT_CPP = rf"{_PYTHONS}|{_SCRIPTS}|{_LIST}|{_JAVAS}|\bnull\b|\bvar\s|\bMath\."
CPP = Dialect("cpp", "C++", "nullptr", _IN_C, _NOT_CPP)
C = Dialect(
    "c", "C", "NULL", _IN_C, rf"{_NOT_CPP}|::|\bnew\s|\w<[\w, <>]+>|\.\w+\(|\(\s*\{{", verb=""
)
DIALECTS = {each.name: each for each in (PYTHON, JAVA, C, CPP, JAVASCRIPT)}


def dialects_of(language: Language) -> list[Dialect]:
    """Return the dialects that a program in this language may have. A Makefile builds two."""
    names = language.builds or (language.name,)
    return [DIALECTS[name] for name in names if language.caller]


def dialect_of(target: Target) -> Dialect | None:
    """Return the dialect of a program, or None if calls cannot be made in its language."""
    found = dialects_of(target.language)
    if len(found) < 2:
        return next(iter(found), None)
    suffixes = target.once(Dialect, lambda: {path.suffix for path in target.parts()})
    return C if suffixes <= {".c", ".h"} else CPP
