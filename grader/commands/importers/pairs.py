"""This module imports a folder of inputs and expected outputs, paired by their names."""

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


class _ParsedName(NamedTuple):
    folder: tuple[str, ...]
    stem: str
    role: str


class _CaseFilePair(NamedTuple):
    name: Name
    input: Name
    expected: Name


def read(tree: SourceTree) -> Draft:
    """Make a case of each input that has an expected output, and list the other files."""
    unpaired = [name for name in tree.files if tree.read(name, 4) != b"\x7fELF"]
    pairs: list[_CaseFilePair] = []
    for split in (_by_suffix, _by_folder, _by_word):
        pairs += _find_pairs(unpaired, split)
        used = {name for pair in pairs for name in (pair.input, pair.expected)}
        unpaired = [name for name in unpaired if name not in used]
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
    for pair in pairs:
        keys: Keys = {}
        if has_groups and pair.name.parent.parts:
            keys["group"] = escape(str(pair.name.parent))
        if is_hidden(tree, pair.name):
            keys["hidden"] = True
        name = str(pair.name) if has_groups else pair.name.name
        draft.add_case(name, keys, tree.read(pair.input), tree.read(pair.expected))
    _report_unpaired(draft, [name for name in tree.files if name not in used], pairs)
    return draft


def is_hidden(tree: SourceTree, name: Name) -> bool:
    """Return True if a file's path, or the name of the whole source, says that it is hidden."""
    # In an archive, the root is the one folder around everything.
    is_all_hidden = any(map(_ALL_HIDDEN.fullmatch, (tree.title, tree.root.name)))
    return is_all_hidden or bool(_HIDDEN.search(str(name)))


def _report_unpaired(draft: Draft, names: list[Name], pairs: list[_CaseFilePair]) -> None:
    stems = {pair.input.with_suffix("") for pair in pairs}
    by_reason: defaultdict[str, list[Name]] = defaultdict(list)
    for name in names:
        parsed = _by_suffix(name) or _by_folder(name) or _by_word(name)
        if parsed is None and name.with_suffix("") in stems:
            by_reason["named like a case, so a correct program may need it"].append(name)
        elif parsed is None:
            by_reason["not named as an input or an output"].append(name)
        elif parsed.role in _INPUTS:
            by_reason["an input with no expected output"].append(name)
        else:
            by_reason["an output with no input of its own"].append(name)
    for reason, group in sorted(by_reason.items()):
        draft.leave_out(group, reason)
    draft.remarks.append('A case is hidden only if its path says "hidden", "secret" or "private".')
    draft.remarks.append("Outputs are compared line by line. To change that, set compare.")


def _find_pairs(
    names: list[Name], split: Callable[[Name], _ParsedName | None]
) -> list[_CaseFilePair]:
    by_case: defaultdict[object, list[tuple[_ParsedName, Name]]] = defaultdict(list)
    for name in names:
        if parsed := split(name):
            by_case[parsed.folder, parsed.stem].append((parsed, name))
    pairs = []
    for files in by_case.values():
        inputs = [(parsed, name) for parsed, name in files if parsed.role in _INPUTS]
        outputs = sorted(
            (_rank(parsed.role), name) for parsed, name in files if parsed.role not in _INPUTS
        )
        for parsed, input_name in inputs:
            matching = [
                name for _, name in outputs if len(inputs) == 1 or _form(name) == _form(input_name)
            ]
            path = Name(*parsed.folder, parsed.stem)
            pairs += [
                _CaseFilePair(path if path.parts else Name("case"), input_name, expected)
                for expected in matching[:1]
            ]
    return pairs


def _form(name: Name) -> str:
    """Return the name with "*" for its role word, which tells in_1.txt from input.1."""
    return _WORD.sub("*", str(name))


def _rank(role: str) -> int:
    return _OUTPUTS.index(role) if role in _OUTPUTS else -1


def _split_folders(name: Name) -> tuple[tuple[str, ...], list[str]]:
    """Split a path's folders into those that name a group and those that name a role."""
    roles = [part for part in name.parent.parts if re.fullmatch(_ROLE, part, re.I)]
    return tuple(part for part in name.parent.parts if part not in roles), roles


def _stem(name: Name) -> str:
    """Return the name without its extension. The number in input.1 is not an extension."""
    return name.name if name.suffix[1:].isdigit() else name.stem


def _by_suffix(name: Name) -> _ParsedName | None:
    match = _SUFFIX.fullmatch(name.name)
    return _ParsedName(_split_folders(name)[0], match[1], match[2].lower()) if match else None


def _by_folder(name: Name) -> _ParsedName | None:
    folder, roles = _split_folders(name)
    return _ParsedName(folder, _stem(name), roles[-1].lower()) if roles else None


def _by_word(name: Name) -> _ParsedName | None:
    stem = _stem(name)
    if not (_DATA_SUFFIX.fullmatch(name.suffix) and (words := list(_WORD.finditer(stem)))):
        return None
    word = words[-1] if words[-1].end() == len(stem) else words[0]
    pieces = (stem[: word.start()].strip("-_. "), stem[word.end() :].strip("-_. "))
    return _ParsedName(_split_folders(name)[0], "-".join(filter(None, pieces)), word[1].lower())
