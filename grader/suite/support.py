"""This module keeps the hidden cases' data out of the `support` and `starter` files."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.languages.model import NOTEBOOK
from grader.core.model import Case, Suite
from grader.core.text import listing, quote
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.paths import named_path
from grader.kinds.base import kind_of

_SEARCHED_BYTES = 4096  # Only the start of an input is searched for file names.
_LONGEST_CHANCE_MATCH = 16  # A file this short may equal a hidden answer, such as 0, by chance.


def read_starter(name: str | None, node: Node) -> Path | None:
    """Return the folder that `starter` names, or None if there is no such key."""
    if name is None:
        return None
    folder = named_path(name, node)
    fix = "Put the files that students start from in a folder of their own, and name it here."
    if not (folder.is_dir() and os.access(folder, os.R_OK)):
        raise node.error(f"{quote(name)} is not a folder that can be read.", fix)
    if node.source.path.resolve().is_relative_to(folder):
        raise node.error("students get the starter folder, but it holds the suite file.", fix)
    return folder


def withhold_hidden_data(suite: Suite, case_files: Mapping[str, set[Path]]) -> Suite:
    """Return the suite with its `withheld` files, each given only to the hidden cases that name it.

    `case_files` has the files that each case takes its text from, by the case's name.
    """
    tops = (*suite.support, *(path for language in suite.languages for path in language.support))
    files = {path: name for top in tops for path, name in _files_in(top)}
    hidden = [case for case in suite.cases if case.hidden]
    staff_only = [suite.path.resolve(), *(each.path for each in suite.own_programs)]
    withheld = {
        path for path in files.keys() - set(tops) if any(map(path.is_relative_to, staff_only))
    }
    if suite.starter:  # It may well be a known mistake to leave a starter file as it is.
        starter = {path: name.partition("/")[2] for path, name in _files_in(suite.starter)}
        secret = [each.path for each in suite.own_programs if each.role != "mistake"]
        withheld |= {path for path in starter if any(map(path.is_relative_to, secret))}
        files = starter | files
    if not (files and hidden):
        return replace(suite, withheld=frozenset(withheld))

    visible = [case for case in suite.cases if not case.hidden]
    secret_files = {path for case in hidden for path in case_files[case.name]}
    secret_names = tuple(path.name for path in secret_files)
    hidden_args = {posixpath.normpath(word) for case in hidden for word in case.args}
    secret_texts = set(data_of(hidden))
    public_files = {path for case in visible for path in case_files[case.name]}
    public_texts, hidden_words = set(data_of(visible)), words_of(hidden)
    # Whatever a visible case or the staff's own code names is needed by every program.
    references = {each.path for each in suite.references}
    sources = [*files, *(path for top in references for path, _ in _files_in(top))]
    public_words = words_of(visible) | _words_in(
        _read(path) for path in sources if is_source(path, suite)
    )
    for path in files.keys() - withheld - public_files:
        if path.name in public_words or is_source(path, suite):
            continue
        text = normalize(_read(path))
        # A copy may be a backup, such as 3.out~, or lie in another folder.
        is_alike = path.name.startswith(secret_names)
        is_telling = len(text) > _LONGEST_CHANCE_MATCH and text not in public_texts
        is_copy = text in secret_texts and (is_alike or is_telling)
        # With no reference to say which files every program needs, a bare name proves too little.
        is_named = path.name in hidden_words and (references or files[path] in hidden_args)
        # A file that is listed by itself is meant for every program.
        if path in secret_files or (path not in tops and (is_copy or is_named)):
            withheld.add(path)

    data = {files[path]: (path, _read(path)) for path in sorted(withheld)}
    cases = tuple(_with_named(case, data) if case.hidden else case for case in suite.cases)
    return replace(suite, cases=cases, withheld=frozenset(withheld))


def notes_on_withheld(suite: Suite) -> list[str]:
    """Return a note for staff that names the withheld files, if there are any."""
    names = listing(sorted(path.name for path in suite.withheld))
    reason = "because students could learn the hidden cases or a solution from them"
    keys = "support or starter" if suite.starter else "support"
    return [f"These {keys} files are kept from programs, {reason}: {names}."] if names else []


def _with_named(case: Case, data: Mapping[str, tuple[Path, bytes]]) -> Case:
    """Give a case the withheld files that it names. Its answer must be named in full."""
    words, answer = words_of([case]), normalize(case.stdout or b"")
    named = {
        name: content
        for name, (path, content) in data.items()
        if path.name in words or (path.stem in words and normalize(content) != answer)
    }
    return replace(case, files=tuple((named | dict(case.files)).items())) if named else case


def _files_in(top: Path) -> Iterator[tuple[Path, str]]:
    """Yield the real path of each file in a file or folder, and its name in a program's folder."""
    for path in top.rglob("*") if top.is_dir() else [top]:
        if path.is_file():
            yield path.resolve(), path.relative_to(top.parent).as_posix()


def _read(path: Path) -> bytes:
    return path.read_bytes() if os.access(path, os.R_OK) else b""


def is_source(path: Path, suite: Suite) -> bool:
    """Return True if the file's name is that of source code in one of the suite's languages."""
    name = path.name.lower()
    return any(
        name.endswith((*each.extensions, *each.headers, NOTEBOOK)) for each in suite.languages
    )


def data_of(cases: Iterable[Case]) -> Iterator[bytes]:
    """Yield each input and expected output of the cases, normalized."""
    for case in cases:
        files = (content for _, content in (*case.files, *case.output_files))
        yield from (normalize(data or b"") for data in (case.stdin, case.stdout, *files))


def normalize(data: bytes) -> bytes:
    """Return the data without what may differ between two copies of one text."""
    return data.replace(b"\r\n", b"\n").strip()


def words_of(cases: Iterable[Case]) -> set[str]:
    """Return the words in the cases' inputs that could be the names of files."""
    words: set[str] = set()
    for case in cases:
        texts = (text.encode(errors="replace") for text in (*case.args, *kind_of(case).inputs))
        inputs = (data[:_SEARCHED_BYTES] for data in (case.stdin, *dict(case.files).values()))
        words |= _words_in((*texts, *inputs)) | set(map(os.path.basename, case.args))
    return words


def _words_in(texts: Iterable[bytes]) -> set[str]:
    return {word for text in texts for word in re.findall(r"[\w.-]+", decode(text))}
