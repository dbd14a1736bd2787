"""This module builds a wheel of the running grader from its installed files."""

import base64
import csv
import hashlib
import io
import re
from collections.abc import Collection
from importlib import metadata

import grader
from grader.commands.export.bundle import Bundle
from grader.commands.export.zipping import zipped
from grader.core.errors import UserError
from grader.core.package import PACKAGE_ROOT, own_files
from grader.core.student_install import is_student_install

DISTRIBUTION = "casegrader"
NAME = f"{DISTRIBUTION}-{grader.__version__}-py3-none-any.whl"
_INFO = f"{DISTRIBUTION}-{grader.__version__}.dist-info"
_REQUIREMENT = re.compile(r"(?m)^Requires-Dist: ([\w.-]+).*\n")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel(unneeded: Collection[str]) -> bytes:
    """Return the bytes of a wheel that installs this grader, without these requirements."""
    bundle = Bundle()
    # `own_files` leaves out the bundled assignments. A course may use them, and they have
    # solutions and hidden cases.
    for path in own_files():
        bundle.add(f"grader/{path.relative_to(PACKAGE_ROOT).as_posix()}", path.read_bytes())
    for name, text in _installed_metadata().items():
        kept = _REQUIREMENT.sub(lambda line: "" if line[1].lower() in unneeded else line[0], text)
        bundle.add(f"{_INFO}/{name}", kept.encode())
    bundle.add(f"{_INFO}/WHEEL", _WHEEL)
    record = io.StringIO()
    rows = [(name, _digest(data), len(data)) for name, data in bundle.files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{_INFO}/RECORD", "", "")])
    bundle.add(f"{_INFO}/RECORD", record.getvalue().encode())
    return zipped(bundle)


def _installed_metadata() -> dict[str, str]:
    if is_student_install():  # Its list of requirements may have gaps.
        cause = "this copy of grader came with a student pack, so it cannot be handed on."
        raise UserError(cause, "Install grader from its source.")
    found = next(iter(metadata.distributions(name=DISTRIBUTION)), None)
    if found is None or found.version != grader.__version__:
        cause = "this grader was not installed with pip, so it cannot make a wheel of itself."
        raise UserError(cause, "Run pip install on its folder, or add --install-from and a URL.")
    names = ("METADATA", "entry_points.txt", "licenses/LICENSE")
    return {name: text for name in names if (text := found.read_text(name))}


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
