"""This module decides whether a command may replace a folder's report, and what it carries over."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

from grader.commands.options import ProgressReporter
from grader.commands.output_folder import relative_to_cwd, writing_to
from grader.core.errors import FileLocation, UserError
from grader.core.model import Suite
from grader.core.text import escape, quote
from grader.report.previous import (
    RECORD,
    EarlierResults,
    FolderRecord,
    digest,
    path_from,
    read_chunks,
    read_earlier,
    read_record,
)
from grader.submissions.junk import KEPT_REPORTS, MARKS, REPORT_FILES, SIMILAR_FILES
from grader.suite.load import short_name

_GIVE_ADJUSTMENTS = "Give the file with --adjustments. To drop them all, give an empty file."


def new_record(
    output: Path, suite: Suite, adjustments: Path | None, notes: list[str]
) -> FolderRecord:
    """Return the record of what this grading uses. Add a note if the suite has moved."""
    if (old := read_record(output).suite) not in ("", path := path_from(output, suite.path)):
        notes.append(
            f"The last grading used {escape(str(_recorded_path(output, old)))}. "
            "This suite is taken to be the same assignment, so its report replaces that one."
        )
    # A pipe is recorded too, so that the next grading asks for it. /dev/null has no rows to lose.
    is_kept = adjustments and not adjustments.is_char_device()
    return FolderRecord(
        suite=path,
        suite_digest=_digest_of(suite.path),
        adjustments=path_from(output, adjustments) if adjustments and is_kept else "",
    )


def previous_adjustments(output: Path, notes: list[str]) -> Path | None:
    """Return the last grading's adjustments file, so that a forgotten flag undoes no appeal."""
    if name := read_record(output).adjustments:
        path = _recorded_path(output, name)
        if not path.is_file():
            cause = "the last grading took its adjustments from this file, which no longer exists."
            raise UserError(cause, _GIVE_ADJUSTMENTS, FileLocation(path))
        notes.append(f"Applied the adjustments in {path.name}, as the last grading did.")
        return path
    earlier = read_earlier(output)
    if earlier and any(grade.was_adjusted_by_staff for grade in earlier.submissions):
        cause = "the report in this folder has adjustments, but no record of their file."
        raise UserError(cause, _GIVE_ADJUSTMENTS, FileLocation(output))
    return None


def switch_report(output: Path, suite: Suite, reporter: ProgressReporter) -> None:
    """Move another assignment's report to a subfolder, and bring back this one's if it has one."""
    kept = sorted(record.parent for record in (output / KEPT_REPORTS).glob(f"*/{RECORD}"))
    with writing_to(output):
        if _has_other_report(output, suite):
            folders = (output / KEPT_REPORTS / str(number) for number in itertools.count(1))
            aside = next(each for each in folders if not any(each.glob("*.json")))
            _move_report(output, aside)
            reporter.warn(
                f"{escape(str(output))} had the report on another suite, which is now in "
                f"{escape(str(aside))}. It comes back when that suite is graded into this folder."
            )
        if not kept or read_earlier(output):
            return
        for folder in kept:
            if _is_same_assignment(output, read_record(folder), read_earlier(folder), suite):
                _move_report(folder, output)
                return


def _move_report(source: Path, target: Path) -> None:
    """Move the grader's own files, and the record last, so that an interruption loses none."""
    recorded = [name for name in read_record(source).files if ".." not in Path(name).parts]
    for name in dict.fromkeys(
        (*recorded, *REPORT_FILES, *SIMILAR_FILES, MARKS, "grades.csv", RECORD)
    ):
        if not os.path.isabs(name) and (source / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(source / name, target / name)


def require_no_other_report(output: Path, suite: Suite) -> None:
    """Refuse an output folder that has a class's report on another assignment."""
    if _has_other_report(output, suite):
        raise _folder_is_taken(output, read_record(output), read_earlier(output))


def _has_other_report(output: Path, suite: Suite) -> bool:
    record, earlier = read_record(output), read_earlier(output)
    return bool(record.suite or earlier) and not _is_same_assignment(output, record, earlier, suite)


def require_no_real_report(output: Path, suite: Suite) -> None:
    """Refuse an output folder that has any report but the demo's, which records no suite."""
    if (record := read_record(output)).suite:
        raise _folder_is_taken(output, record, read_earlier(output))
    require_no_other_report(output, suite)


def _is_same_assignment(
    output: Path, record: FolderRecord, earlier: EarlierResults | None, suite: Suite
) -> bool:
    """Return True if the report is on this suite, which may have been edited, moved or copied.

    A name that comes from the suite's folder proves little: lab1/tests and lab2/tests share it.
    """
    names = {case.name for case in (*suite.cases, *suite.unselected)}
    grades = earlier.submissions[:1] if earlier else []
    shares_a_case = any(case.name in names for grade in grades for case in grade.cases)
    has_same_name = earlier is not None and earlier.suite == suite.name
    old = _recorded_path(output, record.suite)
    is_gone = not os.path.isfile(old)
    if not is_gone and old.samefile(suite.path):
        return earlier is None or has_same_name or shares_a_case
    old_digest = record.suite_digest or _digest_of(old)
    is_unchanged = old_digest == _digest_of(suite.path)
    if has_same_name and suite.name != short_name(suite.path):
        return is_gone or is_unchanged
    return is_gone and (is_unchanged if old_digest else has_same_name and shares_a_case)


def _folder_is_taken(
    output: Path, record: FolderRecord, earlier: EarlierResults | None
) -> UserError:
    names = [quote(earlier.suite)] if earlier else []
    if record.suite:
        names.append(f"from {_recorded_path(output, record.suite)}")
    return UserError(
        f"this folder has the report on another suite ({' '.join(names)}), so nothing was written.",
        "Give each assignment its own folder with -o.",
        FileLocation(output),
    )


def _recorded_path(output: Path, name: str) -> Path:
    return relative_to_cwd(Path(os.path.normpath(output.resolve() / name)))


def _digest_of(path: Path) -> str:
    with suppress(OSError, ValueError):
        return digest(read_chunks(path))
    return ""
