"""This module tests how text is decoded, escaped and clipped."""

from hypothesis import given
from hypothesis import strategies as st

from grader.core.encoding import decode, encode
from grader.core.text import clip, escape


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
        assert text.endswith(tail)
        assert text[: kept - len(tail)] in (head, head[:-1])
    assert len(clipped) < 70
