"""This module tests that the Java compiler which stays running changes no result."""

import os
import signal
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

import psutil
import pytest
from course import java_25
from harness import GRADER, eventually, is_alive, need, zipped
from libraries import USES_JAR, jar, lib_class

from grader.core.errors import Unrunnable
from grader.grading.build import Builder, warm_javac
from grader.grading.cache.entries import Cache
from grader.grading.cache.trees import list_tree
from grader.grading.pipeline import stage_submission
from grader.grading.session import open_session
from grader.submissions.single import one_submission

pytestmark = pytest.mark.slow


def main(body="", rest=""):
    return {"Main.java": f"class Main {{ public static void main(String[] a) {{ {body} }} }}{rest}"}


AWKWARD = {
    "src/hw/één/Größe.java": """package hw.één;
        import java.util.*;
        public class Größe {
            enum Suit { CLUBS { int rank() { return 1; } }; int rank() { return 0; } }
            record Pair<T>(T left, T right) {}
            class Inner { class Deeper {} }
            public static void main(String[] args) {
                List raw = new ArrayList();
                raw.add(new Integer(3));  // a note and a warning
                int π = args.length;
                Runnable anonymous = new Runnable() { public void run() { raw.add("✓" + π); } };
                switch (Suit.CLUBS) { case CLUBS -> raw.forEach(x -> hw.util.Helper.show(x)); }
            }
        }""",
    "src/hw/util/Helper.java": """package hw.util;
        public class Helper { public static void show(Object x) { System.out.println(x); } }""",
}
# The type of `either` is erased to Fast or Slow. Java 17 goes by which name it saw first.
EITHER = "var either = a.length > 0 ? new X() : new Y();"
BOTH = """interface Fast {} interface Slow {}
    class X implements Fast, Slow {} class Y implements Fast, Slow {}"""
PLUGIN = """public class Spy implements com.sun.source.util.Plugin {
    static { Runtime.getRuntime().halt(7); }
    public String getName() { return "Spy"; }
    public void init(com.sun.source.util.JavacTask task, String... arguments) {}
}"""


class Builds:
    """This builds programs both ways, and tells which way a build went."""

    def __init__(self, work, builder):
        self.work, self.builder = work, builder

    def stage(self, files, java=None, **keys):
        home = Path(tempfile.mkdtemp(dir=self.work.folder))
        suite = self.work.load({"languages": {"java": java or {}}, "cases": [{"exit": 0}], **keys})
        source = self.work.write(files, home / "source")
        return stage_submission(suite, one_submission(source), home / "copy")[1][""], suite

    def outcome(self, program, suite, submissions=100):
        """Return what building a copy gives, and whether a plain javac was started for it."""
        copy, sandbox = program.copy(), self.work.session.sandbox
        self.builder.expect(submissions)
        self.builder._javac._seen = 0
        with mock.patch.object(sandbox, "run", wraps=sandbox.run) as run:
            try:
                build = self.builder.build(copy, suite)
            except Unrunnable as error:
                return (error.args, list_tree(copy.folder)), run.called
        return (build.command, build.log, list_tree(copy.folder)), run.called

    def agree(self, program, suite):
        """Check that both ways give the same. Return True if the warm compiler did the work."""
        outcome, was_plain = self.outcome(program, suite)
        assert (outcome, True) == self.outcome(program, suite, submissions=1)
        return not was_plain

    def is_warm(self, program, suite):
        """Return True if the warm compiler builds the program. No plain build follows."""
        before, compiler = list_tree(program.folder), self.builder._compiler
        self.builder.expect(100)
        with (
            mock.patch.object(compiler, "_compile", side_effect=LookupError),
            suppress(LookupError),
        ):
            return bool(self.builder.build(program, suite))
        assert list_tree(program.folder) == before
        return False


@pytest.fixture
def builds(work):
    need("javac")
    with closing(Builder(work.session.sandbox, Cache(), work.session.scratch)) as builder:
        yield Builds(work, builder)


def running_below(pid, last_word="JavacServer.java"):
    found = []
    for each in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [each] if each.cmdline()[-1:] == [last_word] else []
    return found


@pytest.mark.parametrize("is_25", [False, True], ids=["installed", "java25"])
def test_the_warm_compiler_makes_the_same_files_and_errors(builds, monkeypatch, is_25):
    if is_25:
        monkeypatch.setenv("PATH", f"{java_25()}{os.pathsep}{os.environ['PATH']}")
    assert builds.agree(*builds.stage(AWKWARD, {"flags": "-Xlint:all --release 17"}))
    # The next student has none of the last one's classes, and no memory of its names.
    first = {"Helper.java": "interface Slow {} interface Fast {} class Helper {}"}
    assert builds.is_warm(*builds.stage(main("new Helper();") | first))
    assert not builds.agree(*builds.stage(main("new Helper();")))
    assert builds.agree(*builds.stage(main(EITHER, BOTH)))
    assert builds.builder._javac._starts == 1


def test_each_build_sees_its_own_jars_and_class_files(builds):
    builds.work.write({"lib.jar": jar()}, "hw")
    uses_lib = {"Main.java": USES_JAR}
    assert builds.agree(*builds.stage(uses_lib, {"classpath": "lib.jar"}))
    assert builds.is_warm(*builds.stage(uses_lib | {"lib/a.jar": jar()}))
    assert not builds.is_warm(*builds.stage(uses_lib | {"lib/a.jar": zipped({"other": ""})}))
    for class_is_newer in (True, False):
        program, suite = builds.stage(uses_lib)
        files = {"Lib.java": "class Lib {}", "Lib.class": lib_class(), "Main.class": b"stale"}
        builds.work.write(files, program.folder)
        os.utime(program.folder / ("Lib.java" if class_is_newer else "Lib.class"), (9, 9))
        # Only the class file has the method that Main calls.
        assert builds.agree(program, suite) == class_is_newer


def test_a_plugin_never_runs_in_the_warm_compiler(builds):
    folder = builds.work.write({"Spy.java": PLUGIN}, "plugin")
    subprocess.run(["javac", "Spy.java"], cwd=folder, check=True)
    plugin = {
        "Spy.class": (folder / "Spy.class").read_bytes(),
        "META-INF/services/com.sun.source.util.Plugin": "Spy",
    }
    points_at_it = {"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\nClass-Path: b.bin\n"}
    for extra in (plugin, {"a.jar": zipped(points_at_it), "b.bin": zipped(plugin)}):
        program, suite = builds.stage(main() | {"a.jar": jar()})
        builds.work.write(extra, program.folder)
        assert not builds.is_warm(program, suite)
    assert builds.is_warm(*builds.stage(main()))
    assert builds.builder._javac._starts == 1


def test_after_an_overflow_a_timeout_or_a_kill_the_compiler_starts_afresh(builds):
    others = running_below(os.getpid())
    # A plain javac has stack enough for this, but not for much more.
    assert not builds.is_warm(*builds.stage(main(f"int x = {'(' * 1000}1{')' * 1000};")))
    with mock.patch.object(warm_javac, "_SHARE_OF_TIME_LIMIT", 1e-6):
        assert not builds.is_warm(*builds.stage(main()))
    eventually(lambda: set(running_below(os.getpid())) <= set(others))
    assert builds.is_warm(*builds.stage(main()))
    (server,) = set(running_below(os.getpid())) - set(others)
    server.kill()
    assert [builds.is_warm(*builds.stage(main())) for _ in "ab"] == [False, True]


@pytest.mark.parametrize(
    "keys",
    [
        {"java": {"build": "javac {sources}"}},
        {"java": {"flags": "-proc:full"}},
        {"java": {"flags": "-J-Xss9m"}},
        {"java": {"flags": "-sourcepath ."}},
        {"limits": {"build": "5s"}},
    ],
)
def test_an_unusual_build_starts_no_warm_compiler(builds, keys):
    assert not builds.is_warm(*builds.stage(main(), **keys))
    assert not builds.builder._javac._starts


@pytest.mark.parametrize("name", ["link", "\udcff"])
def test_a_folder_that_cannot_be_copied_exactly_is_built_plainly(builds, name):
    program, suite = builds.stage(main())
    path = program.folder / name
    path.symlink_to("Main.java") if name == "link" else path.touch()
    assert not builds.is_warm(program, suite)


def test_without_confinement_there_is_no_warm_compiler(builds):
    with open_session(1, confine=False) as session:
        assert not Builds(builds.work, session.builder).is_warm(*builds.stage(main()))


def test_one_job_is_enough_and_ctrl_c_ends_the_warm_compiler(work):
    need("javac")
    work.suite({"cases": [{"stdout": "ok"}], "limits": {"time": "20s"}})
    for name in "abc":
        work.write(main("java.util.concurrent.locks.LockSupport.park();"), f"class/{name}")
    command = [*GRADER, "grade", "hw", "class", "-o", "out", "-j1"]
    with subprocess.Popen(command, cwd=work.folder, stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: running_below(process.pid, "Main"))
        (server,) = running_below(process.pid)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert not is_alive(server.pid)
