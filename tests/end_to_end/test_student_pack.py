"""This module follows a student pack's page, as a student would."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import libraries
import pytest
import student
from harness import EXPECTS_OK, OK, ROOT

STATEMENTS = [*ROOT.glob("cases/*/README.md"), *ROOT.glob("grader/starter/*/README.md")]


def export(work, suite, files=(), pack="pack"):
    work.write(dict(files), "hw")
    work.suite(suite)
    done = work.cli("export", "student", "hw", "-o", pack)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_commands_of_the_page_work_as_typed(work):
    cases = [{"name": "it's $1", "stdout": "42"}]
    export(work, {"cases": cases, "advice": False}, {"README.md": "# Task"}, "my pack")
    pack, home = work.write({"random.py": "raise SystemExit(9)"}, "my pack"), work.folder / "home"
    home.mkdir()
    (python := work.folder / "system/python3").parent.mkdir()
    python.symlink_to(Path(sys.executable).resolve())
    env = os.environ | {"HOME": home, "SHELL": "bash", "PATH": f"{python.parent}:{os.defpath}"}

    def typed(command, folder=pack, **more):
        """Run a command in a new terminal."""
        shell = ["bash", "--noprofile", "-ic", command]
        options = {"capture_output": True, "encoding": "utf-8", "start_new_session": True}
        return subprocess.run(shell, cwd=folder, env=env | more, **options)

    page = work.read("my pack/README.md")
    assert page.startswith("# Task\n")
    install, check = re.findall(r"```sh\n(.*)\n```", page)
    assert "open a new one" in typed(install).stdout
    (pack / "random.py").unlink()
    assert typed(check).returncode == 1
    work.write({"FILE/main.py": "print(42)"}, "my pack")
    commands = [check, *re.findall(r"(?m)^\| `(.*?)`", page)]
    for command in commands:
        if "--watch" in command:
            command = f"{command} > ../log & until grep Watching ../log; do sleep .1; done; kill $!"
            command = f"timeout 60 sh -c '{command}'"
        done = typed(command)
        assert done.returncode == 0, (command, done.stdout, done.stderr)
    assert len(commands) == 7
    assert (pack / "reports/index.html").is_file()
    installed = {path.name.split("-")[0] for path in home.glob(".casegrader/env/lib/*/*/*-info")}
    assert {"casegrader", "msgspec"} <= installed
    assert not installed & {"pip", "userpath", "pytest", "flask", "ast_grep_py", "tzdata"}
    assert "cannot be handed on" in typed("grader export student . -o ../again").stderr

    # The next assignment needs a package, and names the command that installs it.
    export(work, {"cases": cases, "advice": False, "packages": {"pip": ["course-tools"]}})
    second = work.write({"main.py": libraries.USES_WHEEL}, "pack")
    done = typed(check, second)
    assert done.returncode == 3
    assert f"run: {install}\n" in done.stderr
    links = libraries.offer_wheel(work)["PIP_FIND_LINKS"]
    assert "is installed" in typed(install, second, PIP_FIND_LINKS=links).stdout
    assert typed(check, second).returncode == 0
    assert (home / ".bashrc").read_text().count(".casegrader") == 1
    shutil.rmtree(home)


@pytest.mark.parametrize("page", STATEMENTS, ids=lambda page: page.parent.name)
def test_a_bundled_statement_has_no_command_or_link_that_fails_in_a_pack(page):
    assert not re.search(r"grader check|\]\(", page.read_text("utf-8"))


def test_the_instructions_are_added_once_and_a_command_that_would_fail_is_reported(work):
    statement = "Größe: run `grader check hw`."
    said = export(work, EXPECTS_OK, {"README.md": statement.encode("utf-16")})
    assert 'README.md says "grader check hw"' in said
    assert work.read("pack/README.md").startswith(statement)
    assert not (work.folder / "pack/CHECKING.md").exists()
    work.cli("export", "student", "pack", "-o", "again")
    assert work.read("again/README.md") == work.read("pack/README.md")


def test_a_pack_with_no_program_yet_says_where_to_put_one(work):
    export(work, EXPECTS_OK, {"README.md": "# Task"})
    done = work.cli("check", cwd="pack")
    assert done.returncode == 1 and "Put your program in this folder" in done.stdout


def test_a_student_may_hand_in_the_whole_pack(work):
    export(work, EXPECTS_OK, pack="class/a")
    work.write({"class/a/answer.py": OK})
    work.grade_here("class")
    assert work.scores() == {"a": 1}
    assert "install" not in json.dumps(work.submissions()["a"]["notes"])


@pytest.mark.slow
def test_staff_commands_work_or_say_what_is_missing(work):
    export(work, EXPECTS_OK | {"advice": False})
    pack = work.write({"class/a.py": OK, "class/b.py": OK, "roster.xlsx": b"PK\x03\x04"}, "pack")
    for command, status, words in [
        ("grade . class -o out", 0, ""),
        ("review out", 2, "came with a student pack"),
        ("grade . class --roster roster.xlsx", 2, "needs the package python-calamine"),
        ("check bridge-hands class/a.py", 3, "needs the Python module ast_grep_py"),
    ]:
        done = student.run(pack, *command.split())
        assert done.returncode == status, done.stderr
        assert words in " ".join((done.stdout + done.stderr).split())
