"""This module finds the Makefile that builds a named program, and the target to ask it for."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader.core.languages.model import Language
from grader.submissions.identify import mentions
from grader.submissions.sources import SourceFile

_COMMENT_OR_RECIPE = re.compile(r"^\t.*|#.*|^\.PHONY\b.*", re.MULTILINE)
_RULE = re.compile(r"^([^:=\n]+):(?!=)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^[ \t]*\w+[ \t]*[:?+]?=(.*)", re.MULTILINE)


class Makefiles:
    """This class looks among the Makefiles of a submission, and the suite's, for one program."""

    def __init__(
        self, root: Path, tools: Sequence[Language], support: Sequence[SourceFile], name: str
    ) -> None:
        self._root, self._tools, self._name = root, tools, name
        self._supplied = next((file for file in support if file.language.project_files), None)

    def with_target(self) -> SourceFile | None:
        """Return a Makefile that builds the program from files of other names."""
        source = re.compile(rf"\b{re.escape(self._name)}\.(?:c|cc|cpp|cxx|o)\b", re.IGNORECASE)
        found = (each for each in self._above(Path()) if _target_for(each, self._name))
        return next((each for each in found if not source.search(each.text)), None)

    def building(
        self, main: SourceFile, is_named: bool, is_own: Callable[[Path], bool]
    ) -> SourceFile | None:
        """Return the Makefile that builds this entry file, or None if the compiler must.

        `is_own` says whether a Makefile is this program's alone, so that its first target will do.
        """
        for makefile in self._above(main.path.parent):
            if main.language.name not in makefile.language.builds:
                continue
            is_mentioned = mentions(makefile, main.path.stem)
            has_target = _target_for(makefile, self._name) and _reaches(makefile, main.path)
            if (
                makefile is self._supplied
                or (has_target and (is_mentioned or is_named))
                or (is_mentioned and is_own(makefile.path) and _has_default_target(makefile))
            ):
                return makefile
        return None

    def invocation(self, makefile: SourceFile, own: Sequence[Path]) -> tuple[Path, tuple[str, ...]]:
        """Return the folder to build in and make's arguments, given the program's own files."""
        name = _target_for(makefile, self._name)
        target = (name or self._name,) if name or not _has_default_target(makefile) else ()
        if makefile is self._supplied:  # It is copied to where the author's file lies.
            return own[0].parent if own and not _reaches(makefile, own[0]) else Path(), target
        if "../" in makefile.text and makefile.path.parts[1:]:
            return Path(), ("-C", f"./{makefile.path.parent}", *target)
        return makefile.path.parent, target

    def _above(self, folder: Path) -> Iterator[SourceFile]:
        """Yield the suite's own Makefile, or else those in this folder and above it."""
        if self._supplied:
            yield self._supplied
            return
        for each in (folder, *folder.parents):
            for tool in self._tools:
                paths = (each / name for name in tool.project_files)
                if path := next((at for at in paths if (self._root / at).is_file()), None):
                    yield SourceFile(self._root, path, tool)


def _target_for(makefile: SourceFile, name: str) -> str:
    """Return the target that makes the executable `name`, as the Makefile spells it, or ""."""
    text = _COMMENT_OR_RECIPE.sub("", makefile.text.replace("\\\n", " "))
    word = re.compile(rf"(?:\w[\w.-]*/)*{re.escape(name)}(?:\.out|\.exe)?", re.IGNORECASE)
    folder = (makefile.root / makefile.path).parent
    # A target may also be named in a variable, or be left to a pattern rule.
    for words in (*_RULE.findall(text), *_ASSIGNMENT.findall(text), text.replace(":", " ")):
        for target in filter(word.fullmatch, words.split()):
            if not (folder / target).is_dir():
                return str(target)
    return ""


def _has_default_target(makefile: SourceFile) -> bool:
    """Return False if the Makefile has only settings and pattern rules."""
    rules = _RULE.findall(_COMMENT_OR_RECIPE.sub("", makefile.text))
    return any("%" not in rule and rule.strip() != "clean" for rule in rules)


def sources_named_in(makefile: SourceFile) -> list[str]:
    """Return the names of the source files that a Makefile asks for."""
    return list(dict.fromkeys(re.findall(r"\b\w[\w-]*\.(?:c|cc|cpp|cxx)\b", makefile.text)))


def _reaches(makefile: SourceFile, path: Path) -> bool:
    """Return False if the file lies in a folder that the Makefile knows nothing of."""
    folders = path.parent.relative_to(makefile.path.parent).parts
    return not folders or any(f"{folders[0]}{end}" in makefile.text for end in "/\n ")
