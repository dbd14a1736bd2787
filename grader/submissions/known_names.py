"""This module collects the names that help to read an ambiguous file name in a download."""

import re
from typing import NamedTuple

from grader.core.encoding import decode
from grader.core.model import Suite
from grader.submissions.staging import files_under

_FILE_NAME = re.compile(r"(?<![\w-])[\w-]{1,100}\.\w{1,8}")
_MAX_READ_BYTES = 1 << 16


class KnownNames(NamedTuple):
    """`KnownNames` holds the student ids of the roster and the file names of the suite."""

    ids: frozenset[str] = frozenset()
    file_names: frozenset[str] = frozenset()


def collect_known_names(suite: Suite, ids: frozenset[str]) -> KnownNames:
    """Collect the file names that the reference has or that a command, case or driver uses."""
    words = [
        word
        for language in suite.languages
        for word in (*language.build, *language.run, *language.flags)
    ]
    words += (word for case in suite.cases for word in case.args)
    for name in filter(None, suite.program_names):
        words += [name, *(name + end for each in suite.languages for end in each.extensions)]
    for top in filter(None, {suite.starter, *(each.path for each in suite.references)}):
        words += (path.name for path in (top, *files_under(top)))
    language_support = [path for language in suite.languages for path in language.support]
    for support in (*suite.support, *language_support):
        for path in [support / inner for inner in files_under(support)] or [support]:
            if path.is_file():
                with path.open("rb") as file:
                    words.append(text := decode(file.read(_MAX_READ_BYTES)))
                imported = re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)", text)
                words += (name + path.suffix for name in imported)
    return KnownNames(ids, frozenset(_FILE_NAME.findall(" ".join(words))))
