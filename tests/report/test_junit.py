"""This module tests that a JUnit file is valid for any text, and fits its size limit."""

import io
from xml.etree import ElementTree

import pytest
from harness import failed_grade, results_of, results_with
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.encoding import decode
from grader.report.junit import junit_xml


@settings(max_examples=40)
@given(
    texts=st.lists(st.text('ab<&"\né✓', max_size=300), min_size=3, max_size=6),
    share=st.floats(0.55, 0.99),
)
def test_a_large_junit_file_is_shortened_to_fit_and_says_so(junit_schema, texts, share):
    results = results_of([failed_grade("a", texts), failed_grade("b", texts[::-1])])
    whole, notes = b"".join(junit_xml(results, [])), []
    assert b"".join(junit_xml(results, notes, len(whole))) == whole
    assert not notes
    document = b"".join(junit_xml(results, notes, max_bytes := int(len(whole) * share)))
    junit_schema.validate(io.BytesIO(document))
    assert len(document) <= max_bytes
    assert notes[0].encode() in document
    assert "shortened" in notes[0]
    assert len(ElementTree.fromstring(document).findall(".//failure")) == 2 * len(texts)


@pytest.mark.parametrize(("max_bytes", "note"), [(3000, "are shortened"), (300, "is over")])
def test_the_longest_junit_texts_are_cut_first_and_no_case_is_dropped(max_bytes, note):
    results, notes = results_of([failed_grade("a", ["short", "long\n" * 700])]), []
    short, long = ElementTree.fromstring(b"".join(junit_xml(results, notes, max_bytes))).iter(
        "failure"
    )
    assert note in notes[0]
    if max_bytes == 3000:
        assert "To repeat this case" in short.text
        assert "The student's page has it all" in long.text


@pytest.mark.parametrize("text", ["plain", '<&">', "é✓😀", "a\n\tb"])
def test_junit_fits_every_limit_that_it_can_and_cuts_bodies_before_messages(text):
    results = results_of([failed_grade("a", [text * 30, text])])
    whole, smallest = (b"".join(junit_xml(results, [], max_bytes)) for max_bytes in (10**6, 0))
    messages = [each.get("message") for each in ElementTree.fromstring(whole).iter("failure")]
    for max_bytes in range(len(smallest), len(whole), 3):
        notes = []
        document = b"".join(junit_xml(results, notes, max_bytes))
        assert len(document) <= max_bytes
        assert "are shortened" in notes[0]
        failures = ElementTree.fromstring(document).iter("failure")
        for failure, message in zip(failures, messages, strict=True):
            assert failure.get("message") == message or not failure.text


@given(text=st.binary().map(decode) | st.text(), time=st.floats(0, 1e5))
def test_junit_is_valid_whatever_the_text(junit_schema, text, time):
    document = b"".join(junit_xml(results_with(text, time), []))
    junit_schema.validate(io.BytesIO(document))
    assert len(ElementTree.fromstring(document).findall(".//failure")) == 3
