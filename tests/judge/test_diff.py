import pytest
from harness import judged, shown
from hypothesis import given
from hypothesis import strategies as st

from grader.core.encoding import decode, encode
from grader.core.text import clip, escape, is_invisible
from grader.judge.compare import MODES


def marked(line):
    return [span.text for span in line.spans if span.marked]


@pytest.mark.parametrize(
    ("expected", "actual", "kind", "visible"),
    [
        (b"ok\n", b"ok \n", "trailing_space", "ok␣⏎"),
        (b"7\n", b"7", "final_newline", "7⏎"),
        (b"ok\n", b"ok\r\n", "line_endings", "ok\\r⏎"),
        (b"ok\r\n", b"ok\n", "line_endings", "ok\\r⏎"),
    ],
)
def test_invisible_differences_pass_by_default_and_are_shown_under_exact(
    expected, actual, kind, visible
):
    assert judged(expected, actual).verdict == "passed"
    result = judged(expected, actual, "exact")
    assert [finding.kind for finding in result.findings] == [kind]
    assert visible in shown(result)


def test_the_terminal_says_truly_how_much_is_left_out():
    text = shown(judged("a", "b", stdin=b"y\n" * 5000))
    kept = 2 * text.count("| y\n")
    assert f"[… {10_000 - kept:,} characters left out …]" in text


def test_what_the_comparison_forgives_is_not_marked():
    row = judged(b"CLUBS 10 6\n", b"CLUBS\t\tT   6\n", "words").evidence.diff.rows[0]
    assert (marked(row.expected), marked(row.actual)) == (["10"], ["T"])


def test_a_difference_deep_in_a_long_output_is_shown():
    lines = [b"line %d\n" % number for number in range(1, 100_001)]
    wrong = [*lines[:76_542], b"line x\n", *lines[76_543:]]
    result = judged(b"".join(lines), b"".join(wrong))
    first = next(row for row in result.evidence.diff.rows if row.differs)
    assert (first.actual.number, marked(first.actual)) == (76_543, ["x"])
    assert len(shown(result)) < 2000


def test_a_difference_deep_in_a_long_line_is_shown():
    result = judged(b"a" * 90_000 + b"X" + b"a" * 9000, b"a" * 90_000 + b"Y" + b"a" * 9000)
    assert "aaaXaaa" in shown(result) and "aaaYaaa" in shown(result)
    assert len(shown(result)) < 2000


PIECES = st.sampled_from(
    [b"a", b"B", b"1", b".0", b" ", b"\t", b"\r", b"\n", b"\0", b"\xff", b"? "]
)
OUTPUTS = st.lists(PIECES, max_size=12).map(b"".join)


@pytest.mark.parametrize("mode", [name for name in MODES if name != "regex"])
@given(expected=OUTPUTS, actual=OUTPUTS, place=st.integers(0, 12))
def test_every_failure_is_explained_in_printable_text(mode, expected, actual, place):
    for output in (actual, expected[:place] + actual[:1] + expected[place:]):
        result = judged(expected, output, mode)
        assert bool(result.findings) == (result.verdict != "passed")
        assert not any(map(is_invisible, shown(result).replace("\n", "")))
        if result.evidence and MODES[mode].lines:
            assert any(row.differs for row in result.evidence.diff.rows)


@given(st.binary())
def test_decoding_loses_nothing_and_escaping_gives_valid_text(data):
    assert encode(decode(data)) == data
    assert escape(decode(data)).isprintable()


@given(st.text("ab\n", max_size=200))
def test_clipping_keeps_head_and_tail_and_counts_the_rest(text):
    clipped = clip(text, lines=6, characters=30)
    if clipped != text:
        head, _, rest = clipped.partition("[… ")
        gone, _, tail = rest.partition(" left out …]\n")
        kept = len(text) - int(gone.split()[0])
        assert text.endswith(tail) and text[: kept - len(tail)] in (head, head[:-1])
    assert len(clipped) < 70
