"""Choosing the file that starts the program. docs/languages.md lists the rules."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.text import listing
from grader.submissions.sources import SourceFile

_LEFTOVER_WORDS = frozenset({"test", "tests", "tester", "conftest", "old", "backup", "bak"})
_DRIVER_WORDS = frozenset({"main", "driver", "test", "tests", "tester", "harness", "runner"})
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def is_leftover(file: SourceFile) -> bool:
    """Whether its path says that it is a test or an earlier version."""
    return not _LEFTOVER_WORDS.isdisjoint(_words(str(file.path.with_suffix(""))))


def contenders(files: Sequence[SourceFile]) -> list[SourceFile]:
    """The files that could start the program, after every rule that leaves at least one."""
    left = list(files)

    def prefer(rule: Callable[[SourceFile], object]) -> None:
        left[:] = [file for file in left if rule(file)] or left

    prefer(lambda file: file.code.strip())
    prefer(lambda file: not file.language.auxiliary)
    prefer(lambda file: file.entry)
    prefer(lambda file: not is_leftover(file))
    prefer(lambda file: not file.is_boilerplate)
    users = [file for file in files if not is_leftover(file)] or files
    imported = {(file.language.name, name) for file in users for name in file.imports}
    prefer(lambda file: (file.language.name, file.path.stem) not in imported)
    # main.c beats bridge.c, but beside main2.c or "main (1).c" it may be the stale one.
    # Nor does a/main.c beat b/bridge.c: those may be two versions, or two students.
    one_folder = len({file.path.parent for file in left}) == 1
    prefer(lambda file: is_called_main(file) and (one_folder or _is_central(file)))
    return _without_copies(left, files)


def _without_copies(left: list[SourceFile], files: Sequence[SourceFile]) -> list[SourceFile]:
    """Equal files count as one, if all that lies beside them is equal too."""
    texts: defaultdict[Path, set[str]] = defaultdict(set)
    for file in files:
        texts[file.path.parent].add(file.text)
    beside = {folder: frozenset(found) for folder, found in texts.items()}
    distinct: dict[object, SourceFile] = {}
    for file in sorted(left, key=lambda file: (len(file.path.parts), len(file.path.name))):
        distinct.setdefault((file.language.name, file.text, beside[file.path.parent]), file)
    return sorted(distinct.values(), key=lambda file: file.path)


def is_called_main(file: SourceFile) -> bool:
    return _words(file.path.stem)[:1] == ["main"]


def _is_central(file: SourceFile) -> bool:
    return file.path.parts[:-1][:1] in ((), ("src",))


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def ambiguous(files: Sequence[SourceFile]) -> Unrunnable:
    return Unrunnable(
        f"It is not clear which file is the program: {listing(str(f.path) for f in files)} "
        "could each start one. Hand in only the one that you mean, with the files that it needs."
    )


def is_driver(file: SourceFile) -> bool:
    """Whether a support file is meant to start the program. A library may have a main too."""
    return bool(file.entry) and not _DRIVER_WORDS.isdisjoint(_words(file.path.stem))


def choose_entry(own: Sequence[SourceFile], support: Sequence[SourceFile]) -> SourceFile:
    """Choose among files of one language. A driver in `support` comes before the student's."""
    has_own = any(file.entry for file in own)
    drivers = [file for file in support if is_driver(file) or (file.entry and not has_own)]
    found = contenders(drivers or own or support)
    if len(found) > 1 and any(file.entry for file in found):
        raise ambiguous(found)
    return found[0]  # With no entry point at all, the compiler has the clearest complaint.


def definitions(
    names: Iterable[str], own: Sequence[SourceFile], support: Sequence[SourceFile]
) -> dict[str, SourceFile]:
    """The file that defines each name, if any does."""
    found = {}
    for name in sorted(names):
        for files in (own, support):
            if left := [file for file in files if name in file.defines]:
                left = contenders([file for file in left if not is_leftover(file)] or left)
                if len(left) > 1:
                    raise Unrunnable(
                        f"It is not clear which {name} to call: "
                        f"{listing(str(file.path) for file in left)} each define one. "
                        "Hand in only the file that you mean, with the files that it needs."
                    )
                found[name] = left[0]
                break
    return found
