"""Filling in the placeholders of a language's `build` and `run` commands."""

import re
from collections.abc import Mapping, Sequence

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
