"""The samples of the bundled assignments are graded as the release graded them."""

import os
import shutil
from unittest import mock

import pytest
from harness import ROOT, need
from recorded import STORED, assert_facts, assert_wording, read_json, run, wording_of

pytestmark = pytest.mark.slow
# For each assignment: the tools that it needs, and the arguments of each check that is recorded.
ASSIGNMENTS = {
    "blackjack": (["gcc"], [["small_letters_only.py"], ["anything_else_stays.py"]]),
    "bridge-hands": (
        ["gcc", "g++", "javac", "node"],
        [["ten_as_t.py"], ["duplicates_accepted.py"], ["crashes.c"], ["right_python.py"]],
    ),
    "exam-grades": (["g++"], [["halves_to_even.py"]]),
    "maze": (["g++"], [["north_is_down.py"]]),
    "maze-blind": (["gcc"], [["goes_without_looking.py", "--case", "a winding way"]]),
    "nested-loops": ([], [["one_long_line.py"]]),
    "nested-loops-java": (["javac"], [["numbers_added", "--case", "products"]]),
    "rotate": (["node"], [["appends.py"], ["prints_with_files.py"]]),
}


def samples_of(name):
    """Return the samples that the release graded. Any that were added since are left out."""
    ids = {each["id"] for each in read_json(STORED / f"facts/{name}.json")["submissions"]}
    return [path for path in (ROOT / f"reference/{name}/samples").iterdir() if path.stem in ids]


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def graded(request, tmp_path_factory):
    """Grade an assignment's samples, and return its name and the folder that holds them."""
    name, folder = request.param, tmp_path_factory.mktemp("graded")
    need(*ASSIGNMENTS[name][0])
    (folder / "samples").mkdir()
    for path in samples_of(name):
        copy = shutil.copytree if path.is_dir() else shutil.copy
        copy(path, folder / "samples" / path.name)
    with mock.patch.dict(os.environ, GRADER_CACHE=str(folder / "cache")):
        run(folder, "grade", name, "samples", "-o", "out")
    return name, folder


def test_the_facts_are_those_of_the_release(graded):
    name, folder = graded
    assert_facts(name, read_json(folder / "out/results.json"))


def test_the_wording_of_the_findings(graded):
    name, folder = graded
    assert_wording(name, wording_of(read_json(folder / "out/results.json")))


def test_the_wording_of_check(graded, monkeypatch):
    name, folder = graded
    monkeypatch.setenv("GRADER_CACHE", str(folder / "cache"))
    texts = []
    for sample, *flags in ASSIGNMENTS[name][1]:
        status = 0 if sample.startswith("right") else 1
        said = run(folder / "samples", "check", name, sample, "--all", *flags, status=status)
        texts.append(f"==> {sample} <==\n{said}")
    assert_wording(f"{name}.check", "\n".join(texts))
