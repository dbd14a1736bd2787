"""This module tests that rosters, suites and source files read the same in any encoding."""

import pytest
from harness import need

from grader.core.errors import UserError
from grader.core.yaml_reader.source import read_source
from grader.submissions.course.table import read_table
from grader.submissions.repairs import normalize_source


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Kjær", "cp1252"),
        ("Šimon O\N{RIGHT SINGLE QUOTATION MARK}Brien", "cp1252"),
        ("Мария Иванова", "cp1251"),
        ("김성호", "cp949"),
        ("Zoë", "utf-8"),
        ("Määttä", "utf-16-le"),
        ("נתן סלמאן", "utf-16-be"),
    ],
)
def test_a_short_roster_is_read_in_its_encoding(tmp_path, name, encoding):
    (tmp_path / "roster.csv").write_bytes(f"id,name,score\r\ns0,{name},\r\n".encode(encoding))
    assert read_table(tmp_path / "roster.csv").rows[1].texts == ["s0", name, ""]


def test_a_character_with_two_codes_keeps_its_original_bytes(tmp_path):
    name = b"\xfb\xfc" + "橋 ｻｸﾗ 裕美子".encode("cp932")  # Python would write the first as EE E0.
    saved = b"id,name,score\r\na," + name + b",%b\r\nb," + name + b",%b\r\n"
    (tmp_path / "roster.csv").write_bytes(saved % (b"", b"10"))
    table = read_table(tmp_path / "roster.csv")
    assert table.rows[1][1] == "髙橋 ｻｸﾗ 裕美子"
    assert table.with_column(2, {table.rows[1]: "1", table.rows[2]: "2"}) == saved % (b"1", b"2")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_suite_in_utf16_needs_no_byte_order_mark(tmp_path, encoding):
    text = "name: Été\ncases: [{stdout: a}]\n"
    (tmp_path / "suite.yaml").write_bytes(text.encode(encoding))
    assert read_source(tmp_path / "suite.yaml").text == text


@pytest.mark.parametrize("text", ["name: a\0\n", "name: ab\0\n"])
def test_a_zero_byte_does_not_make_a_suite_utf16(tmp_path, text):
    (tmp_path / "suite.yaml").write_text(text)
    with pytest.raises(UserError, match=r"cannot hold the character \\x00"):
        read_source(tmp_path / "suite.yaml")


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        (b"/* caf\xe9 */ " + 'puts("Grüße");'.encode(), '/* café */ puts("Grüße");'),
        ("/* Grüße */ ".encode() + b'puts("caf\xe9");', '/* Grüße */ puts("café");'),
        ('puts("Grüße");'.encode("cp1252"), 'puts("Grüße");'),
        # The last two characters of this string happen to be valid UTF-8.
        ('puts("„Fuß“");'.encode("cp1252"), 'puts("„Fuß“");'),
    ],
)
def test_source_becomes_utf8_with_its_strings_intact(tmp_path, saved, text):
    (tmp_path / "a.c").write_bytes(saved)
    notes = []
    normalize_source(tmp_path, "a.c", notes)
    assert (tmp_path / "a.c").read_bytes() == text.encode()
    assert "Windows-1252" in notes[0]


GREETINGS = {
    "a.c": '#include <stdio.h>\nint main(void) { puts("Grüße"); }\n// ',
    "A.java": 'class A { public static void main(String[] a) { System.out.println("Grüße"); } }// ',
    "a.py": 'print("Grüße")\n# ',
}


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("name", "tool"), [("a.c", "gcc"), ("A.java", "javac"), ("a.py", "python3")]
)
def test_a_stray_byte_in_a_comment_does_not_change_the_output(work, name, tool, encoding):
    need(tool)
    source = GREETINGS[name].encode(encoding) + b"caf\xe9\n"
    assert work.grade({name: source}, "cases: [{stdout: Grüße}]").score == 1
