"""This module writes a bundle as a zip archive."""

import io
import stat
import zipfile

from grader.commands.export.bundle import Bundle

_UNIX = 3


def zipped(bundle: Bundle) -> bytes:
    """Return the bundle as a zip archive. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in bundle.files.items():
            entry = zipfile.ZipInfo(name)
            mode = 0o755 if name in bundle.executable else 0o644
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
