"""This module tests how the difference between two outputs is marked and shortened."""

from harness import judged, shown


def marked(line):
    return [span.text for span in line.spans if span.marked]


def test_the_terminal_counts_omitted_characters_correctly():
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
    assert "aaaXaaa" in shown(result)
    assert "aaaYaaa" in shown(result)
    assert len(shown(result)) < 2000
