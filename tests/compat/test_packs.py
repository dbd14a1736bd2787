"""Students keep their packs, so the digests and the endings in them must keep their meaning."""

import shutil

import pytest
import yaml
from harness import need
from recorded import STORED, assert_facts, assert_wording, hints, read_json, run, wording_of

SOURCES = {"pack-2": STORED / "sources/kinds", "pack-3": STORED / "sources/crashes"}
TOOLS = {"pack-2": [], "pack-3": ["gcc"]}
# The address is only written into checks/install. It keeps the wheel out of the pack.
NO_WHEEL = ["--install-from", "https://example.invalid/grader.whl"]


def read_yaml(path):
    """Return the data in a YAML file, with every scalar as the text that was typed."""
    return yaml.load(path.read_bytes(), yaml.BaseLoader)


@pytest.fixture(scope="module", params=["pack-2", pytest.param("pack-3", marks=pytest.mark.slow)])
def graded(request, tmp_path_factory):
    """Grade the samples with a stored pack, and return its name and the results."""
    pack, folder = request.param, tmp_path_factory.mktemp("graded")
    need(*TOOLS[pack])
    run(folder, "grade", STORED / pack, SOURCES[pack] / "samples", "-o", "out")
    return pack, read_json(folder / "out/results.json")


def test_each_mistake_gets_its_own_hint_on_each_case_that_it_fails(graded):
    pack, results = graded
    submissions = {each["id"]: each for each in results["submissions"]}
    for mistake in read_yaml(SOURCES[pack] / "suite.yaml")["mistakes"]:
        submission = submissions[(SOURCES[pack] / mistake["program"]).stem]
        failed = [case["name"] for case in submission["cases"] if case["verdict"] != "passed"]
        assert failed
        assert hints(submission) == {name: [mistake["hint"]] for name in failed}


def test_the_right_program_gets_full_marks(graded):
    (right,) = (each for each in graded[1]["submissions"] if each["id"] == "right")
    assert right["score"] == right["max_score"]


def test_the_facts_are_those_of_the_release(graded):
    assert_facts(*graded)


def test_the_wording_of_the_findings(graded):
    pack, results = graded
    assert_wording(pack, wording_of(results))


@pytest.mark.parametrize(("sample", "hinted"), [("like_signals", 4), ("unlike_signals", 0)])
def test_a_stored_signal_matches_only_the_exceptions_that_share_its_cause(tmp_path, sample, hinted):
    program = SOURCES["pack-3"] / f"samples/{sample}.py"
    run(tmp_path, "check", STORED / "pack-3", program, "-o", "out", status=1)
    (submission,) = read_json(tmp_path / "out/results.json")["submissions"]
    assert list(hints(submission).values()) == [["Raise no signal."]] * hinted


def test_the_wording_of_check(tmp_path):
    shutil.copytree(STORED / "pack-2", tmp_path / "pack")
    shutil.copy(SOURCES["pack-2"] / "samples/wrong_values.py", tmp_path)
    assert_wording(
        "pack-2.check", run(tmp_path, "check", "pack", "wrong_values.py", "--all", status=1)
    )


@pytest.mark.slow
@pytest.mark.parametrize("pack", SOURCES)
def test_an_export_of_the_same_suite_gives_the_same_pack(tmp_path, pack):
    need(*TOOLS[pack])
    run(tmp_path, "export", "student", SOURCES[pack], "-o", "new", *NO_WHEEL)
    new, old = tmp_path / "new", STORED / pack
    ours, theirs = (read_json(each / "checks/pack.json") for each in (new, old))
    assert ours["format"] == theirs["format"]
    assert ours["withheld"] == theirs["withheld"]
    assert ours["mistakes"] == theirs["mistakes"]
    assert ours["files"].keys() == theirs["files"].keys() | {"checks/install"}
    # The comment in suite.yaml and the text of CHECKING.md are wording.
    for name in theirs["files"].keys() - {"suite.yaml", "CHECKING.md"}:
        assert ours["files"][name] == theirs["files"][name]
        assert (new / name).read_bytes() == (old / name).read_bytes()
    assert read_yaml(new / "suite.yaml") == read_yaml(old / "suite.yaml")


def test_a_new_export_knows_the_files_of_a_stored_pack_as_its_own(tmp_path):
    shutil.copytree(STORED / "pack-2", tmp_path / "pack")
    (tmp_path / "suite.yaml").write_text("cases: [{name: the only case, stdout: ok}]")
    run(tmp_path, "export", "student", "suite.yaml", "-o", "pack", *NO_WHEEL)
    assert "the only case" in (tmp_path / "pack/suite.yaml").read_text("utf-8")
    assert not (tmp_path / "pack/checks/checkers/check_sum.py").exists()


def test_a_pack_of_the_first_format_still_gives_its_hints(tmp_path):
    run(tmp_path, "check", STORED / "pack-1", STORED / "pack-1-mistake.py", "-o", "out", status=1)
    (submission,) = read_json(tmp_path / "out/results.json")["submissions"]
    assert submission["id"] == "pack-1-mistake"
    assert len(submission["cases"]) == 5
    assert list(hints(submission)) == [case["name"] for case in submission["cases"]]
