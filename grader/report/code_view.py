"""This module lays out a student's files for a page, and ties messages to the lines they name."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape as escape_html
from html import unescape
from typing import NamedTuple

from markupsafe import Markup, escape

from grader.core.advice import AdviceKind
from grader.core.code import Comment
from grader.core.results import Grade
from grader.core.text import cut_short
from grader.core.text import escape as escape_controls
from grader.report import wording
from grader.report.highlight import highlighted
from grader.report.markup import problem_anchor
from grader.report.priority import CodeLine

Place = tuple[int, int]  # the index of a file, and the number of a line
# This follows a file's name, as in main.c:7, main.c, line 7 and "main.py", line 7.
_LINE = r"(?:(?:&#34;|&quot;)?[,:]? line |:)(\d{1,6})\b"
_MOST_ON_A_LINE, _MOST_LOG_LINES = 3, 200


class Message(NamedTuple):
    """A `Message` is shown below a line of code. Its source says who or what it comes from."""

    text: str
    source: str
    anchor: str = ""  # of the card that has the details; empty for a marker's comment


class CodeView:
    """A `CodeView` renders one grade's files. The grade must have its details."""

    def __init__(self, grade: Grade) -> None:
        self.shown = [(n, file) for n, file in enumerate(grade.files) if not file.why_not_shown]
        self.listed = [file for file in grade.files if file.why_not_shown]
        self._grade = grade
        self._names: defaultdict[str, dict[str, int]] = defaultdict(dict)
        known = [(*pair, index) for index, file in self.shown for pair in file.known_as]
        short = Counter((program, posixpath.basename(name)) for program, name, _ in known)
        for program, name, index in known:
            if short[program, base := posixpath.basename(name)] == 1:  # Java leaves out folders.
                self._names[program][base] = index
            self._names[program][name] = index
        self.comments = [(each, each.place_in(grade.files)) for each in grade.comments]
        self._messages: defaultdict[Place, dict[str, Message]] = defaultdict(dict)
        for program, text, message in self._all_messages():
            for _, place in list(self._mentions(escape(text), program))[:1]:
                if len(self._messages[place]) < _MOST_ON_A_LINE:
                    self._messages[place].setdefault(message.text, message)
        for number, (comment, commented) in enumerate(self.comments):
            if commented:
                self._messages[commented][str(number)] = Message(comment.text, "Comment from staff")

    def linked(self, text: str, program: str) -> Markup:
        """Return text or HTML with a link on each mention of a line of this program's files."""
        html = text if isinstance(text, Markup) else escape(escape_controls(text, keep="\n\t"))
        parts, done = [], 0
        for match, place in self._mentions(html, program):
            parts += [html[done : match.start()], f'<a href="#{anchor(place)}">{match[0]}</a>']
            done = match.end()
        return Markup("".join([*parts, html[done:]]))

    def linked_note(self, note: str) -> Markup:
        """Return a note with links to the first program whose lines it names."""
        named = (name for name in list(self._names) if any(self._mentions(escape(note), name)))
        return self.linked(note, next(named, ""))

    def lines(self, index: int) -> Markup:
        """Return the HTML of a file's numbered lines, with the messages between them."""
        file, rows = self._grade.files[index], []
        for number, html in enumerate(highlighted(file.name, file.text), 1):
            messages = self._messages.get((index, number), {}).values()
            rows.append(code_line(anchor((index, number)), number, html, "noted" * bool(messages)))
            rows += map(_message, messages)
        return Markup("\n".join(rows))

    def excerpt(self, code: CodeLine | None) -> Markup:
        """Return the HTML of one line of code, between the lines before and after it."""
        if code is None:
            return Markup()
        file = self._grade.files[code.file]
        lines = list(enumerate(highlighted(file.name, file.text), 1))
        near = lines[max(code.number - 2, 0) : code.number + 1]
        rows = (code_line("", n, html, "noted" * (n == code.number)) for n, html in near)
        return Markup(f'<div class="code excerpt">{"".join(rows)}</div>')

    def where(self, comment: Comment, place: Place | None) -> Markup:
        """Return the words that say which line a comment is on, as a link if it is still there."""
        if place is None:
            return Markup("{}, line {} (it has changed since)").format(comment.file, comment.line)
        name = self._grade.files[place[0]].name
        return Markup('<a href="#{}">{}, line {}</a>').format(anchor(place), name, place[1])

    def _mentions(self, html: str, program: str) -> Iterator[tuple[re.Match[str], Place]]:
        names = self._names[program]
        spellings = {spell(name) for name in names for spell in (escape, escape_html)}
        if not any(each in html for each in spellings):  # This is far quicker than the pattern.
            return
        choices = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        for match in re.finditer(rf"(?<![\w./\\-])(?:\./)?({choices}){_LINE}", html):
            index, line = names[unescape(match[1])], int(match[2])
            if 1 <= line <= len(self._grade.files[index].lines):
                yield match, (index, line)

    def _all_messages(self) -> Iterator[tuple[str, str, Message]]:
        """Yield each message with its program, and the text in which it may name a line."""
        grade = self._grade
        for each in grade.advice:
            yield each.program, each.location, Message(each.message, "Advice", "advice")
        advised = {
            each.location for each in grade.advice if each.replaces or each.kind == AdviceKind.CRASH
        }
        for problem in grade.build_problems:
            card = problem_anchor(grade, min(problem.cases))
            yield problem.program, problem.reason, Message(problem.reason, "The build", card)
            for line in problem.log.split("\n")[:_MOST_LOG_LINES]:
                said = re.search(r"\b(?:error|warning)\b[^:]*: (.+)", line)
                if said and said[1].strip(". ")[:100] not in problem.reason:
                    yield problem.program, line, Message(cut_short(said[0], 300), "The build", card)
        for program in list(self._names):
            yield from ((program, note, Message(note, "Note", "notes")) for note in grade.notes)
        for number, case in enumerate(grade.cases, 1):
            for finding in () if grade.is_blocked(case) else case.findings:
                message = Message(wording.labelled(finding), case.name, f"case-{number}")
                if finding.location not in advised:
                    yield case.program, f"{finding.location} {finding.message}", message


def anchor(place: Place) -> str:
    """Return the id of a line on the page."""
    return f"file-{place[0] + 1}-line-{place[1]}"


def code_line(identifier: str, number: int, html: Markup, css_class: str = "") -> str:
    """Return the HTML of one numbered line of code."""
    classes, named = f"line {css_class}".strip(), f' id="{identifier}"' if identifier else ""
    return f'<div class="{classes}"{named}><span class="n">{number}</span><code>{html}</code></div>'


def _message(message: Message) -> str:
    text, source = (escape(escape_controls(each, keep="\n\t")) for each in message[:2])
    if not message.anchor:
        return f'<p class="beside from-staff"><b>{source}:</b> {text}</p>'
    return f'<p class="beside"><a href="#{message.anchor}">{source}</a>: {text}</p>'
