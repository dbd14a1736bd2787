"""This module decodes the names in a zip file, which need not say how they are encoded."""

import re
import struct
import zlib
from contextlib import suppress
from zipfile import ZipInfo

from grader.core.encoding import guess_encoding

_UTF8_NAME, _UNICODE_PATH = 0x800, 0x7075
# What the built-in packers of Windows write, where that is not Western.
_CODE_PAGES = ["cp866", "cp932", "gbk", "big5", "cp949", "cp852", "cp850", "cp1252"]
# The ASCII words are alike in every code page, and would drown the little that tells them apart.
_NON_ASCII_WORD = re.compile(rb"[A-Za-z]*(?:[\x80-\xff][\x40-\xff]?)+[A-Za-z]*")


def names_of(entries: list[ZipInfo]) -> list[str]:
    """Return each entry's name. One encoding is guessed for all the names that declare none."""
    known = [_declared(entry) for entry in entries]
    raw = [
        entry.orig_filename.encode("cp437")
        for entry, name in zip(entries, known, strict=True)
        if not name
    ]
    words = b" ".join(_NON_ASCII_WORD.findall(b" ".join(raw)))
    encoding = guess_encoding(words, default="cp437", code_pages=_CODE_PAGES)
    guessed = (name.decode(encoding, "replace").partition("\0")[0] for name in raw)
    return [name or next(guessed) for name in known]


def _declared(entry: ZipInfo) -> str:
    if entry.flag_bits & _UTF8_NAME or entry.filename.isascii():
        return entry.filename
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra
    with suppress(UnicodeError, struct.error):
        while extra:
            tag, length = struct.unpack_from("<HH", extra)
            if tag == _UNICODE_PATH and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):
                return extra[9 : 4 + length].decode()
            extra = extra[4 + length :]
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
        return raw.decode().partition("\0")[0]
    return ""
