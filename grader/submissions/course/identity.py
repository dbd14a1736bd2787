"""This module tells whether two ids, or two names, are the same however they are spelt."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from grader.core.errors import FileLocation, UserError
from grader.core.text import listing, quote

T = TypeVar("T")


class Person(NamedTuple):
    """A `Person` is a name with all the ids that belong to it."""

    ids: tuple[str, ...]
    name: str


def words_of(name: str) -> list[str]:
    """Return the words of a name, without capitals, punctuation or accents on Latin letters."""
    plain = re.sub(
        r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name.casefold())
    )
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def spellings(name: str) -> set[str]:
    """Return each rotation of a name's words, joined, so "Okafor, Nia" matches "Nia Okafor"."""
    words = words_of(name)
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def is_same_name(one: str, other: str) -> bool:
    """Return True if the two names have a spelling in common."""
    return bool(spellings(one) & spellings(other))


def _exact(identifier: str) -> str:
    return unicodedata.normalize("NFC", identifier)


def _loose(identifier: str) -> str:
    """Normalise an id, since a spreadsheet drops a number's leading zeros and may add ".0"."""
    text = _exact(identifier).casefold().lstrip("#'")
    number = re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", text)
    return number[1] if number else text


def _mailbox(identifier: str) -> str:
    return _loose(identifier).partition("@")[0]


class Directory(Generic[T]):
    """A `Directory` finds everyone with an id or a name. The caller decides among several."""

    def __init__(self, entries: Iterable[tuple[Person, T]]) -> None:
        self._by_id: dict[Callable[[str], str], dict[str, list[T]]] = {
            spell: {} for spell in (_exact, _loose, _mailbox)
        }
        self._by_name: dict[str, list[T]] = {}
        for person, entry in entries:
            for spell, index in self._by_id.items():
                for key in set(map(spell, person.ids)):
                    index.setdefault(key, []).append(entry)
            for key in spellings(person.name):
                self._by_name.setdefault(key, []).append(entry)

    def with_id(self, *ids: str) -> list[T]:
        """Return everyone with one of these ids, by the strictest spelling that finds anyone.

        A username matches an email address that starts with it. Two addresses must match in full.
        """
        for spell, index in self._by_id.items():
            keys = map(_loose if spell is _mailbox else spell, ids)
            if found := [entry for key in keys for entry in index.get(key, ())]:
                return list(dict.fromkeys(found))
        return []

    def with_name(self, name: str) -> list[T]:
        """Return everyone with this name, in any of its spellings."""
        found = (entry for key in sorted(spellings(name)) for entry in self._by_name.get(key, ()))
        return list(dict.fromkeys(found))

    def only_one(self, key: str, row: FileLocation) -> T | None:
        """Return whoever a table's row means by this id or name. Refuse it if several fit."""
        found = self.with_id(key) or self.with_name(key)
        if len(found) > 1:
            cause = f"{quote(key)} may be {listing(map(str, found), 'or')}."
            raise UserError(cause, "Write an id or a name that only one of them has.", row)
        return found[0] if found else None
