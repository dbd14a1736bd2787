"""This module turns bytes into text and back."""

import codecs
import re

# UTF-32 comes before UTF-16, whose mark begins the same.
_MARKS = {
    encoding: "\ufeff".encode(encoding)
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_WINDOWS_CODE_PAGES = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gbk", "big5", "cp949"]


def decode(data: bytes) -> str:
    """Read bytes as UTF-8 without loss: each stray byte becomes a lone surrogate."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def without_bom(data: bytes) -> bytes:
    """Drop a byte order mark, making UTF-8 of a file that it marks as UTF-16 or UTF-32."""
    encoding = _marked_encoding(data)
    if encoding not in ("", "utf-8"):
        try:
            data = data.decode(encoding).encode()
        except UnicodeDecodeError:
            return data
    return data.removeprefix(codecs.BOM_UTF8)


def _marked_encoding(data: bytes) -> str:
    return next((each for each, mark in _MARKS.items() if data.startswith(mark)), "")


def encoding_of(data: bytes) -> str:
    """Of a file that a spreadsheet saved. Any byte order mark is left for the text to keep."""
    if encoding := _marked_encoding(data):
        return encoding
    if 4 * data[:400].count(0) > len(data[:400]):
        return "utf-16-le" if data[1:400:2].count(0) > data[:400:2].count(0) else "utf-16-be"
    if not _STRAY_BYTE.search(decode(data)):
        return "utf-8"
    if not _OTHER_SCRIPT.search(data):  # A few accents are too little to guess from.
        return "cp1252"
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=_WINDOWS_CODE_PAGES).best()
    is_lossless = guess and str(guess).encode(guess.encoding, "replace") == data
    return guess.encoding if guess and is_lossless else "cp1252"


def as_unix_text(data: bytes) -> bytes:
    return without_bom(data).replace(b"\r\n", b"\n")
