"""This module writes feedback.zip, from which Moodle gives each student their own page."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile

from grader.core.results import Grade

_LONGEST_NAME = 60
_CHUNK = 1 << 20


class FeedbackZip:
    """A `FeedbackZip` collects the pages in a temporary file, in the folders Moodle expects."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_CHUNK)  # noqa: SIM115
        self._archive = zipfile.ZipFile(self._file, "w")

    def add(self, grade: Grade, participant: str, page: bytes) -> None:
        """Add one student's page. `participant` is Moodle's number for that student."""
        # Moodle splits at underscores, and skips names that start with . or ~.
        name = re.sub(r'[_\\/:*?"<>|]', " ", grade.name[:_LONGEST_NAME]).lstrip(".~ ").strip()
        # Moodle 4.0 and older need the last underscore, and later versions accept it.
        folder = f"{name or 'Participant'}_{participant}_assignsubmission_file_"
        entry = zipfile.ZipInfo(f"{folder}/feedback.html")
        entry.external_attr = 0o644 << 16
        self._archive.writestr(entry, page, zipfile.ZIP_DEFLATED)

    def content(self) -> Iterator[bytes]:
        """Finish the archive, and return its bytes in chunks."""
        self._archive.close()
        self._file.seek(0)
        return iter(partial(self._file.read, _CHUNK), b"")

    def close(self) -> None:
        """Delete the temporary file."""
        with suppress(OSError), self._file:  # A full disk has already raised an error.
            self._archive.close()
