"""This module tests that the grader works from a wheel that was built from its sdist."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest
from harness import ROOT

pytestmark = pytest.mark.slow


def build(kind, source, target):
    command = [sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", target]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return next(target.iterdir())


def test_the_demo_init_and_a_bundled_suite_run_from_a_wheel_with_only_python(tmp_path):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(tmp_path / "source")
    wheel = build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "wheel")
    assert wheel.name.startswith("casegrader-")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    shipped = tmp_path / "site/grader/assignments"
    for path in (*ROOT.glob("cases/**/*.*"), *ROOT.glob("reference/**/*.*")):
        assert path.suffix == ".pyc" or (shipped / path.relative_to(ROOT)).is_file()

    def installed(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PATH": str(tmp_path)}
        command = [sys.executable, "-m", "grader", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done

    installed("init", "hw")
    installed("verify", "hw")
    installed("check", "nested-loops", ROOT / "reference/nested-loops/loops.py")
    for sample in (shipped / "reference/bridge-hands/samples").glob("[!r]*.py"):
        sample.write_text("syntax error")  # Explaining them all is slow, and tested elsewhere.
    done = installed("demo")
    assert "site/grader/assignments/reference" in done.stdout
    assert "Left out right_java: the Java toolchain is missing" in done.stdout
    results = json.loads((tmp_path / "reports/demo/results.json").read_bytes())
    assert {each["language"] for each in results["submissions"]} == {"python"}
