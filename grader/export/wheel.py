"""A wheel of the grader that is running, made from its installed files."""

import base64
import csv
import hashlib
import io
from importlib import metadata
from pathlib import Path

import grader
from grader.errors import UserError
from grader.export.bundle import Bundle
from grader.export.zipping import zipped

DISTRIBUTION = "casegrader"
NAME = f"{DISTRIBUTION}-{grader.__version__}-py3-none-any.whl"
_INFO = f"{DISTRIBUTION}-{grader.__version__}.dist-info"
# The samples have solutions and hidden cases, and a course may set them as its tasks.
_LEFT_OUT = frozenset({"assignments", "starter", "__pycache__"})
_WHEEL = b"Wheel-Version: 1.0\nGenerator: grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel() -> bytes:
    package, bundle = Path(grader.__file__).parent, Bundle()
    for path in sorted(package.rglob("*")):
        inside = path.relative_to(package)
        if path.is_file() and _LEFT_OUT.isdisjoint(inside.parts):
            bundle.add(f"grader/{inside.as_posix()}", path.read_bytes())
    for name, text in _installed_metadata().items():
        bundle.add(f"{_INFO}/{name}", text.encode())
    bundle.add(f"{_INFO}/WHEEL", _WHEEL)
    record = io.StringIO()
    rows = [(name, _digest(data), len(data)) for name, data in bundle.files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{_INFO}/RECORD", "", "")])
    bundle.add(f"{_INFO}/RECORD", record.getvalue().encode())
    return zipped(bundle)


def _installed_metadata() -> dict[str, str]:
    found = next(iter(metadata.distributions(name=DISTRIBUTION)), None)
    if found is None or found.version != grader.__version__:
        cause = "this grader was not installed with pip, so it cannot make a wheel of itself."
        raise UserError(cause, "Run pip install on its folder, or add --install-from and a URL.")
    names = ("METADATA", "entry_points.txt", "licenses/LICENSE")
    return {name: text for name in names if (text := found.read_text(name))}


def _digest(data: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
