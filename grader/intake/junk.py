"""Files that editors and operating systems leave lying about."""

import os
from pathlib import Path

_NAMES = frozenset(
    {
        *("__macosx", ".ds_store", "thumbs.db", "desktop.ini", "__pycache__"),
        *(".git", ".github", ".gitignore", ".gitattributes", ".gitkeep", ".hg", ".svn"),
        *(".idea", ".vscode", ".vs", ".ipynb_checkpoints", ".history", "cmakefiles"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache"),
    }
)
_DOCUMENTS = (".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg", ".jpeg")
_REPORT_FILES = ("index.html", "results.json", "junit.xml")


def is_junk(name: str) -> bool:
    name = name.lower()
    return name in _NAMES or name.startswith(("._", "~$", ".#")) or name.endswith(("~", ".swp"))


def is_generated(folder: Path) -> bool:
    """A virtual environment, or a build tool's cache."""
    return any(os.path.lexists(folder / name) for name in ("pyvenv.cfg", "CACHEDIR.TAG"))


def is_report(folder: Path) -> bool:
    return all(os.path.lexists(folder / name) for name in _REPORT_FILES)


def is_document(path: Path) -> bool:
    name = path.name.lower()
    return path.is_file() and (name.endswith(_DOCUMENTS) or name.startswith(("readme", "licen")))
