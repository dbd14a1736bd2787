"""Copying the suite's own files into an export, and keeping its secrets out of a student's."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.commands.export.bundle import OWN_FOLDER, Bundle
from grader.core.encoding import decode
from grader.core.errors import FileLocation, UserError
from grader.core.model import Case, Suite, SuiteProgram
from grader.core.text import listing, quote
from grader.kinds.base import kind_of
from grader.submissions.junk import is_junk
from grader.submissions.staging import files_under

_NOTICED = 4096  # bytes of an input in which a file's name is looked for


class AssetCopier:
    def __init__(self, suite: Suite, bundle: Bundle, for_students: bool) -> None:
        self._suite, self._bundle = suite, bundle
        self._secrets = _Secrets(suite) if for_students else None
        self._places: dict[Path, str] = {}

    def program(self, program: SuiteProgram) -> str:
        if program.path not in self._places and self._secrets:
            self._bundle.notes.append(f"Students can read {program}, which has to go along.")
        return self._place(program.path, f"{program.role}s", str(program))

    def support(self, paths: Iterable[Path]) -> list[str]:
        places = (self._place(path, "support", f"the support {path.name}") for path in paths)
        return [place for place in places if place]

    def _place(self, path: Path, kind: str, title: str) -> str:
        """Empty if nothing of it may go. Its name stays, since programs know it by that."""
        if path not in self._places:
            place, number = f"{OWN_FOLDER}/{kind}/{path.name}", 1
            while place.casefold() in map(str.casefold, self._places.values()):
                number += 1
                place = f"{OWN_FOLDER}/{kind}-{number}/{path.name}"
            self._places[path] = place if self.copy(path, place, title) else ""
            if self._places[path] and kind == "support" and self._secrets:
                self._bundle.notes.append(f"The support {path.name} goes along.")
        return self._places[path]

    def copy(self, path: Path, place: str, title: str) -> bool:
        """Return whether anything was copied."""
        inside = files_to_carry(path) if path.is_dir() else [Path()]
        withheld = []
        for inner in inside:
            content = _read(path / inner)
            if self._secrets:
                self._secrets.refuse_solution(path / inner, content, title)
            if self._secrets and self._secrets.is_of_hidden_case(path / inner, content):
                withheld.append((path.name / inner).as_posix())
                continue
            is_executable = bool((path / inner).stat().st_mode & 0o100)
            self._bundle.add(str(PurePosixPath(place, *inner.parts)), content, is_executable)
        if withheld:
            self._bundle.notes.append(
                f"Left out {listing(withheld)}, of use to hidden cases alone."
            )
        return len(withheld) < len(inside)


def files_to_carry(folder: Path) -> list[Path]:
    return [name for name in files_under(folder) if not any(map(is_junk, name.parts))]


class _Secrets:
    def __init__(self, suite: Suite) -> None:
        programs = [each for each in suite.own_programs if each.role in ("reference", "mistake")]
        self._solutions = {each.path: str(each) for each in programs}
        self._solutions[suite.path.resolve()] = "the suite file"
        self._texts = {_read(each.path): str(each) for each in programs if each.path.is_file()}
        hidden = [each for case in suite.cases if case.hidden for each in case.instances]
        seen = [each for case in suite.cases if not case.hidden for each in case.instances]
        self._data = {*_data_of(hidden)} - {*_data_of(seen), b""}
        self._hidden_words, self._seen_words = _words_of(hidden), _words_of(seen)
        self._code = tuple(
            end for each in suite.languages for end in (*each.extensions, *each.headers)
        )

    def refuse_solution(self, path: Path, content: bytes, title: str) -> None:
        real = path.resolve()
        found = (name for each, name in self._solutions.items() if real.is_relative_to(each))
        if secret := next(found, None) or (content.strip() and self._texts.get(content)):
            cause = f"{title} has to go into the pack, and would give away {secret}."
            raise UserError(
                cause, "Keep the two in separate files and folders.", FileLocation(path)
            )

    def is_of_hidden_case(self, path: Path, content: bytes) -> bool:
        """It holds such a case's data, or only such cases name it."""
        if path.name.lower().endswith(self._code):
            return False
        names = {path.name, path.stem}
        is_named = bool(names & self._hidden_words and not names & self._seen_words)
        return is_named or _plain(content) in self._data


def _data_of(cases: list[Case]) -> Iterator[bytes]:
    for case in cases:
        files = (content for _, content in (*case.files, *case.output_files))
        yield from (_plain(each or b"") for each in (case.stdin, case.stdout, *files))


def _plain(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").strip()


def _words_of(cases: list[Case]) -> set[str]:
    words = set()
    for case in cases:
        given = (*case.args, *kind_of(case).inputs)
        given += tuple(decode(each[:_NOTICED]) for each in (case.stdin, *dict(case.files).values()))
        words |= {os.path.basename(each) for each in case.args}
        words |= {word for text in given for word in re.findall(r"[\w.-]+", text)}
    return words


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UserError("this is no ordinary file.", "Remove it.", FileLocation(path))
        return path.read_bytes()
    except OSError as error:
        cause = f"{quote(path.name)} cannot be read: {error.strerror}."
        raise UserError(cause, "Check the file's permissions.", FileLocation(path)) from None
