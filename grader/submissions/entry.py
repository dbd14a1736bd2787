"""This module chooses the file that starts the program, by the rules in the manual."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path

from grader.core.errors import Unrunnable
from grader.core.text import listing
from grader.submissions.junk import is_environment
from grader.submissions.sources import SourceFile

_LEFTOVER_WORDS = frozenset({"test", "tests", "tester", "conftest", "old", "backup", "bak"})
_TRIAL = re.compile(r"tempCodeRunnerFile|[Ss]cratch[\d_]*")  # as VS Code and PyCharm name them
# These words may also describe the task, as in temp.py for a temperature, so they only break a tie.
_SIDE_WORDS = frozenset(
    {
        *("temp", "tmp", "copy", "draft", "scratch", "untitled", "try"),
        *("practice", "playground", "demo", "example", "sample"),
    }
)
_NOTEBOOK_TRIALS = re.compile("untitled|scratch|playground", re.IGNORECASE)
_DRIVER_WORDS = frozenset({"main", "driver", "test", "tests", "tester", "harness", "runner"})
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def is_leftover(file: SourceFile) -> bool:
    """Return True if the file's path says that it is a test, a trial or an earlier version."""
    words = _words(str(file.path.with_suffix("")))
    return bool(_TRIAL.fullmatch(file.path.stem)) or not _LEFTOVER_WORDS.isdisjoint(words)


def entry_candidates(files: Sequence[SourceFile], title: str = "") -> list[SourceFile]:
    """Return the files that could start the program of the assignment called `title`.

    Each rule narrows the choice, unless it would leave no file.
    """
    candidates = list(files)

    def prefer(rule: Callable[[SourceFile], object]) -> None:
        candidates[:] = [file for file in candidates if rule(file)] or candidates

    prefer(_is_named_by_run_command)
    prefer(lambda file: file.code.strip())
    prefer(lambda file: not file.language.auxiliary)
    prefer(lambda file: file.entry)
    prefer(lambda file: not is_leftover(file))
    prefer(lambda file: not file.is_boilerplate)
    prefer(lambda file: not file.is_starter)
    prefer(lambda file: not any(is_environment(file.root / at) for at in file.path.parents[:-1]))
    importers = [file for file in files if not is_leftover(file)] or files
    importers = [file for file in importers if not _NOTEBOOK_TRIALS.match(file.notebook)]
    imported = {file.import_key(name) for file in importers for name in file.imports}
    prefer(lambda file: file.import_key(file.path.stem) not in imported)
    # main.c beats bridge.c, but beside main2.c or "main (1).c" it may be the stale one.
    # Nor does a/main.c beat b/bridge.c: those may be two versions, or two students.
    one_folder = len({file.path.parent for file in candidates}) == 1
    prefer(lambda file: is_called_main(file) and (one_folder or _is_central(file)))
    if one_folder and not any(map(is_called_main, candidates)):
        name = _words(title)
        prefer(lambda file: name and _words(file.path.stem)[: len(name)] == name)
        if len({tuple(_words(file.path.stem)[:1]) for file in candidates}) > 1:
            prefer(lambda file: _SIDE_WORDS.isdisjoint(_words(file.path.stem)))
    prefer(lambda file: not file.notebook)
    return _without_copies(candidates, files)


def _is_named_by_run_command(file: SourceFile) -> bool:
    words = {word.removeprefix("./") for word in " ".join(file.language.run).split()}
    return "{main}" not in words and file.path.as_posix() in words


def _without_copies(candidates: list[SourceFile], files: Sequence[SourceFile]) -> list[SourceFile]:
    """Keep one of each set of equal files, if the other files in their folders are equal too."""
    texts: defaultdict[Path, set[str]] = defaultdict(set)
    for file in files:
        texts[file.path.parent].add(file.text)
    folder_texts = {folder: frozenset(found) for folder, found in texts.items()}
    distinct: dict[object, SourceFile] = {}
    for file in sorted(candidates, key=lambda file: (len(file.path.parts), len(file.path.name))):
        distinct.setdefault((file.language.name, file.text, folder_texts[file.path.parent]), file)
    return sorted(distinct.values(), key=lambda file: file.path)


def is_called_main(file: SourceFile) -> bool:
    """Return True if the first word of the file's name is "main"."""
    return _words(file.path.stem)[:1] == ["main"]


def _is_central(file: SourceFile) -> bool:
    return len(file.path.parts) == 1 or file.path.parts[0] == "src"


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def ambiguous_entry_error(files: Sequence[SourceFile]) -> Unrunnable:
    """Return the error for a submission in which several files could start the program."""
    names = listing((file.name for file in files), "or")
    return Unrunnable(
        f"It is not clear which file is the program: it could be {names}. "
        "Keep only the one that you mean, and the files that it needs."
    )


def is_driver(file: SourceFile) -> bool:
    """Return True if a support file is meant to start the program.

    Having a main function is not enough, since a library may have one too.
    """
    return bool(file.entry) and not _DRIVER_WORDS.isdisjoint(_words(file.path.stem))


def choose_entry(
    own: Sequence[SourceFile], support: Sequence[SourceFile], title: str, is_needed: bool = True
) -> SourceFile:
    """Choose the entry file among files of one language. A driver in `support` comes first.

    If no case needs the entry point, any of several candidates will do.
    """
    has_own = any(file.entry for file in own)
    drivers = [file for file in support if is_driver(file) or (file.entry and not has_own)]
    found = entry_candidates(drivers or own or support, title)
    if is_needed and len(found) > 1 and any(file.entry for file in found):
        raise ambiguous_entry_error(found)
    return found[0]  # With no entry point at all, the compiler has the clearest complaint.


def definitions(
    names: Iterable[str],
    own: Sequence[SourceFile],
    support: Sequence[SourceFile],
    named: Container[Path] = (),
) -> dict[str, SourceFile]:
    """Return the file that defines each name, looking in the student's own files first.

    Of those, the `named` files come first, and untouched starter files last.
    """
    found = {}
    edited = [file for file in own if not (file.is_starter or is_leftover(file))]
    in_program = [file for file in own if file.path in named and not file.is_starter]
    for name in sorted(names):
        for files in (in_program, edited, own, support):
            if candidates := [file for file in files if name in file.defines]:
                candidates = [file for file in candidates if not file.notebook] or candidates
                candidates = entry_candidates(
                    [file for file in candidates if not is_leftover(file)] or candidates
                )
                if len(candidates) > 1:
                    raise Unrunnable(
                        f"It is not clear which {name} to call: "
                        f"{listing(file.name for file in candidates)} each define one. "
                        "Hand in only the file that you mean, with the files that it needs."
                    )
                found[name] = candidates[0]
                break
    return found
