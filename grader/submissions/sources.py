"""This module reads source files just far enough to see which one starts the program."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from grader.core.encoding import as_unix_text, decode, encode
from grader.core.languages.model import Language
from grader.submissions.notebooks.module import authors_code, notebook_of

_MAX_READ_BYTES = 1 << 20
_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_LONGEST_PATH = 250


@dataclass(eq=False)
class SourceFile:
    """A `SourceFile` answers questions about one file, using its language's syntax patterns."""

    root: Path
    path: Path  # relative to `root`
    language: Language
    is_starter: bool = False  # It is a starter file that its author has not changed.

    @cached_property
    def text(self) -> str:
        """Return the text of the file's first megabyte, or the code of its notebook."""
        with (self.root / self.path).open("rb") as file:
            return authors_code(decode(as_unix_text(file.read(_MAX_READ_BYTES))))

    @property
    def notebook(self) -> str:
        """Return the path of the notebook that the file was made from, or "" if there is none."""
        return notebook_of(self.text)

    @property
    def name(self) -> str:
        """Return the path by which the author knows the file."""
        return self.notebook or str(self.path)

    @cached_property
    def code(self) -> str:
        """Return the text with its comments removed and its strings emptied."""
        return self._blanked(keep_strings=False)

    @cached_property
    def without_comments(self) -> str:
        """Return the text with its comments removed."""
        return self._blanked(keep_strings=True)

    @property
    def quoted(self) -> list[str]:
        """Return each distinct string in the file that is short and plain enough to be a path."""
        found = (double or single for double, single in _QUOTED.findall(self.without_comments))
        names = dict.fromkeys(name.replace("\\\\", "\\") for name in found)
        return [name for name in names if 0 < len(name) <= _LONGEST_PATH and name.isprintable()]

    @property
    def _strings_and_comments(self) -> str:
        syntax = self.language.syntax
        return f"(?P<string>{syntax.strings or '(?!)'})|{syntax.comments or '(?!)'}"

    def _blanked(self, keep_strings: bool) -> str:
        return _blanked(self.text, self._strings_and_comments, keep_strings)

    @cached_property
    def entry(self) -> re.Match[str] | None:
        """Return the match for the file's entry point, such as a main function, if it has one."""
        return re.search(self.language.syntax.entry or r"\S", self.code, re.MULTILINE)

    @property
    def is_boilerplate(self) -> bool:
        """Return True if the file is an editor's sample or a packaging script."""
        return bool(re.search(self.language.syntax.boilerplate or "(?!)", self.text, re.MULTILINE))

    @cached_property
    def imports(self) -> frozenset[str]:
        """Return the names, without folder or extension, of the files that this one may use."""
        if not self.language.syntax.imports:
            return frozenset()
        found = re.finditer(self.language.syntax.imports, self.without_comments, re.MULTILINE)
        named = [name for match in found for name in match.groups() if name]
        pieces = {piece for name in named for piece in re.split(r"[\s,./]+", name)}
        return frozenset({*pieces, *(Path(name).stem for name in named)} - {self.path.stem})

    @cached_property
    def defines(self) -> frozenset[str]:
        """Return the names of the functions and classes that a case could call."""
        pattern = self.language.syntax.defines
        return frozenset(re.findall(pattern, self.code, re.MULTILINE) if pattern else ())

    @cached_property
    def package(self) -> str:
        """Return the package that the file declares, or "" if it declares none."""
        found = re.search(self.language.syntax.package or "(?!)", self.code)
        return found[1] if found else ""

    @cached_property
    def classes(self) -> list[str]:
        """Return the names of the classes that the file declares, at any depth."""
        return re.findall(self.language.syntax.classes or "(?!)", self.code)

    @cached_property
    def entry_class(self) -> str | None:
        """Return the class around the entry point, or "" if it is in none. None means no entry."""
        if not (self.language.syntax.classes and self.entry):
            return None
        nesting: list[str | None] = []
        declared = None
        pattern = f"{self.language.syntax.classes}|[{{}}]"
        for match in re.finditer(pattern, self.code[: self.entry.start()]):
            if match[0] == "{":
                nesting.append(declared)
            elif match[0] == "}":
                del nesting[-1:]
            declared = match[1]
        return "$".join(filter(None, nesting))

    def import_key(self, name: str) -> tuple[str, str]:
        """Return a value that is equal for names by which this language imports the same file."""
        return (
            self.language.name,
            name.lower() if self.language.syntax.imports_ignore_case else name,
        )

    def class_name(self) -> str:
        """Return the full name of the class that is run, as a JVM spells it."""
        return ".".join(filter(None, (self.package, self.entry_class or self.path.stem)))

    def give_up_entry(self) -> None:
        """Rewrite the file so that it can be built along with another that has an entry point."""
        syntax, path = self.language.syntax, self.root / self.path

        def rewrite(match: re.Match[str]) -> str:
            return match.expand(syntax.spare_entry) if match["entry"] else match[0]

        pattern = f"{self._strings_and_comments}|(?P<entry>{syntax.entry})"
        path.write_bytes(encode(re.sub(pattern, rewrite, decode(path.read_bytes()), flags=re.M)))

    def required_stem(self) -> str | None:
        """Return the file name that the compiler requires: that of a public top-level class."""
        if self.entry_class == "":  # The file is itself a class, so its name must be one.
            stem = re.sub(r"^\d+", "", re.sub(r"\W", "", self.path.stem)) or "Program"
            return f"{stem}Program" if stem in self.classes else stem
        if self.language.syntax.file_name:
            depth = 0
            for match in re.finditer(f"{self.language.syntax.file_name}|[{{}}]", self.code):
                if match[1] and not depth:
                    return match[1]
                depth += (match[0] == "{") - (match[0] == "}")
        return None


@lru_cache(maxsize=16)  # Files are read again after the support files are copied in.
def _blanked(text: str, pattern: str, keep_strings: bool) -> str:
    def blank(match: re.Match[str]) -> str:
        if not match["string"]:
            return " "
        return match[0] if keep_strings else '""'

    return re.sub(pattern, blank, text, flags=re.MULTILINE)


def language_of(root: Path, path: Path, languages: tuple[Language, ...]) -> Language | None:
    """Return the language of a file, going by its name or else by its #! line."""
    name = path.name.lower()
    named = [
        language
        for language in languages
        if name.endswith(language.extensions) or str(path) in language.project_files
    ]
    for language in languages:
        marks = language.shared_extensions.get(path.suffix)
        if marks and (not named or re.search(marks, SourceFile(root, path, language).code, re.M)):
            return language
    if named:
        return named[0]
    if not path.suffix and not name.endswith("~"):
        with (root / path).open("rb") as file:
            first_line = decode(as_unix_text(file.readline(200)))
        for language in languages:
            if language.syntax.shebang and re.match(f"#!.*{language.syntax.shebang}", first_line):
                return language
    return None
