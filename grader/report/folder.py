"""Writing a report folder, so that no reader ever meets half a file."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from grader.report.grades_csv import grades_csv
from grader.report.html import class_page, submission_page
from grader.report.junit import junit_xml
from grader.report.names import page_names
from grader.report.results_json import results_json
from grader.report.view import handed_back
from grader.results import Results


def write_check(results: Results, folder: Path) -> None:
    """`results` holds the student's view of one submission."""
    page = submission_page(results, results.grades[0])
    _replace_all(folder, [("index.html", page), *_for_machines(results)])


def write_class(results: Results, suite_name: str, folder: Path) -> None:
    """`suite_name` stands for the suite in students' pages, which hold no path of the staff."""
    _replace_all(folder, _class_files(results, suite_name))


def _class_files(results: Results, suite_name: str) -> Iterator[tuple[str, str]]:
    pages = page_names(grade.id for grade in results.grades)
    for_students = replace(
        results, suite_argument=suite_name, grades=(), notes=(), clusters=(), suspects=()
    )
    for grade, page in zip(results.grades, pages, strict=True):
        yield f"students/{page}", submission_page(for_students, handed_back(grade))
        yield f"staff/{page}", submission_page(results, grade, f"../students/{quote(page)}")
    yield "grades.csv", grades_csv(results)
    yield from _for_machines(results)
    yield "index.html", class_page(results, [quote(page) for page in pages])


def _for_machines(results: Results) -> Iterator[tuple[str, str]]:
    yield "results.json", results_json(results)
    yield "junit.xml", junit_xml(results)


def _replace_all(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Write every file before replacing any, so that a full disk leaves the old report as it is."""
    drafts: dict[Path, Path] = {}
    try:
        for name, text in files:
            target = folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".grader-{secrets.token_hex(8)}.tmp")
            drafts[target].write_bytes(text.encode())
        for target, draft in drafts.items():
            os.replace(draft, target)
    except BaseException:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        raise
