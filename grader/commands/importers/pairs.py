"""A folder of inputs and expected outputs, paired by their names."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from grader.commands.importers.draft import Draft
from grader.commands.importers.tree import Name, SourceTree, natural_order
from grader.core.errors import FileLocation, UserError
from grader.core.text import escape, listing
from grader.core.yaml_writer import Keys

_INPUTS = ("in", "input", "inputs", "stdin")
# The likeliest first: beside an .ans, an .out is what some program printed.
_OUTPUTS = (
    "ans",
    "answer",
    "answers",
    "expected",
    "exp",
    "sol",
    "out",
    "output",
    "outputs",
    "stdout",
)
_ROLE = "|".join(
    sorted(("expected[-_ ]?out(?:put)?s?", *_INPUTS, *_OUTPUTS), key=len, reverse=True)
)
_SUFFIX = re.compile(rf"(.+)\.({_ROLE})(?:\.txt)?", re.I)
_WORD = re.compile(rf"(?<![a-z])({_ROLE})(?![a-z])", re.I)
_DATA_SUFFIX = re.compile(r"(\.(txt|dat|csv|\d+))?", re.I)
_HIDDEN = re.compile(r"(?<!un)(?<!not)(?<!no[nt][-_ ])(hidden|secret|private)", re.I)
_ALL_HIDDEN = re.compile(rf"(.*[-_ ])?{_HIDDEN.pattern}([-_ ]?(test|case|data).*)?", re.I)


class _Half(NamedTuple):
    folder: tuple[str, ...]
    stem: str
    role: str


class _Pair(NamedTuple):
    name: Name
    given: Name
    expected: Name


def read(tree: SourceTree) -> Draft:
    left = [name for name in tree.files if tree.read(name, 4) != b"\x7fELF"]
    pairs: list[_Pair] = []
    for split in (_by_suffix, _by_folder, _by_word):
        pairs += _paired(left, split)
        used = {name for pair in pairs for name in (pair.given, pair.expected)}
        left = [name for name in left if name not in used]
    if not pairs:
        found = f"It holds {listing(map(str, tree.files))}." if tree.files else "It is empty."
        raise UserError(
            f"no input here has an expected output to go with it. {found}",
            "Name them as 1.in and 1.out (or 1.ans), or as input/1.txt and output/1.txt.",
            FileLocation(tree.shown),
        )
    draft = Draft("a folder of inputs and outputs", tree.title)
    pairs.sort(key=lambda pair: [natural_order(part) for part in pair.name.parts])
    has_groups = len({pair.name.parent for pair in pairs}) > 1
    # In an archive, the root is the one folder around everything.
    is_all_hidden = any(map(_ALL_HIDDEN.fullmatch, (tree.title, tree.root.name)))
    for pair in pairs:
        keys: Keys = {}
        if has_groups and pair.name.parent.parts:
            keys["group"] = escape(str(pair.name.parent))
        if _HIDDEN.search(str(pair.name)) or is_all_hidden:
            keys["hidden"] = True
        name = str(pair.name) if has_groups else pair.name.name
        draft.add_case(name, keys, tree.read(pair.given), tree.read(pair.expected))
    _account_for_the_rest(draft, [name for name in tree.files if name not in used], pairs)
    return draft


def _account_for_the_rest(draft: Draft, names: list[Name], pairs: list[_Pair]) -> None:
    stems = {pair.given.with_suffix("") for pair in pairs}
    kinds: defaultdict[str, list[Name]] = defaultdict(list)
    for name in names:
        half = _by_suffix(name) or _by_folder(name) or _by_word(name)
        if half is None and name.with_suffix("") in stems:
            kinds["named like a case, which a right program may fail without it"].append(name)
        elif half is None:
            kinds["not named as an input or an output"].append(name)
        elif half.role in _INPUTS:
            kinds["an input with no expected output"].append(name)
        else:
            kinds["an output with no input of its own"].append(name)
    for reason, some in sorted(kinds.items()):
        draft.leave_out(some, reason)
    draft.remarks.append('A case is hidden only if its path says "hidden", "secret" or "private".')
    draft.remarks.append("Outputs are compared line by line. For another way, set compare.")


def _paired(names: list[Name], split: Callable[[Name], _Half | None]) -> list[_Pair]:
    alike: defaultdict[object, list[tuple[_Half, Name]]] = defaultdict(list)
    for name in names:
        if half := split(name):
            alike[half.folder, half.stem].append((half, name))
    pairs = []
    for halves in alike.values():
        inputs = [(half, name) for half, name in halves if half.role in _INPUTS]
        outputs = sorted(
            (_rank(half.role), name) for half, name in halves if half.role not in _INPUTS
        )
        for half, given in inputs:
            theirs = [name for _, name in outputs if not inputs[1:] or _form(name) == _form(given)]
            path = Name(*half.folder, half.stem)
            pairs += [
                _Pair(path if path.parts else Name("case"), given, each) for each in theirs[:1]
            ]
    return pairs


def _form(name: Name) -> str:
    """Tells in_1.txt from input.1."""
    return _WORD.sub("*", str(name))


def _rank(role: str) -> int:
    return _OUTPUTS.index(role) if role in _OUTPUTS else -1


def _roles_of(name: Name) -> tuple[tuple[str, ...], list[str]]:
    """The folders that say what a file is, apart from those that say where it belongs."""
    roles = [part for part in name.parent.parts if re.fullmatch(_ROLE, part, re.I)]
    return tuple(part for part in name.parent.parts if part not in roles), roles


def _stem(name: Name) -> str:
    """The number in input.1 is no extension."""
    return name.name if name.suffix[1:].isdigit() else name.stem


def _by_suffix(name: Name) -> _Half | None:
    match = _SUFFIX.fullmatch(name.name)
    return _Half(_roles_of(name)[0], match[1], match[2].lower()) if match else None


def _by_folder(name: Name) -> _Half | None:
    folder, roles = _roles_of(name)
    return _Half(folder, _stem(name), roles[-1].lower()) if roles else None


def _by_word(name: Name) -> _Half | None:
    stem = _stem(name)
    if not (_DATA_SUFFIX.fullmatch(name.suffix) and (words := list(_WORD.finditer(stem)))):
        return None
    word = words[-1] if words[-1].end() == len(stem) else words[0]
    pieces = (stem[: word.start()].strip("-_. "), stem[word.end() :].strip("-_. "))
    return _Half(_roles_of(name)[0], "-".join(filter(None, pieces)), word[1].lower())
