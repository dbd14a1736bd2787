"""This module tests that the file names in a zip are read in any encoding."""

import io
import struct
import zipfile
import zlib

import pytest

from grader.submissions.archives import unpack
from grader.submissions.budget import Budget


def zip_with_raw_names(names, extra=b""):
    """Return a zip whose names are these bytes, with no flag for their encoding."""
    buffer, placeholders = io.BytesIO(), [bytes([65 + n]) * len(raw) for n, raw in enumerate(names)]
    with zipfile.ZipFile(buffer, "w") as archive:
        for placeholder in placeholders:
            entry = zipfile.ZipInfo(placeholder.decode())
            entry.extra = extra
            archive.writestr(entry, "x")
    data = buffer.getvalue()
    for placeholder, raw in zip(placeholders, names, strict=True):
        data = data.replace(placeholder, raw)
    return data


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Zoë 样本.py", "نمونه.py"]),
        ("cp437", ["Zoë Müller.py", "José.py"]),
        ("cp437", ["Andrés.py"]),
        ("cp866", ["Образец Один.py", "Пример Второй.py"]),
        ("cp932", ["サンプル 一郎.py", "見本の表.py"]),
        ("gbk", ["样本学生第一个.py", "我们的第二个作业.py"]),
    ],
)
def test_names_in_a_zip_are_read_in_any_encoding(work, encoding, names):
    work.write({"a.zip": zip_with_raw_names([name.encode(encoding) for name in names])})
    unpack(work.folder / "a.zip", work.folder / "a", Budget())
    assert sorted(path.name for path in (work.folder / "a").iterdir()) == sorted(names)


def test_a_zips_unicode_path_field_is_used(work):
    raw, name = "Łoś.py".encode("cp852"), "Łoś.py".encode()
    extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(raw)) + name
    work.write({"a.zip": zip_with_raw_names([raw], extra)})
    unpack(work.folder / "a.zip", work.folder / "a", Budget())
    assert (work.folder / "a/Łoś.py").exists()
