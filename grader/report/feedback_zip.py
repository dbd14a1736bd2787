"""feedback.zip: each student's page, in the folder by which Moodle knows whose it is."""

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
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_CHUNK)  # noqa: SIM115
        self._archive = zipfile.ZipFile(self._file, "w")

    def add(self, grade: Grade, participant: str, page: bytes) -> None:
        # Moodle splits at underscores, and passes over names that start with . or ~.
        name = re.sub(r'[_\\/:*?"<>|]', " ", grade.name[:_LONGEST_NAME]).lstrip(".~ ").strip()
        folder = f"{name or 'Participant'}_{participant}_assignsubmission_file"
        entry = zipfile.ZipInfo(f"{folder}/feedback.html")
        entry.external_attr = 0o644 << 16
        self._archive.writestr(entry, page, zipfile.ZIP_DEFLATED)

    def content(self) -> Iterator[bytes]:
        self._archive.close()
        self._file.seek(0)
        return iter(partial(self._file.read, _CHUNK), b"")

    def close(self) -> None:
        with suppress(OSError), self._file:  # On a full disk, the first error says it all.
            self._archive.close()
