"""This module collects an imported suite, and a list of all that could not be imported."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.commands.output_folder import write_new_suite
from grader.commands.suites import open_suite
from grader.core.encoding import as_unix_text, without_bom
from grader.core.errors import UserError
from grader.core.model import Case, Limits, Suite
from grader.core.text import escape, listing
from grader.core.yaml_writer import Keys, OneLine
from grader.grading.suite_limits import HEADROOM, roomy_limit
from grader.sandbox.scratch import scratch_folder
from grader.suite.load import FORMAT, load_suite
from grader.suite.writing import CaseFiles, suite_text

SUITE_FILE = "suite.yaml"
_ORDER = ("format", "name", "reference", "interactor", "compare", "limits", "support", "languages")


class Draft:
    """A `Draft` is a suite that is being put together: its keys, cases, files and notes."""

    def __init__(self, origin: str, name: str) -> None:
        self.origin = origin
        self.keys: Keys = {"format": FORMAT, "name": escape(name).strip() or "Imported"}
        self.cases: list[Keys] = []
        self.files: dict[str, bytes] = {}
        self.data = CaseFiles("cases")
        self.remarks: list[str] = []  # choices that were made
        self.omissions: list[str] = []
        self._names: Counter[str] = Counter()
        self._longest_output = 0

    def add_case(self, name: str, keys: Keys, stdin: bytes, stdout: bytes | None) -> None:
        """Add a case, numbering its name if another case already has that name."""
        name = base = escape(" ".join(name.split())) or f"case {len(self.cases) + 1}"
        while self._names[name]:
            self._names[base] += 1
            name = f"{base} ({self._names[base]})"
        self._names[name] = 1
        self._longest_output = max(self._longest_output, len(stdout or b""))
        streams = self.data.streams(name, _clean(stdin), stdout and _clean(stdout))
        self.cases.append({"name": name, **keys, **streams})

    def leave_out(self, names: Iterable[object], reason: str) -> None:
        """Record that these things were not imported, if there are any, and why."""
        if shown := [str(name) for name in names]:
            self.omit(f"{listing(shown, most=len(shown))}: {reason}.")

    def omit(self, sentence: str) -> None:
        """Record, once, a sentence about something that was not imported."""
        if sentence not in self.omissions:
            self.omissions.append(sentence)

    def hoist(self, key: str) -> None:
        """Move the cases' commonest value for `key` to the top of the suite.

        Use it only for a key whose value in a case replaces the suite's value whole.
        """
        values = Counter(repr(case[key]) for case in self.cases if key in case)
        for commonest, _ in values.most_common(1):
            for case in self.cases:
                if key in case and repr(case[key]) == commonest:
                    self.keys[key] = case.pop(key)

    def contents(self) -> dict[Path, bytes]:
        """Return the bytes of each file of the suite, by relative path."""
        keys = dict(self.keys)
        if self._longest_output * HEADROOM > Limits().output:
            stated = keys.get("limits", {})
            assert isinstance(stated, dict)
            keys["limits"] = OneLine({"output": roomy_limit(self._longest_output), **stated})
        keys = {key: keys[key] for key in _ORDER if key in keys} | keys
        text = suite_text(keys, self.cases, self._heading())
        files = {SUITE_FILE: text, **self.files, **self.data.files}
        return {Path(name): content for name, content in files.items()}

    def listed_cases(self) -> tuple[Case, ...]:
        """Return the suite's cases, with one for each unit test. This runs code, confined."""
        with self.loaded(open_suite) as suite:
            return suite.cases

    @contextmanager
    def loaded(self, load: Callable[[Path], Suite] = load_suite) -> Iterator[Suite]:
        """Write the suite to a scratch folder, and yield it loaded."""
        with scratch_folder() as scratch:
            write_new_suite(scratch / "suite", self.contents())
            try:
                suite = load(scratch / "suite" / SUITE_FILE)
            except UserError as error:
                cause = f"the imported suite would not be valid: {error.cause}"
                detail = error.detail or (error.location.excerpt.strip() if error.location else "")
                fix = f"Change what is imported, so that this is not needed: {error.fix}"
                raise UserError(cause, fix, detail=detail) from None
            yield suite

    def _heading(self) -> Iterator[str]:
        yield f"Imported from {self.origin}."
        yield from _bulleted(self.remarks)
        if self.omissions:
            yield "Not carried over:"
            yield from _bulleted(self.omissions)


def _bulleted(sentences: list[str]) -> Iterator[str]:
    wrapper = textwrap.TextWrapper(98, "- ", "  ", break_on_hyphens=False, break_long_words=False)
    return (line for sentence in sentences for line in wrapper.wrap(escape(sentence)))


def _clean(data: bytes) -> bytes:
    """Drop a text's byte order mark and make its line ends LF. Binary data stays as it is."""
    return data if b"\0" in without_bom(data) else as_unix_text(data)
