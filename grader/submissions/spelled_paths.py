"""This module makes the paths in a program's source lead where they did on its author's machine.

The result is a set of links, so no source is changed and a path that works keeps its meaning.
"""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from grader.core.languages.commands import words_named_by_suite
from grader.submissions.data_paths import DataPaths
from grader.submissions.source_names import SourceNames
from grader.submissions.sources import SourceFile

_MOST_NAMES = 20_000  # quoted strings that are looked up as paths


class FollowedPaths(NamedTuple):
    """`FollowedPaths` holds the links that a program needs, and what people should know of them."""

    links: dict[str, str]  # each link's target, by its path; a folder comes before what is in it
    notes: list[str]
    doubts: list[str]  # for staff, should the program lose many points


def follow_paths(
    top: Path, files: list[SourceFile], starts: list[SourceFile], given: Collection[str]
) -> FollowedPaths:
    """Find what the paths in these files mean.

    `top` holds the whole submission, `starts` are the files that are run, and cases add `given`.
    """
    root, language = starts[0].root, starts[0].language
    names, data = SourceNames(top, root, files), DataPaths(top, root, given)
    run = list(dict.fromkeys(file.path for file in starts))
    room = _MOST_NAMES
    for file in files:
        if file.language.project_files:
            names.follow_words(str(file.path), file.text)
            continue
        quoted = file.quoted[:room]
        room -= len(quoted)
        sources = names.follow(file, quoted, run)
        data.follow(file, [name for name in quoted if name not in sources], run)
    names.follow_words("The suite's command", " ".join(words_named_by_suite(language)))
    links = dict(sorted((data.links | names.links).items()))
    return FollowedPaths(links, [*names.notes, *data.notes], [*data.doubts])
