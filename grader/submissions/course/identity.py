"""Telling whether two ids, or two names, are the same however they are spelt."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Person(NamedTuple):
    ids: tuple[str, ...]
    name: str


def words_of(name: str) -> list[str]:
    """Less capitals, punctuation and the accents of Latin letters."""
    plain = re.sub(
        r"(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name.casefold())
    )
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


def spellings(name: str) -> set[str]:
    """ "Okafor, Nia" may be okafornia or Nia Okafor."""
    words = words_of(name)
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def is_same_name(one: str, other: str) -> bool:
    return bool(spellings(one) & spellings(other))


def _exact(identifier: str) -> str:
    return unicodedata.normalize("NFC", identifier)


def _loose(identifier: str) -> str:
    """A spreadsheet drops the zeros in front of a number, and may put .0 after it."""
    text = _exact(identifier).casefold().lstrip("#'")
    number = re.fullmatch(r"0*([0-9]+)(?:[.,]0+)?", text)
    return number[1] if number else text


def _mailbox(identifier: str) -> str:
    return _loose(identifier).partition("@")[0]


class Directory(Generic[T]):
    """Finds all who go by an id or a name. What to make of several is for the caller."""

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
        """By the strictest spelling that finds anyone. Two addresses must agree in whole."""
        for spell, index in self._by_id.items():
            keys = map(_loose if spell is _mailbox else spell, ids)
            if found := [entry for key in keys for entry in index.get(key, ())]:
                return list(dict.fromkeys(found))
        return []

    def with_name(self, name: str) -> list[T]:
        found = (entry for key in sorted(spellings(name)) for entry in self._by_name.get(key, ()))
        return list(dict.fromkeys(found))
