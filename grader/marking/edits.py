"""This module defines the changes that a marker can make.

Each says what should hold afterwards, so it does no harm if the browser sends it twice. Each
touches one thing, so two tabs do not undo each other's work.
"""

from typing import Annotated

from msgspec import Meta, Struct

from grader.core.code import Comment
from grader.core.errors import UserError
from grader.core.results import round_points
from grader.core.text import count, escape, quote
from grader.marking.marks import Item, Mark, Marks
from grader.marking.scoring import Scheme

_LONGEST_COMMENT = 20_000
_Id = Annotated[str, Meta(min_length=1, max_length=1000)]


class _MarkEdit(Struct, tag=True):
    student: _Id
    case: str
    files: str  # the digest of the files on the marker's screen

    def apply(self, marks: Marks, schemes: dict[str, Scheme]) -> None:
        scheme, given = _scheme_of(self.case, schemes), marks.of(self.student).marks
        if mark := self._changed(given.get(self.case), scheme):
            given[self.case] = Mark(mark.items, mark.points, scheme.basis(mark), self.files)
        else:
            given.pop(self.case, None)

    def _changed(self, mark: Mark | None, scheme: Scheme) -> Mark | None:
        raise NotImplementedError


class Tick(_MarkEdit):
    """This ticks or unticks one item. With no item and no typed points, the case is unmarked."""

    item: str
    on: bool

    def _changed(self, mark: Mark | None, scheme: Scheme) -> Mark | None:
        if self.item not in scheme.items:
            raise UserError(f"The rubric has no item {quote(self.item)}.", "Add it again.")
        old = mark or Mark()
        items = [text for text in old.items if text != self.item] + [self.item] * self.on
        if len(items) == len(old.items):
            return mark
        if old.points is None:
            return Mark(items) if items else None
        # Typed points must not come to hide a surplus, which a higher maximum would bring out.
        surplus = 0 if self.on else max(0, scheme.total(Mark(items, old.points)) - scheme.maximum)
        return Mark(items, round_points(old.points - surplus))


class SetPoints(_MarkEdit):
    """This sets the total. Ticked items stay, and a later change of their value still counts."""

    points: float

    def _changed(self, mark: Mark | None, scheme: Scheme) -> Mark:
        if not 0 <= self.points <= scheme.maximum:
            cause = f"{quote(self.case)} cannot get {count(self.points, 'point')}."
            raise UserError(cause, f"Type a number from 0 to {scheme.maximum}.")
        items = mark.items if mark else []
        start = round_points(self.points - scheme.total(Mark(items, 0)))
        return Mark(items, None if items and start == scheme.start else start)


class FullMarks(_MarkEdit):
    """This gives all the points, by unticking every item or, if the items add up, ticking all."""

    def _changed(self, mark: Mark | None, scheme: Scheme) -> Mark:
        if scheme.start:
            return Mark()
        every = Mark([text for text, item in scheme.items.items() if item.points > 0])
        return every if scheme.total(every) == scheme.maximum else Mark([], scheme.maximum)


class Unmark(_MarkEdit):
    """This removes a mark."""

    def _changed(self, mark: Mark | None, scheme: Scheme) -> None:
        return None


class Confirm(_MarkEdit):
    """This says that a mark still holds, although the files or the suite have changed."""

    def _changed(self, mark: Mark | None, scheme: Scheme) -> Mark | None:
        return mark and Mark([text for text in mark.items if text in scheme.items], mark.points)


class WriteComment(Struct, tag=True):
    """This saves a comment as it is typed. An empty text removes it.

    An edited comment gets a new id. So if two tabs edit the same one, both texts are kept.
    """

    student: _Id
    id: _Id
    comment: Comment
    replaces: str = ""

    def apply(self, marks: Marks, schemes: dict[str, Scheme]) -> None:
        """Make the change."""
        if len(self.comment.text) > _LONGEST_COMMENT:
            cause = f"A comment can have at most {count(_LONGEST_COMMENT, 'character')}."
            raise UserError(cause, "Make it shorter.")
        comments = marks.of(self.student).comments
        comments.pop(self.replaces, None)
        comments[self.id] = self.comment
        if not self.comment.text.strip():
            del comments[self.id]


class SetItem(Struct, tag=True):
    """This changes what an item is worth, or adds an item. With no points, it removes the item."""

    case: str
    item: _Id
    points: float | None

    def apply(self, marks: Marks, schemes: dict[str, Scheme]) -> None:
        """Make the change."""
        scheme, text = _scheme_of(self.case, schemes), escape(self.item.strip())
        items = marks.rubrics.setdefault(self.case, {})
        in_suite = items[text].in_suite if text in items else None
        if self.points is None:
            if in_suite is not None or text in marks.uses_in(self.case):
                cause = f"{quote(text)} is in the suite, or a student has it."
                raise UserError(cause, "To make it count for nothing, give it 0 points.")
            items.pop(text, None)
        elif text and abs(self.points) <= scheme.maximum:
            items[text] = Item(round_points(self.points), in_suite)
        else:
            fix = f"Give it a text, and points from -{scheme.maximum} to {scheme.maximum}."
            raise UserError("This item cannot be saved.", fix)


Edit = Tick | SetPoints | FullMarks | Unmark | Confirm | WriteComment | SetItem


def _scheme_of(case: str, schemes: dict[str, Scheme]) -> Scheme:
    if case not in schemes:
        raise UserError(f"The suite has no manual case {quote(case)} any more.", "Reload the page.")
    return schemes[case]
