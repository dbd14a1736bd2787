"""Filling in the placeholders of a language's `build` and `run` commands."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.core.languages import built_in
from grader.core.languages.model import Language

PLACEHOLDERS = ("main", "sources", "headers", "program", "class", "flags", "memory_mb")
# "${name}" is the shell's.
PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")


def expand(command: Sequence[str], values: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Repeat each word once for every value of its placeholder: never split, never re-read.

    A placeholder that `values` lacks stays as it is.
    """
    words: list[str] = []
    for word in command:
        first, *rest = PLACEHOLDER.split(word)
        spellings = [first]
        for name, following in zip(rest[::2], rest[1::2], strict=True):
            fillings = values.get(name, [f"{{{name}}}"])
            spellings = [start + filling + following for start in spellings for filling in fillings]
        words += spellings
    return tuple(words)


_NAME_OR_PATH = re.compile(r"""[^\s"'=:,;|&<>()*]+""")
_OPTION_BEFORE_PATH = re.compile(r"^-[A-Za-z-]+(?=/)")


def paths_named_in(language: Language) -> frozenset[Path]:
    words = filter(os.path.isabs, words_named_by_suite(language))
    return frozenset((*language.reads, *map(Path, words)))


def words_named_by_suite(language: Language) -> Iterator[str]:
    """What may be a tool or a path in the suite's own commands and flags."""
    words = {*language.build, *language.run, *language.flags}
    if standard := built_in().get(language.name):
        words -= {*standard.build, *standard.run, *standard.flags}
    for word in words:
        for piece in (word, *_NAME_OR_PATH.findall(word)):
            yield _OPTION_BEFORE_PATH.sub("", piece)
