"""This module supplies the starter files that a submission lacks, and finds the untouched ones."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from pathlib import Path

from msgspec import Struct

from grader.core.encoding import as_unix_text, decode
from grader.core.text import listing, original_name
from grader.submissions.dependencies import provided_names
from grader.submissions.entry import is_leftover
from grader.submissions.identify import header_files, source_files
from grader.submissions.junk import is_junk
from grader.submissions.lookup import Lookup
from grader.submissions.notebooks.convert import code_of_notebooks
from grader.submissions.notebooks.module import authors_code, without_names
from grader.submissions.sources import SourceFile
from grader.submissions.staging import files_under, write_over


class Start(Struct, frozen=True):
    """A `Start` describes the copy of a submission once the starter files are in it."""

    root: Path
    untouched: frozenset[Path] = frozenset()  # full paths of the sources that equal the starter's
    supplied: frozenset[Path] = frozenset()  # full paths of the files that were not handed in
    moved: dict[Path, Path] = {}  # the new full path for each old one


def supply_starter(
    starter: Path | None, withheld: Container[Path], root: Path, lookup: Lookup, notes: list[str]
) -> Start:
    """Give the submission each starter file that it lacks, and put its own versions in place."""
    if starter is None:
        return Start(root)
    names = [
        name
        for name in files_under(starter)
        if (starter / name).is_file() and not any(map(is_junk, name.parts))
        if (starter / name).resolve() not in withheld
    ]
    layout = _Layout(starter, names, root, lookup)
    supplied = set()
    for name in names:
        if not layout.place_own_version(name, notes):
            write_over(layout.root, name, (starter / name).read_bytes())
            (layout.root / name).chmod(0o600 | (starter / name).stat().st_mode & 0o100)
            supplied.add(layout.root / name)
    if code := [str(name) for name in layout.originals if layout.root / name in supplied]:
        notes.append(f"Added the starter's {listing(code)}, which the submission does not have.")
    sources = (file.root / file.path for file in _code_under(layout.root, lookup))
    untouched = frozenset(filter(layout.is_untouched, sources))
    return Start(layout.root, untouched, frozenset(supplied), layout.moved)


class _Layout:
    """A layout matches the files of a submission with those of the starter."""

    def __init__(self, starter: Path, names: list[Path], root: Path, lookup: Lookup) -> None:
        self._names, self._lookup = set(names), lookup
        self.originals = {f.path: f for f in _code_under(starter, lookup) if f.path in self._names}
        self._texts = {_text_of(starter / name) for name in self.originals}
        self._texts |= {code.strip() for code in code_of_notebooks(starter)}
        self._code = {file.root / file.path: file for file in _code_under(lookup.top, lookup)}
        self._edited = {path for path in self._code if not self.is_untouched(path)}
        by_name: defaultdict[str, list[Path]] = defaultdict(list)
        for name in names:
            by_name[name.name.lower()].append(name)
        # Each submitted file is a version of the starter file whose path ends most like its own.
        self._versions: defaultdict[Path, list[Path]] = defaultdict(list)
        bases = Counter[Path]()
        for path in (lookup.top / each for each in files_under(lookup.top)):
            alike = by_name[path.name.lower()] or by_name[original_name(path.name)]
            if original := self._original_of(path, alike):
                self._versions[original].append(path)
                if _shared_ending(path, original) == len(original.parts):
                    bases[path.parents[len(original.parts) - 1]] += 1
        own = self._edited or self._code
        fitting = (
            base
            for base, _ in bases.most_common()
            if base.is_relative_to(lookup.top) and all(path.is_relative_to(base) for path in own)
        )
        self.root = next(fitting, root)  # where the starter's top folder lies in the submission
        self._new = self._edited.difference(*self._versions.values())
        self.moved: dict[Path, Path] = {}

    def is_untouched(self, path: Path) -> bool:
        return _text_of(path) in self._texts

    def _original_of(self, path: Path, alike: Sequence[Path]) -> Path | None:
        inside = path.relative_to(self._lookup.top)
        around = self._lookup.programs_around(path)
        ranked = []
        for name in alike:
            shared = _shared_ending(inside, name)
            is_whole = shared == len(name.parts)
            if name not in self.originals or name.name.startswith("__"):
                # Data and package markers have common names, so the folders must agree too.
                is_same = is_whole or shared == len(inside.parts)
                if not is_same or path.name.lower() != name.name.lower():
                    continue
            other = self._lookup.programs_around(self._lookup.top / name)
            if is_whole or not (around and other) or around == other:
                ranked.append((shared, is_whole, name))
        ranked.sort(reverse=True)
        is_clear = len(ranked) == 1 or (ranked and ranked[0][:2] != ranked[1][:2])
        return ranked[0][2] if is_clear else None

    def place_own_version(self, name: Path, notes: list[str]) -> bool:
        """Move the author's version of a starter file to its place, or return False if none is."""
        place, versions = self.root / name, self._versions[name]
        if any(os.path.isfile(folder) for folder in place.parents) or place.is_dir():
            return True  # The author uses the name for something else.
        if name not in self.originals:
            if len(versions) == 1 and not place.exists():
                write_over(self.root, name, versions[0].read_bytes())
            return place.exists()
        in_use = {path.parent for path in self._edited} - {place.parent}
        for path in versions:
            if path != place and path not in self._edited and path.parent not in in_use:
                path.unlink()  # A second copy would be compiled too.
        edited = [path for path in versions if path in self._edited] or self._rewritten(name)
        current = [path for path in edited if not is_leftover(self._code[path])]
        edited = current or ([] if place.exists() else edited)
        if place not in self._edited and len(edited) == 1 and self._may_move(edited[0], place):
            notebook = self._code[edited[0]].notebook
            place.parent.mkdir(parents=True, exist_ok=True)
            edited[0].replace(place)
            self.moved[edited[0]] = place
            self._new.discard(edited[0])
            shown = notebook or os.path.relpath(edited[0], self.root)
            notes.append(f"Used {Path(shown).as_posix()} as the starter's {name.as_posix()}.")
        return place.exists() or bool(edited)

    def _rewritten(self, name: Path) -> list[Path]:
        """Return the author's files of other names that define most of what a starter file does."""
        if not (names := provided_names(self.originals[name])):
            return []
        return [
            path
            for path in sorted(self._new)
            if path.suffix == name.suffix
            if len(names & provided_names(self._code[path])) > len(names) / 2
            if name.stem not in self._code[path].imports
            if self._code[path].required_stem() in (None, name.stem)
            if bool(self._code[path].entry) <= bool(self.originals[name].entry)
            if not (is_leftover(self._code[path]) or self._lookup.programs_around(path))
            if not any(self._lookup.is_named(path, each) for each in self._lookup.programs)
        ]

    def _may_move(self, path: Path, place: Path) -> bool:
        """Return False if the file belongs with the other files of its folder."""
        if path.parent in (self.root, place.parent):
            return True
        around = self._lookup.programs_around
        if around(path) != around(place) and self._lookup.called.other_programs:
            return False
        return not any(other.parent == path.parent for other in self._new - {path})


def _code_under(folder: Path, lookup: Lookup) -> list[SourceFile]:
    """Return the sources and headers in a folder, and the project files at any depth."""
    files = source_files(folder, lookup.languages) + header_files(folder, lookup.languages)
    tools = {name: each for each in lookup.languages for name in each.project_files}
    nested = (path for path in files_under(folder) if path.name in tools and path.parts[1:])
    return files + [SourceFile(folder, path, tools[path.name]) for path in nested]


def _shared_ending(path: Path, name: Path) -> int:
    """Count the parts at the end of two paths that agree. The files' names are known to."""
    pairs = zip(reversed(path.parts[:-1]), reversed(name.parts[:-1]), strict=False)
    agree = [one.lower() == other.lower() for one, other in pairs]
    return 1 + [*agree, False].index(False)


def _text_of(path: Path) -> str:
    return without_names(authors_code(decode(as_unix_text(path.read_bytes())))).strip()
