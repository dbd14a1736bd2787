"""This module makes an input smaller by dropping lines and words. The caller runs each one."""

import re
from collections.abc import Callable, Iterator
from functools import partial

Test = Callable[[bytes], bool]
_Rebuild = Callable[[list[bytes]], bytes]
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_WORD = re.compile(rb"\S+[ \t]*")
_LONGEST_RECORD = 3  # lines or words that belong together
_MOST_REFUSED_WORDS = 8


class InputReducer:
    """The reducer searches for a smaller input that is still valid and still fails.

    Only valid inputs are passed to `fails`. Each is shorter than the best so far, and none is
    passed twice.
    """

    def __init__(self, is_valid: Test, fails: Test) -> None:
        self._check, self._fails = is_valid, fails
        self._validity: dict[int, bool] = {}
        self._tried: set[int] = set()
        # How often the validator has refused to drop a word; None once it has accepted one.
        # If lines are fixed records it refuses them all, so the search soon stops trying.
        self.refused_words: int | None = 0

    def shrink(self, text: bytes) -> bytes:
        """Return the smallest failing input that was found, or `text` if there is none."""
        while True:
            before, text = text, self._drop_lines(text)
            for number in range(text.count(b"\n") + 1):
                if (self.refused_words or 0) >= _MOST_REFUSED_WORDS:
                    break
                text = self._drop_words(text, number)
            if text == before:
                return text

    def _is_valid(self, text: bytes) -> bool:
        if hash(text) not in self._validity:
            self._validity[hash(text)] = self._check(text)
        return self._validity[hash(text)]

    def _is_better(self, text: bytes) -> bool:
        is_new = hash(text) not in self._tried
        self._tried.add(hash(text))
        return is_new and self._is_valid(text) and self._fails(text)

    def _drop_lines(self, text: bytes) -> bytes:
        first, *others = _LINE.findall(text) or [b""]
        if update_count := _count_updater(first, len(others)):
            text = self._drop(others, lambda kept: update_count(kept) + b"".join(kept))
        return self._drop(_LINE.findall(text), b"".join)

    def _drop_words(self, text: bytes, number: int) -> bytes:
        for words, rebuild in _word_drop_options(text.split(b"\n"), number):
            probes = [words[:-size] for size in range(1, min(len(words), _LONGEST_RECORD + 1))]
            probes.append(words[1:])
            if any(self._is_valid(rebuild(kept)) for kept in probes):
                self.refused_words = None
                if (smaller := self._drop(words, rebuild)) != text:
                    return smaller
            elif self.refused_words is not None:
                self.refused_words += len(probes)
        return text

    def _drop(self, pieces: list[bytes], rebuild: _Rebuild) -> bytes:
        """Drop as many pieces as possible. Try long runs first, and start from the end."""
        best = rebuild(pieces)
        for size in _sizes(len(pieces)):
            end = len(pieces)
            while end >= size:
                kept = pieces[: end - size] + pieces[end:]
                if len(candidate := rebuild(kept)) < len(best) and self._is_better(candidate):
                    pieces, best, end = kept, candidate, end - size
                else:
                    # An invalid run may span two records, so move on by only one piece.
                    slides = size <= _LONGEST_RECORD and not self._validity.get(hash(candidate))
                    end -= 1 if slides else size
        return best


def _sizes(length: int) -> Iterator[int]:
    size = length // 2
    while size > _LONGEST_RECORD:
        yield size
        size //= 2
    yield from range(min(_LONGEST_RECORD, max(length - 1, 1)), 0, -1)


def _word_drop_options(lines: list[bytes], number: int) -> Iterator[tuple[list[bytes], _Rebuild]]:
    words = _WORD.findall(lines[number])
    if len(words) < 2:
        return
    if number and (count_above := _count_updater(lines[number - 1], len(words))):
        yield words, partial(_with_count_above, lines, number, count_above)
    if own_count := _count_updater(words[0], len(words) - 1):
        yield words[1:], lambda kept: _with_words(lines, number, [own_count(kept), *kept])
    yield words, partial(_with_words, lines, number)


def _with_words(lines: list[bytes], number: int, words: list[bytes]) -> bytes:
    line = lines[number]
    indent, ending = line[: len(line) - len(line.lstrip())], line[len(line.rstrip()) :]
    rebuilt = indent + b"".join(words).rstrip() + ending
    return b"\n".join([*lines[:number], rebuilt, *lines[number + 1 :]])


def _with_count_above(
    lines: list[bytes], number: int, update_count: _Rebuild, words: list[bytes]
) -> bytes:
    return _with_words([*lines[: number - 1], update_count(words), *lines[number:]], number, words)


def _count_updater(header: bytes, amount: int) -> _Rebuild | None:
    """Return a function that updates the count in `header`, or None if it has no such count.

    Many inputs first say how many items follow, and stay valid only if that number is right.
    """
    found = re.search(rb"(?<!\S)%d(?!\S)" % amount, header[:200]) if amount > 1 else None
    if found is None:
        return None
    start, end = found.span()
    return lambda kept: b"%s%d%s" % (header[:start], len(kept), header[end:])
