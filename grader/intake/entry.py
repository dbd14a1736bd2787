"""Choosing the file that starts the program. docs/languages.md lists the rules."""

import re
from collections.abc import Callable, Sequence

from grader.errors import Unrunnable
from grader.intake.sources import SourceFile
from grader.text import listing

_LEFTOVER_WORDS = frozenset({"test", "tests", "tester", "conftest", "old", "backup", "bak"})
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def is_leftover(file: SourceFile) -> bool:
    """Whether its path says that it is a test or an earlier version."""
    words = _WORDS.findall(str(file.path.with_suffix("")))
    return any(word.lower() in _LEFTOVER_WORDS for word in words)


def contenders(files: Sequence[SourceFile]) -> list[SourceFile]:
    """The files that could start the program, after every rule that leaves at least one."""
    left = list(files)

    def prefer(rule: Callable[[SourceFile], object]) -> None:
        left[:] = [file for file in left if rule(file)] or left

    prefer(lambda file: file.code.strip())
    prefer(lambda file: not file.language.auxiliary)
    prefer(lambda file: file.entry)
    prefer(lambda file: not is_leftover(file))
    users = [file for file in files if not is_leftover(file)] or files
    imported = {(file.language.name, name) for file in users for name in file.imports}
    prefer(lambda file: (file.language.name, file.path.stem) not in imported)
    # main.c beats bridge.c, but beside main2.c or "main (1).c" it may be the stale one.
    prefer(lambda file: file.path.stem.lower().lstrip("_").startswith("main"))
    distinct: dict[tuple[str, str], SourceFile] = {}
    for file in sorted(left, key=lambda file: (len(file.path.parts), len(file.path.name))):
        distinct.setdefault((file.language.name, file.text), file)
    return sorted(distinct.values(), key=lambda file: file.path)


def ambiguous(files: Sequence[SourceFile]) -> Unrunnable:
    return Unrunnable(
        f"It is not clear which file is the program: {listing(str(f.path) for f in files)} "
        "could each start one. Hand in only the one that you mean, with the files that it needs."
    )


def choose_entry(own: Sequence[SourceFile], support: Sequence[SourceFile]) -> SourceFile:
    """Choose among files of one language. A driver in `support` comes before the student's."""
    has_own = any(file.entry for file in own)
    drivers = [
        file
        for file in support
        if file.entry and (not has_own or re.search("main|driver", file.path.stem, re.IGNORECASE))
    ]
    found = contenders(drivers or own or support)
    if len(found) > 1 and any(file.entry for file in found):
        raise ambiguous(found)
    return found[0]  # With no entry point at all, the compiler has the clearest complaint.
