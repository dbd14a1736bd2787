"""This module tests archives with names in any encoding, or with files that cannot be read."""

import io
import struct
import zipfile
import zlib

import py7zr
import pytest
from harness import EXPECTS_OK, OK, zipped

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


def test_one_file_in_an_unknown_format_costs_the_class_nothing_and_its_student_no_points(work):
    data = bytearray(zipped({"odd/a.py": OK, "plain/a.py": OK}))
    data[data.index(b"PK\x01\x02") + 10] = 9  # Deflate64, as the first entry's method
    work.suite(EXPECTS_OK)
    work.write({"class.zip": bytes(data)})
    work.grade_here("class.zip")
    graded = work.submissions()
    assert (graded["odd"]["complete"], graded["plain"]["score"]) == (False, 1)
    assert not work.grade(work.folder / "class.zip").complete


def test_a_class_archive_with_a_password_gives_nobody_a_zero(work):
    with py7zr.SevenZipFile(work.folder / "class.7z", "w", password="secret") as archive:
        for name in ("one", "two"):
            archive.writestr(OK, f"{name}/a.py")
    work.suite(EXPECTS_OK)
    assert "password" in work.grade_here("class.7z").stdout
    assert [each["complete"] for each in work.submissions().values()] == [False, False]
