"""This module recognises files that editors, tools and operating systems leave behind."""

import os
import re
from collections.abc import Callable
from pathlib import Path

_NAMES = frozenset(
    {
        *("__macosx", ".ds_store", "thumbs.db", "desktop.ini", "__pycache__"),
        *(".git", ".github", ".gitignore", ".gitattributes", ".gitkeep", ".hg", ".svn"),
        *(".idea", ".vscode", ".vs", ".ipynb_checkpoints", ".history", "cmakefiles"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".mvn", ".gradle"),
    }
)
_DOCUMENTS = (".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg", ".jpeg")
REPORT_FILES = ("index.html", "results.json", "junit.xml")
KEPT_REPORTS, DEMO_REVIEW = "other-suites", "review"
MARKS, SAVED_CLASS = "marks.json", ".grader-class.zip"
SIMILAR_FILES = ("similar.html", "similar.csv")
_CLASS_REPORT_FILES = ("grades.csv", "gradebook.csv", "feedback.zip", "staff", "students", MARKS)
ENVIRONMENT_MARK, CACHE_MARK = "pyvenv.cfg", "CACHEDIR.TAG"
_ENVIRONMENT_PART = re.compile(
    r"lib64|(?:[Ll]ib|[Ii]nclude)/(?:python[\d.]+t?|pypy[\d.]*|site|site-packages)"
    r"|(?:share|etc)/(?:jupyter|man)"
)
ACTIVATE = "activate"  # the script that tells an environment's bin folder from a student's


def is_junk(name: str) -> bool:
    """Return True if a file or folder with this name is never a student's work."""
    name = name.lower()
    return name in _NAMES or name.startswith(("._", "~$", ".#")) or name.endswith(".swp")


def is_backup(path: Path) -> bool:
    """Return True for an editor's backup of a file that is there too.

    A backup with no original counts as work, since it may be all that was handed in.
    """
    return path.name.endswith("~") and os.path.lexists(str(path).rstrip("~"))


def is_environment(folder: Path) -> bool:
    """Return True if the folder is a virtual environment. It may hold a student's work as well."""
    return os.path.lexists(folder / ENVIRONMENT_MARK)


def is_generated(folder: Path, exists: Callable[[Path], bool] = os.path.lexists) -> bool:
    """Return True for a build tool's cache, or a standard folder of a virtual environment."""
    if exists(folder / CACHE_MARK) and not exists(folder / ENVIRONMENT_MARK):
        return True
    if exists(folder / ACTIVATE) and exists(folder.parent / ENVIRONMENT_MARK):
        return True
    return any(
        _ENVIRONMENT_PART.fullmatch("/".join(folder.parts[-depth:]))
        and exists(above / ENVIRONMENT_MARK)
        for depth, above in enumerate(folder.parents[:2], 1)
    )


def is_report(folder: Path) -> bool:
    """Return True if the folder holds a report of the grader's and nothing else.

    A student may write a report beside their program, and that folder is still a submission.
    """
    reports = (REPORT_FILES, SIMILAR_FILES)
    if not any(all(os.path.lexists(folder / name) for name in names) for names in reports):
        return False
    names = {name for name in os.listdir(folder) if not (is_junk(name) or name.startswith("."))}
    names = {name for name in names if ".edited-" not in name}
    return names <= {*REPORT_FILES, *_CLASS_REPORT_FILES, *SIMILAR_FILES, KEPT_REPORTS, DEMO_REVIEW}


def is_document(path: Path) -> bool:
    """Return True for a file such as a README, a PDF or a picture."""
    name = path.name.lower()
    return path.is_file() and (name.endswith(_DOCUMENTS) or name.startswith(("readme", "licen")))
