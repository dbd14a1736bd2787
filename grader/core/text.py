"""This module makes untrusted text safe and short enough to show, and helps to word messages."""

import re
from collections.abc import Iterable, Iterator

_SHORT_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Python calls these printable, but they draw nothing.
_BLANK_GLYPHS = frozenset("\u034f\u115f\u1160\u2800\u3164\uffa0")
_BEYOND_ASCII = re.compile(r"[^ -~]")


def is_invisible(character: str) -> bool:
    """Return True if a reader cannot see the character."""
    return not character.isprintable() or character in _BLANK_GLYPHS


def escape_character(character: str) -> str:
    """Return a backslash escape for the character. A stray byte is shown as that byte."""
    code = ord(character)
    if character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[character]
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def reveal(text: str, keep: str = "") -> Iterator[tuple[str, bool]]:
    """Split text into pieces, each with a flag that is True for an escaped invisible character.

    The characters in `keep` are never escaped.
    """
    position = 0
    for match in _BEYOND_ASCII.finditer(text):
        if match[0] not in keep and is_invisible(match[0]) and not _is_joiner(text, match.start()):
            if match.start() > position:
                yield text[position : match.start()], False
            yield escape_character(match[0]), True
            position = match.end()
    if position < len(text):
        yield text[position:], False


def _is_joiner(text: str, index: int) -> bool:
    """Return True for a joiner between two letters, as in Persian or Indic names and emoji."""
    around = text[max(index - 1, 0) : index] + text[index + 1 : index + 2]
    return text[index] in "\u200c\u200d" and len(around) == 2 and min(around) > "\u05ff"


def escape(text: str, keep: str = "") -> str:
    """Escape each character that a terminal would obey, XML forbids or a reader cannot see."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(piece for piece, _ in reveal(text, keep))


def quote(text: str, width: int = 70) -> str:
    """Return the text in double quotes, escaped and cut to `width` characters."""
    return f'"{escape(cut_short(text, width))}"'


def as_cell(text: str) -> str:
    """Escape text for a CSV cell, so that a spreadsheet does not run it as a formula."""
    text = escape(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_argument(path: object) -> str:
    """Return a path in a form that a command cannot take for an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def original_name(name: str) -> str:
    """Return a file's or folder's name in lower case, without what was added to it as a copy."""
    return re.sub(
        r"^copy[ _]of[ _]|(?:-(?:copy)?\d{1,2}| ?\(\d{1,2}\))(?=\.\w+$|$)", "", name.lower()
    )


def is_test_path(name: str) -> bool:
    """Return True if a relative path has the word "test" in it, so that it is no solution."""
    return bool(re.search(r"(?<![a-z])(?:conf|unit|doc|py)?test|Test", name))


def cut_short(text: str, width: int) -> str:
    """Cut text to `width` characters, and add an ellipsis if any were cut."""
    return text if len(text) <= width else f"{text[:width]}…"


def clip(text: str, lines: int = 40, characters: int = 4000, gone: int = 0) -> str:
    """Cut long text to its head and tail, and say how many characters are left out.

    `gone` is the number of characters that were left out before this call.
    """
    if len(text) <= characters and text.count("\n") <= lines:
        return text
    head = "".join(split_lines(text[: characters // 2])[: lines // 2])
    end = text[max(len(head), len(text) - characters // 2) :]
    tail = "".join(split_lines(end)[-(lines // 2) :])
    gone += len(text) - len(head) - len(tail)
    if not gone:
        return text
    separator = "" if head.endswith("\n") else "\n"
    return f"{head}{separator}[… {count(gone, 'character')} left out …]\n{tail}"


def split_lines(text: str) -> list[str]:
    """Split text into lines that keep their newlines.

    `str.splitlines` would also break at form feeds and the like.
    """
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def line_number(text: str, offset: int) -> int:
    """Return the number of the line that holds `offset`, counting from 1."""
    return text.count("\n", 0, offset) + 1


def common_prefix_length(one: str, other: str) -> int:
    """Return the length of the longest start that two strings share."""
    low, high = 0, min(len(one), len(other))
    while low < high:  # Halving keeps the comparing in C, which matters for a line of megabytes.
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low


def first_sentence(text: str) -> str:
    """Return the first sentence, without its full stop."""
    return text.partition(". ")[0].rstrip(".")


def count(amount: float, noun: str) -> str:
    """Return an amount with its noun, such as "1 case" or "1,200 cases"."""
    shown = f"{amount:,}" if isinstance(amount, int) else f"{amount:g}"
    return f"{shown} {noun}{'' if amount == 1 else 's'}"


def listing(names: Iterable[str], last: str = "and", most: int = 8) -> str:
    """Join names as in "a, b and c". A list longer than `most` ends in "and 5 more"."""
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def listings_by_reason(reasons: Iterable[tuple[str, str]], most: int = 8) -> dict[str, str]:
    """Group (name, reason) pairs by reason, and return a `listing` of the names for each."""
    names: dict[str, list[str]] = {}
    for name, reason in reasons:
        names.setdefault(reason, []).append(name)
    return {reason: listing(group, most=most) for reason, group in names.items()}


def size(amount: int) -> str:
    """Return a number of bytes in the largest unit that fits, such as "1.5 MB"."""
    for unit, factor in (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10)):
        if amount >= factor:
            return f"{amount / factor:.4g} {unit}"
    return count(amount, "byte")
