"""This module tests that no report is lost to an interruption, a full disk or a second grader."""

import errno
import json
import os
import signal
import subprocess

import pytest
from harness import eventually, need, results_with, snapshot, unavailable

from grader.report.atomic_write import replace_report
from grader.report.folder import write_class
from grader.report.previous import FolderRecord

OK = "echo ok"


def start(work, *flags, before=()):
    (work.folder / "tmp").mkdir(exist_ok=True)
    return subprocess.Popen(
        [*before, *work.command("grade", "hw", "class", "-o", "out", *flags)],
        cwd=work.folder,
        env=os.environ | {"TMPDIR": str(work.folder / "tmp")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def graded_once(work, students, code=OK):
    """Grade one student, add more students, and return the reports of that first grading."""
    work.suite({"cases": [{"stdout": "ok"}]})
    work.write({"class/ann.sh": OK})
    work.grade_here("class")
    work.write({f"s{n}.sh": f"{code} # {n}" for n in range(students)}, "class")
    return snapshot(work.folder / "out")


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_an_interrupted_grading_resumes_where_it_stopped(work, cache, number):
    reports = graded_once(work, 8, f"sleep 0.1; {OK}")
    inputs = snapshot(work.folder / "class") | snapshot(work.folder / "hw")
    with start(work, "-j1") as process:
        assert eventually(lambda: len(list(cache.glob("*/??/*"))) >= 9)
        process.send_signal(number)
        process.communicate()
    assert process.returncode in (130, -9)
    assert snapshot(work.folder / "out") == reports
    with start(work) as process:
        assert "s7: none to 1" in process.communicate()[0]
    assert 0 < work.results()["work"]["runs"] < 8
    assert set(work.scores().values()) == {1}
    assert snapshot(work.folder / "class") | snapshot(work.folder / "hw") == inputs
    assert not list((work.folder / "tmp").glob("*/*"))


def test_a_kill_at_any_step_of_replacing_the_reports_loses_nothing(work, tmp_path):
    def write(folder, name):
        files = [(f"students/{name}.html", name.encode()), ("results.json", name.encode())]
        replace_report(folder, files, FolderRecord())

    script = """import os, sys, pathlib
from grader.report.previous import FolderRecord
from grader.report.atomic_write import replace_report
for step in range(12):
    if os.fork():
        os.wait()
        continue
    calls = []
    def count(event, _):
        calls.extend([event] * (event in ("open", "os.rename", "os.remove")))
        if len(calls) > step + 4 and event != "os.kill":
            os.kill(os.getpid(), 9)
    sys.addaudithook(count)
    files = [("students/new.html", b"new"), ("results.json", b"new")]
    replace_report(pathlib.Path(str(step)), files, FolderRecord())
    os._exit(0)
"""
    for step in range(12):
        write(tmp_path / str(step), "old")
    subprocess.run([work.command()[0], "-c", script], cwd=tmp_path, check=True)
    versions_seen = set()
    for folder in (tmp_path / str(step) for step in range(12)):
        versions_seen.add(scores := (folder / "results.json").read_text())
        assert (folder / f"students/{scores}.html").read_text() == scores
        write(folder, "last")
        names = {path.name for path in snapshot(folder)}
        assert names == {".grader.json", "last.html", "results.json"}
    assert versions_seen == {"old", "new"}


@pytest.mark.slow
@pytest.mark.parametrize("full", ["out", "tmp", "cache"])
def test_a_full_disk_leaves_the_earlier_reports_whole(work, cache, full):
    """The disk is a small one in memory, which only this command sees."""
    reports = graded_once(work, 4)
    need("unshare")
    if subprocess.run(["unshare", "-m", "true"], check=False).returncode:
        unavailable("no mount namespace can be made")
    mount_point = cache if full == "cache" else full
    room = "truncate -s -8k tmp/filler; " * (full == "tmp")  # Python skips a full TMPDIR.
    script = f"""cp -a {mount_point} saved; mount -t tmpfs -o size=256k none {mount_point}
        cp -a saved/. {mount_point}; cat /dev/zero >{mount_point}/filler; {room}"$@"; status=$?
        rm {mount_point}/filler; cp -a out seen; exit $status"""
    with start(work, before=["unshare", "-m", "sh", "-c", script, "sh"]) as process:
        output = process.communicate()[0]
    assert "Traceback" not in output
    seen = snapshot(work.folder / "seen")
    if full == "cache":
        assert process.returncode == 0
        assert set(work.scores().values()) == {1}
        return
    assert process.returncode == 3
    assert "Make room" in output
    assert sorted(seen.values()) == sorted(reports.values())
    work.grade_here("class")
    assert len(work.scores()) == 5
    assert full == "tmp" or work.results()["work"]["runs"] == 0


@pytest.mark.slow
def test_two_graders_share_a_cache_and_a_report_folder(work):
    graded_once(work, 6)
    with start(work) as one, start(work) as other:
        one.communicate(), other.communicate()
    assert (one.returncode, other.returncode) == (0, 0)
    assert sum(work.scores().values()) == 7
    assert len(json.loads(work.read("out/.grader.json"))["files"]) == 2 * 7 + 5


def test_a_write_error_leaves_the_earlier_reports_unchanged(tmp_path, monkeypatch):
    write_class(results_with("old"), tmp_path, FolderRecord())
    before = snapshot(tmp_path)

    def fill_up(*_arguments):
        yield b"<?xml"
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("grader.report.folder.junit_xml", fill_up)
    with pytest.raises(OSError, match="No space"):
        write_class(results_with("new"), tmp_path, FolderRecord())
    assert snapshot(tmp_path) == before
