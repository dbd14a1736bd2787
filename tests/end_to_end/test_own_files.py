"""This module tests that the grader finds its own files, since a wrong path raises no error.

The cache's fingerprint, a cluster's version check and a pack's wheel all rest on `own_files`.
"""

import zipfile

from harness import EXPECTS_OK, ROOT

from grader.core import bundled, package

# One of each sort of file that a narrower search would miss.
EXAMPLES = {
    "grader/__init__.py",
    "grader/sandbox/linux/supervisor.py",
    "grader/core/languages/python.yaml",
    "grader/report/templates/page.html",
    "grader/commands/export/templates/run_autograder",
}


def files_of_the_package():
    """Return what `own_files` should list, found without its help."""
    paths = (path.relative_to(ROOT) for path in (ROOT / "grader").rglob("*") if path.is_file())
    return {
        path.as_posix()
        for path in paths
        if "__pycache__" not in path.parts and not path.is_relative_to("grader/starter")
    }


def test_own_files_has_all_code_languages_and_templates_but_no_samples():
    listed = {path.relative_to(ROOT).as_posix() for path in package.own_files()}
    assert listed >= EXAMPLES
    assert listed == files_of_the_package()


def test_only_the_top_folders_of_samples_are_left_out(work, monkeypatch):
    kept = ["suite/assignments/a.py", "suite/starter/a.py"]
    work.write(dict.fromkeys([*kept, "assignments/cases/a.py", "starter/a.py"], ""))
    monkeypatch.setattr(package, "PACKAGE_ROOT", work.folder)
    assert list(package.own_files()) == [work.folder / name for name in kept]


def test_a_packs_wheel_has_all_of_the_package_but_no_samples(work):
    work.suite(EXPECTS_OK)
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    (wheel,) = work.folder.glob("pack/**/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if name.startswith("grader/")}
    assert shipped >= EXAMPLES
    assert shipped == files_of_the_package()


def test_every_bundled_suite_is_found():
    suites = bundled.suites()
    assert bundled.DEMO in suites
    assert suites == {path.parent.name: path for path in ROOT.glob("cases/*/suite.yaml")}
    assert all(bundled.samples(name).is_dir() for name in suites)


def test_every_suite_hides_the_bundled_assignments_from_programs(work):
    folders = {ROOT / "cases", ROOT / "reference", ROOT / "grader/starter"}
    assert all(folder.is_dir() for folder in folders)
    assert folders <= work.load(EXPECTS_OK).private
