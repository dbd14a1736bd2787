"""This module cuts the hidden tests out of files that hold visible ones too."""

import re
from collections.abc import Iterable, Iterator, Mapping

from grader.core.encoding import decode, encode
from grader.kinds.unit_tests.finding import SOURCES, names_data, needed_by
from grader.kinds.unit_tests.model import ListedTest, file_of
from grader.kinds.unit_tests.outline import Definition, definition_at, outline, replace_spans

_Located = tuple[str, Definition]


def only_tests(
    files: Mapping[str, bytes], kept: list[ListedTest], others: list[ListedTest]
) -> dict[str, bytes]:
    """Return what the `kept` tests need, without the others and whatever only those use."""
    texts = {name: decode(content) for name, content in files.items() if name.endswith(SOURCES)}
    needed = set(_definitions_of(kept, texts))
    unneeded = set(_definitions_of(others, texts)) - needed
    everything = [(name, each) for name, text in texts.items() for each in outline(name, text)]
    cut = {(name, each) for name, each in unneeded if not each.is_class}
    while True:
        words = _words(texts[name][each.start : each.end] for name, each in cut)
        orphans = {
            (name, each)
            for name, each in set(everything) - cut - needed
            if (name, each) in unneeded or (each.path[-1] in words and not each.is_automatic)
            if each.path[-1] not in _words(_without({*cut, (name, each)}, texts).values())
        }
        if not orphans:
            break
        cut |= orphans
    left = {**files, **{name: encode(text) for name, text in _without(cut, texts).items()}}
    test_files = dict.fromkeys(file_of(test.id) for test in kept)
    hidden_texts = {file_of(test.id) for test in others} - test_files.keys() - texts.keys()
    left = {name: content for name, content in left.items() if name not in hidden_texts}
    left = {name: left[name] for name in needed_by(test_files, left)}
    # A visible test may name a whole folder, in which a hidden one names a file of its own.
    secret = {name for name in left if names_data(files, name) and not names_data(left, name)}
    return {name: content for name, content in left.items() if name not in secret - {*test_files}}


def _definitions_of(tests: list[ListedTest], texts: Mapping[str, str]) -> Iterator[_Located]:
    """Yield the function of each test, and the classes that it is run in."""
    for test in tests:
        file, *path = test.id.partition("[")[0].rstrip("'").split("::")
        own = outline(file, texts.get(file, ""))
        yield from ((file, each) for each in own if list(each.path) == path[: len(each.path)])
        if test.file in texts and (found := definition_at(test.file, texts[test.file], test.line)):
            yield test.file, found
        elif file.endswith(".java") and not any(list(each.path) == path for each in own):
            for name, text in texts.items():  # The test is inherited.
                yield from (
                    (name, each) for each in outline(name, text) if each.path[-1] == path[-1]
                )


def _without(cut: set[_Located], texts: Mapping[str, str]) -> dict[str, str]:
    return {
        name: replace_spans(
            text, ((at.start, at.end, at.filler) for file, at in cut if file == name)
        )
        for name, text in texts.items()
    }


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"[\w$]+", text)}
