import os
from pathlib import Path

import pytest
from harness import ROOT, Workspace, unavailable
from hypothesis import settings

from grader.pipeline import open_machine

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def machine():
    with open_machine(2) as opened:
        yield opened


@pytest.fixture
def work(tmp_path, machine):
    return Workspace(tmp_path, machine)


@pytest.fixture(scope="session")
def junit_schema():
    import xmlschema

    path = Path(os.environ.get("GRADER_JUNIT_XSD", ROOT.parent / "shared" / "junit-10.xsd"))
    if not path.is_file():
        unavailable("set GRADER_JUNIT_XSD to a copy of junit-10.xsd")
    return xmlschema.XMLSchema(path)
