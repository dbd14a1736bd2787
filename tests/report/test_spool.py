"""This module tests that a large class's evidence waits on disk, and not in memory."""

import gc
import json
import tracemalloc

import pytest
from harness import failed_grade, results_of

from grader.report.folder import write_class
from grader.report.previous import FolderRecord, read_earlier
from grader.report.spool import EvidenceSpool


@pytest.mark.slow
def test_outputs_are_on_disk_from_grading_until_the_last_report(tmp_path):
    def peak_with(size):
        spool = EvidenceSpool()
        gc.collect()
        tracemalloc.start()
        outputs = ([f"{n} {case}" + "x" * 4000 for case in range(20)] for n in range(size))
        results = results_of(spool.store(failed_grade(f"s{n}", o)) for n, o in enumerate(outputs))
        write_class(results, tmp_path, FolderRecord())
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
    grade = failed_grade("a", ["x"])
    assert EvidenceSpool().store(grade) == grade
