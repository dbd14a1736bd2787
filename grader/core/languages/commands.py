"""This module fills in a language's `build` and `run` commands, and finds the paths in them."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.core.languages import built_in
from grader.core.languages.model import Language

PLACEHOLDERS = (
    *("main", "sources", "headers", "program", "class", "classpath", "flags"),
    *("memory_mb", "heap_mb", "stack_kb", "free_stack_kb"),
)
# "${name}" is a shell variable, not a placeholder.
PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")


def expand(command: Sequence[str], values: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Fill in a command's placeholders, repeating a word for each value of its placeholder.

    A value is never split into words or searched for more placeholders. A placeholder that is not
    in `values` stays as it is.
    """
    words: list[str] = []
    for word in command:
        first, *parts = PLACEHOLDER.split(word)
        spellings = [first]
        for name, following in zip(parts[::2], parts[1::2], strict=True):
            fillings = values.get(name, [f"{{{name}}}"])
            spellings = [start + filling + following for start in spellings for filling in fillings]
        words += spellings
    return tuple(words)


_NAME_OR_PATH = re.compile(r"""[^\s"'=:,;|&<>()*]+""")
_OPTION_BEFORE_PATH = re.compile(r"^-[A-Za-z-]+(?=/)")


def paths_named_in(language: Language) -> frozenset[Path]:
    """Return the paths that the suite names for a language, under any of its keys."""
    words = filter(os.path.isabs, words_named_by_suite(language))
    return frozenset((*language.reads, *language.classpath, *map(Path, words)))


def words_named_by_suite(language: Language) -> Iterator[str]:
    """Yield each word of the suite's own commands and flags that may be a tool or a path."""
    words = {*language.build, *language.run, *language.flags}
    if standard := built_in().get(language.name):
        words -= {*standard.build, *standard.run, *standard.flags}
    for word in words:
        for piece in (word, *_NAME_OR_PATH.findall(word)):
            yield _OPTION_BEFORE_PATH.sub("", piece)
