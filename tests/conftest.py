import os
import shutil
import signal
from pathlib import Path
from unittest import mock

import launch
import pytest
from harness import ROOT, Workspace, unavailable
from hypothesis import settings

from grader.grading.isolation_probes import try_isolation
from grader.grading.session import open_session

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
# Started with &, the tests would pass an ignored Ctrl-C on to the graders that they interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def no_cache_of_the_users(tmp_path_factory):
    with mock.patch.dict(os.environ, GRADER_CACHE=str(tmp_path_factory.mktemp("cache"))):
        yield


@pytest.fixture(scope="session", autouse=True)
def advice_on_request():
    with launch.advice_on_request():
        yield


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Each test starts with none."""
    folder = tmp_path_factory.getbasetemp() / f"cache-{os.urandom(6).hex()}"
    monkeypatch.setenv("GRADER_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def session():
    with open_session(2) as opened:
        yield opened


@pytest.fixture(scope="session")
def portable_session():
    with open_session(2, portable=True) as opened:
        yield opened


@pytest.fixture(params=["session", "portable_session"], ids=["native", "portable"])
def on_each_runner(request, tmp_path):
    return Workspace(tmp_path, request.getfixturevalue(request.param))


@pytest.fixture
def verdicts_only(monkeypatch):
    """No failure is looked into further, which is most of what it costs."""
    monkeypatch.setattr("grader.grading.pipeline.diagnose", lambda _inquiry: None)


@pytest.fixture
def work(tmp_path, session):
    return Workspace(tmp_path, session)


@pytest.fixture(scope="session")
def junit_schema():
    import xmlschema

    path = Path(os.environ.get("GRADER_JUNIT_XSD", ROOT.parent / "shared" / "junit-10.xsd"))
    if not path.is_file():
        unavailable("set GRADER_JUNIT_XSD to a copy of junit-10.xsd")
    return xmlschema.XMLSchema(path)


@pytest.fixture(scope="session")
def confinable(session):
    """The tests take mechanisms away, so they need a machine that has them all."""
    try_isolation(session.sandbox)
    mechanisms = session.sandbox.mechanisms
    if not (mechanisms.namespaces and mechanisms.seccomp and mechanisms.landlock >= 6):
        unavailable("this machine lacks namespaces, seccomp or Landlock 6")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        unavailable("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=False)
