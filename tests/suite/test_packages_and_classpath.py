"""This module tests the `packages` and `classpath` keys, and what exports make of them."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import need, zipped
from libraries import USES_JAR, USES_WHEEL, jar, lib_class, offer_wheel

from grader.suite.load import load_suite

CASES = {"cases": [{"stdout": "42"}]}


def java(*classpath, **keys):
    return {"languages": {"java": {"classpath": classpath}}} | CASES | keys


@pytest.mark.parametrize(
    ("key", "name"),
    [
        *(("pip", name) for name in ("-e", "--pre", "a @ https://course.test/a", "a b", "./a", "")),
        *(("pip", name) for name in ("a; os_name=='nt'", "a===$(id)", "a\nb", "a.whl", "a=1")),
        *(("apt", name) for name in ("-y", "make-", "a b", "a;b", "a=1", "a.deb", "make\n")),
    ],
)
def test_a_package_must_be_a_plain_name(work, key, name):
    assert "is not the name of a" in work.refusal({"packages": {key: [name]}} | CASES)


@pytest.mark.slow
def test_a_missing_package_gives_no_score_and_a_command_that_installs_it(work):
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", work.folder / "bare"], check=True
    )
    home = work.write({"main.py": USES_WHEEL}, "home")
    env = offer_wheel(work) | {"HOME": str(home), "PATH": f"{work.folder}/bare/bin:{os.defpath}"}
    work.suite({"packages": {"pip": ["course-tools >= 1, != 1.2"]}} | CASES)
    done = work.cli("check", "hw", "home/main.py", env=env)
    assert done.returncode == 3
    assert "The suite needs course-tools>=1,!=1.2, which programs cannot find" in done.stdout
    verified = work.cli("verify", "hw", env=env)
    assert (verified.returncode, "pip install" in verified.stderr) == (3, True)
    (command,) = (line for line in done.stdout.splitlines() if "pip install" in line)
    typed = ["sh", "-ec", f"{command}\nprintenv PATH >&2"]
    installed = subprocess.run(typed, env=env, capture_output=True, text=True, check=True)
    env["PATH"] = installed.stderr.splitlines()[-1]
    assert work.cli("check", "hw", "home/main.py", env=env).returncode == 0

    # The Python that counts is the one in the suite's command, and so is its version.
    python = home / "grader-packages/bin/python3"
    languages = {"python": {"run": [str(python), "{main}"]}}
    work.suite({"packages": {"pip": ["course-tools>=2"]}, "languages": languages} | CASES)
    output = work.cli("check", "hw", "home/main.py").stdout
    assert "course-tools>=2 (it has 1.5)" in output
    assert f'\n  {python} -I -m pip install "course-tools>=2"\n' in output


def test_exports_install_the_packages_and_the_tools_that_the_suites_files_need(work):
    need("shellcheck")
    work.write({"Makefile": "CC = clang\n# not cmake", "helper.rb": "puts 1"}, "hw")
    packages = {"pip": ["numpy", "pandas>=2"], "apt": ["valgrind"]}
    keys = {"languages": ["c"], "support": ["Makefile", "helper.rb"], "packages": packages}
    work.suite(keys | CASES)
    assert work.cli("export", "github", "hw", "-o", "repo").returncode == 0
    assert '.whl numpy "pandas>=2"\n' in work.read("repo/.github/workflows/grader.yml")
    assert '"numpy",\n  "pandas>=2"' in work.read("repo/checks/install")
    assert "apt-get install valgrind\n" in work.read("repo/CHECKING.md")
    exported = load_suite(work.folder / "repo/suite.yaml").packages
    assert exported == load_suite(work.folder / "hw/suite.yaml").packages
    subprocess.run(["shellcheck", work.folder / "repo/checks/toolchains.sh"], check=True)

    # This system has no compiler, and its apt-get only says what it is asked for and fails.
    tools = work.write({"apt-get": '#!/bin/sh\necho "$@"; [ "$1" = update ]'}, "tools")
    work.write({"sudo": '#!/bin/sh\nexec "$@"'}, "tools")
    for name in ("apt-get", "sudo"):
        (tools / name).chmod(0o755)
    for name in ("mktemp", "mkdir", "chmod", "find", "grep", "id", "env", "rm"):
        (tools / name).symlink_to(shutil.which(name))
    work.write({"main.c": ""}, "repo")
    command, env = ["/bin/sh", "checks/toolchains.sh", "."], {"PATH": tools, "TMPDIR": work.folder}
    done = subprocess.run(command, cwd=work.folder / "repo", env=env, capture_output=True)
    asked = set(done.stderr.decode().split())
    assert asked >= {"valgrind", "make", "gcc", "clang", "ruby"}
    assert not asked & {"cmake", "nodejs"}


def test_a_suites_own_build_command_gets_its_tool_installed(work):
    work.suite({"languages": {"c": {"build": "make main", "run": "./main"}}} | CASES)
    assert work.cli("export", "gitlab", "hw", "-o", "repo").returncode == 0
    assert "\nneed make make '([.]c)$'\n" in work.read("repo/checks/toolchains.sh")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (".", "could read"),
        ("..", "could read"),
        ("data", 'could read "1.out"'),
        ("solution", 'could read "solution"'),
        ("solution/classes", 'could read "solution"'),
        ("linked", 'could read "1.out"'),
        ("data/*", '"data/*" matches no jar'),
        ("gone.jar", "does not exist"),
        ("*.jar", '"cut.jar" is not a jar'),
    ],
)
def test_a_classpath_must_exist_and_hold_no_secret(work, entry, message):
    files = {"data/1.out": "5", "solution/classes/A.class": "", "cut.jar": "PK", "linked/a": ""}
    folder = work.write(files, "hw")
    (folder / "linked/more").symlink_to("../data")
    cases = [{"stdout_file": "data/1.out", "hidden": True}]
    assert message in work.refusal(java(entry, reference="solution", cases=cases))


def test_a_classpath_that_no_command_uses_is_refused(work):
    suite = {"languages": {"java": {"run": "java Main", "classpath": "lib"}}} | CASES
    work.write({"lib/A.class": ""}, "hw")
    assert "would not use this classpath" in work.refusal(suite)


@pytest.mark.slow
def test_jars_serve_the_build_and_the_run_and_a_changed_one_is_noticed(work):
    work.write({"Main.java": USES_JAR, "hw/lib/a.jar": jar(), "hw/lib/notes.txt": ""})
    work.suite(java("lib/*"))
    assert work.cli("check", "hw", "Main.java").returncode == 0
    work.write({"hw/lib/a.jar": jar(43)})
    assert "43" in work.cli("check", "hw", "Main.java").stdout


@pytest.mark.slow
def test_a_pack_holds_the_classpath_with_its_links_followed(work):
    outside = work.write({"Lib.class": lib_class(), "b-1.jar": zipped({"b.txt": ""})}, "outside")
    (outside / "b.jar").symlink_to("b-1.jar")
    classes = work.write({"notes.txt": ""}, "hw/classes")
    (classes / "Lib.class").symlink_to(outside / "Lib.class")
    (classes / "again").symlink_to(".")
    assert work.grade({"Main.java": USES_JAR}, java("classes", f"{outside}/b.jar")).score == 1
    output = work.cli("export", "student", "hw", "-o", "pack").stdout
    assert "includes the classpath" in output
    assert "cannot be exported" not in output
    shutil.rmtree(outside)
    work.write({"Main.java": USES_JAR}, "pack")
    assert work.cli("check", ".", cwd="pack").returncode == 0
