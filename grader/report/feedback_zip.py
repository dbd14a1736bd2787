"""feedback.zip: each student's page, in the folder by which Moodle knows whose it is."""

import io
import re
import zipfile
from collections.abc import Iterable

from grader.results import Grade

_LONGEST_NAME = 60


def feedback_zip(pages: Iterable[tuple[Grade, str, bytes]]) -> bytes:
    """Each page comes with its participant's id."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for grade, participant, page in pages:
            # Moodle splits at underscores, and passes over names that start with . or ~.
            name = re.sub(r'[_\\/:*?"<>|]', " ", grade.name[:_LONGEST_NAME]).lstrip(".~ ").strip()
            folder = f"{name or 'Participant'}_{participant}_assignsubmission_file"
            entry = zipfile.ZipInfo(f"{folder}/feedback.html")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, page, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
