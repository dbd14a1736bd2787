"""This module tests that a submission that cannot be read is reported with the file's name."""

import pytest
from harness import EXPECTS_OK, OK, zipped

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("closed", "submission", "named"),
    [
        ("ann/src/util.py", "ann", "src/util.py"),
        ("ann/src", "ann", "src"),
        ("ann", "ann", "ann"),
        ("bo.py", "bo.py", "bo.py"),
        ("cy.zip", "cy.zip", "cy.zip"),
    ],
)
def test_the_file_is_named_and_nobody_gets_a_zero(work, closed, submission, named):
    work.suite(EXPECTS_OK)
    files = {"ann/main.py": OK, "ann/src/util.py": "", "bo.py": OK, "cy.zip": zipped({"a.py": OK})}
    path = work.write(files, "class") / closed
    path.chmod(0)
    try:
        checked = work.cli("check", "hw", f"class/{submission}", setting="ordinary")
        work.cli("grade", "hw", "class", "-o", "out", setting="ordinary")
    finally:
        path.chmod(0o700)
    assert f" {named} could not be read: Permission denied." in checked.stdout, checked.stderr
    [case] = work.submissions()[submission.partition(".")[0]]["cases"]
    assert case["verdict"] == "error"
    assert case["findings"][0]["message"].startswith(f"{named} could not be read")
