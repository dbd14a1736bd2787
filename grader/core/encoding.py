"""This module turns bytes into text and back."""

import codecs
import re
from collections.abc import Sequence

# UTF-32 comes before UTF-16, whose mark begins the same.
_MARKS = {
    encoding: "\ufeff".encode(encoding)
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_ASCII_IN_UTF16 = re.compile(rb"\0[^\0]\0")
# Another script, read as Western, shows long runs of accents, or in cp437 line-drawing signs.
_NOT_WESTERN = {"cp1252": r"[^\0-\x7f]{4}", "cp437": r"[^\0-\x7f\xc0-\xff]|[\xc0-\xff]{4}"}


def decode(data: bytes) -> str:
    """Read bytes as UTF-8 without loss: each stray byte becomes a lone surrogate."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    """Turn text from `decode` back into the same bytes."""
    return text.encode("utf-8", "surrogateescape")


def without_bom(data: bytes) -> bytes:
    """Drop a byte order mark. If it marks UTF-16 or UTF-32, convert the data to UTF-8."""
    encoding = _marked_encoding(data)
    if encoding not in ("", "utf-8"):
        try:
            data = data.decode(encoding).encode()
        except UnicodeDecodeError:
            return data
    return data.removeprefix(codecs.BOM_UTF8)


def _marked_encoding(data: bytes) -> str:
    return next((encoding for encoding, mark in _MARKS.items() if data.startswith(mark)), "")


def guess_encoding(data: bytes, default: str, code_pages: Sequence[str] = ()) -> str:
    """Return the likeliest encoding of `data`: a Unicode one, `default` or one of `code_pages`.

    Decoding with the result keeps any byte order mark, and may meet stray bytes.
    Western text and UTF-8 do not go to charset-normalizer, which misreads some short files
    of both: it turns "Kjær" into "Kj熳".
    """
    if marked := _marked_encoding(data):
        return marked
    text = decode(data)
    stray_bytes = len(_STRAY_BYTE.findall(text))
    is_utf16 = _ASCII_IN_UTF16.search(data)
    is_other_script = (
        stray_bytes
        and code_pages
        and re.search(_NOT_WESTERN[default], data.decode(default, "replace"))
    )
    if not (is_utf16 or is_other_script):
        utf8_characters = len(_BEYOND_ASCII.findall(text)) - stray_bytes
        return "utf-8" if not stray_bytes or utf8_characters > stray_bytes else default
    from charset_normalizer import from_bytes

    candidates = ["utf_16_le", "utf_16_be"] if is_utf16 else list(code_pages)
    # A list of names can look too messy for the usual threshold, even in the right byte order.
    best = from_bytes(data, cp_isolation=candidates, threshold=1.0 if is_utf16 else 0.2).best()
    return codecs.lookup(best.encoding).name if best else default


def replace_stray_bytes(text: str) -> str:
    """Read each byte that `decode` could not read as a character of Windows-1252."""
    return _STRAY_BYTE.sub(lambda stray: encode(stray[0]).decode("cp1252", "replace"), text)


def as_unix_text(data: bytes) -> bytes:
    """Drop any byte order mark as `without_bom` does, and turn CRLF into LF."""
    return without_bom(data).replace(b"\r\n", b"\n")
