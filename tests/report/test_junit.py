"""A class too large to hold, to upload whole, or to lay out at once."""

import gc
import io
import json
import tracemalloc
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.results import CaseResult, Evidence, Finding, Grade, Isolation, Results, Verdict
from grader.report.folder import write_class
from grader.report.junit import junit_xml
from grader.report.previous import FolderRecord, read_earlier
from grader.report.spool import EvidenceSpool


def grade_with(name, texts):
    cases = tuple(
        CaseResult(
            *(f"case {number}", None, False, Verdict.WRONG_OUTPUT, 0, 1),
            findings=(Finding("wrong_value", f"Wrong: {text[:40]}"),),
            evidence=Evidence((), "in", "due", text, ""),
        )
        for number, text in enumerate(texts)
    )
    return Grade(name, name, name, "c", cases)


def results_of(grades):
    return Results("hw", "hw", Isolation(), tuple(grades))


def test_outputs_are_on_disk_from_grading_until_the_last_report(tmp_path):
    def peak_with(size):
        spool = EvidenceSpool()
        gc.collect()
        tracemalloc.start()
        outputs = ([f"{n} {case}" + "x" * 4000 for case in range(20)] for n in range(size))
        results = results_of(spool.store(grade_with(f"s{n}", o)) for n, o in enumerate(outputs))
        write_class(results, "hw", tmp_path, FolderRecord())
        assert len(read_earlier(tmp_path).submissions) == size
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    peak_with(1)
    few, many = peak_with(15), peak_with(45)
    assert many - few < 30 * 20 * 4000 / 2
    last = json.loads((tmp_path / "results.json").read_bytes())["submissions"][-1]["cases"][-1]
    assert last["evidence"]["actual"] == "44 19" + "x" * 4000


def test_with_a_full_disk_a_grade_keeps_its_outputs(monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda buffering: open("/dev/full", "wb", 0))  # noqa: SIM115
    grade = grade_with("a", ["x"])
    assert EvidenceSpool().store(grade) == grade


@settings(max_examples=40)
@given(
    texts=st.lists(st.text('ab<&"\né✓', max_size=300), min_size=3, max_size=6),
    share=st.floats(0.55, 0.99),
)
def test_a_large_junit_file_is_shortened_to_fit_and_says_so(junit_schema, texts, share):
    results = results_of([grade_with("a", texts), grade_with("b", texts[::-1])])
    whole, notes = b"".join(junit_xml(results, [])), []
    assert b"".join(junit_xml(results, notes, len(whole))) == whole and not notes
    document = b"".join(junit_xml(results, notes, most := int(len(whole) * share)))
    junit_schema.validate(io.BytesIO(document))
    assert len(document) <= most and notes[0].encode() in document and "shortened" in notes[0]
    assert len(ElementTree.fromstring(document).findall(".//failure")) == 2 * len(texts)


@pytest.mark.parametrize(("most", "note"), [(3000, "are shortened"), (300, "is over")])
def test_the_longest_junit_texts_are_cut_first_and_no_case_is_dropped(most, note):
    results, notes = results_of([grade_with("a", ["short", "long\n" * 700])]), []
    short, long = ElementTree.fromstring(b"".join(junit_xml(results, notes, most))).iter("failure")
    assert note in notes[0]
    if most == 3000:
        assert "To repeat this case" in short.text and "The student's page has it all" in long.text


@pytest.mark.parametrize("text", ["plain", '<&">', "é✓😀", "a\n\tb"])
def test_junit_fits_every_limit_that_it_can_and_cuts_bodies_before_messages(text):
    results = results_of([grade_with("a", [text * 30, text])])
    whole, smallest = (b"".join(junit_xml(results, [], most)) for most in (10**6, 0))
    messages = [each.get("message") for each in ElementTree.fromstring(whole).iter("failure")]
    for most in range(len(smallest), len(whole), 3):
        notes = []
        document = b"".join(junit_xml(results, notes, most))
        assert len(document) <= most
        assert "are shortened" in notes[0]
        failures = ElementTree.fromstring(document).iter("failure")
        for failure, message in zip(failures, messages, strict=True):
            assert failure.get("message") == message or not failure.text


@pytest.mark.parametrize("can_map", [True, False])
def test_earlier_results_are_read_in_any_layout_unless_damaged(tmp_path, monkeypatch, can_map):
    write_class(results_of([grade_with("a", ["x"])]), "hw", tmp_path, FolderRecord())
    if not can_map:
        monkeypatch.setattr("mmap.mmap", Mock(side_effect=OSError))
    path, earlier = tmp_path / "results.json", read_earlier(tmp_path)
    assert [case.name for case in earlier.submissions[0].cases] == ["case 0"]
    document = json.loads(path.read_bytes())
    for indent in (None, 8):
        path.write_text(json.dumps(document, indent=indent))
        assert read_earlier(tmp_path) == earlier
    for damaged in (b"", b"[]", b'{"suite": "\xff"}', path.read_bytes()[:-20]):
        path.write_bytes(damaged)
        assert read_earlier(tmp_path) is None
