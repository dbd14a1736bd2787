"""What the suite and the roster tell about a download, where a name can be read in two ways."""

import re
from typing import NamedTuple

from grader.core.encoding import decode
from grader.core.model import Suite
from grader.submissions.staging import files_under

_FILE_NAME = re.compile(r"(?<![\w-])[\w-]{1,100}\.\w{1,8}")
_MOST_READ = 1 << 16


class KnownNames(NamedTuple):
    ids: frozenset[str] = frozenset()
    file_names: frozenset[str] = frozenset()


def known_names_from(suite: Suite, ids: frozenset[str]) -> KnownNames:
    """A file's name counts if the reference has it, or a command, a case or a driver uses it."""
    words = [word for each in suite.languages for word in (*each.build, *each.run, *each.flags)]
    words += (word for case in suite.cases for word in case.args)
    if suite.reference:
        words += (each.name for each in (suite.reference.path, *files_under(suite.reference.path)))
    for support in (*suite.support, *(path for each in suite.languages for path in each.support)):
        for path in [support / each for each in files_under(support)] or [support]:
            if path.is_file():
                with path.open("rb") as file:
                    words.append(text := decode(file.read(_MOST_READ)))
                imported = re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)", text)
                words += (name + path.suffix for name in imported)
    return KnownNames(ids, frozenset(_FILE_NAME.findall(" ".join(words))))
