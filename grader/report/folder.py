"""This module writes the files of a report folder."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from grader.core.class_results import Results
from grader.core.results import Grade
from grader.report.atomic_write import File, replace_files, replace_report
from grader.report.feedback_zip import FeedbackZip
from grader.report.grades_csv import grades_csv
from grader.report.html import class_page, submission_page
from grader.report.junit import junit_xml
from grader.report.names import page_names
from grader.report.previous import FolderRecord
from grader.report.redact import HERE, for_student_page
from grader.report.results_json import results_json


def write_check(results: Results, folder: Path) -> None:
    """Write the report of `grader check`. `results` holds the student's view of one submission."""
    page = submission_page(results, results.grades[0])
    replace_files(folder, [("index.html", page.encode()), *_machine_readable_files(results, [])])


def write_class(
    results: Results,
    folder: Path,
    record: FolderRecord,
    more_files: Iterable[File] = (),
) -> list[str]:
    """Write the report of a class together with `more_files`, and return notes for the user."""
    notes: list[str] = []
    files = chain(more_files, _class_files(results, notes))
    file_notes = replace_report(folder, files, record)
    return notes + file_notes


def _class_files(results: Results, notes: list[str]) -> Iterator[File]:
    pages = page_names(grade.id for grade in results.grades)
    named = results.with_full_names()
    for_students = Results(results.suite, HERE, results.isolation, ())
    with closing(FeedbackZip()) as feedback:
        for grade, page in zip(map(Grade.with_details, named.grades), pages, strict=True):
            student_page = submission_page(for_students, for_student_page(grade)).encode()
            yield f"students/{page}", student_page
            link = f"../students/{quote(page)}"
            yield f"staff/{page}", submission_page(results, grade, link).encode()
            if grade.complete and grade.id in results.participants:
                feedback.add(grade, results.participants[grade.id], student_page)
        if results.participants:
            yield "feedback.zip", feedback.content()
    if results.gradebook:
        yield "gradebook.csv", results.gradebook.content
    yield "grades.csv", grades_csv(results).encode()
    yield "index.html", class_page(named, [quote(page) for page in pages]).encode()
    yield from _machine_readable_files(results, notes)


def _machine_readable_files(results: Results, notes: list[str]) -> Iterator[File]:
    """Yield junit.xml and results.json.

    results.json comes last. If a regrade is killed, the next one then still compares with the old
    scores.
    """
    yield "junit.xml", junit_xml(results, notes)
    yield "results.json", results_json(results)
