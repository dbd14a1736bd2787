"""This module precompiles the standard headers that many C++ programs start with.

A program gets only the headers that its own first lines include, in the same order. So a forgotten
header is never supplied, and the executable is the same, byte for byte.
"""

import re
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.submissions.program import Program

HEADER = "headers.h"
# Whitespace and simple comments. A backslash or a trigraph could continue a comment, and a lone CR
# ends a line, so those do not match.
_BLANK = rb"(?:[ \t\n]|//(?:(?!\?\?)[^\\\r\n])*\n|/\*(?:(?!\*/|\?\?)[^\\])*\*/)*+"
_INCLUDE = re.compile(
    _BLANK + rb"#[ \t]*include[ \t]*<(\w+(?:\.h)?|bits/stdc\+\+\.h)>[ \t]*(?=\n|//)"
)
# Any other flag might name a file of the student's, or put text before the headers.
_SAFE_FLAG = re.compile(
    r"-(std=.+|O.?|W[\w=+-]+|[DU]\w+(=\w*)?|l\w+|g|w|pedantic\S*|pthread|static)"
)
_MIN_USES = 5
_MAX_HEADERS = 4  # Each takes 20 to 100 MB.
_MAX_READ = 1 << 14

_Key = tuple[tuple[str, ...], tuple[bytes, ...]]  # the flags, and the names of the headers


class SharedHeaders:
    """`SharedHeaders` precompiles a list of headers once enough programs start with it."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._lock = threading.Lock()
        self._made: dict[_Key, Path | None] = {}  # None: it is being made, or cannot be
        self._missed = Counter[_Key]()
        self._seen = 0
        self.expected = 0  # the number of programs to be built, if it is known

    def header_for(
        self, program: Program, sources: tuple[Path, ...], compile_in: Callable[[Path], bool]
    ) -> Path | None:
        """Return a precompiled header for the program, if one is ready or is worth making now.

        This never waits for a header that another thread is making.
        """
        if not _can_precompile(program.language):
            return None
        names = _common_prefix([opening_headers(program.folder / path) for path in sources])
        keys = [(program.language.flags, names[:length]) for length in range(len(names), 0, -1)]
        with self._lock:
            self._seen += 1
            if known := [self._made[key] for key in keys if key in self._made]:
                return next(filter(None, known), None)
            self._missed.update(keys)
            key = next(filter(self._is_worth_making, keys), None)
            if key is None:
                return None
            self._made[key] = None
            self._missed.subtract(dict.fromkeys(keys, self._missed[key]))
        header = Path(tempfile.mkdtemp(dir=self._scratch), HEADER)
        header.write_bytes(b"".join(b"#include <%s>\n" % name for name in key[1]))
        if compile_in(header.parent):
            self._made[key] = header
        return self._made[key]

    def _is_worth_making(self, key: _Key) -> bool:
        missed, to_come = self._missed[key], max(self.expected - self._seen, 0)
        likely_uses = missed * (to_come / self._seen if self.expected else 1)
        return missed > 1 and likely_uses >= _MIN_USES and len(self._made) < _MAX_HEADERS


def opening_headers(source: Path) -> tuple[bytes, ...]:
    """Return the standard headers that a file includes before any other code."""
    with source.open("rb") as file:
        text = file.read(_MAX_READ)
    names, position = [], 0
    while found := _INCLUDE.match(text, position):
        names.append(found[1])
        position = found.end()
    return tuple(names)


def _common_prefix(openings: list[tuple[bytes, ...]]) -> tuple[bytes, ...]:
    columns = zip(*openings, strict=False)
    return tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, columns))


def _can_precompile(language: Language) -> bool:
    if not language.build_header or language.build != built_in()[language.name].build:
        return False
    return not language.last_flags and all(map(_SAFE_FLAG.fullmatch, language.flags))
